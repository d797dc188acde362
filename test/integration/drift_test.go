package integration

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

var stranger = rbacv1.Subject{APIGroup: rbacv1.GroupName, Kind: rbacv1.UserKind, Name: "stranger"}

func foreignBinding(t *testing.T, namespace, name, role string, subjects ...rbacv1.Subject) *rbacv1.RoleBinding {
	t.Helper()
	binding, err := env.Kube.RbacV1().RoleBindings(namespace).Create(t.Context(), &rbacv1.RoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: name}, Subjects: subjects,
		RoleRef: rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: role},
	}, metav1.CreateOptions{})
	testenv.Must(t, err)
	return binding
}

func getBinding(t *testing.T, namespace, name string) *rbacv1.RoleBinding {
	t.Helper()
	binding, err := env.Kube.RbacV1().RoleBindings(namespace).Get(t.Context(), name, metav1.GetOptions{})
	testenv.Must(t, err)
	return binding
}

func waitBindingLike(t *testing.T, want *rbacv1.RoleBinding) {
	t.Helper()
	testenv.Eventually(t, "the RoleBinding is put right", func() error {
		got, err := env.Kube.RbacV1().RoleBindings(want.Namespace).Get(t.Context(), want.Name, metav1.GetOptions{})
		if err == nil && (got.RoleRef != want.RoleRef || !cmp.Equal(got.Subjects, want.Subjects) || !cmp.Equal(got.Labels, want.Labels)) {
			return fmt.Errorf("it is %v", got)
		}
		return err
	})
}

func TestDriftIsRepairedByWatch(t *testing.T) {
	c := shared(t)
	name := activeTenant(t, "drift")
	bindings, want := env.Kube.RbacV1().RoleBindings(name), getBinding(t, name, "fission-fetcher")

	testenv.Must(t, bindings.Delete(t.Context(), want.Name, metav1.DeleteOptions{}))
	waitBindingLike(t, want)
	for _, edit := range []func(*rbacv1.RoleBinding){
		func(b *rbacv1.RoleBinding) { b.Subjects = append(b.Subjects, stranger) },
		func(b *rbacv1.RoleBinding) { b.Subjects = nil },
		func(b *rbacv1.RoleBinding) { b.Labels = nil },
	} {
		testenv.Update(t, bindings, want.Name, edit)
		waitBindingLike(t, want)
	}

	// The fault holds the repair back until the other roleRef is in place.
	lift := c.Proxy.Inject(faultproxy.Match{Verb: "create", Namespace: name}, faultproxy.Hang())
	testenv.Must(t, bindings.Delete(t.Context(), want.Name, metav1.DeleteOptions{}))
	_, err := bindings.Create(t.Context(), &rbacv1.RoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: want.Name, Labels: want.Labels}, Subjects: want.Subjects,
		RoleRef: rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: "view"},
	}, metav1.CreateOptions{})
	testenv.Must(t, err)
	lift()
	waitBindingLike(t, want)

	testenv.Must(t, env.Kube.CoreV1().ServiceAccounts(name).Delete(t.Context(), "fission-builder", metav1.DeleteOptions{}))
	testenv.Eventually(t, "the ServiceAccount is back", func() error { return provisioned(t, name) })
	waitGranted(t, name)
}

func TestAnAccountDeletedAndMadeInOneBreath(t *testing.T) {
	c := shared(t)
	name := activeTenant(t, "breath")
	accounts := env.Kube.CoreV1().ServiceAccounts(name)
	lift := c.Proxy.Inject(faultproxy.Match{Verb: "create", Namespace: name}, faultproxy.Hang())
	testenv.Must(t, accounts.Delete(t.Context(), "fission-fetcher", metav1.DeleteOptions{}))
	made, err := accounts.Create(t.Context(), &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: "fission-fetcher"}}, metav1.CreateOptions{})
	testenv.Must(t, err)
	lift()

	c.AwaitSilence(t, name)
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
	waitGranted(t, name)
	if got, err := accounts.Get(t.Context(), made.Name, metav1.GetOptions{}); err != nil || got.ResourceVersion != made.ResourceVersion {
		t.Errorf("the new account became %v (%v)", got, err)
	}
}

func TestWhatOthersAddStays(t *testing.T) {
	c := shared(t)
	name := activeTenant(t, "additions")
	accounts := env.Kube.CoreV1().ServiceAccounts(name)
	testenv.Update(t, accounts, "fission-fetcher", func(a *corev1.ServiceAccount) {
		a.Labels = map[string]string{"cost-centre": "7"}
		a.Annotations["example.com/role"] = "reader"
		a.ImagePullSecrets = []corev1.LocalObjectReference{{Name: "registry"}}
	})
	testenv.Eventually(t, "our labels are back", func() error { return provisioned(t, name) })
	c.AwaitSilence(t, name)
	got, err := accounts.Get(t.Context(), "fission-fetcher", metav1.GetOptions{})
	testenv.Must(t, err)
	if got.Labels["cost-centre"] != "7" || got.Annotations["example.com/role"] != "reader" || len(got.ImagePullSecrets) != 1 {
		t.Errorf("the additions went: %v", got)
	}
}

