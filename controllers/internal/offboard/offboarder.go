// Package offboard stops what Fission leaves running for a tenant that it no
// longer serves, and undoes every edit of that when the tenant returns.
//
// Its caches hold only enough to tell whether there is work. The work itself is done on live lists.
package offboard

import (
	"context"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/metadata"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cache"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/installation"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pass"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// Options configures an Offboarder.
type Options struct {
	Kube        kubernetes.Interface
	Metadata    metadata.Interface
	Fission     *fission.Client
	Watches     *cache.Watches
	Definitions *installation.Definitions
	// External names the components that run in other processes, and stop their own work.
	External []string
	// Changed hears of a change to a trigger, a Function or one of the executor's Deployments in a namespace.
	Changed func(tenant string)
}

// Offboarder parks and restores routes and pools, and deletes the workloads that Fission makes again.
type Offboarder struct {
	options     Options
	triggers    *cache.Store[*fission.Trigger]
	deployments *cache.Store[*appsv1.Deployment]
	functions   *cache.Store[*metav1.PartialObjectMetadata]
	parkings    parkings
}

// New makes an Offboarder. The watch of Functions starts only when a tenant leaves.
func New(options Options) *Offboarder {
	o := &Offboarder{
		options: options,
		triggers: installation.FissionStore(options.Definitions, cache.Source[*fission.Trigger]{
			Resource: fission.ResourceTriggers, Client: cache.From(options.Fission.Triggers(metav1.NamespaceAll)), Trim: trimTrigger,
		}),
		deployments: cache.New(options.Watches, cache.Source[*appsv1.Deployment]{
			Resource: "deployments", Client: cache.From(options.Kube.AppsV1().Deployments(metav1.NamespaceAll)),
			Labels: fission.SelectExecutors, BuiltIn: true, Trim: trimDeployment,
		}),
		functions: installation.FissionStore(options.Definitions, cache.Source[*metav1.PartialObjectMetadata]{
			Resource: fission.ResourceFunctions, Client: cache.From(options.Metadata.Resource(functionResource)),
			Trim: func(function *metav1.PartialObjectMetadata) {
				function.ObjectMeta = essentials(function.ObjectMeta)
			},
		}),
	}
	o.triggers.OnChange(options.Changed)
	o.deployments.OnChange(options.Changed)
	o.functions.OnChange(options.Changed)
	o.triggers.Start()
	o.deployments.Start()
	return o
}

// Forget drops what is remembered about a tenant.
func (o *Offboarder) Forget(tenant string) { o.parkings.forget(tenant) }

// essentials is what the caches keep of an object's metadata. Of the notes they keep only that they are there.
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

// runs says whether a component is, or was for this tenant, Fission's own.
func (o *Offboarder) runs(p *pass.Pass, component string) bool {
	return (p.Fission.Installed() || p.Before.FissionMode != "") && !slices.Contains(o.options.External, component)
}

// underWay says whether the removal has yet to finish. After that only the caches start work.
func underWay(p *pass.Pass) bool { return !p.TornDown() }

// anyCached says whether a cached object of the tenant matches.
func anyCached[T cache.Object](ctx context.Context, p *pass.Pass, store *cache.Store[T], matches func(T) bool) (bool, error) {
	if err := store.Sync(ctx); err != nil {
		return false, err
	}
	return slices.ContainsFunc(store.In(p.Name), matches), nil
}

// listError explains a failed list. A resource whose CRD is missing has no objects.
func listError(p *pass.Pass, resource string, err error) error {
	if apierrors.IsNotFound(err) {
		return nil
	}
	return fmt.Errorf("cannot list the %s of namespace %s: %w", resource, p.Name, err)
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
