package podadmission

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelper "k8s.io/component-helpers/resource"
	"k8s.io/utils/ptr"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// This file follows Kubernetes' admission plugins LimitRanger and ResourceQuota, which cannot be
// imported. A property test in test/guardrails holds it to the API server's own answers.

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
			if amount, ok := plan.ParseQuantity(values[prefix+suffix]); ok {
				list[name] = amount
			}
		}
		return list
	}
	return corev1.ResourceRequirements{Requests: read("FETCHER_MIN"), Limits: read("FETCHER_MAX")}
}

// functionPod is what admission reads of a pod of Fission's whose Environment asks for nothing special.
// A builder's pod is the same in all that matters here.
func functionPod(fetcher corev1.ResourceRequirements) *corev1.Pod {
	fetcher.Requests = plan.Overlay(fetcher.Requests, fetcher.Limits)
	return &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "runtime"}, {Name: "fetcher", Resources: fetcher}}}}
}

// perPod are the keys of a quota that count the first function pod, or what makes it, as one.
var perPod = []corev1.ResourceName{"pods", "count/pods", "count/deployments.apps", "count/replicasets.apps"}

// closed says whether a quota, which may be nil, keeps out every pod on purpose, by an amount of zero.
func closed(quota *corev1.ResourceQuota) bool {
	for key, amount := range hardOf(quota) {
		if _, name := plan.CutKey(key); amount.IsZero() && (name == corev1.ResourceCPU || name == corev1.ResourceMemory || slices.Contains(perPod, key)) {
			return true
		}
	}
	return false
}

// admission holds the quotas and LimitRanges that decide whether a function pod gets into a namespace.
type admission struct {
	// Quota and Defaults are the guardrails' own, or nil.
	Quota    *corev1.ResourceQuota
	Defaults *corev1.LimitRange
	// Others and OtherQuotas are somebody else's.
	Others      []*corev1.LimitRange
	OtherQuotas []*corev1.ResourceQuota
	Fetcher     corev1.ResourceRequirements
}

// refusal says why even the first function pod is refused. It is nil where that is meant.
func (a admission) refusal() *status.Problem {
	if closed(a.Quota) {
		return nil
	}
	ranges := a.Others
	if a.Defaults != nil {
		ranges = slices.Concat([]*corev1.LimitRange{a.Defaults}, a.Others)
	}
	// The API server takes LimitRanges in no fixed order, and Kubernetes tries a refused pod again. So one order that admits it is enough.
	for _, first := range a.Others {
		if a.refusalUnder(slices.Concat([]*corev1.LimitRange{first}, ranges)) == nil {
			return nil
		}
	}
	return a.refusalUnder(ranges)
}

func (a admission) refusalUnder(ranges []*corev1.LimitRange) *status.Problem {
	pod := functionPod(a.Fetcher)
	for i, container := range pod.Spec.Containers {
		pod.Spec.Containers[i].Resources = defaulted(container.Resources, ranges...)
	}
	total := corev1.ResourceRequirements{
		Requests: resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{}),
		Limits:   resourcehelper.PodLimits(pod, resourcehelper.PodResourcesOptions{}),
	}
	quotas := a.OtherQuotas
	if a.Quota != nil {
		quotas = slices.Concat([]*corev1.ResourceQuota{a.Quota}, a.OtherQuotas)
	}
	quotas = slices.DeleteFunc(slices.Clone(quotas), func(quota *corev1.ResourceQuota) bool { return !inScope(quota, total) })

	var problem *status.Problem
	for _, quota := range quotas {
		problem = cmp.Or(problem, a.lacksDefaults(quota, pod))
	}
	problem = cmp.Or(problem, a.invalid(pod, ranges))
	for _, limitRange := range ranges {
		problem = cmp.Or(problem, outOfRange(limitRange, pod, total))
	}
	for _, quota := range quotas {
		problem = cmp.Or(problem, a.overQuota(quota, total))
	}
	return problem
}

// defaulted returns a container's resources as the API server fills them in: the first default for each wins.
func defaulted(container corev1.ResourceRequirements, ranges ...*corev1.LimitRange) corev1.ResourceRequirements {
	for _, limitRange := range ranges {
		for _, item := range limitRange.Spec.Limits {
			if item.Type == corev1.LimitTypeContainer {
				container.Requests, container.Limits = plan.Overlay(container.Requests, item.DefaultRequest), plan.Overlay(container.Limits, item.Default)
			}
		}
	}
	return container
}

