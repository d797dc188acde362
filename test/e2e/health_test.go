package e2e

import (
	"fmt"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// restart rolls one of Fission's Deployments.
func restart(t *testing.T, name string) {
	t.Helper()
	admin.kubectl(t, "rollout", "restart", "deployment/"+name, "--namespace", fissionNamespace)
	admin.kubectl(t, "rollout", "status", "deployment/"+name, "--namespace", fissionNamespace, "--timeout="+patience.String())
}

func TestActiveFollowsFissionsHealth(t *testing.T) {
	n := newTenant(t, "health", "{}")
	n.createEnvironment(t)
	hello := n.createFunction(t, "hello", "echo hello")

	version := func() string {
		return admin.kubectl(t, "get", "tenantnamespace", n.name, "--output=jsonpath={.metadata.resourceVersion}")
	}
	before := version()
	restart(t, "executor")
	if version() != before {
		t.Error("A rolling restart changed the tenant's status.")
	}

	replicas := admin.kubectl(t, "get", "deployment/executor", "--namespace", fissionNamespace, "--output=jsonpath={.spec.replicas}")
	scale := func(to string) {
		admin.kubectl(t, "scale", "deployment/executor", "--namespace", fissionNamespace, "--replicas", to)
	}
	t.Cleanup(func() { scale(replicas) })
	scale("0")
	eventually(t, "the tenant to wait for the executor", func() error {
		if status, _ := n.status(t); status.Phase != v1alpha1.PhasePending || status.Reason != v1alpha1.ReasonFissionUnavailable {
			return fmt.Errorf("it is %s (%s)", status.Phase, status.Reason)
		}
		return nil
	})
	scale(replicas)
	n.awaitPhase(t, v1alpha1.PhaseActive)
	awaitAnswer(t, hello, "hello")
}
