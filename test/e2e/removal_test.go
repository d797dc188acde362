package e2e

import (
	"fmt"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

func TestDeletingANamespace(t *testing.T) {
	n := newTenant(t, "deleted", "{}")
	n.createEnvironment(t)
	hello := n.createFunction(t, "hello", "echo hello")
	awaitAnswer(t, hello, "hello")
	if n.static(t) {
		n.setState(t, v1alpha1.StateOffboarded)
		n.awaitPhase(t, v1alpha1.PhaseRemoved)
	}

	admin.kubectl(t, "delete", "namespace", n.name, "--wait=false")
	expectRoutesToGo(t, hello)
	admin.kubectl(t, "wait", "--for=delete", "namespace/"+n.name, "--timeout="+patience.String())
	n.awaitPhase(t, v1alpha1.PhaseRemoved)
}

func TestAnEnvironmentEditedWhileOffboarded(t *testing.T) {
	n := newTenant(t, "edited", "{}")
	n.createEnvironment(t)
	hello := n.createFunction(t, "hello", "echo hello")
	awaitAnswer(t, hello, "hello")
	n.setState(t, v1alpha1.StateOffboarded)
	n.awaitPhase(t, v1alpha1.PhaseRemoved)

	n.fission(t, "environment", "update", "--name=shell", "--poolsize=2")
	// An executor that has forgotten the pool makes another, beside which the first must not run.
	restart(t, "executor")
	n.setState(t, v1alpha1.StateOnboarded)
	n.awaitPhase(t, v1alpha1.PhaseActive)
	awaitAnswer(t, hello, "hello")
	eventually(t, "one pool of two pods", func() error {
		if pods := n.pods(t, "managed=true"); len(pods) != 2 {
			return fmt.Errorf("there are %d pods", len(pods))
		}
		return nil
	})
}
