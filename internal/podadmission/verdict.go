package podadmission

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// Circumstances is all that Judge depends on.
type Circumstances struct {
	plan.Input
	// Objects are those that follow from the Input.
	Objects plan.List
	// Served says whether the tenant may have pods to lose: see MayHavePods.
	Served bool
	// Quotas and LimitRanges are all that the namespace has now, ours among them.
	Quotas      []*corev1.ResourceQuota
	LimitRanges []*corev1.LimitRange
	// Kinds may be nil unless NeedsKinds says otherwise.
	Kinds plan.Kinds
}

// MayHavePods says whether Fission serves a tenant, or a process that embeds the executor may.
func MayHavePods(status v1alpha1.TenantNamespaceStatus) bool {
	return status.Served || meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionExecutorReady)
}

// Verdict says which limits a tenant gets, and whether Fission can work under them and everybody else's.
type Verdict struct {
	// Quota and Defaults are the objects to have, or nil for none. They are not always the ones that were asked for.
	Quota    *corev1.ResourceQuota
	Defaults *corev1.LimitRange
	// QuotaFirst or DefaultsFirst is set where writing the other one first would leave a time in which no pod is admitted.
	QuotaFirst, DefaultsFirst bool

	// Problem fails the tenant, unless it is nil.
	Problem *status.Problem
	// Notes are sentences about what may not be as intended, and fail nothing.
	Notes []string
}

// Allotted is what the verdict's quota would take of a team's budget.
func (v Verdict) Allotted() v1alpha1.ResourceList { return plan.FormatList(hardOf(v.Quota)) }

// Judge decides a tenant's quota and defaults, and says whether a function pod would be admitted.
// The controller and the plugin both go by it.
func Judge(c Circumstances) Verdict {
	now, wanted := c.inPlace(), c.Guardrails.Wanted
	if c.Guardrails.Unresolved != nil {
		wanted = plan.Merge(wanted, c.asGuardrails(now))
	}
	next := now

	// A mistake takes nothing out of the quota, since it may be the misspelling of a key that is there.
	hard, problems := plan.ParseQuota(wanted.Quota, c.Kinds)
	needs := c.footprint()
	for _, key := range tooSmall(hard, needs) {
		problems = append(problems, status.Problemf(v1alpha1.ReasonQuotaTooSmall,
			"quota[%s] is %s, and the tenant itself needs %d: raise it to at least that", key, new(hard[key]), needs[key]))
		delete(hard, key)
	}
	if len(problems) > 0 {
		hard = plan.Overlay(hard, hardOf(now.Quota))
	}
	next.Quota = plan.QuotaOf(c.Tenant.Name, hard)
	defaults, mistake := plan.LimitRange(c.Tenant.Name, wanted)
	if mistake == nil {
		next.Defaults = defaults
	}
	problems = append([]*status.Problem{mistake}, problems...)
	if functions, builders := c.Fission.PodNamespaces(c.Tenant.Name); functions != c.Tenant.Name || builders != c.Tenant.Name {
		problems = append(problems, missesPods(wanted, functions, builders))
		if functions != c.Tenant.Name {
			return Verdict{Quota: next.Quota, Defaults: next.Defaults, Problem: status.Join(problems...)}
		}
	}

	// An edit that would stop every pod is an accident, unless it is a quota of zero.
	refusal := next.refusal()
	if refusal != nil && (c.Served || now.Quota != nil || now.Defaults != nil) {
		if kept, better := now.insteadOf(next, c.Tenant.Name); better {
			refusal.Message += ". Until then the tenant keeps the quota and defaults that it had"
			next = kept
		}
	}

	namespace, _ := plan.EditNamespace(c.namespace(), wanted)
	problems = append(problems, levelRefuses(namespace.Labels, wanted.PodSecurity != ""), refusal)
	for _, quota := range now.OtherQuotas {
		for _, key := range tooSmall(quota.Spec.Hard, needs) {
			problems = append(problems, status.Problemf(v1alpha1.ReasonQuotaTooSmall,
				"%s in ResourceQuota %s is %s, and the tenant itself needs %d: raise it to at least that", key, quota.Name, new(quota.Spec.Hard[key]), needs[key]))
		}
	}

	verdict := Verdict{Quota: next.Quota, Defaults: next.Defaults, Problem: status.Join(problems...), Notes: c.notes(next.Quota, namespace)}
	if !equality.Semantic.DeepEqual(now.Quota, next.Quota) && !equality.Semantic.DeepEqual(now.Defaults, next.Defaults) {
		onlyQuota, onlyDefaults := now, now
		onlyQuota.Quota, onlyDefaults.Defaults = next.Quota, next.Defaults
		// Where neither order is safe, the quota is the one that a team's budget may refuse.
		verdict.QuotaFirst = onlyDefaults.refusal() != nil
		verdict.DefaultsFirst = !verdict.QuotaFirst && onlyQuota.refusal() != nil
	}
	return verdict
}

// inPlace sorts what the namespace has into ours and others'. Ours come out as they would be asked for.
func (c Circumstances) inPlace() admission {
	ours := func(object metav1.Object) bool {
		return object.GetName() == plan.ObjectName && marks.OwnerOf(object) != marks.Foreign
	}
	now := admission{Fetcher: Fetcher(c.Fission.FetcherVariables)}
	for _, quota := range c.Quotas {
		if ours(quota) {
			now.Quota = plan.QuotaOf(c.Tenant.Name, quota.Spec.Hard)
		} else {
			now.OtherQuotas = append(now.OtherQuotas, quota)
		}
	}
	for _, limitRange := range c.LimitRanges {
		if ours(limitRange) {
			given := defaulted(corev1.ResourceRequirements{}, limitRange)
			now.Defaults = plan.LimitRangeOf(c.Tenant.Name, given.Requests, given.Limits)
		} else {
			now.Others = append(now.Others, limitRange)
		}
	}
	// Which of several problems is told must not depend on the order of a list.
	slices.SortFunc(now.OtherQuotas, func(a, b *corev1.ResourceQuota) int { return strings.Compare(a.Name, b.Name) })
	slices.SortFunc(now.Others, func(a, b *corev1.LimitRange) int { return strings.Compare(a.Name, b.Name) })
	return now
}