// inScope says whether a quota counts a function pod, which has no deadline, priority class or affinity.
func inScope(quota *corev1.ResourceQuota, total corev1.ResourceRequirements) bool {
	bestEffort := total.Requests.Cpu().IsZero() && total.Requests.Memory().IsZero() && total.Limits.Cpu().IsZero() && total.Limits.Memory().IsZero()
	requirements := slices.Clone(ptr.Deref(quota.Spec.ScopeSelector, corev1.ScopeSelector{}).MatchExpressions)
	for _, scope := range quota.Spec.Scopes {
		requirements = append(requirements, corev1.ScopedResourceSelectorRequirement{ScopeName: scope, Operator: corev1.ScopeSelectorOpExists})
	}
	for _, requirement := range requirements {
		if !map[corev1.ResourceQuotaScope]bool{
			corev1.ResourceQuotaScopeNotTerminating: true,
			corev1.ResourceQuotaScopeBestEffort:     bestEffort,
			corev1.ResourceQuotaScopeNotBestEffort:  !bestEffort,
			corev1.ResourceQuotaScopePriorityClass:  requirement.Operator == corev1.ScopeSelectorOpNotIn || requirement.Operator == corev1.ScopeSelectorOpDoesNotExist,
		}[requirement.ScopeName] {
			return false
		}
	}
	return true
}

// lacksDefaults finds what a quota needs every container to state, which is CPU and memory alone.
func (a admission) lacksDefaults(quota *corev1.ResourceQuota, pod *corev1.Pod) *status.Problem {
	hard, runtime := quota.Spec.Hard, pod.Spec.Containers[0].Resources
	var missing []string
	for _, name := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
		switch {
		case has(hard, "limits."+name) && !has(runtime.Limits, name): // A default limit is the default request too.
			missing = append(missing, "containerDefaults.limits."+string(name))
		case (has(hard, name) || has(hard, "requests."+name)) && !has(runtime.Requests, name):
			missing = append(missing, "containerDefaults.requests."+string(name))
		}
	}
	if len(missing) == 0 {
		return nil
	}
	return status.Problemf(v1alpha1.ReasonQuotaNeedsDefaults,
		"ResourceQuota %s refuses Fission's pods, whose containers do not state every resource that it limits: set %s", quota.Name, strings.Join(missing, " and "))
}

// invalid finds what makes the pod fail validation once it has its defaults.
func (a admission) invalid(pod *corev1.Pod, ranges []*corev1.LimitRange) *status.Problem {
	// sourceOf names the setting that gives the default limit of a resource.
	sourceOf := func(name corev1.ResourceName) string {
		giver := slices.IndexFunc(ranges, func(r *corev1.LimitRange) bool { return has(defaulted(corev1.ResourceRequirements{}, r).Limits, name) })
		if giver >= 0 && ranges[giver] != a.Defaults {
			return fmt.Sprintf("the default limit of %s in LimitRange %s", name, ranges[giver].Name)
		}
		return "containerDefaults.limits." + string(name)
	}
	for _, container := range pod.Spec.Containers {
		requests, limits := container.Resources.Requests, container.Resources.Limits
		for _, name := range slices.Sorted(maps.Keys(requests)) {
			request := requests[name]
			switch limit, limited := limits[name]; {
			case limited && request.Cmp(limit) > 0:
				return status.Problemf(v1alpha1.ReasonPodsDoNotFit, "Fission's pods are invalid, as their %s would request %s of %s under a limit of %s: set %s to at least %[2]s",
					container.Name, &request, name, &limit, sourceOf(name))
			case !plan.Overcommitted(name) && (!limited || request.Cmp(limit) != 0):
				return status.Problemf(v1alpha1.ReasonPodsDoNotFit, "Fission's pods are invalid, as their %s would request %s of %s, which needs an equal limit: set %s to %[2]s",
					container.Name, &request, name, sourceOf(name))
			case strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix) && !has(requests, corev1.ResourceCPU) && !has(requests, corev1.ResourceMemory):
				return status.Problemf(v1alpha1.ReasonPodsDoNotFit,
					"Fission's pods are invalid, as their %s would have %s and neither CPU nor memory: set containerDefaults.requests.memory", container.Name, name)
			}
		}
	}
	return nil
}

