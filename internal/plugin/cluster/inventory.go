package cluster

import (
	"cmp"
	"context"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// The kinds that the controller makes for a tenant.
const (
	KindServiceAccount = "ServiceAccount"
	KindRoleBinding    = "RoleBinding"
	KindSecret         = "Secret"
	KindResourceQuota  = "ResourceQuota"
	KindLimitRange     = "LimitRange"
	KindNetworkPolicy  = "NetworkPolicy"
	KindFissionTenant  = "FissionTenant"
)

var namespaces = corev1.SchemeGroupVersion.WithResource("namespaces")

// Resources that Fission's workloads in a tenant's namespace are of.
var (
	Deployments = appsv1.SchemeGroupVersion.WithResource("deployments")
	Pods        = corev1.SchemeGroupVersion.WithResource("pods")
)

// fixedNames are read by name and as metadata only, so no Secret's data ever reaches the plugin.
var fixedNames = []struct {
	kind     string
	resource schema.GroupVersionResource
	name     string
}{
	{KindServiceAccount, corev1.SchemeGroupVersion.WithResource("serviceaccounts"), plan.FetcherAccount},
	{KindServiceAccount, corev1.SchemeGroupVersion.WithResource("serviceaccounts"), plan.BuilderAccount},
	{KindSecret, corev1.SchemeGroupVersion.WithResource("secrets"), fission.KeysSecret},
	{KindResourceQuota, corev1.SchemeGroupVersion.WithResource("resourcequotas"), plan.ObjectName},
	{KindLimitRange, corev1.SchemeGroupVersion.WithResource("limitranges"), plan.ObjectName},
	{KindNetworkPolicy, networkingv1.SchemeGroupVersion.WithResource("networkpolicies"), plan.ObjectName},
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
}

// Inventory reads the objects of a namespace, or of all where it is empty. Its
// number of lists does not grow with the tenants.
func (c *Client) Inventory(ctx context.Context, namespace string) *Inventory {
	inventory := &Inventory{ByNamespace: map[string][]Object{}, Unread: map[string]error{}}
	for _, fixed := range fixedNames {
		objects, err := list[metav1.Object](ctx, c.metadata.Resource(fixed.resource).Namespace(namespace).List, Named(fixed.name))
		add(inventory, fixed.kind, objects, err, metav1.Object.GetNamespace)
	}
	bindings, err := list[*rbacv1.RoleBinding](ctx, c.Kube.RbacV1().RoleBindings(namespace).List, metav1.ListOptions{})
	add(inventory, KindRoleBinding, bindings, err, (*rbacv1.RoleBinding).GetNamespace)
	tenants, err := c.FissionTenants(ctx)
	add(inventory, KindFissionTenant, tenants, err, func(tenant *fission.Tenant) string { return tenant.Spec.Namespace })
	return inventory
}

func add[T metav1.Object](inventory *Inventory, kind string, objects []T, err error, namespaceOf func(T) string) {
	if err != nil {
		inventory.Unread[kind] = err
	}
	for _, object := range objects {
		namespace := namespaceOf(object)
		inventory.ByNamespace[namespace] = append(inventory.ByNamespace[namespace], Object{kind, object})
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

// Ours returns the objects of a namespace that bear the controller's marks, sorted.
func (i *Inventory) Ours(namespace string) []Object {
	ours := slices.DeleteFunc(slices.Clone(i.ByNamespace[namespace]), func(object Object) bool {
		return marks.OwnerOf(object) != marks.Ours
	})
	slices.SortFunc(ours, func(a, b Object) int { return cmp.Compare(a.String(), b.String()) })
	return ours
}

// Names lists the objects of a resource in a namespace that match a label selector.
func (c *Client) Names(ctx context.Context, resource schema.GroupVersionResource, namespace, selector string) ([]string, error) {
	objects, err := list[metav1.Object](ctx, c.metadata.Resource(resource).Namespace(namespace).List, metav1.ListOptions{LabelSelector: selector})
	var names []string
	for _, object := range objects {
		names = append(names, object.GetName())
	}
	return names, err
}
