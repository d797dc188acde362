package plan

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// ObjectName is the name of a tenant's ResourceQuota, LimitRange and NetworkPolicy.
const ObjectName = "fission-tenancy"

// Quota returns the ResourceQuota that the guardrails ask for, or nil if they ask for none or have a mistake in it.
func Quota(namespace string, g v1alpha1.Guardrails) (*corev1.ResourceQuota, *Problem) {
	hard, problems := parseList("quota", g.Quota, Kinds(nil).quotaKeyMistake)
	if len(problems) > 0 {
		return nil, Together(problems)
	}
	return quotaOf(namespace, hard), nil
}

func quotaOf(namespace string, hard corev1.ResourceList) *corev1.ResourceQuota {
	if len(hard) == 0 {
		return nil
	}
	return &corev1.ResourceQuota{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: ObjectName},
		Spec:       corev1.ResourceQuotaSpec{Hard: hard},
	}
}

// LimitRange returns the LimitRange that the guardrails ask for, as the API server
// would store it, or nil if they ask for none or have a mistake in it.
func LimitRange(namespace string, g v1alpha1.Guardrails) (*corev1.LimitRange, *Problem) {
	defaults := orZero(g.ContainerDefaults)
	requests, badRequests := parseList(fieldDefaultRequests, defaults.Requests, containerKeyMistake)
	limits, badLimits := parseList("containerDefaults.limits", defaults.Limits, containerKeyMistake)
	if problems := slices.Concat(badRequests, badLimits); len(problems) > 0 {
		return nil, Together(problems)
	}
	requests = overlay(requests, limits)
	for _, name := range slices.Sorted(maps.Keys(requests)) {
		request := requests[name]
		switch limit, limited := limits[name]; {
		case limited && request.Cmp(limit) > 0:
			return nil, problemf(v1alpha1.ReasonInvalidGuardrails,
				"containerDefaults.requests[%s] is %s, above its limit of %s: lower the request, or raise the limit", name, &request, &limit)
		case !overcommitted(name) && (!limited || request.Cmp(limit) != 0):
			return nil, problemf(v1alpha1.ReasonInvalidGuardrails,
				"containerDefaults.requests[%s] must equal its limit: write it under containerDefaults.limits alone", name)
		}
	}
	return limitRangeOf(namespace, requests, limits), nil
}

func limitRangeOf(namespace string, requests, limits corev1.ResourceList) *corev1.LimitRange {
	if len(requests)+len(limits) == 0 {
		return nil
	}
	return &corev1.LimitRange{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: ObjectName},
		Spec: corev1.LimitRangeSpec{Limits: []corev1.LimitRangeItem{
			{Type: corev1.LimitTypeContainer, DefaultRequest: requests, Default: limits},
		}},
	}
}

// overcommitted says whether a container may request less of a resource than its limit.
func overcommitted(name corev1.ResourceName) bool {
	return !extended(name) && !strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix)
}
