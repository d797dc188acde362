package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
)

// kyvernoPolicy has the usual rules, for the namespaces of this test alone.
const kyvernoPolicy = `
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: e2e-usual}
spec:
  background: false
  rules:
    - name: require-a-label
      match: {any: [{resources: {kinds: [Namespace], names: [e2e-policed-*]}}]}
      validate: {failureAction: Enforce, message: a namespace needs a cost-center, pattern: {metadata: {labels: {cost-center: "?*"}}}}
    - name: add-labels
      match: {any: [{resources: {kinds: [ServiceAccount, Secret, RoleBinding, NetworkPolicy, ResourceQuota, LimitRange, Deployment, Service, HTTPTrigger, Function, Environment], namespaces: [e2e-policed-*]}}]}
      mutate: {patchStrategicMerge: {metadata: {labels: {example.com/policed: "true"}}}}
    - name: add-a-pull-secret
      match: {any: [{resources: {kinds: [ServiceAccount], namespaces: [e2e-policed-*]}}]}
      mutate: {patchStrategicMerge: {imagePullSecrets: [{name: registry}]}}
---
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: e2e-images, annotations: {pod-policies.kyverno.io/autogen-controllers: none}}
spec:
  background: false
  rules:
    - name: forbid-a-registry
      match: {any: [{resources: {kinds: [Pod], namespaces: [e2e-policed-*]}}]}
      validate: {failureAction: Enforce, message: that registry is forbidden, pattern: {spec: {containers: [{image: "!forbidden.example.com/*"}]}}}
`

// kyvernoDefaults comes once the pools exist. Kyverno then adds to the pod template of each Deployment that anybody writes.
const kyvernoDefaults = `
apiVersion: kyverno.io/v1
kind: ClusterPolicy
metadata: {name: e2e-defaults}
spec:
  background: false
  rules:
    - name: add-defaults
      match: {any: [{resources: {kinds: [Pod], namespaces: [e2e-policed-*]}}]}
      mutate:
        patchStrategicMerge:
          spec:
            securityContext: {+(fsGroup): 2000}
            containers: [{(name): "*", resources: {requests: {+(ephemeral-storage): 1Mi}}}]
`

func TestKyverno(t *testing.T) {
	requireTool(t, "Kyverno", "clusterpolicies.kyverno.io")
	enforce := func(policies string) {
		admin.apply(t, policies)
		t.Cleanup(func() { admin.run(t, policies, "kubectl", "delete", "--filename=-") })
		admin.run(t, policies, "kubectl", "wait", "--filename=-", "--for=condition=Ready", "--timeout="+patience.String())
	}
	awaitRefusal := func(text string, args ...string) {
		eventually(t, "Kyverno to refuse", func() error {
			if _, err := admin.try("", "kubectl", append(args, "--dry-run=server")...); err == nil || !strings.Contains(err.Error(), text) {
				return fmt.Errorf("got %v", err) //nolint:errorlint // It may be nil.
			}
			return nil
		})
	}
	enforce(kyvernoPolicy)
	awaitRefusal("cost-center", "create", "namespace", "e2e-policed-probe")

	t.Run("a namespace that is refused fails its tenant", func(t *testing.T) {
		n := tenant{name: "e2e-policed-bare"}
		admin.apply(t, fmt.Sprintf("{apiVersion: %s, kind: TenantNamespace, metadata: {name: %s}}", v1alpha1.SchemeGroupVersion, n.name))
		defer admin.kubectl(t, "delete", "tenantnamespace", n.name)
		n.awaitPhase(t, v1alpha1.PhaseFailed)
		if status, _ := n.status(t); !strings.Contains(status.Message, "a namespace needs a cost-center") {
			t.Errorf("the message is %q", status.Message)
		}
	})

	n := newTenant(t, "policed", "{namespaceMetadata: {labels: {cost-center: pay}}, quota: {pods: 10}, members: [{kind: User, name: ada, role: Developer}]}")
	n.createEnvironment(t)
	paths := []string{n.createFunction(t, "pooled", "echo policed"), n.createFunction(t, "deployed", "echo policed", "--executortype=newdeploy", "--minscale=1")}
	for _, path := range paths {
		awaitAnswer(t, path, "policed")
	}
	versions := func() string {
		return n.kubectl(t, "get", "serviceaccounts,rolebindings,secrets,networkpolicies", "--output=jsonpath={..metadata.resourceVersion}")
	}
	before := versions()

	enforce(kyvernoDefaults)
	pool := strings.TrimSpace(n.kubectl(t, "get", "deployments", "--selector=executorType=poolmgr", "--output=name"))
	eventually(t, "Kyverno to add defaults", func() error {
		return expect.Diff("2000", n.kubectl(t, "annotate", pool, "probe=1", "--dry-run=server", "--output=jsonpath={.spec.template.spec.securityContext.fsGroup}"))
	})
	expect.Equal(t, before, versions())

	n.setState(t, v1alpha1.StateSuspended)
	n.awaitPhase(t, v1alpha1.PhaseRemoved)
	n.awaitNoPods(t)
	n.setState(t, v1alpha1.StateOnboarded)
	n.awaitPhase(t, v1alpha1.PhaseActive)
	for _, path := range paths {
		awaitAnswer(t, path, "policed")
	}

	n.fission(t, "environment", "create", "--name=forbidden", "--image=forbidden.example.com/runtime", "--version=3", "--poolsize=1")
	admin.kubectl(t, "wait", "tenantnamespace", n.name, "--for=condition="+v1alpha1.ConditionWorkloadsRefused, "--timeout="+patience.String())
}
