package integration

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

func createTenants(t *testing.T, prefix string, count int, edits ...func(*v1alpha1.TenantNamespace)) (names []string) {
	for range count {
		names = append(names, env.CreateTenant(t, unique(prefix), edits...).Name)
	}
	return names
}

func inTenants(prefix string) func(faultproxy.Request) bool {
	return func(request faultproxy.Request) bool {
		return strings.HasPrefix(cmp.Or(request.Namespace, request.Name), prefix)
	}
}

func TestASlowServerGetsABoundedNumberOfSyncs(t *testing.T) {
	c := env.StartController(t, func(c *controllers.Config) { c.Workers = 1 })
	creates := faultproxy.Match{Verb: "create", Resource: "namespaces", If: inTenants("crowd")}
	lift := c.Proxy.Inject(creates, faultproxy.Hang())
	names := createTenants(t, "crowd", 8)
	// That is the worker, and the three slow syncs that it may leave running.
	const bound = 4
	exactly := func() error {
		if open := c.Proxy.Open(creates); len(open) != bound {
			return fmt.Errorf("under way: %v", open)
		}
		return nil
	}
	testenv.Eventually(t, "the syncs reach their bound", exactly)
	lift()
	for _, name := range names {
		env.WaitPhase(t, name, v1alpha1.PhaseActive)
	}
}

// With a restart, this is scenario 99.
func TestAMendedTenantPassesTheRetriesOfOthers(t *testing.T) {
	for _, restart := range []bool{false, true} {
		t.Run(fmt.Sprint("restart=", restart), func(t *testing.T) { mendBehindRetries(t, restart) })
	}
}

func mendBehindRetries(t *testing.T, restart bool) {
	oneWorker := func(c *controllers.Config) { c.Workers, c.RetryInterval = 1, 200*time.Millisecond }
	c := env.StartController(t, oneWorker)
	mended := unique("mended")
	env.CreateTenant(t, mended, func(tenant *v1alpha1.TenantNamespace) { tenant.Spec.Profile = "mistyped" })
	env.WaitPhase(t, mended, v1alpha1.PhaseFailed)

	creates := faultproxy.Match{Verb: "create", Resource: "serviceaccounts", If: inTenants("refused")}
	liftRefusal := c.Proxy.Inject(creates, faultproxy.Status(http.StatusForbidden, "no"))
	// Their creation may have left each an urgent sync, and three of those may hang beside the worker. A restart forgets them.
	count := 3
	if restart {
		count = 6
	}
	others := createTenants(t, "refused", count)
	for _, name := range others {
		env.WaitPhase(t, name, v1alpha1.PhaseFailed)
	}
	if restart {
		c.Stop()
	}
	var hung, ended atomic.Int64
	liftHang := c.Proxy.Inject(creates, func(w http.ResponseWriter, r *http.Request, server http.Handler, lifted <-chan struct{}) {
		hung.Add(1)
		defer ended.Add(1)
		faultproxy.Hang()(w, r, server, lifted)
	})
	liftRefusal()
	if restart {
		env.StartControllerBehind(t, c.Proxy, oneWorker)
	}
	hanging := func() error {
		if hung.Load() == 0 {
			return errors.New("no retry hangs")
		}
		return nil
	}
	testenv.Eventually(t, "a retry hangs", hanging)

	testenv.Update(t, env.Tenants(), mended, func(tenant *v1alpha1.TenantNamespace) { tenant.Spec.Profile = "" })
	env.WaitPhase(t, mended, v1alpha1.PhaseActive)
	if ended.Load() > 0 {
		t.Error("the mended tenant waited for the end of a retry that hung")
	}
	liftHang()
	for _, name := range others {
		env.WaitPhase(t, name, v1alpha1.PhaseActive)
	}
}

func TestAnEditOfAProfileIsNoDrift(t *testing.T) {
	c := env.StartController(t)
	profile := unique("shared")
	setPods := func(pods int) {
		env.ApplyYAML(t, fmt.Sprintf("{apiVersion: tenancy.fission.io/v1alpha1, kind: TenantProfile, metadata: {name: %s}, spec: {quota: {pods: %d}}}", profile, pods))
	}
	waitPods := func(name string, pods int64) {
		testenv.Eventually(t, "the quota follows the profile", func() error {
			quota, err := env.Kube.CoreV1().ResourceQuotas(name).Get(t.Context(), "fission-tenancy", metav1.GetOptions{})
			if err == nil && quota.Spec.Hard.Pods().Value() != pods {
				err = fmt.Errorf("it is %v", quota.Spec.Hard)
			}
			return err
		})
	}
	setPods(5)
	names := createTenants(t, "sharing", 6, func(tenant *v1alpha1.TenantNamespace) { tenant.Spec.Profile = profile })
	for _, name := range names {
		env.WaitPhase(t, name, v1alpha1.PhaseActive)
	}
	setPods(6)
	for _, name := range names {
		waitPods(name, 6)
	}

	testenv.Must(t, env.Kube.CoreV1().ResourceQuotas(names[0]).Delete(t.Context(), "fission-tenancy", metav1.DeleteOptions{}))
	testenv.Eventually(t, "only the real repair is counted", func() error {
		page, err := c.Get(t.Context(), "/metrics")
		if _, count, _ := strings.Cut(page, `fission_tenancy_drift_repairs_total{kind="ResourceQuota"} `); err == nil && !strings.HasPrefix(count, "1\n") {
			err = fmt.Errorf("the count is %.3q", count)
		}
		return err
	})
}

func TestOrphaningLeavesTheTenantAsItIs(t *testing.T) {
	shared(t)
	name := activeTenant(t, "orphan")
	before := ours(t, env, name)
	env.Kubectl(t, "delete", "tns", name, "--cascade=orphan", "--wait=false")
	testenv.Eventually(t, "the controller lets go", func() error {
		tenant, err := env.Tenants().Get(t.Context(), name, metav1.GetOptions{})
		if err == nil && slices.Contains(tenant.Finalizers, v1alpha1.Finalizer) {
			return errors.New("it has the finalizer")
		} else if apierrors.IsNotFound(err) {
			return nil
		}
		return err
	})
	waitEvent(t, "TenantNamespace", name, v1alpha1.ReasonReleased)
	wantObjects(t, name, before)
}

func TestAProtectedNamespaceIsRefusedAndCanStillBeOffboarded(t *testing.T) {
	c := env.StartController(t)
	earlier := activeTenant(t, "openshift")
	c.Stop()
	env.StartController(t, func(c *controllers.Config) { c.ProtectedNamespaces = []string{"openshift-*"} })
	later := env.CreateTenant(t, unique("openshift")).Name
	for _, name := range []string{earlier, later} {
		wantText(t, env.WaitReason(t, name, v1alpha1.PhaseFailed, v1alpha1.ReasonNamespaceRefused).Status.Message, "security.protectedNamespaces")
	}
	testenv.Must(t, provisioned(t, earlier))
	for _, name := range []string{earlier, later} {
		env.DeleteTenant(t, name)
		env.WaitTenantGone(t, name)
		wantObjects(t, name, nil)
	}
}
