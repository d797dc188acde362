package serving

import (
	"cmp"
	"context"
	"errors"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
)

// A restore brings back Fission's workloads, but its Functions and Environments get new UIDs, so Fission knows none of those
// workloads. The router still sends calls to them: to pods that have no code, and to addresses that other pods may have by now.

// restoredKind watches the objects of one kind that have Velero's label. Fission copies that label to the workloads that it makes later, too.
type restoredKind struct {
	name     string
	resource schema.GroupVersionResource
	// generated says that Kubernetes gives each of Fission's objects of the kind a generateName, which Velero drops.
	generated bool
	cache     *watch.Cache[*metav1.PartialObjectMetadata]
}

// watchRestored starts the watch of pods, which is the first. The others start once some tenant has a restored pod or Deployment.
func watchRestored(c *cluster.Cluster) []restoredKind {
	kinds := []restoredKind{
		{name: "Pod", resource: podResource, generated: true},
		{name: "EndpointSlice", resource: discoveryv1.SchemeGroupVersion.WithResource("endpointslices"), generated: true},
		{name: "Service", resource: serviceResource},
		{name: kindDeployment, resource: deploymentResource},
		{name: "ReplicaSet", resource: appsv1.SchemeGroupVersion.WithResource("replicasets")},
		{name: "HorizontalPodAutoscaler", resource: autoscalerResource},
	}
	for i, kind := range kinds {
		kinds[i].cache = watch.New(c.Watches, watch.Source[*metav1.PartialObjectMetadata]{
			Resource: kind.resource.Resource, Labels: marks.LabelRestore, Lister: c.MetadataLister(kind.resource, metav1.NamespaceAll),
			Tenant: watch.InNamespace[*metav1.PartialObjectMetadata], Trim: kind.trim,
			Matters: func(before, after *metav1.PartialObjectMetadata) bool { return before.UID != after.UID },
		})
		kinds[i].cache.OnChange(c.Wake.Drift)
	}
	kinds[0].cache.Start()
	return kinds
}

// trim keeps the labels that say what Fission made an object for, unless the object cannot be a leftover.
func (k restoredKind) trim(object *metav1.PartialObjectMetadata) {
	all, home := labels.Set(object.Labels), object.Namespace
	// Fission can run the workloads of the namespace default in another one.
	guest := cmp.Or(all[fission.LabelFunctionNamespace], all["environmentNamespace"], all["envNamespace"], home) != home
	live := (k.generated && object.GenerateName != "") || (!k.generated && len(object.OwnerReferences) > 0)
	object.ObjectMeta = watch.Essentials(object.ObjectMeta)
	if live || guest || (!all.Has(fission.SelectExecutors) && !builders.Matches(all)) {
		return
	}
	for _, key := range []string{fission.SelectExecutors, "owner", fission.LabelFunctionUID, fission.LabelEnvironmentUID, fission.LabelBuilderEnvironment, fission.LabelBuilderVersion} {
		if all.Has(key) {
			metav1.SetMetaDataLabel(&object.ObjectMeta, key, all[key])
		}
	}
}

// isLeftover says whether a trimmed object was restored. Where its name does not tell, it was if it was made for none of these Functions and Environments.
func (k restoredKind) isLeftover(object metav1.Object, functions, environments []metav1.ObjectMeta) bool {
	set := labels.Set(object.GetLabels())
	lacks := func(among []metav1.ObjectMeta, key string) bool {
		return !slices.ContainsFunc(among, func(source metav1.ObjectMeta) bool { return string(source.UID) == set[key] })
	}
	switch {
	case object.GetDeletionTimestamp() != nil || len(set) == 0:
		return false
	case k.generated:
		return true
	case set.Has(fission.LabelFunctionUID):
		return lacks(functions, fission.LabelFunctionUID)
	case set.Has(fission.LabelEnvironmentUID):
		return lacks(environments, fission.LabelEnvironmentUID)
	}
	return set.Has(fission.LabelBuilderVersion) && !slices.ContainsFunc(environments, func(source metav1.ObjectMeta) bool {
		return source.Name == set[fission.LabelBuilderEnvironment] && source.ResourceVersion == set[fission.LabelBuilderVersion]
	})
}

// DropRestored deletes the workloads that a restore has left in a tenant. cached gives the tenant's Environments with no request.
func (s *Serving) DropRestored(ctx context.Context, scope *apply.Scope, cached func(context.Context, *apply.Scope) ([]metav1.ObjectMeta, error)) error {
	hasDeployment, err := anyCached(ctx, scope, s.deployments, func(d *appsv1.Deployment) bool { return metav1.HasLabel(d.ObjectMeta, marks.LabelRestore) })
	hasPod, podsErr := anyCached(ctx, scope, s.restored[0].cache, func(pod *metav1.PartialObjectMetadata) bool { return len(pod.Labels) > 0 })
	if hasDeployment || hasPod {
		s.anyRestored.Store(true)
	}
	if err := errors.Join(err, podsErr); err != nil || !s.anyRestored.Load() {
		return err
	}
	environments, err := cached(ctx, scope)
	errs := []error{err, s.functions.Sync(ctx)}
	for _, kind := range s.restored {
		errs = append(errs, kind.cache.Sync(ctx))
	}
	if err := errors.Join(errs...); err != nil {
		return err
	}
	var functions []metav1.ObjectMeta
	for _, function := range s.functions.In(scope.Name) {
		functions = append(functions, function.ObjectMeta)
	}
	found := make([][]*metav1.PartialObjectMetadata, len(s.restored))
	for i, kind := range s.restored {
		found[i] = slices.DeleteFunc(kind.cache.In(scope.Name), func(object *metav1.PartialObjectMetadata) bool {
			return !kind.isLeftover(object, functions, environments)
		})
	}
	if len(slices.Concat(found...)) == 0 {
		return nil
	}

	// The caches may have yet to show a new Environment, and Fission would never make its pool a second time.
	if environments, err = listEnvironments(ctx, scope); err != nil {
		return err
	}
	if functions, err = listLive(ctx, scope, functionResource, "", func(*metav1.PartialObjectMetadata) bool { return true }); err != nil {
		return err
	}
	d := &drain{Serving: s, scope: scope}
	for i, kind := range s.restored {
		errs = append(errs, apply.Each(found[i], func(object *metav1.PartialObjectMetadata) error {
			if !kind.isLeftover(object, functions, environments) {
				return nil
			}
			return d.delete(ctx, kind.name, kind.resource, object)
		}))
	}
	return errors.Join(errs...)
}