// insteadOf returns the limits to have in place of worse, which refuses every pod, and says whether there are any that are better.
// They are those in a, made as strict as worse wherever pods still get in. So a quota can be lowered meanwhile, and one that is deleted or raised by hand comes back.
func (a admission) insteadOf(worse admission, tenant string) (kept admission, better bool) {
	if !a.betterThan(worse) {
		// The defaults may be what is missing.
		if a.Defaults = worse.Defaults; !a.betterThan(worse) {
			return worse, false
		}
	}
	wanted := hardOf(worse.Quota)
	for _, key := range slices.Sorted(maps.Keys(wanted)) {
		hard := hardOf(a.Quota)
		if have, limited := hard[key]; limited && have.Cmp(wanted[key]) <= 0 {
			continue
		}
		stricter := a
		stricter.Quota = plan.QuotaOf(tenant, plan.Overlay(corev1.ResourceList{key: wanted[key]}, hard))
		if stricter.refusal() == nil || !a.betterThan(stricter) {
			a = stricter
		}
	}
	return a, true
}

// betterThan says whether our limits in a are worth keeping, given that those in worse refuse every pod.
// They are also while somebody else's refuse the pods anyway, so that they are still there when that ends.
func (a admission) betterThan(worse admission) bool {
	if equality.Semantic.DeepEqual(a, worse) {
		return false
	}
	alone := func(a admission) admission {
		return admission{Quota: a.Quota, Defaults: a.Defaults, Fetcher: a.Fetcher}
	}
	return a.refusal() == nil || (alone(a).refusal() == nil && alone(worse).refusal() != nil)
}

// missesPods names the guardrails that are about pods, for a tenant whose pods run in other namespaces.
func missesPods(g v1alpha1.Guardrails, functions, builders string) *status.Problem {
	var missing []string
	for _, entry := range plan.Entries(g) {
		field, key, _ := strings.Cut(entry.Path, ".")
		switch _, name := plan.CutKey(corev1.ResourceName(key)); {
		case field == "quota" && (plan.OfContainers(name) || slices.Contains(perPod, name)):
			missing = append(missing, entry.Path)
		case field == "containerDefaults", field == "podSecurity", field == "serviceAccounts", field == "networkIsolation" && g.NetworkIsolation != v1alpha1.NetworkOpen:
			missing = append(missing, field)
		}
	}
	if len(missing) == 0 {
		return nil
	}
	slices.Sort(missing)
	return status.Problemf(v1alpha1.ReasonPodsRunElsewhere,
		"Fission runs this tenant's functions in namespace %s and its builders in %s, out of reach of %s: take those out or list them in spec.unset, "+
			"or take functionNamespace and builderNamespace out of Fission's Helm values", functions, builders, status.Names(slices.Compact(missing)))
}

func (c Circumstances) namespace() *corev1.Namespace { return cmp.Or(c.Namespace, &corev1.Namespace{}) }

func (c Circumstances) notes(quota *corev1.ResourceQuota, namespace *corev1.Namespace) (notes []string) {
	if closed(quota) {
		notes = append(notes, "A quota of zero admits no function pod.")
	}
	if note := meshNote(namespace); note != "" {
		notes = append(notes, note)
	}
	if keys := c.Kinds.Lack(c.Guardrails.Wanted.Quota); c.Kinds != nil && len(keys) > 0 {
		notes = append(notes, "The cluster serves no resource for these keys of the quota, so they limit nothing yet: "+status.Names(keys)+".")
	}
	return notes
}

// footprint counts the objects that the controller keeps in a tenant's namespace, under each key by which a quota can count them.
func (c Circumstances) footprint() map[corev1.ResourceName]int64 {
	counts := map[string]int64{plan.KindServiceAccount: 1} // Kubernetes makes the account default.
	for _, object := range c.Objects {
		if object.Want != nil {
			counts[object.Kind]++
		}
	}
	var roles int64
	for _, component := range plan.Components {
		for _, grant := range c.ChartGrants(component) {
			if !grant.Optional {
				roles++
			}
		}
	}
	return map[corev1.ResourceName]int64{
		"count/serviceaccounts":                        counts[plan.KindServiceAccount],
		"count/rolebindings.rbac.authorization.k8s.io": counts[plan.KindRoleBinding] + roles,
		"count/roles.rbac.authorization.k8s.io":        roles,
		"count/secrets":                                counts[plan.KindSecret],
		"secrets":                                      counts[plan.KindSecret],
		"count/resourcequotas":                         counts[plan.KindResourceQuota],
		"resourcequotas":                               counts[plan.KindResourceQuota],
		"count/limitranges":                            counts[plan.KindLimitRange],
		"count/networkpolicies.networking.k8s.io":      counts[plan.KindNetworkPolicy],
	}
}

// tooSmall lists, sorted, the keys under which a quota would refuse to let the controller make or repair its own objects.
func tooSmall(hard corev1.ResourceList, needs map[corev1.ResourceName]int64) []corev1.ResourceName {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(hard)), func(key corev1.ResourceName) bool { return new(hard[key]).CmpInt64(needs[key]) >= 0 })
}
