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
metadata: {name: %[2]s.fission.io}
spec:
  group: fission.io
  names: {kind: %[1]s, plural: %[2]s}
  scope: %[3]s
  versions:
    - name: v1
      served: true
      storage: true
      subresources: {status: {}}
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
`

// InstallCRDs installs Fission's CRDs alone. They accept any fields. With no
// kinds given, they are those of FissionTenant, Function, HTTPTrigger, Package, Environment and TimeTrigger.
func InstallCRDs(t testing.TB, env *testenv.Env, kinds ...string) {
	t.Helper()
	if len(kinds) == 0 {
		kinds = []string{"FissionTenant", "Function", "HTTPTrigger", "Package", "Environment", "TimeTrigger"}
	}
	var documents strings.Builder
	for _, kind := range kinds {
		scope := "Namespaced"
		if kind == "FissionTenant" {
			scope = "Cluster"
		}
		fmt.Fprintf(&documents, crdTemplate, kind, strings.ToLower(kind)+"s", scope)
	}
	env.ApplyYAML(t, documents.String())
}
