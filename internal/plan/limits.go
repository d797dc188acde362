package plan

import (
	"maps"
	"math"
	"regexp"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// ObjectName is the name of a tenant's ResourceQuota, LimitRange and NetworkPolicy.
const ObjectName = "fission-tenancy"

// quantityPattern is the schema's. It is checked again because a value may have been stored
// under another schema, and resource.ParseQuantity does not return from a huge exponent.
var quantityPattern = regexp.MustCompile(`^[+]?([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,2})?$`)

// Quota returns the tenant's ResourceQuota, or nil if it should have none.
func Quota(namespace string, g v1alpha1.Guardrails) (*corev1.ResourceQuota, *Problem) {
	hard, problem := parseList("quota", g.Quota)
	if len(hard) == 0 {
		return nil, problem
	}
	return &corev1.ResourceQuota{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: ObjectName},
		Spec:       corev1.ResourceQuotaSpec{Hard: hard},
	}, nil
}

// LimitRange returns the tenant's LimitRange as the API server would store it,
// or nil if it should have none.
func LimitRange(namespace string, g v1alpha1.Guardrails) (*corev1.LimitRange, *Problem) {
	defaults := orZero(g.ContainerDefaults)
	requests, problem := parseList("containerDefaults.requests", defaults.Requests)
	if problem != nil {
		return nil, problem
	}
	limits, problem := parseList("containerDefaults.limits", defaults.Limits)
	if problem != nil {
		return nil, problem
	}
	requests = overlay(requests, limits)
	if requests == nil {
		return nil, nil
	}
	for _, name := range slices.Sorted(maps.Keys(limits)) {
		if request, limit := requests[name], limits[name]; request.Cmp(limit) > 0 {
			return nil, problemf(v1alpha1.ReasonInvalidGuardrails,
				"containerDefaults.requests[%s] is %s, above its limit of %s: change either, in the record or its profile", name, &request, &limit)
		}
	}
	return &corev1.LimitRange{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: ObjectName},
		Spec: corev1.LimitRangeSpec{Limits: []corev1.LimitRangeItem{
			{Type: corev1.LimitTypeContainer, DefaultRequest: requests, Default: limits},
		}},
	}, nil
}

func parseList(field string, list v1alpha1.ResourceList) (corev1.ResourceList, *Problem) {
	if len(list) == 0 {
		return nil, nil
	}
	parsed := make(corev1.ResourceList, len(list))
	for _, name := range slices.Sorted(maps.Keys(list)) {
		amount, ok := parseQuantity(string(list[name]))
		if !ok {
			return nil, problemf(v1alpha1.ReasonInvalidGuardrails,
				"%s[%s] is %.40q: give a quantity from 0 to below 8Ei, such as 500m or 20Gi, in the record or its profile", field, name, list[name])
		}
		parsed[corev1.ResourceName(name)] = amount
	}
	return parsed, nil
}

func parseQuantity(text string) (resource.Quantity, bool) {
	if !quantityPattern.MatchString(text) {
		return resource.Quantity{}, false
	}
	amount, err := resource.ParseQuantity(text)
	// A larger amount is capped, or loses its suffix when it is written out.
	if err != nil || amount.CmpInt64(math.MaxInt64) >= 0 {
		return resource.Quantity{}, false
	}
	// The API server rounds so. Unrounded, the amount would always look drifted.
	amount.RoundUp(resource.Milli)
	return amount, true
}