// outOfRange finds a bound of a LimitRange that the pod, or one of its containers, does not keep. Ours has no bounds.
func outOfRange(limitRange *corev1.LimitRange, pod *corev1.Pod, total corev1.ResourceRequirements) *status.Problem {
	for _, item := range limitRange.Spec.Limits {
		bounded := map[string]corev1.ResourceRequirements{}
		if item.Type == corev1.LimitTypePod {
			bounded["pod"] = total
		}
		for _, container := range pod.Spec.Containers {
			if item.Type == corev1.LimitTypeContainer {
				bounded[container.Name+" container"] = container.Resources
			}
		}
		for _, what := range slices.Sorted(maps.Keys(bounded)) {
			if bound, name := brokenBound(item, bounded[what]); bound != "" {
				return status.Problemf(v1alpha1.ReasonPodsDoNotFit,
					"LimitRange %s refuses Fission's pods: it sets %s for %s, and the %s would have %s and %s. Change that LimitRange, containerDefaults, or fetcher.resource in Fission's chart",
					limitRange.Name, bound, name, what, stated("request", bounded[what].Requests, name), stated("limit", bounded[what].Limits, name))
			}
		}
	}
	return nil
}

func brokenBound(item corev1.LimitRangeItem, have corev1.ResourceRequirements) (bound string, name corev1.ResourceName) {
	for _, name := range slices.Sorted(maps.Keys(plan.Overlay(item.Min, plan.Overlay(item.Max, item.MaxLimitRequestRatio)))) {
		request, requested := have.Requests[name]
		limit, limited := have.Limits[name]
		if least, set := item.Min[name]; set && (!requested || request.Cmp(least) < 0 || (limited && limit.Cmp(least) < 0)) {
			return "a minimum of " + least.String(), name
		}
		if most, set := item.Max[name]; set && (!limited || limit.Cmp(most) > 0 || request.Cmp(most) > 0) {
			return "a maximum of " + most.String(), name
		}
		if ratio, set := item.MaxLimitRequestRatio[name]; set &&
			(request.IsZero() || limit.IsZero() || thousandths(limit)/thousandths(request)*1000 > thousandths(ratio)) {
			return "a ratio of limit to request of at most " + ratio.String(), name
		}
	}
	return "", ""
}

// thousandths is exact for any amount that a container can have, and does not overflow for the others.
func thousandths(amount resource.Quantity) float64 {
	if amount.Value() > resource.MaxMilliValue {
		return float64(amount.Value()) * 1000
	}
	return float64(amount.MilliValue())
}

func stated(what string, list corev1.ResourceList, name corev1.ResourceName) string {
	if amount, ok := list[name]; ok {
		return fmt.Sprintf("a %s of %s", what, &amount)
	}
	return "no " + what
}

// overQuota finds a key of a quota that has no room for even one pod.
func (a admission) overQuota(quota *corev1.ResourceQuota, total corev1.ResourceRequirements) *status.Problem {
	for _, key := range slices.Sorted(maps.Keys(quota.Spec.Hard)) {
		entry := fmt.Sprintf("quota[%s]", key)
		if quota != a.Quota {
			entry = fmt.Sprintf("%s in ResourceQuota %s", key, quota.Name)
		}
		var need resource.Quantity
		switch limit, name := plan.CutKey(key); {
		case slices.Contains(perPod, key) && new(quota.Spec.Hard[key]).IsZero():
			return status.Problemf(v1alpha1.ReasonPodsDoNotFit, "%s is 0, which admits no function pod: raise it", entry)
		case limit && plan.Overcommitted(name):
			need = total.Limits[name]
		case !limit && (name != key || !plan.Extended(name)):
			need = total.Requests[name]
		}
		if allowed := quota.Spec.Hard[key]; need.Cmp(allowed) > 0 {
			return status.Problemf(v1alpha1.ReasonPodsDoNotFit,
				"%s is %s, and the two containers of one function pod take %s unless its Environment asks for less: raise the quota, or lower the defaults",
				entry, readable(key, allowed), readable(key, need))
		}
	}
	return nil
}

// readable writes an amount. Kubernetes would write bytes that have a fraction in thousandths, as 16777216064m.
func readable(key corev1.ResourceName, amount resource.Quantity) string {
	if text := amount.String(); !plan.OfBytes(key) || !strings.HasSuffix(text, "m") {
		return text
	}
	if amount.CmpInt64(1<<20) < 0 {
		return fmt.Sprintf("%s (%.3g bytes)", &amount, amount.AsApproximateFloat64())
	}
	return fmt.Sprintf("about %.0fMi", amount.AsApproximateFloat64()/(1<<20))
}

func has(list corev1.ResourceList, name corev1.ResourceName) bool {
	_, ok := list[name]
	return ok
}
