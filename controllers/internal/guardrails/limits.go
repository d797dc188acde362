package guardrails

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cache"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pass"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// limits are the objects that confine a tenant's pods. It should have none of those that are nil.
type limits struct {
	quota    *corev1.ResourceQuota
	defaults *corev1.LimitRange
	policy   *networkingv1.NetworkPolicy
	// A value that cannot be applied keeps the object that is in place.
	keepQuota, keepDefaults bool
}

func (w *part) limitsOf(want v1alpha1.Guardrails) limits {
	quota, badQuota := plan.Quota(w.pass.Name, want)
	defaults, badDefaults := plan.LimitRange(w.pass.Name, want)
	w.note(badQuota)
	w.note(badDefaults)
	return limits{
		quota: quota, keepQuota: badQuota != nil,
		defaults: defaults, keepDefaults: badDefaults != nil,
		policy: plan.NetworkPolicy(w.pass.Name, w.pass.Fission.Namespace, want),
	}
}

func (w *part) setLimits(ctx context.Context, want limits) error {
	steps := []func() error{func() error { return set(ctx, w.pass, w.policies, plan.ObjectName, want.policy) }}
	if !want.keepQuota {
		steps = append(steps, func() error { return set(ctx, w.pass, w.quotas, plan.ObjectName, want.quota) })
	}
	if !want.keepDefaults {
		steps = append(steps, func() error { return set(ctx, w.pass, w.defaults, plan.ObjectName, want.defaults) })
	}
	return pass.All(steps...)
}

// quotaChanged reports drift unless only the usage changed, as it does with every pod.
func (g *Guardrails) quotaChanged(tenant string) {
	record, isTenant := g.options.Records.Named(tenant)
	have, found := g.quotas.Cache.Watch(plan.ObjectName).Get(tenant, plan.ObjectName)
	if isTenant && found && have.DeletionTimestamp == nil && marks.OwnerOf(have) == marks.Ours && !marks.Claim(have, tenant) {
		namespace, _ := g.options.Namespaces.Named(tenant)
		if want, _ := plan.Quota(tenant, g.profiles.cached(record, namespace)); want != nil && !g.quotas.Merge(have, want) {
			return
		}
	}
	g.options.Drift(tenant)
}

func quotaKind(options Options, onChange func(tenant string)) *apply.Kind[*corev1.ResourceQuota] {
	client := options.Kube.CoreV1().ResourceQuotas
	kind := specKind("ResourceQuota", func(quota *corev1.ResourceQuota) *corev1.ResourceQuotaSpec { return &quota.Spec })
	kind.Client = func(namespace string) apply.Client[*corev1.ResourceQuota] { return client(namespace) }
	kind.Cache = cache.NewByName(options.Watches, cache.Source[*corev1.ResourceQuota]{
		Resource: "resourcequotas", Client: cache.From(client("")), BuiltIn: true,
		Trim: func(quota *corev1.ResourceQuota) {
			quota.ManagedFields, quota.Status = nil, corev1.ResourceQuotaStatus{}
		},
	}, onChange)
	// Scopes cannot be updated, and ours has none.
	kind.Recreate = func(have, _ *corev1.ResourceQuota) bool { return len(have.Spec.Scopes) > 0 }
	return kind
}

func defaultsKind(options Options) *apply.Kind[*corev1.LimitRange] {
	client := options.Kube.CoreV1().LimitRanges
	kind := specKind("LimitRange", func(defaults *corev1.LimitRange) *corev1.LimitRangeSpec { return &defaults.Spec })
	kind.Client = func(namespace string) apply.Client[*corev1.LimitRange] { return client(namespace) }
	kind.Cache = cache.NewByName(options.Watches, cache.Source[*corev1.LimitRange]{
		Resource: "limitranges", Client: cache.From(client("")), BuiltIn: true,
	}, options.Drift)
	return kind
}

func policyKind(options Options) *apply.Kind[*networkingv1.NetworkPolicy] {
	client := options.Kube.NetworkingV1().NetworkPolicies
	kind := specKind("NetworkPolicy", func(policy *networkingv1.NetworkPolicy) *networkingv1.NetworkPolicySpec { return &policy.Spec })
	kind.Client = func(namespace string) apply.Client[*networkingv1.NetworkPolicy] { return client(namespace) }
	kind.Cache = cache.NewByName(options.Watches, cache.Source[*networkingv1.NetworkPolicy]{
		Resource: "networkpolicies", Client: cache.From(client("")), BuiltIn: true,
	}, options.Drift)
	return kind
}

// specKind is a kind whose whole spec is ours, since an entry added to it could loosen it.
func specKind[T cache.Object, Spec any](name string, spec func(T) *Spec) *apply.Kind[T] {
	same := func(have, want T) bool { return equality.Semantic.DeepEqual(spec(have), spec(want)) }
	return &apply.Kind[T]{
		Name: name,
		Merge: func(have, want T) bool {
			if same(have, want) {
				return false
			}
			*spec(have) = *spec(want)
			return true
		},
		Lacks: func(have, want T) string {
			if same(have, want) {
				return ""
			}
			return "its spec is not the one that the guardrails ask for"
		},
	}
}
