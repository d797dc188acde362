package podadmission

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// asGuardrails returns the guardrails that give the namespace the limits and the metadata that it has of ours.
// While a tenant's profile cannot be had, these stand in for it.
func (c Circumstances) asGuardrails(now admission) v1alpha1.Guardrails {
	guardrails := plan.SetOnNamespace(c.namespace())
	guardrails.Quota = plan.FormatList(hardOf(now.Quota))
	if now.Defaults != nil {
		guardrails.ContainerDefaults = defaultsOf(now.Defaults)
	}
	return guardrails
}

// defaultsOf returns the containerDefaults that give a LimitRange.
func defaultsOf(limitRange *corev1.LimitRange) *v1alpha1.ContainerDefaults {
	container := defaulted(corev1.ResourceRequirements{}, limitRange)
	requests, limits := plan.FormatList(container.Requests), plan.FormatList(container.Limits)
	for name, limit := range limits {
		if requests[name] == limit {
			delete(requests, name) // It follows the limit, which the tenant's own spec may lower.
		}
	}
	return &v1alpha1.ContainerDefaults{Requests: requests, Limits: limits}
}

func hardOf(quota *corev1.ResourceQuota) corev1.ResourceList {
	if quota == nil {
		return nil
	}
	return quota.Spec.Hard
}
