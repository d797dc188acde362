package cluster

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/guardrails"
)

// Profiles reads the TenantProfiles, by name. Without their CRD there are none.
func (c *Client) Profiles(ctx context.Context) (map[string]*v1alpha1.TenantProfile, error) {
	all, err := orNone(list[*v1alpha1.TenantProfile](ctx, c.Tenancy.TenantProfiles().List, metav1.ListOptions{}))
	return ByName(all), err
}

// ProfileChoice says which profile a tenant asks for. The namespace may be nil.
func ProfileChoice(record *v1alpha1.TenantNamespace, namespace metav1.Object) guardrails.Choice {
	if namespace == nil {
		return guardrails.Choose(record, nil)
	}
	return guardrails.Choose(record, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Labels: namespace.GetLabels()}})
}

// ByName indexes cluster-scoped objects.
func ByName[T metav1.Object](objects []T) map[string]T {
	named := make(map[string]T, len(objects))
	for _, object := range objects {
		named[object.GetName()] = object
	}
	return named
}
