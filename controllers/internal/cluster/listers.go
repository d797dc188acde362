package cluster

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
)

// Lister lists a resource in all namespaces one object at a time, and leaves the watching to its typed client.
func Lister[O any](c *Cluster, resource schema.GroupVersionResource, typed watch.Watcher) watch.Remote[O] {
	return watch.Remote[O]{Client: c.Watching.Kube.CoreV1().RESTClient(), Resource: resource, Watcher: typed}
}

// MetadataLister is Lister for the metadata alone, in one namespace or in all.
func (c *Cluster) MetadataLister(resource schema.GroupVersionResource, namespace string) watch.Lister[*metav1.PartialObjectMetadata] {
	lister := Lister[metav1.PartialObjectMetadata](c, resource, c.Watching.Metadata.Resource(resource).Namespace(namespace))
	lister.Namespace = namespace
	return lister
}
