package cache

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metainternal "k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
)

const (
	// pageSize bounds how many decoded objects a list holds at a time.
	pageSize    = 500
	pageTimeout = time.Minute
)

// Source says what a Store watches.
type Source[T Object] struct {
	// Resource names what is watched in errors, such as "rolebindings".
	Resource string
	Client   ListWatcher
	// Fields and Labels are selectors.
	Fields, Labels string
	// BuiltIn marks a kind with a protobuf encoding, which is stored encoded.
	BuiltIn bool
	// Group picks an object's group, and must not vary over its life. The default
	// is its namespace, or its name where it has none.
	Group func(T) string
	// Trim drops what is not worth keeping. The default drops the managed fields.
	Trim func(T)
	// Defined says whether the CRD of an optional resource exists. While it does
	// not, the Store is empty and makes no request; call Kick when that changes.
	Defined func(context.Context) (bool, error)
}

func (s Source[T]) groupOf(object T) string {
	switch {
	case s.Group != nil:
		return s.Group(object)
	case object.GetNamespace() != "":
		return object.GetNamespace()
	default:
		return object.GetName()
	}
}

// ListWatcher is a typed client with its list type erased. Make one with From.
type ListWatcher struct {
	list  func(context.Context, metav1.ListOptions) (runtime.Object, error)
	watch func(context.Context, metav1.ListOptions) (watch.Interface, error)
}

// TypedClient is the part of a generated client that a watch needs.
type TypedClient[L runtime.Object] interface {
	List(context.Context, metav1.ListOptions) (L, error)
	Watch(context.Context, metav1.ListOptions) (watch.Interface, error)
}

// From adapts a typed client.
func From[L runtime.Object](client TypedClient[L]) ListWatcher {
	list := func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return client.List(ctx, options)
	}
	return ListWatcher{list: list, watch: client.Watch}
}

// list reads the current objects, packing each page as it comes. Only a first list
// may come from a server that lags: a later one would take the Store into the past.
func (s *Store[T]) list(ctx context.Context) (*metainternal.List, error) {
	result := &metainternal.List{}
	options := metav1.ListOptions{FieldSelector: s.source.Fields, LabelSelector: s.source.Labels, Limit: pageSize}
	if options.FieldSelector != "" && !s.watcher.hasListed() {
		// etcd would be scanned whole for each name. The server's cache has no such cost, but gives no pages.
		options.ResourceVersion = "0"
		defer s.watcher.watches.turnToList(ctx)()
	}
	for {
		pageCtx, cancel := context.WithTimeout(ctx, pageTimeout)
		page, err := s.source.Client.list(pageCtx, options)
		cancel()
		if err != nil {
			return nil, err
		}
		// WithAlloc, or one kept object would keep its whole page alive.
		if err := meta.EachListItemWithAlloc(page, func(object runtime.Object) error {
			result.Items = append(result.Items, s.pack(object.(T)))
			return nil
		}); err != nil {
			return nil, err
		}
		pageMeta, err := meta.ListAccessor(page)
		if err != nil {
			return nil, err
		}
		result.ResourceVersion = pageMeta.GetResourceVersion()
		if options.ResourceVersion, options.Continue = "", pageMeta.GetContinue(); options.Continue == "" {
			return result, nil
		}
	}
}
