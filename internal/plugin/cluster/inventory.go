package cluster

import (
	"cmp"
	"context"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
)

// KindFissionTenant is the one kind that the controller makes for a tenant outside its namespace.
const KindFissionTenant = "FissionTenant"

var secrets = corev1.SchemeGroupVersion.WithResource("secrets")

// byMetadata has the kinds that are read by name and as metadata only, so that no Secret's data ever reaches the plugin.
var byMetadata = map[string]schema.GroupVersionResource{
	plan.KindServiceAccount: corev1.SchemeGroupVersion.WithResource("serviceaccounts"),
	plan.KindSecret:         secrets,
	plan.KindResourceQuota:  corev1.SchemeGroupVersion.WithResource("resourcequotas"),
	plan.KindLimitRange:     corev1.SchemeGroupVersion.WithResource("limitranges"),
	plan.KindNetworkPolicy:  networkingv1.SchemeGroupVersion.WithResource("networkpolicies"),
}

// Object is one that the controller made, or may need. That of a RoleBinding is a *rbacv1.RoleBinding.
type Object struct {
	Kind string
	metav1.Object
}

func (o Object) String() string { return o.Kind + "/" + o.GetName() }

// Inventory holds the objects that tenancy is concerned with.
type Inventory struct {
	// ByNamespace has a FissionTenant under the namespace that it names.
	ByNamespace map[string][]Object
	// Unread says, by kind, why objects could not be read.
	Unread map[string]error

	mu sync.Mutex
}

// Inventory reads the objects of some namespaces, or of all where none is named.
func (c *Client) Inventory(ctx context.Context, namespaces ...string) *Inventory {
	inventory := &Inventory{ByNamespace: map[string][]Object{}, Unread: map[string]error{}}
	var reads sync.WaitGroup
	for _, fixed := range plan.Names {
		if resource, named := byMetadata[fixed.Kind]; named {
			reads.Go(func() {
				objects, err := c.Metadata(ctx, resource, Named(fixed.Name), namespaces...)
				add(inventory, fixed.Kind, objects, err)
			})
		}
	}
	reads.Go(func() {
		bindings, err := c.Bindings(ctx, namespaces...)
		add(inventory, plan.KindRoleBinding, bindings, err)
	})
	reads.Go(func() {
		tenants, err := c.FissionTenants(ctx)
		add(inventory, KindFissionTenant, group(tenants, func(tenant *fission.Tenant) string { return tenant.Spec.Namespace }), err)
	})
	reads.Wait()
	return inventory
}

func add[T metav1.Object](inventory *Inventory, kind string, byNamespace map[string][]T, err error) {
	inventory.mu.Lock()
	defer inventory.mu.Unlock()
	if err != nil {
		inventory.Unread[kind] = err
	}
	for namespace, objects := range byNamespace {
		for _, object := range objects {
			inventory.ByNamespace[namespace] = append(inventory.ByNamespace[namespace], Object{kind, object})
		}
	}
}

// Find returns an object of a namespace, or nil. An empty name matches any.
func (i *Inventory) Find(namespace, kind, name string) metav1.Object {
	for _, object := range i.ByNamespace[namespace] {
		if object.Kind == kind && (name == "" || object.GetName() == name) {
			return object.Object
		}
	}
	return nil
}

// Ours returns the objects that the controller made for the tenant of a namespace, sorted.
func (i *Inventory) Ours(namespace string) []Object {
	ours := slices.DeleteFunc(slices.Clone(i.ByNamespace[namespace]), func(object Object) bool {
		// The RoleBindings for Fission's storage serve the members of all tenants, and belong to none.
		binding, _ := object.Object.(*rbacv1.RoleBinding)
		return marks.OwnerOf(object) != marks.Ours || binding != nil && binding.RoleRef.Name == plan.StorageRole
	})
	slices.SortFunc(ours, func(a, b Object) int { return cmp.Compare(a.String(), b.String()) })
	return ours
}

// All returns the objects of a namespace that are of one Go type.
func All[T metav1.Object](i *Inventory, namespace string) []T {
	var all []T
	for _, object := range i.ByNamespace[namespace] {
		if typed, ok := object.Object.(T); ok {
			all = append(all, typed)
		}
	}
	return all
}

// Standing says how a tenant stands with Fission. The namespace is nil where it does not exist.
func (i *Inventory) Standing(tenant *v1alpha1.TenantNamespace, namespace *corev1.Namespace, installation *fission.Installation) standing.Facts {
	return standing.Facts{
		Tenant: tenant, Before: plan.Carried(tenant.Status), Namespace: namespace,
		Fission: installation, FissionTenants: All[*fission.Tenant](i, tenant.Name),
	}
}
