package embedding

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/follower"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

// failingFor returns a router whose calls for one namespace fail while the flag is set, as it is at first.
func failingFor(namespace string) (*probe, *atomic.Bool) {
	failing := &atomic.Bool{}
	failing.Store(true)
	return &probe{name: "router", behave: func(_ context.Context, _, called string) error {
		if called == namespace && failing.Load() {
			return errors.New("out of sockets")
		}
		return nil
	}}, failing
}

func expectMessage(t *testing.T, tenant *v1alpha1.TenantNamespace, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(tenant.Status.Message, part) {
			t.Errorf("the message does not have %q: %s", part, tenant.Status.Message)
		}
	}
}

func TestReplicasDoNotOverwriteEachOther(t *testing.T) {
	startController(t, time.Hour, "router")
	flaky, failing := failingFor("replicas")
	one := newProcess(t, follower.Config{Instance: "one", ResyncInterval: 100 * time.Millisecond}).start(t, &probe{name: "router"})
	two := newProcess(t, follower.Config{Instance: "two", RetryInterval: 100 * time.Millisecond}).start(t, flaky)
	env.CreateTenant(t, "replicas")
	env.CreateTenant(t, "replicas-neighbour")

	waitReports(t, "replicas", "router/one=Ready", "router/two=Failed")
	expectMessage(t, env.WaitReason(t, "replicas", v1alpha1.PhaseFailed, v1alpha1.ReasonReportedFailure), "two", "out of sockets")
	env.WaitPhase(t, "replicas-neighbour", v1alpha1.PhaseActive)
	waitReports(t, "replicas-neighbour", "router/one=Ready", "router/two=Ready")

	// Neither resyncs nor retries that fail alike write anything: the Lease is the only heartbeat.
	one.proxy.Reset()
	two.proxy.Reset()
	tries := len(flaky.callsFor("replicas"))
	waitEqual(t, "five retries", true, func() bool { return len(flaky.callsFor("replicas")) >= tries+5 })
	aboutIt := faultproxy.Match{Tenant: "replicas"}
	if requests := slices.Concat(one.proxy.Requests(aboutIt), two.proxy.Requests(aboutIt)); len(requests) > 0 {
		t.Errorf("the processes made requests: %v", requests)
	}

	failing.Store(false)
	waitReports(t, "replicas", "router/one=Ready", "router/two=Ready")
	env.WaitPhase(t, "replicas", v1alpha1.PhaseActive)

	// An edit leaves the tenant Active while the reports catch up.
	neighbour, unavailable := faultproxy.Match{Tenant: "replicas-neighbour"}, faultproxy.Status(http.StatusServiceUnavailable, "not now")
	liftOne, liftTwo := one.proxy.Inject(neighbour, unavailable), two.proxy.Inject(neighbour, unavailable)
	testenv.Update(t, env.Tenants(), "replicas-neighbour", func(tenant *v1alpha1.TenantNamespace) { tenant.Spec.DeletionProtection = true })
	env.WaitFor(t, "replicas-neighbour", "the edit to be seen", func(tenant *v1alpha1.TenantNamespace) bool {
		return tenant.Status.ObservedGeneration == tenant.Generation && tenant.Status.Phase == v1alpha1.PhaseActive
	})
	liftOne()
	liftTwo()
	testenv.Update(t, env.Tenants(), "replicas-neighbour", func(tenant *v1alpha1.TenantNamespace) { tenant.Spec.DeletionProtection = false })

	// Access goes only when every replica has let go.
	failing.Store(true)
	testenv.Update(t, env.Tenants(), "replicas", offboarded)
	waitReports(t, "replicas", "router/one=Removed", "router/two=Failed")
	env.WaitPhase(t, "replicas", v1alpha1.PhaseFailed)
	access := testenv.Access{User: testenv.ServiceAccountUser(standin.Namespace, "fission-router"), Verb: "list", Resource: "httptriggers.fission.io", Namespace: "replicas"}
	env.WaitAllowed(t, access)
	failing.Store(false)
	env.WaitPhase(t, "replicas", v1alpha1.PhaseRemoved)
	env.WaitDenied(t, access)
}

