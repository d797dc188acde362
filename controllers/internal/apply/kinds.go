package apply

import (
	"bytes"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coreinformers "k8s.io/client-go/informers/core/v1"
	networkinginformers "k8s.io/client-go/informers/networking/v1"
	rbacinformers "k8s.io/client-go/informers/rbac/v1"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// Kinds is the table of the kinds of object that the controller keeps in a tenant's namespace.
// A new kind is a field here, a row in NewKinds, a case in Kinds.of, and its rights in the chart.
type Kinds struct {
	Accounts *Kind[*corev1.ServiceAccount]
	// Bindings are those of Fission's accounts, and MemberBindings those of people.
	Bindings, MemberBindings *Kind[*rbacv1.RoleBinding]
	// Roles are only read. A static Fission's chart makes them.
	Roles *Kind[*rbacv1.Role]
	// Keys are the Secrets of Fission's internal authentication, and PullSecrets the copies of shared ones.
	Keys, PullSecrets *Kind[*corev1.Secret]
	Quotas            *Kind[*corev1.ResourceQuota]
	LimitRanges       *Kind[*corev1.LimitRange]
	Policies          *Kind[*networkingv1.NetworkPolicy]
}

// NewKinds fills the table, and starts a watch for each name in plan.Names, so that a standby has them too.
// Any other name is watched from the first time that it is asked for.
func NewKinds(c *cluster.Cluster) *Kinds {
	core, rbac, networking, kube := c.Kube.CoreV1(), c.Kube.RbacV1(), c.Kube.NetworkingV1(), c.Watching.Kube
	k := &Kinds{
		Accounts:    newKind[*corev1.ServiceAccount](c, plan.KindServiceAccount, "serviceaccounts", core.ServiceAccounts, watch.Namespaced(coreinformers.NewFilteredServiceAccountInformer, kube, "")),
		Bindings:    newKind[*rbacv1.RoleBinding](c, plan.KindRoleBinding, "rolebindings", rbac.RoleBindings, watch.Namespaced(rbacinformers.NewFilteredRoleBindingInformer, kube, "")),
		Roles:       newKind[*rbacv1.Role](c, "Role", "roles", rbac.Roles, watch.Namespaced(rbacinformers.NewFilteredRoleInformer, kube, "")),
		Keys:        newKind[*corev1.Secret](c, plan.KindSecret, "secrets", core.Secrets, watch.Namespaced(coreinformers.NewFilteredSecretInformer, kube, "")),
		Quotas:      newKind[*corev1.ResourceQuota](c, plan.KindResourceQuota, "resourcequotas", core.ResourceQuotas, watch.Namespaced(coreinformers.NewFilteredResourceQuotaInformer, kube, "")),
		LimitRanges: newKind[*corev1.LimitRange](c, plan.KindLimitRange, "limitranges", core.LimitRanges, watch.Namespaced(coreinformers.NewFilteredLimitRangeInformer, kube, "")),
		Policies:    newKind[*networkingv1.NetworkPolicy](c, plan.KindNetworkPolicy, "networkpolicies", networking.NetworkPolicies, watch.Namespaced(networkinginformers.NewFilteredNetworkPolicyInformer, kube, "")),
	}

	k.Bindings.Merge, k.Bindings.Lacks = mergeBinding, plan.BindingLacks
	k.Bindings.Recreate = func(have, want *rbacv1.RoleBinding) bool { return have.RoleRef != want.RoleRef }
	k.MemberBindings = new(*k.Bindings)
	k.MemberBindings.Lacks = plan.MemberBindingLacks

	k.PullSecrets = new(*k.Keys)
	ownData(k.PullSecrets)
	k.Keys.Merge, k.Keys.Lacks = mergeKeys, keysLack
	k.Keys.Recreate = func(have, want *corev1.Secret) bool {
		return have.Immutable != nil && *have.Immutable && mergeKeys(have.DeepCopy(), want)
	}

	ownSpec(k.LimitRanges, func(limits *corev1.LimitRange) *corev1.LimitRangeSpec { return &limits.Spec })
	ownSpec(k.Policies, func(policy *networkingv1.NetworkPolicy) *networkingv1.NetworkPolicySpec { return &policy.Spec })
	ownSpec(k.Quotas, func(quota *corev1.ResourceQuota) *corev1.ResourceQuotaSpec { return &quota.Spec })
	// Scopes cannot be updated, and ours has none.
	k.Quotas.Recreate = func(have, _ *corev1.ResourceQuota) bool { return len(have.Spec.Scopes) > 0 }
	k.Quotas.differs = quotaDiffers

	for _, object := range plan.Names {
		k.of(object).start(object.Name)
	}
	return k
}

// newKind makes a Kind of which we own only the marks. A change that somebody else makes to one of its objects wakes the tenant.
func newKind[T watch.Object, C Client[T]](c *cluster.Cluster, name, resource string, client func(namespace string) C, informer watch.NewInformer) *Kind[T] {
	k := &Kind[T]{Name: name, Client: func(namespace string) Client[T] { return client(namespace) }}
	k.Cache = watch.NewByName(c.Watches, watch.Source[T]{
		Resource: resource, Informer: informer, Trim: trim[T],
		Matters: func(before, after T) bool { return k.differs == nil || k.differs(before, after) },
	}, c.Wake.Drift)
	return k
}

// ownSpec makes the whole spec of a kind ours, since an entry added to it could loosen it.
func ownSpec[T watch.Object, Spec any](k *Kind[T], spec func(T) *Spec) {
	k.Lacks = func(have, want T) string {
		if equality.Semantic.DeepEqual(spec(have), spec(want)) {
			return ""
		}
		return "its spec is not the one that the guardrails ask for"
	}
	k.Merge = func(have, want T) bool {
		changed := !equality.Semantic.DeepEqual(spec(have), spec(want))
		*spec(have) = *spec(want)
		return changed
	}
}

// ownData makes the whole content of a Secret ours.
func ownData(kind *Kind[*corev1.Secret]) {
	same := func(a, b *corev1.Secret) bool { return a.Type == b.Type && maps.EqualFunc(a.Data, b.Data, bytes.Equal) }
	kind.Merge = func(have, want *corev1.Secret) bool {
		changed := !same(have, want)
		have.Data = want.Data
		return changed
	}
	kind.Recreate = func(have, want *corev1.Secret) bool {
		return have.Type != want.Type || (have.Immutable != nil && *have.Immutable && !same(have, want))
	}
	kind.Lacks = func(have, want *corev1.Secret) string {
		if same(have, want) {
			return ""
		}
		return "is no copy of the Secret that pullSecretFrom names"
	}
}

// quotaDiffers overlooks the usage, which changes with every pod.
func quotaDiffers(before, after *corev1.ResourceQuota) bool {
	return before.UID != after.UID || !before.DeletionTimestamp.Equal(after.DeletionTimestamp) || !maps.Equal(before.Labels, after.Labels) ||
		!maps.Equal(before.Annotations, after.Annotations) || !equality.Semantic.DeepEqual(before.Spec, after.Spec)
}

func mergeBinding(have, want *rbacv1.RoleBinding) (changed bool) {
	if len(have.Subjects) != len(want.Subjects) || plan.BindingLacks(have, want) != "" {
		have.Subjects, changed = want.Subjects, true
	}
	for key, value := range want.Annotations {
		changed = changed || have.Annotations[key] != value
		metav1.SetMetaDataAnnotation(&have.ObjectMeta, key, value)
	}
	return changed
}

var keyNames = slices.Sorted(slices.Values(fission.KeyNames()))

// mergeKeys leaves alone the entries that are no keys of Fission's.
func mergeKeys(have, want *corev1.Secret) (changed bool) {
	if have.Data == nil {
		have.Data = map[string][]byte{}
	}
	for _, name := range keyNames {
		key, wanted := want.Data[name]
		changed = changed || !bytes.Equal(have.Data[name], key)
		if have.Data[name] = key; !wanted {
			delete(have.Data, name)
		}
	}
	return changed
}

func keysLack(have, want *corev1.Secret) string {
	for _, name := range keyNames {
		if key, wanted := want.Data[name]; wanted && !bytes.Equal(have.Data[name], key) {
			return "its " + name + " is not derived from Fission's master key"
		}
	}
	return ""
}
