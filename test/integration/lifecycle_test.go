package integration

import (
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

func TestOnboardOffboardAndReturn(t *testing.T) {
	shared(t)
	name := activeTenant(t, "life")
	tenant := env.Tenant(t, name)
	if tenant.Status.Reason != v1alpha1.ReasonNoFission || tenant.Status.NamespaceUID != namespaceUID(t, name) || !slices.Contains(tenant.Finalizers, v1alpha1.Finalizer) {
		t.Errorf("finalizers %v, %s", tenant.Finalizers, testenv.Describe(tenant))
	}
	testenv.Must(t, provisioned(t, name))
	waitGranted(t, name)
	for _, grant := range grants(name) {
		if grant.Namespace = metav1.NamespaceDefault; env.Allowed(t, grant) {
			t.Errorf("granted outside the tenant: %+v", grant)
		}
	}
	account, err := env.Kube.CoreV1().ServiceAccounts(name).Get(t.Context(), "fission-fetcher", metav1.GetOptions{})
	testenv.Must(t, err)
	if account.Annotations[v1alpha1.LabelTenant] != name || len(account.OwnerReferences) > 0 {
		t.Errorf("metadata %+v", account.ObjectMeta)
	}
	waitEvent(t, "TenantNamespace", name, v1alpha1.ReasonNoFission)
	_, err = env.Kube.CoreV1().ConfigMaps(name).Create(t.Context(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "data"}}, metav1.CreateOptions{})
	testenv.Must(t, err)

	setState(t, name, v1alpha1.StateOffboarded)
	env.WaitReason(t, name, v1alpha1.PhaseRemoved, v1alpha1.ReasonOffboarded)
	waitRevoked(t, name)
	waitEvent(t, "TenantNamespace", name, v1alpha1.ReasonOffboarded)

	setState(t, name, v1alpha1.StateOnboarded)
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
	waitGranted(t, name)

	env.DeleteTenant(t, name)
	env.WaitTenantGone(t, name)
	waitRevoked(t, name)
	_, err = env.Kube.CoreV1().ConfigMaps(name).Get(t.Context(), "data", metav1.GetOptions{})
	testenv.Must(t, err)
}

func TestTrackOnlyLeavesTheObjects(t *testing.T) {
	shared(t)
	name := activeTenant(t, "track", trackOnly)
	objects := ours(t, env, name)

	setState(t, name, v1alpha1.StateOffboarded)
	wantText(t, env.WaitReason(t, name, v1alpha1.PhaseRemoved, v1alpha1.ReasonReleased).Status.Message, "may still serve")
	env.DeleteTenant(t, name)
	env.WaitTenantGone(t, name)
	wantObjects(t, name, objects)

	env.CreateTenant(t, name, trackOnly)
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
	wantObjects(t, name, objects)

	setState(t, name, v1alpha1.StateOffboarded)
	env.WaitReason(t, name, v1alpha1.PhaseRemoved, v1alpha1.ReasonReleased)
	testenv.Update(t, env.Tenants(), name, func(r *v1alpha1.TenantNamespace) { r.Spec.RemovalStrategy = v1alpha1.RemovalStrategyDispatchRemove })
	env.WaitReason(t, name, v1alpha1.PhaseRemoved, v1alpha1.ReasonOffboarded)
	waitRevoked(t, name)
}

func TestOffboardingTouchesOneTenant(t *testing.T) {
	c := shared(t)
	name := activeTenant(t, "team")
	neighbours := []string{activeTenant(t, name+"-a"), activeTenant(t, name+"-b")}
	var before []int
	for _, neighbour := range neighbours {
		before = append(before, len(c.Proxy.Requests(faultproxy.Match{Tenant: neighbour})))
	}
	setState(t, name, v1alpha1.StateOffboarded)
	env.WaitPhase(t, name, v1alpha1.PhaseRemoved)
	for i, neighbour := range neighbours {
		testenv.Must(t, provisioned(t, neighbour))
		if requests := c.Proxy.Requests(faultproxy.Match{Tenant: neighbour})[before[i]:]; len(requests) > 0 {
			t.Errorf("requests about a neighbour: %v", requests)
		}
	}
}

func TestExistingWaitsForItsNamespace(t *testing.T) {
	c := shared(t)
	name := unique("early")
	env.CreateTenant(t, name, existing)
	wantText(t, env.WaitReason(t, name, v1alpha1.PhasePending, v1alpha1.ReasonWaitingForNamespace).Status.Message, "kubectl create namespace "+name)
	c.AwaitSilence(t, name)
	env.CreateNamespace(t, name, nil)
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
}

func TestOthersFinalizerOutlivesOurs(t *testing.T) {
	shared(t)
	name := activeTenant(t, "held", func(r *v1alpha1.TenantNamespace) { r.Finalizers = []string{othersFinalizer} })
	env.DeleteTenant(t, name)
	env.WaitFor(t, name, "Removed, with only the other finalizer", func(r *v1alpha1.TenantNamespace) bool {
		return r.Status.Phase == v1alpha1.PhaseRemoved && slices.Equal(r.Finalizers, []string{othersFinalizer})
	})
	waitRevoked(t, name)
}

func TestOurOwnAndFissionsNamespaceAreRefused(t *testing.T) {
	shared(t)
	for name, why := range map[string]string{"fission": "where Fission itself runs", testenv.ControllerNamespace: "where the tenant controller runs"} {
		env.CreateTenant(t, name)
		tenant := env.WaitReason(t, name, v1alpha1.PhaseFailed, v1alpha1.ReasonNamespaceRefused)
		wantText(t, tenant.Status.Message, why)
		if !meta.IsStatusConditionTrue(tenant.Status.Conditions, v1alpha1.ConditionStalled) {
			t.Errorf("not Stalled: %s", testenv.Describe(tenant))
		}
		wantObjects(t, name, nil)
		env.DeleteTenant(t, name)
		env.WaitTenantGone(t, name)
	}
}

func TestAForgedStatusIsPutRight(t *testing.T) {
	shared(t)
	name := unique("forged")
	env.IgnoreStatus(name)
	env.CreateTenant(t, name, existing)
	tenant := env.WaitReason(t, name, v1alpha1.PhasePending, v1alpha1.ReasonWaitingForNamespace)
	tenant.Status.Phase = v1alpha1.PhaseActive
	_, err := env.Tenants().UpdateStatus(t.Context(), tenant, metav1.UpdateOptions{})
	testenv.Must(t, err)
	env.WaitPhase(t, name, v1alpha1.PhasePending)
}

func TestRequireFission(t *testing.T) {
	env.StartController(t, func(c *controllers.Config) { c.RequireFission = true })
	name := unique("require")
	env.CreateTenant(t, name)
	env.WaitReason(t, name, v1alpha1.PhasePending, v1alpha1.ReasonFissionNotFound)
	wantObjects(t, name, nil)
}
