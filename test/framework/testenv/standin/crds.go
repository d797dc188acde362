package standin

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

const crdTemplate = `---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: %[2]s.%[4]s
  annotations: {api-approved.kubernetes.io: "unapproved, for tests"} # A group under k8s.io needs it.
spec:
  group: %[4]s
  names: {kind: %[1]s, plural: %[2]s}
  scope: %[3]s
  versions:
    - name: %[5]s
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
`

// InstallCRDs installs Fission's CRDs alone, KEDA's ScaledObject, Velero's Restore or the Gateway API's HTTPRoute. They accept any fields.
// With no kinds given, they are those of FissionTenant, Function, HTTPTrigger, Package, Environment and TimeTrigger.
func InstallCRDs(t testing.TB, env *testenv.Env, kinds ...string) {
	t.Helper()
	if len(kinds) == 0 {
		kinds = []string{"FissionTenant", "Function", "HTTPTrigger", "Package", "Environment", "TimeTrigger"}
	}
	var documents strings.Builder
	for _, kind := range kinds {
		scope, group, version := "Namespaced", "fission.io", "v1"
		switch kind {
		case "FissionTenant":
			scope = "Cluster"
		case "ScaledObject":
			group, version = "keda.sh", "v1alpha1"
		case "Restore":
			group = "velero.io"
		case "HTTPRoute":
			group = "gateway.networking.k8s.io"
		}
		fmt.Fprintf(&documents, crdTemplate, kind, strings.ToLower(kind)+"s", scope, group, version)
	}
	env.ApplyYAML(t, documents.String())
}
