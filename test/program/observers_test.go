package program

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// TestObservers checks what Prometheus, Argo CD and Flux make of tenants in every state.
func TestObservers(t *testing.T) {
	t.Parallel()
	env := startCluster(t)
	env.CreateTenant(t, "active")
	t.Run("Argo CD before the controller", func(t *testing.T) { checkArgoHealth(t, env, "active", "Progressing") })

	r := startReplica(t, env)
	env.WaitPhase(t, "active", v1alpha1.PhaseActive)
	env.CreateTenant(t, "pending", func(tenant *v1alpha1.TenantNamespace) { tenant.Spec.NamespacePolicy = v1alpha1.NamespacePolicyExisting })
	env.WaitPhase(t, "pending", v1alpha1.PhasePending)
	env.CreateNamespace(t, "failed", nil)
	env.Kubectl(t, "-n", "failed", "create", "rolebinding", "fission-builder", "--clusterrole=view", "--user=somebody")
	env.CreateTenant(t, "failed")
	env.WaitPhase(t, "failed", v1alpha1.PhaseFailed)
	onboard(t, env, "offboarded")
	testenv.Update(t, env.Tenants(), "offboarded", func(tenant *v1alpha1.TenantNamespace) { tenant.Spec.State = v1alpha1.StateOffboarded })
	env.WaitPhase(t, "offboarded", v1alpha1.PhaseRemoved)

	t.Run("metrics", func(t *testing.T) { checkMetrics(t, env, r) })
	t.Run("deleted namespaces", func(t *testing.T) { checkDeletedNamespaces(t, env, r) })

	onboard(t, env, "vanished")
	removeNamespace(t, env, "vanished")
	env.WaitReason(t, "vanished", v1alpha1.PhaseRemoved, v1alpha1.ReasonNamespaceDeleted)
	t.Run("Argo CD", func(t *testing.T) {
		for name, want := range map[string]string{
			"active": "Healthy", "offboarded": "Healthy", "pending": "Progressing", "failed": "Degraded", "vanished": "Degraded",
		} {
			checkArgoHealth(t, env, name, want)
		}
	})
	t.Run("Flux", func(t *testing.T) { checkFlux(t, env) })

	r.Kill()
	testenv.Update(t, env.Tenants(), "active", func(tenant *v1alpha1.TenantNamespace) { tenant.Spec.State = v1alpha1.StateOffboarded })
	t.Run("Argo CD after an unseen edit", func(t *testing.T) { checkArgoHealth(t, env, "active", "Progressing") })
}

// removeNamespace does the namespace controller's last step too, since none runs.
func removeNamespace(t *testing.T, env *testenv.Env, name string) {
	t.Helper()
	env.DeleteNamespace(t, name)
	namespaces := env.Kube.CoreV1().Namespaces()
	namespace, err := namespaces.Get(t.Context(), name, metav1.GetOptions{})
	testenv.Must(t, err)
	namespace.Spec.Finalizers = nil
	_, err = namespaces.Finalize(t.Context(), namespace, metav1.UpdateOptions{})
	testenv.Must(t, err)
}
