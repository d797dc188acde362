package cluster

import (
	"unique"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
)

// trimTenant makes a TenantNamespace small enough to cache. Of its managed fields, those that tell who asked for it stay.
func trimTenant(tenant *v1alpha1.TenantNamespace) {
	var kept []metav1.ManagedFieldsEntry
	if tenant.Labels[v1alpha1.LabelSource] != "" {
		for _, entry := range tenant.ManagedFields {
			if entry.Subresource == "" && entry.Manager != marks.FieldManager {
				kept = append(kept, entry)
			}
		}
	}
	tenant.ManagedFields = kept
	// Most tenants say the same, and so can share their text.
	for i := range tenant.Status.Conditions {
		condition := &tenant.Status.Conditions[i]
		for _, text := range []*string{&condition.Type, &condition.Reason, &condition.Message} {
			*text = unique.Make(*text).Value()
		}
	}
	if metav1.HasAnnotation(tenant.ObjectMeta, corev1.LastAppliedConfigAnnotation) {
		tenant.Annotations[corev1.LastAppliedConfigAnnotation] = ""
	}
}
