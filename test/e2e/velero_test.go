package e2e

import (
	"fmt"
	"os/exec"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
)

// requireTool skips a test unless the cluster has one of the tool's CRDs.
func requireTool(t *testing.T, tool, definition string) {
	t.Helper()
	if admin.kubectl(t, "get", "crd", definition, "--ignore-not-found", "--output=name") == "" {
		t.Skipf("%s is not installed.", tool)
	}
}

// TestVeleroRestoresATenantIntoTheRunningCluster follows docs/operators/other-tools.md.
func TestVeleroRestoresATenantIntoTheRunningCluster(t *testing.T) {
	requireTool(t, "Velero", "backups.velero.io")
	if _, err := exec.LookPath("velero"); err != nil {
		t.Skip("Velero's CLI is not on the PATH.")
	}
	lost, suspended, bystander := newTenant(t, "lost", "{}"), newTenant(t, "asleep", "{}"), newTenant(t, "bystander", "{}")
	if lost.static(t) {
		t.Skip("A static Fission cannot start while a namespace that it lists is gone.")
	}
	answers := map[string]string{}
	for _, n := range []tenant{lost, suspended, bystander} {
		n.createEnvironment(t)
		answers[n.createFunction(t, "pooled", "echo "+n.name)] = n.name
	}
	answers[lost.createFunction(t, "deployed", "echo deployed", "--executortype=newdeploy", "--minscale=1")] = "deployed"
	answers[lost.createStoredFunction(t, "stored")] = "stored"
	for path, want := range answers {
		awaitAnswer(t, path, want)
	}
	suspended.setState(t, v1alpha1.StateSuspended)
	suspended.awaitPhase(t, v1alpha1.PhaseRemoved)

	backup := "e2e-" + rand.String(4)
	admin.run(t, "", "velero", "backup", "create", backup, "--include-cluster-resources", "--wait")
	t.Cleanup(func() { admin.run(t, "", "velero", "backup", "delete", backup, "--confirm") })
	admin.kubectl(t, "delete", "tenantnamespace", suspended.name)
	admin.kubectl(t, "delete", "namespace", lost.name, suspended.name, "--timeout="+patience.String())

	// The first tenant still has its TenantNamespace, and the second does not.
	restore := func(name string, flags ...string) {
		admin.run(t, "", "velero", append([]string{"restore", "create", name, "--from-backup", backup, "--wait"}, flags...)...)
		expect.Equal(t, "Completed", admin.kubectl(t, "get", "restores.velero.io", name, "--namespace=velero", "--output=jsonpath={.status.phase}"))
	}
	restore(backup+"-namespaces", "--include-namespaces", lost.name+","+suspended.name)
	restore(backup+"-tenants", "--include-resources=tenantnamespaces")
	lost.awaitPhase(t, v1alpha1.PhaseActive)
	suspended.awaitPhase(t, v1alpha1.PhaseRemoved)
	awaitNoRoute(t, suspended.path("pooled"))
	suspended.setState(t, v1alpha1.StateOnboarded)
	suspended.awaitPhase(t, v1alpha1.PhaseActive)

	for path, want := range answers {
		awaitAnswer(t, path, want)
		expectAllCalls(t, "", path, want)
	}
	// No workload is left over from before the restore.
	eventually(t, "the restored workloads to go", func() error {
		if names := strings.Fields(lost.kubectl(t, "get", "deployments", "--output=name")); len(names) != 2 {
			return fmt.Errorf("there are %v, want a pool and one function", names)
		}
		return nil
	})
}
