package program

import (
	"fmt"
	"net/http"
	"slices"
	"syscall"
	"testing"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

const leaseName = "tenant-controller"

func startLeader(t testing.TB, env *testenv.Env) *replica {
	t.Helper()
	r := startReplica(t, env, "--leader-elect", "--retry-interval=200ms")
	r.waitMetric(t, "fission_tenancy_leader 1")
	return r
}

func startStandby(t testing.TB, env *testenv.Env) *replica {
	t.Helper()
	r := startReplica(t, env, "--leader-elect", "--retry-interval=200ms")
	r.waitLog(t, "Standing by", "")
	return r
}

func onboard(t testing.TB, env *testenv.Env, name string) {
	t.Helper()
	env.CreateTenant(t, name)
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
}

// TestLeadership hands the Lease down a line of replicas, in each way that it can pass.
func TestLeadership(t *testing.T) {
	t.Parallel()
	env := startCluster(t)
	first, second := startLeader(t, env), startStandby(t, env)
	onboard(t, env, "first")

	t.Log("On SIGTERM the leader releases the Lease, and the standby takes over without a write.")
	second.waitMetric(t, "fission_tenancy_leader 0")
	second.waitMetric(t, `fission_tenancy_tenants{phase="Active"} 1`)
	first.Signal(syscall.SIGTERM)
	if code := first.exitCode(t); code != 0 || first.logged(t, "Released the Lease", "") != 1 {
		t.Fatalf("exit code %d, and the log\n%s", code, first.Output())
	}
	onboard(t, env, "second")
	for _, write := range second.writes() {
		if write.Namespace == "first" || write.Name == "first" {
			t.Errorf("the second replica sent %s", write)
		}
	}

	t.Log("A leader that cannot renew stops writing before the next one starts.")
	third := startStandby(t, env)
	second.proxy.Inject(faultproxy.Match{Verb: "create", Namespace: "retried"}, faultproxy.Status(http.StatusServiceUnavailable, "not now"))
	env.CreateTenant(t, "retried")
	env.WaitPhase(t, "retried", v1alpha1.PhaseFailed)
	second.proxy.Inject(faultproxy.Match{Resource: "leases", Name: leaseName}, faultproxy.Hang())
	second.waitFor(t, "/readyz", http.StatusServiceUnavailable, "Lease fission-tenancy/tenant-controller")
	if code := second.exitCode(t); code != 1 || second.logged(t, "Exiting", "lost leadership") != 1 {
		t.Fatalf("exit code %d, and the log\n%s", code, second.Output())
	}
	env.WaitPhase(t, "retried", v1alpha1.PhaseActive)
	if last, next := second.writes()[len(second.writes())-1], third.writes()[0]; !last.Time.Before(next.Time) {
		t.Errorf("the old leader sent %s after the new one sent %s", last, next)
	}

	t.Log("A leader that finds another holder stops, and leaves the Lease alone.")
	leases := env.Kube.CoordinationV1().Leases(testenv.ControllerNamespace)
	testenv.Update(t, leases, leaseName, func(lease *coordinationv1.Lease) {
		lease.Spec.HolderIdentity, lease.Spec.RenewTime = new("another"), new(metav1.NowMicro())
	})
	if code := third.exitCode(t); code != 1 || third.logged(t, "Exiting", `"another" holds it now`) != 1 {
		t.Fatalf("exit code %d, and the log\n%s", code, third.Output())
	}
	lease, err := leases.Get(t.Context(), leaseName, metav1.GetOptions{})
	if testenv.Must(t, err); *lease.Spec.HolderIdentity != "another" {
		t.Errorf("the holder is %q", *lease.Spec.HolderIdentity)
	}
}

// BenchmarkTakeover times, from a signal to the leader, a tenant made at that moment until it is Active.
func BenchmarkTakeover(b *testing.B) {
	for name, signal := range map[string]syscall.Signal{"SIGTERM": syscall.SIGTERM, "SIGKILL": syscall.SIGKILL} {
		b.Run(name, func(b *testing.B) {
			env := startCluster(b)
			leader := startLeader(b, env)
			var seconds []float64
			for b.Loop() {
				standby := startStandby(b, env)
				start := time.Now()
				leader.Signal(signal)
				leader.Wait()
				awaitActive(b, env, env.CreateTenant(b, fmt.Sprintf("tenant-%d", len(seconds))))
				seconds, leader = append(seconds, time.Since(start).Seconds()), standby
			}
			slices.Sort(seconds)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(seconds[len(seconds)/2], "median-s")
			b.ReportMetric(seconds[len(seconds)-1], "max-s")
		})
	}
}

// awaitActive watches, since a poll would add its pause to the time.
func awaitActive(b *testing.B, env *testenv.Env, tenant *v1alpha1.TenantNamespace) {
	b.Helper()
	watcher, err := env.Tenants().Watch(b.Context(), metav1.SingleObject(tenant.ObjectMeta))
	testenv.Must(b, err)
	defer watcher.Stop()
	for event := range watcher.ResultChan() {
		if event.Type == watch.Modified && event.Object.(*v1alpha1.TenantNamespace).Status.Phase == v1alpha1.PhaseActive {
			return
		}
	}
	b.Fatal("the watch ended")
}
