package embedding

import (
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/component"
	"github.com/fission-tenancy/fission-tenancy/controllers/follower"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// followRouter starts the controller, and a process whose router it waits for without a deadline to speak of.
func followRouter(t *testing.T) (*process, *probe) {
	t.Helper()
	startController(t, time.Hour, "router")
	subscriber := &probe{name: "router"}
	return newProcess(t, follower.Config{}).start(t, subscriber), subscriber
}

// onboard makes a namespace and its TenantNamespace, and waits until it is Active.
func onboard(t *testing.T, name string, strategy v1alpha1.RemovalStrategy) component.Tenant {
	t.Helper()
	tenant := createNamespace(t, name, nil)
	env.CreateTenant(t, name, func(stored *v1alpha1.TenantNamespace) { stored.Spec.RemovalStrategy = strategy })
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
	return tenant
}

func TestOnlyDispatchRemoveCallsRemove(t *testing.T) {
	p, subscriber := followRouter(t)
	offboard := func(name string) {
		testenv.Update(t, env.Tenants(), name, offboarded)
		env.WaitPhase(t, name, v1alpha1.PhaseRemoved)
	}
	deleteRecord := func(name string) {
		env.DeleteTenant(t, name)
		env.WaitTenantGone(t, name)
	}
	want := map[string][]call{}
	for name, leave := range map[string]func(string){"offboarded": offboard, "deleted": deleteRecord} {
		tracked, dispatched := onboard(t, "tracked-"+name, v1alpha1.RemovalStrategyTrackOnly), onboard(t, "dispatched-"+name, v1alpha1.RemovalStrategyDispatchRemove)
		want[tracked.Namespace] = []call{{"add", tracked}}
		want[dispatched.Namespace] = []call{{"add", dispatched}, {"remove", dispatched}}
		for _, tenant := range []component.Tenant{tracked, dispatched} {
			leave(tenant.Namespace)
			p.waitMember(t, tenant.Namespace, false)
		}
	}
	p.stop()
	for namespace, calls := range want {
		subscriber.waitCalls(t, namespace, calls...)
	}
}

func TestANameReusedIsARemoveAndThenAnAdd(t *testing.T) {
	p, subscriber := followRouter(t)
	blind := &probe{name: "probe"}
	lagging := newProcess(t, follower.Config{}).start(t, blind)
	first := onboard(t, "reused", v1alpha1.RemovalStrategyDispatchRemove)
	blind.waitCalls(t, "reused", call{"add", first})

	// One process sees each step. The other sees nothing until the name is another namespace's.
	catchUp := lagging.proxy.StallWatches(faultproxy.Match{})
	env.DeleteNamespace(t, "reused")
	env.WaitNamespaceGone(t, "reused")
	p.waitMember(t, "reused", false)
	second := createNamespace(t, "reused", nil)
	catchUp()

	tenant := env.WaitFor(t, "reused", "the new namespace Active", func(tenant *v1alpha1.TenantNamespace) bool {
		return tenant.Status.Phase == v1alpha1.PhaseActive && tenant.Status.NamespaceUID == second.UID
	})
	for _, report := range tenant.Status.Reports {
		if report.Component == "router" && report.NamespaceUID != second.UID {
			t.Errorf("the tenant is Active on a report of the old namespace: %+v", report)
		}
	}
	for _, s := range []*probe{subscriber, blind} {
		s.waitCalls(t, "reused", call{"add", first}, call{"remove", first}, call{"add", second})
	}
}

func TestARemovalUnderWayIsFinishedByTheNextProcess(t *testing.T) {
	p, _ := followRouter(t)
	tenant := onboard(t, "unfinished", v1alpha1.RemovalStrategyDispatchRemove)
	p.stop()
	env.DeleteTenant(t, "unfinished")
	env.WaitFor(t, "unfinished", "its removal started", func(stored *v1alpha1.TenantNamespace) bool { return stored.Status.RemovalStartTime != nil })

	next := &probe{name: "router"}
	newProcess(t, follower.Config{}).start(t, next)
	env.WaitTenantGone(t, "unfinished")
	next.waitCalls(t, "unfinished", call{"remove", tenant})
}

func TestTheLastOfManyFlipsWins(t *testing.T) {
	p, subscriber := followRouter(t)
	createNamespace(t, "flipped", nil)
	for range 25 {
		env.LabelNamespace(t, "flipped", v1alpha1.LabelManaged, "")
		env.LabelNamespace(t, "flipped", v1alpha1.LabelManaged, "true")
	}
	served := func() bool {
		calls := subscriber.callsFor("flipped")
		return len(calls) > 0 && calls[len(calls)-1].method != "remove"
	}
	env.WaitPhase(t, "flipped", v1alpha1.PhaseActive)
	waitEqual(t, "the tenant to be served", true, served)

	env.LabelNamespace(t, "flipped", v1alpha1.LabelManaged, "")
	env.WaitPhase(t, "flipped", v1alpha1.PhaseRemoved)
	p.waitMember(t, "flipped", false)
	waitEqual(t, "the tenant to be served", false, served)
}

func TestDeletingTheCRDRemovesNoTenant(t *testing.T) {
	p, subscriber := followRouter(t)
	tenant := onboard(t, "uninstalled", v1alpha1.RemovalStrategyDispatchRemove)

	const name = "tenantnamespaces." + v1alpha1.GroupName
	crds := env.Dynamic.Resource(schema.GroupVersionResource{Group: "apiextensions.k8s.io", Version: "v1", Resource: "customresourcedefinitions"})
	defer env.Install(t)
	testenv.Must(t, crds.Delete(t.Context(), name, metav1.DeleteOptions{}))
	testenv.Eventually(t, "the CRD to go", func() error { return testenv.Gone(crds.Get(t.Context(), name, metav1.GetOptions{})) })
	p.waitMember(t, "uninstalled", false)
	p.stop()
	subscriber.waitCalls(t, "uninstalled", call{"add", tenant})
}
