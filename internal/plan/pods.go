package plan

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// LevelRefuses says so where the Pod Security level refuses Fission's pods.
func LevelRefuses(g v1alpha1.Guardrails) *Problem {
	if g.PodSecurity != v1alpha1.PodSecurityRestricted {
		return nil
	}
	return problemf(v1alpha1.ReasonPodSecurityTooStrict,
		"Pod Security level restricted refuses Fission's function and builder pods: set podSecurity to baseline")
}

// Fetcher reads the resources of the fetcher container from the variables of Fission's
// executor. One that is not there counts as the default of Fission's chart.
func Fetcher(variables []corev1.EnvVar) corev1.ResourceRequirements {
	values := map[string]string{"FETCHER_MINCPU": "10m", "FETCHER_MINMEM": "16Mi"}
	for _, variable := range variables {
		values[variable.Name] = variable.Value
	}
	read := func(prefix string) corev1.ResourceList {
		list := corev1.ResourceList{}
		for name, suffix := range map[corev1.ResourceName]string{corev1.ResourceCPU: "CPU", corev1.ResourceMemory: "MEM"} {
			if amount, ok := parseQuantity(values[prefix+suffix]); ok {
				list[name] = amount
			}
		}
		return list
	}
	return corev1.ResourceRequirements{Requests: read("FETCHER_MIN"), Limits: read("FETCHER_MAX")}
}

// Closed says whether a quota, which may be nil, keeps out every pod on purpose, by an amount of zero.
func Closed(quota *corev1.ResourceQuota) bool {
	for name, amount := range orZero(quota).Spec.Hard {
		if _, counted := cutKey(name); amount.IsZero() && slices.Contains([]corev1.ResourceName{"cpu", "memory", "pods", "count/pods"}, counted) {
			return true
		}
	}
	return false
}

// Admission is what decides whether a function pod gets into a namespace. The pod
// has the fetcher, and a runtime container that states no resources.
type Admission struct {
	// Quota and Defaults are the guardrails' own, or nil.
	Quota    *corev1.ResourceQuota
	Defaults *corev1.LimitRange
	// Others are the namespace's other LimitRanges.
	Others  []*corev1.LimitRange
	Fetcher corev1.ResourceRequirements
}

// Refusal says why the guardrails refuse even the first such pod, or is nil.
func (a Admission) Refusal() *Problem {
	if Closed(a.Quota) {
		return nil
	}
	ranges := slices.Concat([]*corev1.LimitRange{a.Defaults}, a.Others)
	// Which LimitRange comes first is not defined, so a refusal must hold for each.
	for _, other := range a.Others {
		if a.refusalUnder(slices.Concat([]*corev1.LimitRange{other}, ranges)) == nil {
			return nil
		}
	}
	return a.refusalUnder(ranges)
}

func (a Admission) refusalUnder(ranges []*corev1.LimitRange) *Problem {
	runtime, fetcher := defaulted(corev1.ResourceRequirements{}, ranges...), defaulted(a.Fetcher, ranges...)
	hard := orZero(a.Quota).Spec.Hard
	if missing := missingDefaults(hard, runtime); len(missing) > 0 {
		return problemf(v1alpha1.ReasonQuotaNeedsDefaults,
			"ResourceQuota %s refuses Fission's pods, whose containers do not state every resource that it limits: set %s",
			ObjectName, strings.Join(missing, " and "))
	}
	for _, name := range slices.Sorted(maps.Keys(defaulted(corev1.ResourceRequirements{}, a.Defaults).Limits)) {
		if request, limit := fetcher.Requests[name], fetcher.Limits[name]; request.Cmp(limit) > 0 {
			return problemf(v1alpha1.ReasonPodsDoNotFit,
				"Fission's pods are invalid, as their fetcher would request %s of %s under a limit of %s: set containerDefaults.limits.%[2]s to at least %[1]s",
				&request, name, &limit)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(hard)) {
		need, allowed := charge(key, runtime, fetcher), hard[key]
		if need.Cmp(allowed) > 0 {
			return problemf(v1alpha1.ReasonPodsDoNotFit,
				"quota[%s] is %s, and the two containers of one function pod take %s unless its Environment asks for less: raise the quota, or lower the defaults",
				key, &allowed, &need)
		}
	}
	return nil
}

// defaulted returns a container's resources as the API server fills them in. A nil LimitRange gives nothing.
func defaulted(container corev1.ResourceRequirements, ranges ...*corev1.LimitRange) corev1.ResourceRequirements {
	container.Requests = overlay(container.Requests, container.Limits)
	for _, limitRange := range ranges {
		for _, item := range slices.Backward(orZero(limitRange).Spec.Limits) {
			if item.Type == corev1.LimitTypeContainer {
				container.Requests, container.Limits = overlay(container.Requests, item.DefaultRequest), overlay(container.Limits, item.Default)
			}
		}
	}
	return container
}

// missingDefaults names the defaults that the quota needs. CPU and memory are the
// resources that quota admission wants every container to state.
func missingDefaults(hard corev1.ResourceList, container corev1.ResourceRequirements) []string {
	var missing []string
	for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
		switch {
		case has(hard, "limits."+name) && !has(container.Limits, name): // A default limit is the default request too.
			missing = append(missing, "containerDefaults.limits."+string(name))
		case (has(hard, name) || has(hard, "requests."+name)) && !has(container.Requests, name):
			missing = append(missing, "containerDefaults.requests."+string(name))
		}
	}
	return missing
}

// charge is what containers count toward one key of a quota.
func charge(key corev1.ResourceName, containers ...corev1.ResourceRequirements) resource.Quantity {
	var total resource.Quantity
	limit, name := cutKey(key)
	for _, container := range containers {
		if limit {
			total.Add(container.Limits[name])
		} else {
			total.Add(container.Requests[name])
		}
	}
	return total
}

// cutKey says whether a key of a quota counts limits, and of which resource.
func cutKey(key corev1.ResourceName) (limit bool, name corev1.ResourceName) {
	rest, limit := strings.CutPrefix(strings.TrimPrefix(string(key), "requests."), "limits.")
	return limit, corev1.ResourceName(rest)
}

func has(list corev1.ResourceList, name corev1.ResourceName) bool {
	_, ok := list[name]
	return ok
}
