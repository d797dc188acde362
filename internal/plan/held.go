package plan

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// While a tenant's profile cannot be had, what is in place stands in for it. The
// functions here read that back, for Merge to lay the TenantNamespace's guardrails over.

// Held returns the guardrails that give the namespace what it has of ours, but for members and isolation.
func (c Circumstances) Held() v1alpha1.Guardrails {
	now, held := c.inPlace(), HeldByNamespace(new(orZero(c.Namespace)))
	if now.Quota != nil {
		held.Quota = HeldByQuota(now.Quota).Quota
	}
	if now.Defaults != nil {
		held.ContainerDefaults = heldByLimitRange(now.Defaults).ContainerDefaults
	}
	return held
}

// HeldByQuota returns the guardrails that give a ResourceQuota.
func HeldByQuota(quota *corev1.ResourceQuota) v1alpha1.Guardrails {
	return v1alpha1.Guardrails{Quota: formatList(quota.Spec.Hard)}
}

// heldByLimitRange returns the guardrails that give a LimitRange.
func heldByLimitRange(limitRange *corev1.LimitRange) v1alpha1.Guardrails {
	container := defaulted(corev1.ResourceRequirements{}, limitRange)
	requests, limits := formatList(container.Requests), formatList(container.Limits)
	for name, limit := range limits {
		if requests[name] == limit {
			delete(requests, name) // It follows the limit, which the TenantNamespace may lower.
		}
	}
	return v1alpha1.Guardrails{ContainerDefaults: &v1alpha1.ContainerDefaults{Requests: requests, Limits: limits}}
}

// HeldByNamespace returns the entries that guardrails have set on a namespace.
func HeldByNamespace(namespace *corev1.Namespace) v1alpha1.Guardrails {
	book, _ := readLedger("Namespace", &namespace.ObjectMeta) // EditNamespace reports it.
	return v1alpha1.Guardrails{NamespaceMetadata: &v1alpha1.NamespaceMetadata{
		Labels:      heldEntries[v1alpha1.LabelValue](namespace.Labels, book.Labels),
		Annotations: heldEntries[v1alpha1.AnnotationValue](namespace.Annotations, book.Annotations),
	}}
}

func heldEntries[V ~string](current map[string]string, former formerValues) map[string]V {
	held := make(map[string]V, len(former))
	for key := range former {
		if value, ok := current[key]; ok {
			held[key] = V(value)
		}
	}
	return held
}

func formatList(list corev1.ResourceList) v1alpha1.ResourceList {
	formatted := make(v1alpha1.ResourceList, len(list))
	for name, amount := range list {
		formatted[string(name)] = v1alpha1.Quantity(amount.String())
	}
	return formatted
}
