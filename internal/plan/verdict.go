package plan

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
)

// Circumstances is all that Judge depends on.
type Circumstances struct {
	// Tenant is the tenant's name, and Wanted its merged guardrails.
	Tenant string
	Wanted v1alpha1.Guardrails
	// Served says whether the tenant may have pods to lose: see MayHavePods.
	Served bool

	// Namespace is nil where it does not exist yet.
	Namespace *corev1.Namespace
	// Quotas and LimitRanges are all that the namespace has now, ours among them.
	Quotas      []*corev1.ResourceQuota
	LimitRanges []*corev1.LimitRange

	// Fission may be nil.
	Fission *fission.Installation
	// Fetcher holds the resources of Fission's fetcher container.
	Fetcher corev1.ResourceRequirements
	// Access is what each of Fission's components needs in the namespace.
	Access []Access
	// Kinds may be nil unless NeedsKinds says otherwise.
	Kinds Kinds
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

	// Problems fail the tenant. The first one gives the reason.
	Problems []Problem
	// Notes are sentences about what may not be as intended, and fail nothing.
	Notes []string
}

// Judge decides a tenant's quota and defaults, and says whether a function pod would be admitted.
// The controller and the plugin both go by it.
func Judge(c Circumstances) Verdict {
	now := c.inPlace()
	next := now

	// A mistake takes nothing out of the quota, since it may be the misspelling of a key that is there.
	hard, problems := parseList("quota", c.Wanted.Quota, c.Kinds.quotaKeyMistake)
	needs := footprint(c.Wanted, c.Access)
	for _, key := range tooSmall(hard, needs) {
		problems = append(problems, *problemf(v1alpha1.ReasonQuotaTooSmall,
			"quota[%s] is %s, and the tenant itself needs %d: raise it to at least that", key, new(hard[key]), needs[key]))
		delete(hard, key)
	}
	if len(problems) > 0 {
		hard = overlay(hard, orZero(now.Quota).Spec.Hard)
	}
	next.Quota = quotaOf(c.Tenant, hard)
	defaults, mistake := LimitRange(c.Tenant, c.Wanted)
	if mistake == nil {
		next.Defaults = defaults
	}
	problems = append(collect(mistake), problems...)
	if functions, builders := c.podNamespaces(); functions != c.Tenant || builders != c.Tenant {
		problems = append(problems, collect(missesPods(c.Wanted, functions, builders))...)
		if functions != c.Tenant {
			return Verdict{Quota: next.Quota, Defaults: next.Defaults, Problems: problems}
		}
	}

	// An edit that would stop every pod is an accident, unless it is a quota of zero.
	refusal := next.refusal()
	if refusal != nil && (c.Served || now.Quota != nil || now.Defaults != nil) {
		if kept, better := now.insteadOf(next, c.Tenant); better {
			refusal.Message += ". Until then the tenant keeps the quota and defaults that it had"
			next = kept
		}
	}

	namespace := c.edited()
	problems = append(problems, collect(levelRefuses(namespace.Labels, c.Wanted.PodSecurity != ""), refusal)...)
	for _, quota := range now.OtherQuotas {
		for _, key := range tooSmall(quota.Spec.Hard, needs) {
			problems = append(problems, *problemf(v1alpha1.ReasonQuotaTooSmall,
				"%s in ResourceQuota %s is %s, and the tenant itself needs %d: raise it to at least that", key, quota.Name, new(quota.Spec.Hard[key]), needs[key]))
		}
	}

	verdict := Verdict{Quota: next.Quota, Defaults: next.Defaults, Problems: problems, Notes: c.notes(next.Quota, namespace)}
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
		return object.GetName() == ObjectName && marks.OwnerOf(object) != marks.Foreign
	}
	now := admission{Fetcher: c.Fetcher}
	for _, quota := range c.Quotas {
		if ours(quota) {
			now.Quota = quotaOf(c.Tenant, quota.Spec.Hard)
		} else {
			now.OtherQuotas = append(now.OtherQuotas, quota)
		}
	}
	for _, limitRange := range c.LimitRanges {
		if ours(limitRange) {
			given := defaulted(corev1.ResourceRequirements{}, limitRange)
			now.Defaults = limitRangeOf(c.Tenant, given.Requests, given.Limits)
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
	wanted := orZero(worse.Quota).Spec.Hard
	for _, key := range slices.Sorted(maps.Keys(wanted)) {
		hard := orZero(a.Quota).Spec.Hard
		if have, limited := hard[key]; limited && have.Cmp(wanted[key]) <= 0 {
			continue
		}
		stricter := a
		stricter.Quota = quotaOf(tenant, overlay(corev1.ResourceList{key: wanted[key]}, hard))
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

func (c Circumstances) podNamespaces() (functions, builders string) {
	if c.Fission == nil {
		return c.Tenant, c.Tenant
	}
	return c.Fission.PodNamespaces(c.Tenant)
}

// missesPods names the guardrails that are about pods, for a tenant whose pods run in other namespaces.
func missesPods(g v1alpha1.Guardrails, functions, builders string) *Problem {
	var missing []string
	filter(g, func(field, key, _ string) bool {
		_, name := cutKey(corev1.ResourceName(key))
		switch parent, _, _ := strings.Cut(field, "."); {
		case field == "quota" && (containerKeyMistake(string(name)) == "" || slices.Contains(perPod, name)):
			missing = append(missing, path(field, key))
		case parent == "containerDefaults", parent == "podSecurity", parent == "serviceAccounts", parent == "networkIsolation" && g.NetworkIsolation != v1alpha1.NetworkOpen:
			missing = append(missing, parent)
		}
		return true
	})
	if len(missing) == 0 {
		return nil
	}
	slices.Sort(missing)
	return problemf(v1alpha1.ReasonPodsRunElsewhere,
		"Fission runs this tenant's functions in namespace %s and its builders in %s, out of reach of %s: take those out or list them in spec.unset, "+
			"or take functionNamespace and builderNamespace out of Fission's Helm values", functions, builders, some(slices.Compact(missing), 10, ", "))
}

// edited returns the namespace as the guardrails will leave it.
func (c Circumstances) edited() *corev1.Namespace {
	namespace := orZero(c.Namespace)
	if edited, _ := EditNamespace(&namespace, c.Wanted); edited != nil {
		return edited
	}
	return &namespace
}

func (c Circumstances) notes(quota *corev1.ResourceQuota, namespace *corev1.Namespace) (notes []string) {
	if closed(quota) {
		notes = append(notes, "A quota of zero admits no function pod.")
	}
	if note := meshNote(namespace); note != "" {
		notes = append(notes, note)
	}
	if keys := c.Kinds.Lack(c.Wanted.Quota); c.Kinds != nil && len(keys) > 0 {
		notes = append(notes, "The cluster serves no resource for these keys of the quota, so they limit nothing yet: "+some(keys, 5, ", ")+".")
	}
	return notes
}

// footprint counts the objects that the controller keeps in a tenant's namespace, under each key by which a quota can count them.
func footprint(g v1alpha1.Guardrails, access []Access) map[corev1.ResourceName]int64 {
	one := func(there bool) int64 {
		if there {
			return 1
		}
		return 0
	}
	accounts := int64(1) // Kubernetes makes the account default.
	var bindings, roles int64
	var keys bool
	for _, component := range access {
		accounts += one(component.Account != "")
		bindings += int64(len(component.Bindings))
		keys = keys || component.Keys
		for _, grant := range component.ChartGrants {
			roles += one(!grant.Optional)
		}
	}
	for _, role := range Roles {
		bindings += one(slices.ContainsFunc(g.Members, func(member v1alpha1.Member) bool { return member.Role == role }))
	}
	secrets, quotas := one(keys)+one(g.PullSecretFrom != ""), one(len(g.Quota) > 0)
	return map[corev1.ResourceName]int64{
		"count/serviceaccounts":                        accounts,
		"count/rolebindings.rbac.authorization.k8s.io": bindings + roles,
		"count/roles.rbac.authorization.k8s.io":        roles,
		"count/secrets":                                secrets,
		"secrets":                                      secrets,
		"count/resourcequotas":                         quotas,
		"resourcequotas":                               quotas,
		"count/limitranges":                            one(g.ContainerDefaults != nil),
		"count/networkpolicies.networking.k8s.io":      int64(len(NetworkPolicies("", "", g))),
	}
}

// tooSmall lists, sorted, the keys under which a quota would refuse to let the controller make or repair its own objects.
func tooSmall(hard corev1.ResourceList, needs map[corev1.ResourceName]int64) []corev1.ResourceName {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(hard)), func(key corev1.ResourceName) bool { return new(hard[key]).CmpInt64(needs[key]) >= 0 })
}

// Some names the first ten of many things in a message.
func Some(things []string) string { return some(things, 10, ", ") }

// some joins the first few of many things, and says how many it leaves out.
func some(things []string, most int, separator string) string {
	if len(things) > most {
		things = append(things[:most:most], fmt.Sprintf("and %d more", len(things)-most))
	}
	return strings.Join(things, separator)
}