func TestAForeignBindingIsAConflictUntilItGoes(t *testing.T) {
	c := shared(t)
	name := unique("conflict")
	c.Proxy.InjectTimes(1, faultproxy.Match{Verb: "create", Resource: "serviceaccounts", Namespace: name}, faultproxy.Status(503, "once"))
	env.CreateNamespace(t, name, nil)
	foreign := foreignBinding(t, name, "fission-builder", "view", stranger)
	env.CreateTenant(t, name)
	wantText(t, env.WaitReason(t, name, v1alpha1.PhaseFailed, v1alpha1.ReasonConflict).Status.Message, "RoleBinding "+name+"/fission-builder", `"view"`)
	env.WaitCondition(t, name, v1alpha1.ConditionBuilderMgrReady, metav1.ConditionFalse)
	env.WaitCondition(t, name, v1alpha1.ConditionExecutorReady, metav1.ConditionTrue)
	// Its retries look only at the caches, whatever failed before.
	c.AwaitSilence(t, name)
	if getBinding(t, name, foreign.Name).ResourceVersion != foreign.ResourceVersion {
		t.Error("the foreign RoleBinding was changed")
	}
	testenv.Must(t, env.Kube.RbacV1().RoleBindings(name).Delete(t.Context(), foreign.Name, metav1.DeleteOptions{}))
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
}

func TestForeignObjectsThatServeAreUsedAndKept(t *testing.T) {
	shared(t)
	name := unique("helm")
	env.CreateNamespace(t, name, nil)
	accounts := env.Kube.CoreV1().ServiceAccounts(name)
	account, err := accounts.Create(t.Context(), &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{
		Name: "fission-fetcher", Labels: map[string]string{v1alpha1.LabelManagedBy: "Helm", v1alpha1.LabelTenant: name},
	}}, metav1.CreateOptions{})
	testenv.Must(t, err)
	binding := foreignBinding(t, name, "fission-fetcher", "fission-tenancy-fetcher", stranger, rbacv1.Subject{Kind: rbacv1.ServiceAccountKind, Name: "fission-fetcher"})

	env.CreateTenant(t, name)
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
	waitGranted(t, name)
	setState(t, name, v1alpha1.StateOffboarded)
	wantText(t, env.WaitPhase(t, name, v1alpha1.PhaseRemoved).Status.Message, "RoleBindings of others stayed", binding.Name)
	env.DeleteTenant(t, name)
	env.WaitTenantGone(t, name)
	wantObjects(t, name, nil)
	if got, err := accounts.Get(t.Context(), account.Name, metav1.GetOptions{}); err != nil || got.ResourceVersion != account.ResourceVersion {
		t.Errorf("Helm's account became %v (%v)", got, err)
	}
	if getBinding(t, name, binding.Name).ResourceVersion != binding.ResourceVersion {
		t.Error("the foreign RoleBinding was changed")
	}
}

func TestAnObjectHeldByAFinalizerBlocksNoDeletion(t *testing.T) {
	shared(t)
	name := activeTenant(t, "sticky")
	testenv.Update(t, env.Kube.CoreV1().ServiceAccounts(name), "fission-fetcher", func(a *corev1.ServiceAccount) { a.Finalizers = []string{othersFinalizer} })
	env.DeleteTenant(t, name)
	env.WaitFor(t, name, "Removing, and naming the finalizer", func(r *v1alpha1.TenantNamespace) bool {
		return r.Status.Reason == v1alpha1.ReasonRemoving && strings.Contains(r.Status.Message, othersFinalizer)
	})
	env.WaitTenantGone(t, name)
	waitEvent(t, "TenantNamespace", name, v1alpha1.ReasonWaitingForDeletion)
}

func TestABindingToAMissingRoleIsAFailure(t *testing.T) {
	env.StartController(t)
	name := activeTenant(t, "roleless")
	roles := env.Kube.RbacV1().ClusterRoles()
	role, err := roles.Get(t.Context(), "fission-tenancy-router", metav1.GetOptions{})
	testenv.Must(t, err)
	testenv.Update(t, roles, role.Name, func(r *rbacv1.ClusterRole) { r.Rules = r.Rules[1:] })
	wantText(t, env.WaitCondition(t, name, v1alpha1.ConditionRouterReady, metav1.ConditionFalse).Message, "ClusterRole "+role.Name, "watch httptriggers")
	testenv.Must(t, roles.Delete(t.Context(), role.Name, metav1.DeleteOptions{}))
	env.WaitFor(t, name, "failing for the missing role", func(r *v1alpha1.TenantNamespace) bool {
		return strings.Contains(r.Status.Message, role.Name+" is missing")
	})

	role.ResourceVersion = ""
	_, err = roles.Create(t.Context(), role, metav1.CreateOptions{})
	testenv.Must(t, err)
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
}

func TestAStaleCacheNeverMakesATenantActive(t *testing.T) {
	c := env.StartController(t)
	name := activeTenant(t, "stale", trackOnly)
	setState(t, name, v1alpha1.StateOffboarded)
	env.WaitPhase(t, name, v1alpha1.PhaseRemoved)

	defer c.Proxy.StallWatches(faultproxy.Match{Resource: "rolebindings"})()
	testenv.Must(t, env.Kube.RbacV1().RoleBindings(name).Delete(t.Context(), "fission-fetcher", metav1.DeleteOptions{}))
	setState(t, name, v1alpha1.StateOnboarded)
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
	testenv.Must(t, provisioned(t, name))
}
