package serving

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// Serving holds the watches of what Fission serves.
type Serving struct {
	tenants                 *watch.Cache[*fission.Tenant]
	routes, timers, watches *triggerKind
	deployments             *watch.Cache[*appsv1.Deployment]
	functions               *watch.Cache[*metav1.PartialObjectMetadata]
	scalers                 *watch.Cache[scaler]
	restored                []restoredKind
	anyRestored             atomic.Bool
}

// New makes a Serving, and starts its watches. That of Functions starts only when a tenant leaves.
func New(c *cluster.Cluster) *Serving {
	definition := func(resource string) *watch.Cache[*metav1.PartialObjectMetadata] {
		return c.Definition(resource + "." + fission.GroupVersion.Group)
	}
	s := &Serving{
		tenants: watch.New(c.Watches, watch.Source[*fission.Tenant]{
			Resource: fission.ResourceTenants, Definition: definition(fission.ResourceTenants),
			Lister: cluster.Lister[fission.Tenant](c, fission.GroupVersion.WithResource(fission.ResourceTenants), c.Watching.Fission.Tenants()),
			Tenant: func(tenant *fission.Tenant) string { return tenant.Spec.Namespace }, Trim: trimTenant,
		}),
		deployments: watch.New(c.Watches, watch.Source[*appsv1.Deployment]{
			Resource: "deployments", Labels: fission.SelectExecutors,
			Lister: cluster.Lister[appsv1.Deployment](c, deploymentResource, c.Watching.Kube.AppsV1().Deployments(metav1.NamespaceAll)),
			Tenant: watch.InNamespace[*appsv1.Deployment], Trim: trimDeployment,
		}),
		functions: watch.New(c.Watches, watch.Source[*metav1.PartialObjectMetadata]{
			Resource: fission.ResourceFunctions, Definition: definition(fission.ResourceFunctions),
			Lister: c.MetadataLister(functionResource, metav1.NamespaceAll),
			Tenant: watch.InNamespace[*metav1.PartialObjectMetadata],
			Trim:   trimFunction,
		}),
		scalers: watch.New(c.Watches, watch.Source[scaler]{
			Resource: fission.ScaledObjects.Resource, Definition: c.Definition(fission.ScaledObjects.GroupResource().String()),
			Lister: c.MetadataLister(fission.ScaledObjects, metav1.NamespaceAll),
			Tenant: watch.InNamespace[scaler], Trim: trimScaler,
			// KEDA writes the status of an active one at every poll.
			Matters: func(before, after scaler) bool { return !maps.Equal(before.Annotations, after.Annotations) },
		}),
	}
	s.tenants.OnChange(c.Wake.Drift)
	s.scalers.OnChange(c.Wake.Bulk)
	s.deployments.OnChange(c.Wake.Bulk)
	s.functions.OnChange(c.Wake.Bulk)
	s.tenants.Start()
	s.routes, s.timers, s.watches = watchTriggers(c)
	s.restored = watchRestored(c)
	s.scalers.Start()
	s.deployments.Start()
	return s
}

// FissionTenants returns those that name a namespace.
func (s *Serving) FissionTenants(ctx context.Context, namespace string) ([]*fission.Tenant, error) {
	err := s.tenants.Sync(ctx)
	return s.tenants.In(namespace), err
}

// Served says whether Fission has been told to serve the namespace by now, which includes the steps of this sync.
func (s *Serving) Served(scope *apply.Scope) bool {
	now := scope.Facts
	now.FissionTenants = s.tenants.In(scope.Name)
	return now.Served()
}

// runs says whether a component is, or was for this tenant, Fission's own. An external one stops its own work.
func runs(scope *apply.Scope, component string) bool {
	return (scope.Fission.Installed() || scope.Before.FissionMode != "") && !scope.External(component)
}

// anyCached says whether a cached object of the tenant matches.
func anyCached[T watch.Object](ctx context.Context, scope *apply.Scope, cache *watch.Cache[T], matches func(T) bool) (bool, error) {
	if err := cache.Sync(ctx); err != nil {
		return false, err
	}
	return slices.ContainsFunc(cache.In(scope.Name), matches), nil
}

// listLive reads the tenant's objects of one resource, and returns the essentials of those that match. The rest of
// each is dropped as it comes, since members can make them large. A resource whose CRD is missing has no objects.
func listLive[O any, T interface {
	*O
	metav1.ObjectMetaAccessor
}](ctx context.Context, scope *apply.Scope, resource schema.GroupVersionResource, selector string, matches func(T) bool) (found []metav1.ObjectMeta, err error) {
	lister := watch.Remote[O]{Client: scope.Cluster.Kube.CoreV1().RESTClient(), Resource: resource}
	_, err = lister.Each(ctx, scope.Name, metav1.ListOptions{LabelSelector: selector}, func(object *O) {
		if matches(object) {
			found = append(found, watch.Essentials(*T(object).GetObjectMeta().(*metav1.ObjectMeta)))
		}
	})
	if err != nil && !apierrors.IsNotFound(err) {
		return nil, fmt.Errorf("cannot list the %s of namespace %s: %w", resource.Resource, scope.Name, err)
	}
	return found, nil
}
