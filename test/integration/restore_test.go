package integration

import (
	"errors"
	"maps"
	"net/http"
	"testing"

	corev1 "k8s.io/api/core/v1"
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
	env.CreateNamespace(t, "labelled", nil)
	testenv.Must(t, env.Plane.Snapshot(t.Context()))

	lift()
	testenv.Eventually(t, "the binding is repaired", hasBinding)
	for _, name := range []string{"later", "later-2", "later-3", "later-4"} {
		env.CreateTenant(t, name)
		env.WaitPhase(t, name, v1alpha1.PhaseActive)
	}
	testenv.Update(t, env.Kube.CoreV1().Namespaces(), "labelled", func(namespace *corev1.Namespace) {
		namespace.Labels[v1alpha1.LabelManaged] = "true"
	})
	env.WaitPhase(t, "labelled", v1alpha1.PhaseActive)
	kept := ours(t, env, "kept")
	// A sync may still be under way. What it sends before the restore, or while the server is down, does not count.
	env.Plane.StopAPIServer()
	c.Proxy.Reset()
	reachedServer := func(r faultproxy.Request) bool { return r.Code > 0 }
	// The caches list again one after another. Meanwhile some hold what never happened.
	lag := func(resource string) (lift func()) {
		return c.Proxy.Inject(faultproxy.Match{Verb: "list", Resource: resource}, faultproxy.Status(http.StatusServiceUnavailable, "not yet"))
	}
	answered := func(match faultproxy.Match) {
		match.If = func(r faultproxy.Request) bool { return reachedServer(r) && r.Code < http.StatusInternalServerError }
		testenv.Eventually(t, "the controller to look at "+match.Tenant, func() error {
			if len(c.Proxy.Requests(match)) == 0 {
				return errors.New("it has not")
			}
			return nil
		})
	}
	listTenants, listNamespaces := lag("tenantnamespaces"), lag("namespaces")
	testenv.Must(t, env.Plane.Restore(t.Context()))
	answered(faultproxy.Match{Tenant: "later"})
	listTenants()
	answered(faultproxy.Match{Resource: "namespaces", Tenant: "labelled"})
	listNamespaces()

	testenv.Eventually(t, "the binding that the restore lost is back", hasBinding)
	for _, name := range []string{"later", "labelled"} {
		if writes := c.Proxy.Requests(faultproxy.Match{Verb: faultproxy.Write, Tenant: name, If: reachedServer}); len(writes) > 0 {
			t.Errorf("%s is no tenant since the restore, and got %v", name, writes)
		}
	}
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
