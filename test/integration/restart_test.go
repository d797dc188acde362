package integration

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

func TestChangesWhileDownArePickedUp(t *testing.T) {
	c := env.StartController(t)
	offboarded, deleted, drifted, reused := activeTenant(t, "down"), activeTenant(t, "down"), activeTenant(t, "down"), activeTenant(t, "down")
	unlabelled, replaced, labelled, unseen := enrolledTenant(t, "down"), enrolledTenant(t, "down"), unique("down"), unique("down")
	c.Stop()

	setState(t, offboarded, v1alpha1.StateOffboarded)
	env.DeleteTenant(t, deleted)
	testenv.Must(t, env.Kube.RbacV1().RoleBindings(drifted).Delete(t.Context(), "fission-fetcher", metav1.DeleteOptions{}))
	env.LabelNamespace(t, unlabelled, v1alpha1.LabelManaged, "")
	env.CreateNamespace(t, labelled, map[string]string{v1alpha1.LabelManaged: "true"})
	env.CreateTenant(t, unseen, func(r *v1alpha1.TenantNamespace) { r.Finalizers = []string{othersFinalizer} })
	env.DeleteTenant(t, unseen)
	env.DeleteNamespace(t, reused)
	env.DeleteNamespace(t, replaced)
	env.WaitNamespaceGone(t, reused)
	env.WaitNamespaceGone(t, replaced)
	again := env.CreateNamespace(t, reused, nil)
	env.CreateNamespace(t, replaced, nil)

	c = env.StartController(t)
	env.WaitTenantGone(t, deleted)
	env.WaitPhase(t, offboarded, v1alpha1.PhaseRemoved)
	env.WaitPhase(t, unlabelled, v1alpha1.PhaseRemoved)
	env.WaitReason(t, replaced, v1alpha1.PhaseRemoved, v1alpha1.ReasonNamespaceDeleted)
	for _, name := range []string{deleted, offboarded, unlabelled} {
		waitRevoked(t, name)
	}
	env.WaitPhase(t, labelled, v1alpha1.PhaseActive)
	waitActiveOn(t, again)
	testenv.Eventually(t, "the drift is repaired", func() error { return provisioned(t, drifted) })
	for _, untouched := range []faultproxy.Match{{Tenant: unseen}, {Namespace: replaced}} {
		if requests := c.Proxy.Requests(untouched); len(requests) > 0 {
			t.Errorf("requests: %v", requests)
		}
	}
}

// resyncs waits until the controller has checked a tenant some hundred times more.
func resyncs(t *testing.T, c *testenv.Controller) {
	t.Helper()
	count := func() (runs int) {
		const series = `fission_tenancy_component_duration_seconds_count{component="executor",operation="resync"} `
		page, err := c.Get(t.Context(), "/metrics")
		testenv.Must(t, err)
		_, rest, _ := strings.Cut(page, series)
		_, _ = fmt.Sscan(rest, &runs)
		return runs
	}
	start := count()
	testenv.Eventually(t, "resyncs happen", func() error {
		if runs := count() - start; runs < 200 {
			return fmt.Errorf("only %d", runs)
		}
		return nil
	})
}

func TestWriteBudgetAndQuiet(t *testing.T) {
	const tenants = 20
	oftenResync := func(c *controllers.Config) { c.ResyncInterval = 200 * time.Millisecond }
	c := env.StartController(t, oftenResync)
	var names []string
	for i := range tenants {
		if name := unique("quiet"); i%2 == 0 {
			env.CreateNamespace(t, name, nil)
			env.CreateTenant(t, name)
			names = append(names, name)
		} else {
			names = append(names, env.CreateNamespace(t, name, map[string]string{v1alpha1.LabelManaged: "true"}).Name)
		}
		env.WaitPhase(t, names[i], v1alpha1.PhaseActive)
	}
	for _, name := range names {
		waitEvent(t, "TenantNamespace", name, v1alpha1.ReasonNoFission)
		budget := len(tenantObjects) + 5 // The finalizer, the marks, a NetworkPolicy, the status and an Event.
		writes := c.Proxy.Requests(faultproxy.Match{Verb: faultproxy.Write, If: func(r faultproxy.Request) bool {
			return r.Namespace == name || r.Name == name || strings.HasPrefix(r.Name, name+".")
		}})
		if len(writes) > budget {
			t.Errorf("%d writes: %v", len(writes), writes)
		}
	}
	watches := len(c.Proxy.Open(faultproxy.Match{Verb: "watch"}))
	setState(t, activeTenant(t, "quiet"), v1alpha1.StateOffboarded)
	env.CreateTenant(t, unique("quiet"), existing)
	resyncs(t, c)
	// The first offboarding starts one watch.
	if now := len(c.Proxy.Open(faultproxy.Match{Verb: "watch"})); now > watches+1 || watches > 70 {
		t.Errorf("%d watches became %d", watches, now)
	}

	c.Proxy.Reset()
	resyncs(t, c)
	if requests := c.Proxy.Requests(faultproxy.Match{}); len(requests) > 0 {
		t.Errorf("requests at rest: %v", requests)
	}
	c.Stop()

	c = env.StartController(t, oftenResync)
	resyncs(t, c)
	if requests := c.Proxy.Requests(faultproxy.Match{If: func(r faultproxy.Request) bool { return r.Verb != "list" && r.Verb != "watch" }}); len(requests) > 0 {
		t.Errorf("requests on restart: %v", requests)
	}
}

func TestShutdownLeavesNoGoroutine(t *testing.T) {
	config := env.ControllerConfig(t)
	before := goleak.IgnoreCurrent()
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan error)
	go func() {
		ended <- controllers.Run(ctx, controllers.Config{RESTConfig: config, LeaderElect: true, HTTPAddress: "127.0.0.1:0"})
	}()
	flipped := enrolledTenant(t, "leak")
	for range 25 {
		env.LabelNamespace(t, flipped, v1alpha1.LabelManaged, "")
		env.LabelNamespace(t, flipped, v1alpha1.LabelManaged, "true")
	}
	stop()
	testenv.Must(t, <-ended)
	goleak.VerifyNone(t, before)
}

func TestDeletingTheCRDLosesNothing(t *testing.T) {
	t.Parallel()
	env := testenv.Start(t, testenv.Options{Install: true})
	env.StartController(t)
	env.CreateTenant(t, "declared")
	env.CreateNamespace(t, "labelled", map[string]string{v1alpha1.LabelManaged: "true"})
	env.WaitPhase(t, "declared", v1alpha1.PhaseActive)
	env.WaitPhase(t, "labelled", v1alpha1.PhaseActive)
	declared, labelled := ours(t, env, "declared"), ours(t, env, "labelled")

	env.Kubectl(t, "delete", "crd", "tenantnamespaces.tenancy.fission.io", "--timeout=60s")
	env.Install(t)
	env.CreateTenant(t, "declared")
	env.WaitPhase(t, "declared", v1alpha1.PhaseActive)
	env.WaitPhase(t, "labelled", v1alpha1.PhaseActive)
	if len(declared) != len(tenantObjects) || !maps.Equal(declared, ours(t, env, "declared")) || !maps.Equal(labelled, ours(t, env, "labelled")) {
		t.Error("the tenants' objects are not the same ones")
	}
	env.DeleteTenant(t, "declared")
	env.WaitTenantGone(t, "declared")
	if left := ours(t, env, "declared"); len(left) > 0 {
		t.Errorf("the new TenantNamespace did not take back %v", left)
	}
}