func TestTheReportOfADeadInstanceStopsCounting(t *testing.T) {
	startController(t, time.Hour, "router")
	broken, _ := failingFor("dead")
	config := follower.Config{LeaseDuration: 2 * time.Second}
	healthy, doomed := newProcess(t, config).start(t, &probe{name: "router"}), newProcess(t, config).start(t, broken)
	env.CreateTenant(t, "dead")
	env.WaitReason(t, "dead", v1alpha1.PhaseFailed, v1alpha1.ReasonReportedFailure)

	// To the cluster, a process that cannot write is as dead as one that was killed.
	cutOff := func(p *process) func() {
		return p.proxy.Inject(faultproxy.Match{Verb: faultproxy.Write}, faultproxy.Status(http.StatusServiceUnavailable, "cut off"))
	}
	cutOff(doomed)
	env.WaitPhase(t, "dead", v1alpha1.PhaseActive)

	reconnect := cutOff(healthy)
	env.WaitReason(t, "dead", v1alpha1.PhasePending, v1alpha1.ReasonWaitingForReport)
	env.WaitFor(t, "dead", "no trace of either process", func(tenant *v1alpha1.TenantNamespace) bool {
		return len(tenant.Status.Reports) == 0 && !slices.ContainsFunc(tenant.ManagedFields, func(entry metav1.ManagedFieldsEntry) bool {
			return strings.HasPrefix(entry.Manager, "reporter-")
		})
	})

	reconnect()
	env.WaitPhase(t, "dead", v1alpha1.PhaseActive)

	healthy.stop()
	testenv.Must(t, testenv.Gone(env.Kube.CoordinationV1().Leases(standin.Namespace).Get(t.Context(), healthy.Instance(), metav1.GetOptions{})))
	env.WaitReason(t, "dead", v1alpha1.PhasePending, v1alpha1.ReasonWaitingForReport)
}

func TestASilentSubscriberIsNamedAndBlocksNoDeletion(t *testing.T) {
	startController(t, time.Second, "executor", "router", "buildermgr")
	unstick := make(chan struct{})
	stuck := &probe{name: "router", behave: func(context.Context, string, string) error { <-unstick; return nil }}
	defer close(unstick)
	// The router hangs in a process that is alive. No process at all is the buildermgr.
	newProcess(t, follower.Config{Instance: "stuck", CallTimeout: time.Hour}).start(t, &probe{name: "executor"}, stuck)
	for _, name := range []string{"silent", "silent-kept"} {
		env.CreateTenant(t, name)
		env.WaitCondition(t, name, v1alpha1.ConditionExecutorReady, metav1.ConditionTrue)
	}
	tenant := env.WaitReason(t, "silent", v1alpha1.PhasePending, v1alpha1.ReasonWaitingForReport)
	expectMessage(t, tenant, "router", "stuck")
	if silent := env.WaitCondition(t, "silent", v1alpha1.ConditionBuilderMgrReady, metav1.ConditionUnknown); !strings.Contains(silent.Message, "buildermgr") {
		t.Errorf("the message does not name the buildermgr: %s", silent.Message)
	}

	env.DeleteTenant(t, "silent")
	testenv.Update(t, env.Tenants(), "silent-kept", offboarded)
	env.WaitTenantGone(t, "silent")
	expectMessage(t, env.WaitPhase(t, "silent-kept", v1alpha1.PhaseRemoved), "router", "buildermgr")
}

func TestLeasesOfKilledProcessesAreSwept(t *testing.T) {
	leases := env.Kube.CoordinationV1().Leases(standin.Namespace)
	for name, age := range map[string]time.Duration{"long-dead": time.Hour, "just-late": time.Minute} {
		_, err := leases.Create(t.Context(), &coordinationv1.Lease{
			ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{v1alpha1.LabelReporter: "true"}},
			Spec:       coordinationv1.LeaseSpec{LeaseDurationSeconds: new(int32(15)), RenewTime: &metav1.MicroTime{Time: time.Now().Add(-age)}},
		}, metav1.CreateOptions{})
		testenv.Must(t, err)
	}
	p := newProcess(t, follower.Config{}).start(t)
	testenv.Eventually(t, "the old Lease to go", func() error { return testenv.Gone(leases.Get(t.Context(), "long-dead", metav1.GetOptions{})) })
	p.stop()
	testenv.Must(t, leases.Delete(t.Context(), "just-late", metav1.DeleteOptions{}))
}
