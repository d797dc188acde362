package cluster

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// Profiles reads the TenantProfiles, by name. Without their CRD there are none.
func (c *Client) Profiles(ctx context.Context) (map[string]*v1alpha1.TenantProfile, error) {
	all, err := orNone(list[*v1alpha1.TenantProfile](ctx, c.Tenancy.TenantProfiles().List, metav1.ListOptions{}))
	return ByName(all), err
}

// ProfileChoice says which profile a tenant asks for. The namespace may be nil.
func ProfileChoice(record *v1alpha1.TenantNamespace, namespace metav1.Object) plan.Choice {
	if namespace == nil {
		return plan.Choose(record, nil)
	}
	return plan.Choose(record, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Labels: namespace.GetLabels()}})
}

// PickedProfile returns the profile that an enrolled record has by its namespace's label.
// It is empty where the label names none, or one that a label may not pick.
func (c *Client) PickedProfile(ctx context.Context, record *v1alpha1.TenantNamespace) (string, error) {
	if record.Spec.Profile != "" || !marks.Enrolled(record) {
		return "", nil
	}
	namespace, err := c.metadata.Resource(namespaces).Get(ctx, record.Name, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return "", nil
	} else if err != nil {
		return "", fmt.Errorf("see whether the namespace's label picks a profile: %w", err)
	}
	choice := ProfileChoice(record, namespace)
	if !choice.ByLabel {
		return "", nil
	}
	profiles, err := c.Profiles(ctx)
	if err != nil {
		return "", fmt.Errorf("read the profile that the namespace's label picks: %w", err)
	}
	if _, problem := choice.Accept(profiles[choice.Name]); problem != nil {
		return "", nil
	}
	return choice.Name, nil
}

// ByName indexes cluster-scoped objects.
func ByName[T metav1.Object](objects []T) map[string]T {
	named := make(map[string]T, len(objects))
	for _, object := range objects {
		named[object.GetName()] = object
	}
	return named
}
