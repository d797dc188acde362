package cluster

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
)

// NotMember is the error for a user who may not read a tenant's namespace. The API server does not say whether that exists.
func NotMember(name string) error {
	return fmt.Errorf("you are not a member of %s, or there is no such tenant", name)
}

// TenantsAsMember is Tenants for a user who may read no TenantNamespace. The controller copies what
// members may see of a status to the tenant's namespace, so the result has no spec and no labels.
func (c *Client) TenantsAsMember(ctx context.Context, names []string) ([]*v1alpha1.TenantNamespace, error) {
	var tenants []*v1alpha1.TenantNamespace
	for _, name := range names {
		namespace, err := c.Kube.CoreV1().Namespaces().Get(ctx, name, metav1.GetOptions{})
		switch {
		case apierrors.IsForbidden(err):
			return nil, NotMember(name)
		case apierrors.IsNotFound(err):
			return nil, fmt.Errorf("there is no namespace %s, and you may not read TenantNamespaces", name)
		case err != nil:
			return nil, err
		}
		tenant, err := standing.SeenByMembers(namespace)
		if err != nil {
			return nil, err
		}
		if tenant == nil {
			return nil, fmt.Errorf("namespace %s is no tenant with members, and you may not read TenantNamespaces", name)
		}
		tenants = append(tenants, tenant)
	}
	return tenants, nil
}
