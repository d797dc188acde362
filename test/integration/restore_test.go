package integration

import (
	"maps"
	"net/http"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/controlplane"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

func TestARestoreOfEtcdIsNoticedAndTearsNothingDown(t *testing.T) {
	env := testenv.Start(t, testenv.Options{Install: true, UncheckedStatus: true, Plane: controlplane.Options{Controllers: []string{}}})
	c := env.StartController(t)
	for _, name := range []string{"kept", "damaged"} {
		env.CreateTenant(t, name)
		env.WaitPhase(t, name, v1alpha1.PhaseActive)
	}
	// The snapshot has one tenant without a binding, and the namespace of another without its TenantNamespace.
	bindings := env.Kube.RbacV1().RoleBindings("damaged")
	hasBinding := func() error {
		_, err := bindings.Get(t.Context(), "fission-fetcher", metav1.GetOptions{})
		return err
	}
	lift := c.Proxy.Inject(faultproxy.Match{Verb: faultproxy.Write, Tenant: "damaged"}, faultproxy.Status(http.StatusServiceUnavailable, "not yet"))
	testenv.Must(t, bindings.Delete(t.Context(), "fission-fetcher", metav1.DeleteOptions{}))
	env.CreateNamespace(t, "later", nil)
	testenv.Must(t, env.Plane.Snapshot(t.Context()))

	lift()
	testenv.Eventually(t, "the binding is repaired", hasBinding)
	for _, name := range []string{"later", "later-2", "later-3", "later-4"} {
		env.CreateTenant(t, name)
		env.WaitPhase(t, name, v1alpha1.PhaseActive)
	}
	kept := ours(t, env, "kept")
	c.Proxy.Reset()
	testenv.Must(t, env.Plane.Restore(t.Context()))

	testenv.Eventually(t, "the binding that the restore lost is back", hasBinding)
	for _, name := range []string{"fresh", "later"} {
		env.CreateTenant(t, name)
		env.WaitPhase(t, name, v1alpha1.PhaseActive)
		if objects := ours(t, env, name); len(objects) != len(tenantObjects) {
			t.Errorf("%s is Active with only %v", name, objects)
		}
	}
	if now := ours(t, env, "kept"); !maps.Equal(now, kept) {
		t.Errorf("the objects of a sound tenant changed from %v to %v", kept, now)
	}
	if deletes := c.Proxy.Requests(faultproxy.Match{Verb: "delete"}); len(deletes) > 0 {
		t.Errorf("the restore led to %v", deletes)
	}
}
