package serving

import (
	"context"
	"fmt"
	"maps"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	appsinformers "k8s.io/client-go/informers/apps/v1"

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
}

// New makes a Serving, and starts its watches. That of Functions starts only when a tenant leaves.
func New(c *cluster.Cluster) *Serving {
	definition := func(resource string) *watch.Cache[*metav1.PartialObjectMetadata] {
		return c.Definition(resource + "." + fission.GroupVersion.Group)
	}
	s := &Serving{
		tenants: watch.New(c.Watches, watch.Source[*fission.Tenant]{
			Resource: fission.ResourceTenants, Definition: definition(fission.ResourceTenants),
			Informer: watch.Ungenerated(c.Watching.Fission.Tenants(), &fission.Tenant{}),
			Tenant:   func(tenant *fission.Tenant) string { return tenant.Spec.Namespace }, Trim: trimTenant,
		}),
		deployments: watch.New(c.Watches, watch.Source[*appsv1.Deployment]{
			Resource: "deployments", Labels: fission.SelectExecutors,
			Informer: watch.Namespaced(appsinformers.NewFilteredDeploymentInformer, c.Watching.Kube, metav1.NamespaceAll),
			Tenant:   watch.InNamespace[*appsv1.Deployment], Trim: trimDeployment,
		}),
		functions: watch.New(c.Watches, watch.Source[*metav1.PartialObjectMetadata]{
			Resource: fission.ResourceFunctions, Definition: definition(fission.ResourceFunctions),
			Informer: watch.Ungenerated(c.Watching.Metadata.Resource(functionResource), &metav1.PartialObjectMetadata{}),
			Tenant:   watch.InNamespace[*metav1.PartialObjectMetadata],
			Trim:     func(function *metav1.PartialObjectMetadata) { function.ObjectMeta = essentials(function.ObjectMeta) },
		}),
		scalers: watch.New(c.Watches, watch.Source[scaler]{
			Resource: fission.ScaledObjects.Resource, Definition: c.Definition(fission.ScaledObjects.GroupResource().String()),
			Informer: watch.Ungenerated(c.Watching.Metadata.Resource(fission.ScaledObjects), &metav1.PartialObjectMetadata{}),
			Tenant:   watch.InNamespace[scaler], Trim: trimScaler,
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
	now := scope.Standing
	now.FissionTenants = s.tenants.In(scope.Name)
	return now.Served()
}

// essentials is what the caches keep of an object's metadata. Of the annotations in notes they keep only that they are there.
func essentials(meta metav1.ObjectMeta, notes ...string) metav1.ObjectMeta {
	kept := metav1.ObjectMeta{
		Namespace: meta.Namespace, Name: meta.Name, ResourceVersion: meta.ResourceVersion, Generation: meta.Generation,
		Finalizers: meta.Finalizers, DeletionTimestamp: meta.DeletionTimestamp,
	}
	for _, note := range notes {
		if metav1.HasAnnotation(meta, note) {
			metav1.SetMetaDataAnnotation(&kept, note, "")
		}
	}
	return kept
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

// listError explains a failed list. A resource whose CRD is missing has no objects.
func listError(scope *apply.Scope, resource string, err error) error {
	if apierrors.IsNotFound(err) {
		return nil
	}
	return fmt.Errorf("cannot list the %s of namespace %s: %w", resource, scope.Name, err)
}

// pick returns the items that match.
func pick[T any](items []T, matches func(*T) bool) []*T {
	var picked []*T
	for i := range items {
		if matches(&items[i]) {
			picked = append(picked, &items[i])
		}
	}
	return picked
}
