package integration

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

func waitActiveOn(t *testing.T, namespace *corev1.Namespace) {
	t.Helper()
	env.WaitFor(t, namespace.Name, "Active on the new namespace", func(r *v1alpha1.TenantNamespace) bool {
		return r.Status.Phase == v1alpha1.PhaseActive && r.Status.NamespaceUID == namespace.UID
	})
	testenv.Must(t, provisioned(t, namespace.Name))
}

func TestADeletedNamespaceIsNotMadeAgainButItsNameCanBeReused(t *testing.T) {
	c := shared(t)
	name := activeTenant(t, "reuse")
	env.DeleteNamespace(t, name)
	env.WaitReason(t, name, v1alpha1.PhaseRemoved, v1alpha1.ReasonNamespaceDeleted)
	c.AwaitSilence(t, name)
	env.WaitNamespaceGone(t, name)

	waitActiveOn(t, env.CreateNamespace(t, name, nil))
	env.DeleteTenant(t, name)
	env.WaitTenantGone(t, name)
	waitRevoked(t, name)
}

func TestAnEnrolledNameIsReusedOnlyWithTheLabel(t *testing.T) {
	c := shared(t)
	name := enrolledTenant(t, "relabel")
	env.DeleteNamespace(t, name)
	env.WaitFor(t, name, "offboarded, as its namespace was deleted", func(r *v1alpha1.TenantNamespace) bool {
		return r.Spec.State == v1alpha1.StateOffboarded && r.Status.Reason == v1alpha1.ReasonNamespaceDeleted
	})
	namespace := env.CreateNamespace(t, name, nil)
	c.AwaitLook(t, name)
	wantObjects(t, name, nil)
	env.LabelNamespace(t, name, v1alpha1.LabelManaged, "true")
	waitActiveOn(t, namespace)
}

func TestATerminatingNamespaceIsLeftToItsController(t *testing.T) {
	c := shared(t)
	name := activeTenant(t, "terminating")
	maps := env.Kube.CoreV1().ConfigMaps(name)
	_, err := maps.Create(t.Context(), &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: "hold", Finalizers: []string{othersFinalizer}}}, metav1.CreateOptions{})
	testenv.Must(t, err)
	before := len(c.Proxy.Requests(faultproxy.Match{Namespace: name}))

	env.DeleteNamespace(t, name)
	env.WaitReason(t, name, v1alpha1.PhasePending, v1alpha1.ReasonNamespaceTerminating)
	testenv.Eventually(t, "the namespace controller has deleted our objects", func() error {
		return testenv.Gone(env.Kube.RbacV1().RoleBindings(name).Get(t.Context(), "fission-fetcher", metav1.GetOptions{}))
	})
	c.AwaitSilence(t, name)

	env.DeleteTenant(t, name)
	env.WaitTenantGone(t, name)
	if requests := c.Proxy.Requests(faultproxy.Match{Namespace: name})[before:]; len(requests) > 0 {
		t.Errorf("requests in a terminating namespace: %v", requests)
	}

	// A TenantNamespace applied meanwhile never had that namespace, and makes its own.
	env.CreateTenant(t, name)
	env.WaitReason(t, name, v1alpha1.PhasePending, v1alpha1.ReasonNamespaceTerminating)
	testenv.Update(t, maps, "hold", func(m *corev1.ConfigMap) { m.Finalizers = nil })
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
}

func TestDeletingTheNamespaceEndsTheRetries(t *testing.T) {
	c := shared(t)
	name := unique("doomed")
	defer c.Proxy.Inject(faultproxy.Match{Verb: "create", Resource: "rolebindings", Namespace: name}, faultproxy.Status(503, "etcd is down"))()
	env.CreateTenant(t, name)
	env.WaitPhase(t, name, v1alpha1.PhaseFailed)
	env.DeleteNamespace(t, name)
	env.WaitReason(t, name, v1alpha1.PhaseRemoved, v1alpha1.ReasonNamespaceDeleted)
	c.AwaitSilence(t, name)
}

func TestANamespaceThatComesUnseenIsNotMadeAgain(t *testing.T) {
	c := env.StartController(t)
	defer c.Proxy.StallWatches(faultproxy.Match{Resource: "namespaces"})()
	namespace := env.CreateNamespace(t, unique("unseen"), nil)
	env.CreateTenant(t, namespace.Name)
	waitActiveOn(t, namespace)
	if writes := c.Proxy.Requests(faultproxy.Match{Verb: "create", Resource: "namespaces", Name: namespace.Name}); len(writes) > 0 {
		t.Errorf("wrote to a namespace that was there: %v", writes)
	}
}

func TestANamespaceThatGoesUnseenIsNoFailure(t *testing.T) {
	c := env.StartController(t)
	name := activeTenant(t, "unseen")
	defer c.Proxy.StallWatches(faultproxy.Match{Resource: "namespaces"})()
	env.DeleteNamespace(t, name)
	testenv.Must(t, env.Kube.RbacV1().RoleBindings(name).Delete(t.Context(), "fission-fetcher", metav1.DeleteOptions{}))
	env.WaitReason(t, name, v1alpha1.PhasePending, v1alpha1.ReasonNamespaceTerminating)
	for _, status := range env.History(name) {
		if status.Phase == v1alpha1.PhaseFailed {
			t.Errorf("was Failed: %s", status.Message)
		}
	}
}

func TestGuardrailsInANamespaceThatNoStatusKnowsAreStillRemoved(t *testing.T) {
	c := env.StartController(t)
	name := env.CreateTenant(t, unique("restored"), withOwner, func(tenant *v1alpha1.TenantNamespace) { tenant.Spec.State = v1alpha1.StateSuspended }).Name
	env.WaitReason(t, name, v1alpha1.PhaseRemoved, v1alpha1.ReasonSuspended)
	c.Stop()
	env.Kubectl(t, "patch", "tns", name, "--subresource=status", "--type=merge", `--patch={"status":{"namespaceUID":"earlier"}}`)
	env.DeleteTenant(t, name)
	env.StartController(t)
	env.WaitTenantGone(t, name)
	wantObjects(t, name, nil)
}

func TestASuspendedTenantGetsNothingBeforeItsFinalizer(t *testing.T) {
	c := shared(t)
	name := env.CreateNamespace(t, unique("unheld"), nil).Name
	defer c.Proxy.Inject(faultproxy.Match{Verb: "patch", Resource: "tenantnamespaces", Name: name}, faultproxy.Status(503, "not now"))()
	env.CreateTenant(t, name, withOwner, func(tenant *v1alpha1.TenantNamespace) { tenant.Spec.State = v1alpha1.StateSuspended })
	env.WaitPhase(t, name, v1alpha1.PhaseFailed)
	if writes := c.Proxy.Requests(faultproxy.Match{Verb: faultproxy.Write, Namespace: name}); len(writes) > 0 {
		t.Errorf("writes: %v", writes)
	}
}
