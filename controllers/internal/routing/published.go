package routing

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	networkingv1 "k8s.io/api/networking/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// Fission's router names an Ingress or an HTTPRoute after its trigger alone. It replaces or deletes the one of that
// name for a trigger of any namespace, and its request does not tell for which. So we note on each what its own
// trigger asks for, and the policy fission-tenancy-ingresses lets the router do only that. The router retries until it may.

const (
	// everyPublisher is the key of the queue that stands for all namespaces with an Ingress or an HTTPRoute.
	everyPublisher = "*published"
	// unpublished is the note on an object that its trigger no longer asks for.
	unpublished = "none"
)

// publishedKind is Ingresses or HTTPRoutes, in Fission's namespace.
type publishedKind struct {
	provider string
	resource schema.GroupVersionResource
	cache    *watch.Cache[*metav1.PartialObjectMetadata]
}

// publisher names the namespace of the trigger for which the router made an object. It is empty for anybody else's.
func publisher(object *metav1.PartialObjectMetadata) string {
	if object.Labels[fission.LabelTriggerName] != object.Name {
		return ""
	}
	return object.Labels[fission.LabelTriggerNamespace]
}

func (r *Routing) watchPublished() {
	c := r.cluster
	r.published = []publishedKind{
		{provider: fission.ProviderIngress, resource: networkingv1.SchemeGroupVersion.WithResource("ingresses")},
		{provider: fission.ProviderGateway, resource: fission.HTTPRoutes},
	}
	for i, kind := range r.published {
		source := watch.Source[*metav1.PartialObjectMetadata]{
			Resource: kind.resource.Resource, Tenant: publisher,
			Lister: c.MetadataLister(kind.resource, c.FissionNamespace),
			Trim: func(object *metav1.PartialObjectMetadata) {
				object.ManagedFields = nil
				object.Annotations = map[string]string{v1alpha1.AnnotationPublishes: object.Annotations[v1alpha1.AnnotationPublishes]}
			},
		}
		if kind.provider == fission.ProviderGateway {
			source.Definition = c.Definition(kind.resource.GroupResource().String())
		}
		r.published[i].cache = watch.New(c.Watches, source)
		r.published[i].cache.OnChange(r.queuePublisher)
		r.published[i].cache.Start()
	}
}

func (r *Routing) syncPublished(ctx context.Context) (err error) {
	for _, kind := range r.published {
		err = status.Worst(err, kind.cache.Sync(ctx))
	}
	return err
}

func (r *Routing) queuePublisher(namespace string) {
	if namespace != "" {
		r.queue.Add(namespace)
	}
}

func (r *Routing) queuePublishers(ctx context.Context) error {
	err := r.syncPublished(ctx)
	for _, kind := range r.published {
		for _, object := range kind.cache.All() {
			r.queuePublisher(publisher(object))
		}
	}
	return err
}

// markPublished brings the notes up to date on the Ingresses and HTTPRoutes of one namespace's triggers.
func (r *Routing) markPublished(ctx context.Context, namespace string) (err error) {
	for _, kind := range r.published {
		client := r.cluster.Metadata.Resource(kind.resource).Namespace(r.cluster.FissionNamespace)
		for _, object := range kind.cache.In(namespace) {
			trigger, _ := r.triggers.Get(namespace, object.Name)
			note := kind.noteFor(trigger)
			if object.Annotations[v1alpha1.AnnotationPublishes] == note {
				continue
			}
			// The cache has none of the other annotations, so this patch names only ours.
			patch, _ := json.Marshal(metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{ // Strings always marshal.
				ResourceVersion: object.ResourceVersion, Annotations: map[string]string{v1alpha1.AnnotationPublishes: note},
			}})
			stored, failure := client.Patch(ctx, object.Name, types.MergePatchType, patch, apply.PatchOptions)
			if failure == nil {
				kind.cache.Observe(stored)
			} else if !apierrors.IsNotFound(failure) {
				err = status.Worst(err, fmt.Errorf("cannot annotate %s %s: %w", kind.resource.Resource, object.Name, failure))
			}
		}
	}
	return err
}

// noteFor gives the hosts and the path of the object that the router would make for a trigger, which may be nil.
func (k publishedKind) noteFor(trigger *fission.Trigger) string {
	if trigger == nil || trigger.Spec.Provider() != k.provider {
		return unpublished
	}
	hosts, path := trigger.Spec.Published()
	if k.provider == fission.ProviderIngress {
		hosts = hosts[:1]
	}
	return strings.Join(slices.DeleteFunc(hosts, func(host string) bool { return host == "" || host == "*" }), ",") + path
}

// nameTaken says whether a trigger asks for an Ingress or an HTTPRoute whose name is somebody else's.
func (r *Routing) nameTaken(trigger *fission.Trigger) bool {
	return slices.ContainsFunc(r.published, func(kind publishedKind) bool {
		object, exists := kind.cache.Get(r.cluster.FissionNamespace, trigger.Name)
		return exists && kind.provider == trigger.Spec.Provider() && publisher(object) != trigger.Namespace
	})
}
