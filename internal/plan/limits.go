package plan

import (
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// ObjectName is the name of a tenant's ResourceQuota, LimitRange and NetworkPolicy.
const ObjectName = "fission-tenancy"

// limits lists the ResourceQuota and the LimitRange that the guardrails ask for. Where those would admit no pod, podadmission.Judge has the last word.
func limits(in Input) List {
	hard, _ := ParseQuota(in.Guardrails.Wanted.Quota, nil)
	defaults, _ := LimitRange(in.Tenant.Name, in.Guardrails.Wanted)
	return List{guardrail(in, KindResourceQuota, ObjectName, QuotaOf(in.Tenant.Name, hard)), guardrail(in, KindLimitRange, ObjectName, defaults)}
}

// ParseQuota returns the sound entries of a quota, and a problem for each of the others. kinds may be nil.
func ParseQuota(quota v1alpha1.ResourceList, kinds Kinds) (corev1.ResourceList, []*status.Problem) {
	return parseList("quota", quota, kinds.quotaKeyMistake)
}

// Quota returns the ResourceQuota that the guardrails ask for, or nil if they ask for none or have a mistake in it.
func Quota(namespace string, g v1alpha1.Guardrails) (*corev1.ResourceQuota, *status.Problem) {
	hard, problems := ParseQuota(g.Quota, nil)
	if len(problems) > 0 {
		return nil, status.Join(problems...)
	}
	return QuotaOf(namespace, hard), nil
}

// QuotaOf returns our ResourceQuota with some limits, or nil if there are none.
func QuotaOf(namespace string, hard corev1.ResourceList) *corev1.ResourceQuota {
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
func LimitRange(namespace string, g v1alpha1.Guardrails) (*corev1.LimitRange, *status.Problem) {
	defaults := orZero(g.ContainerDefaults)
	requests, badRequests := parseList(fieldDefaultRequests, defaults.Requests, containerKeyMistake)
	limits, badLimits := parseList("containerDefaults.limits", defaults.Limits, containerKeyMistake)
	if problems := slices.Concat(badRequests, badLimits); len(problems) > 0 {
		return nil, status.Join(problems...)
	}
	requests = Overlay(requests, limits)
	for _, name := range slices.Sorted(maps.Keys(requests)) {
		request := requests[name]
		switch limit, limited := limits[name]; {
		case limited && request.Cmp(limit) > 0:
			return nil, status.Problemf(v1alpha1.ReasonInvalidGuardrails,
				"containerDefaults.requests[%s] is %s, above its limit of %s: lower the request, or raise the limit", name, &request, &limit)
		case !Overcommitted(name) && (!limited || request.Cmp(limit) != 0):
			return nil, status.Problemf(v1alpha1.ReasonInvalidGuardrails,
				"containerDefaults.requests[%s] must equal its limit: write it under containerDefaults.limits alone", name)
		}
	}
	return LimitRangeOf(namespace, requests, limits), nil
}

// LimitRangeOf returns our LimitRange with some defaults, or nil if there are none.
func LimitRangeOf(namespace string, requests, limits corev1.ResourceList) *corev1.LimitRange {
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

// Overcommitted says whether a container may request less of a resource than its limit.
func Overcommitted(name corev1.ResourceName) bool {
	return !Extended(name) && !strings.HasPrefix(string(name), corev1.ResourceHugePagesPrefix)
}
