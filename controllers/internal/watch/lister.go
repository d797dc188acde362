package watch

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"

	metainternalversion "k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	apiwatch "k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
)

// Lister lists a resource one object at a time, and watches it.
//
// A typed client has a whole page of 500 objects in memory at once, and members can make each of theirs over a megabyte.
type Lister[T Object] interface {
	// New returns an empty object.
	New() T
	// Each calls do with each object of a list. An empty namespace means all that the Lister covers.
	Each(ctx context.Context, namespace string, options metav1.ListOptions, do func(T)) (metav1.ListMeta, error)
	Watcher
}

// Watcher is the part of a typed client that watches.
type Watcher interface {
	Watch(context.Context, metav1.ListOptions) (apiwatch.Interface, error)
}

// Remote is the Lister of a resource of the API server, whose objects decode into an O.
type Remote[O any] struct {
	// Client may be that of any API group.
	Client   rest.Interface
	Resource schema.GroupVersionResource
	// Namespace is empty for all. It must be the one that the Watcher watches.
	Namespace string
	Watcher
}

// New implements Lister.
func (Remote[O]) New() *O { return new(O) }

// Each implements Lister.
func (r Remote[O]) Each(ctx context.Context, namespace string, options metav1.ListOptions, do func(*O)) (metav1.ListMeta, error) {
	root, accept := "/apis", runtime.ContentTypeJSON
	if r.Resource.Group == "" {
		root = "/api"
	}
	if _, metadataOnly := any(r.New()).(*metav1.PartialObjectMetadata); metadataOnly {
		accept += ";as=PartialObjectMetadataList;g=meta.k8s.io;v=v1"
	}
	body, err := r.Client.Get().AbsPath(root, r.Resource.Group, r.Resource.Version).Namespace(cmp.Or(namespace, r.Namespace)).Resource(r.Resource.Resource).
		SpecificallyVersionedParams(&options, metav1.ParameterCodec, metav1.SchemeGroupVersion).SetHeader("Accept", accept).Stream(ctx)
	if err != nil {
		return metav1.ListMeta{}, err
	}
	defer body.Close()
	return decodeList(body, do)
}

// decodeList reads a list in JSON, and never has more than one of its items in memory.
func decodeList[O any](body io.Reader, do func(*O)) (list metav1.ListMeta, err error) {
	decoder := json.NewDecoder(body)
	next := func() (token json.Token) {
		if err == nil {
			token, err = decoder.Token()
		}
		return token
	}
	for next(); err == nil && decoder.More(); {
		switch field := next(); {
		case err != nil:
		case field == "metadata":
			err = decoder.Decode(&list)
		case field != "items":
			err = decoder.Decode(&json.RawMessage{})
		case next() == json.Delim('['): // An empty list may have null.
			for err == nil && decoder.More() {
				item := new(O)
				if err = decoder.Decode(item); err == nil {
					do(item)
				}
			}
			next()
		}
	}
	// Without its closing brace, the list was cut short.
	if next(); err != nil {
		return list, fmt.Errorf("the answer is no whole list: %w", err)
	}
	return list, nil
}

// informerOf makes an informer that trims each object as it is listed.
func (s Source[T]) informerOf(lister Lister[T], tweak Tweak) cache.SharedIndexInformer {
	source := &cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (_ runtime.Object, err error) {
			tweak(&options)
			list := &metainternalversion.List{}
			list.ListMeta, err = lister.Each(ctx, "", options, func(object T) {
				s.trim(object)
				list.Items = append(list.Items, object)
			})
			return list, err
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (apiwatch.Interface, error) {
			tweak(&options)
			return lister.Watch(ctx, options)
		},
	}
	return cache.NewSharedIndexInformer(cache.ToListWatcherWithWatchListSemantics(source, PlainLists{}), lister.New(), 0, s.indexers())
}
