package watch

import (
	"cmp"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"
)

// byTenant names the index behind Cache.In.
const byTenant = "tenant"

// Tweak edits the options of an informer's lists and watches.
type Tweak = func(*metav1.ListOptions)

// NewInformer makes an informer. Namespaced and ClusterScoped make one from a generated constructor.
type NewInformer func(cache.Indexers, Tweak) cache.SharedIndexInformer

// Source says what a Cache watches.
type Source[T Object] struct {
	// Resource names what is watched in errors, such as "rolebindings".
	Resource string
	// Informer is a generated one. A resource that has none, or of which members can make any number, has a Lister instead.
	Informer NewInformer
	Lister   Lister[T]
	// Fields and Labels are selectors.
	Fields, Labels string
	// Tenant says whom an object concerns, and has the objects indexed by that for Cache.In.
	// Without it there is no index, and an object concerns its namespace, or else its own name.
	Tenant func(T) string
	// Trim drops what is not worth keeping. It may see an object twice. Without it, the managed fields are dropped.
	Trim func(T)
	// Matters says whether an update is worth announcing. Without it, each is.
	Matters func(before, after T) bool
	// Definition watches the CRD of an optional resource. While there is none, the Cache is empty and makes no request.
	Definition *Cache[*metav1.PartialObjectMetadata]
}

// InNamespace is the Tenant of objects that concern the namespace that they are in.
func InNamespace[T Object](object T) string { return object.GetNamespace() }

// Namespaced adapts a generated NewFiltered...Informer of a namespaced kind. An empty namespace means all.
func Namespaced[C any, F ~Tweak](generated func(C, string, time.Duration, cache.Indexers, F) cache.SharedIndexInformer, client C, namespace string) NewInformer {
	return func(indexers cache.Indexers, tweak Tweak) cache.SharedIndexInformer {
		return generated(client, namespace, 0, indexers, tweak)
	}
}

// ClusterScoped adapts a generated NewFiltered...Informer of a cluster-scoped kind.
func ClusterScoped[C any, F ~Tweak](generated func(C, time.Duration, cache.Indexers, F) cache.SharedIndexInformer, client C) NewInformer {
	return func(indexers cache.Indexers, tweak Tweak) cache.SharedIndexInformer {
		return generated(client, 0, indexers, tweak)
	}
}

// PlainLists is embedded in a client to have its informers list and then watch. A streaming list
// fails on etcd 3.4, and client-go retries one in silence while the server is unreachable.
type PlainLists struct{}

// IsWatchListSemanticsUnSupported is how client-go asks.
func (PlainLists) IsWatchListSemanticsUnSupported() bool { return true }

func (s Source[T]) informer(tweak Tweak) cache.SharedIndexInformer {
	if s.Lister != nil {
		return s.informerOf(s.Lister, tweak)
	}
	return s.Informer(s.indexers(), tweak)
}

func (s Source[T]) tenantOf(object T) string {
	if s.Tenant != nil {
		return s.Tenant(object)
	}
	return cmp.Or(object.GetNamespace(), object.GetName())
}

func (s Source[T]) trim(object T) {
	if s.Trim != nil {
		s.Trim(object)
	} else {
		object.SetManagedFields(nil)
	}
}

func (s Source[T]) indexers() cache.Indexers {
	if s.Tenant == nil {
		return cache.Indexers{}
	}
	return cache.Indexers{byTenant: func(object any) ([]string, error) { return []string{s.Tenant(object.(T))}, nil }}
}

// Essentials is what a Cache keeps of the metadata of an object that members write, and can make as large as they like.
// Of the annotations that are named it keeps only that they are there.
func Essentials(meta metav1.ObjectMeta, annotations ...string) metav1.ObjectMeta {
	kept := metav1.ObjectMeta{
		Namespace: meta.Namespace, Name: meta.Name, UID: meta.UID, ResourceVersion: meta.ResourceVersion, Generation: meta.Generation,
		CreationTimestamp: meta.CreationTimestamp, DeletionTimestamp: meta.DeletionTimestamp,
	}
	for _, key := range annotations {
		if metav1.HasAnnotation(meta, key) {
			metav1.SetMetaDataAnnotation(&kept, key, "")
		}
	}
	return kept
}
