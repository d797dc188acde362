package listwatch

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"reflect"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/cache"
	"k8s.io/klog/v2"

	"github.com/fission-tenancy/fission-tenancy/internal/logging"
)

// Informer caches objects of type T, a pointer to a struct.
type Informer[T runtime.Object] struct {
	store  cache.Store
	source *source[T]
	synced <-chan struct{}
	stop   context.CancelFunc
	done   chan struct{}
}

// Start runs an informer until Stop. It takes only the logger from ctx. The
// handler runs on the informer's own goroutine: a shared informer would cost
// several more, and a buffer, for every namespace.
func Start[T runtime.Object](ctx context.Context, from cache.ListerWatcher, handler cache.ResourceEventHandler) *Informer[T] {
	logger := logging.FromContext(ctx)
	source := &source[T]{from: cache.ToListerWatcherWithContext(from), answered: make(chan struct{})}
	store, controller := cache.NewInformerWithOptions(cache.InformerOptions{
		Logger:        &logger,
		ListerWatcher: source.listerWatcher(),
		ObjectType:    reflect.New(reflect.TypeFor[T]().Elem()).Interface().(T),
		Handler:       handler,
		Transform:     dropManagedFields,
	})
	running, stop := context.WithCancel(klog.NewContext(context.Background(), logger))
	informer := &Informer[T]{store: store, source: source, synced: controller.HasSyncedChecker().Done(), stop: stop, done: make(chan struct{})}
	go func() {
		defer close(informer.done)
		controller.RunWithContext(running)
	}()
	return informer
}

// WaitForSync returns nil once the watch is open and the handler has seen the
// first list. It returns the first error of either at once; the informer then
// tries no more, and must be stopped.
func (i *Informer[T]) WaitForSync(ctx context.Context) error {
	for _, step := range []<-chan struct{}{i.source.answered, i.synced} {
		select {
		case <-step:
		case <-i.done:
			return fmt.Errorf("the cache of %s objects was stopped", kind[T]())
		case <-ctx.Done():
			return fmt.Errorf("waiting for the cache of %s objects: %w", kind[T](), ctx.Err())
		}
		if err := i.Err(); err != nil {
			return err
		}
	}
	return nil
}

// Err says why the cache is falling behind, or is nil.
func (i *Informer[T]) Err() error {
	i.source.mu.Lock()
	defer i.source.mu.Unlock()
	return i.source.err
}

// Stop ends the informer, and waits for its handler to return or ctx to end.
func (i *Informer[T]) Stop(ctx context.Context) error {
	i.stop()
	select {
	case <-i.done:
		return nil
	case <-ctx.Done():
		return fmt.Errorf("waiting for the handler of %s objects to return: %w", kind[T](), ctx.Err())
	}
}

// Get returns the cached object. The namespace of a cluster-scoped one is empty.
func (i *Informer[T]) Get(namespace, name string) (T, bool) {
	item, _, _ := i.store.GetByKey(cache.NewObjectName(namespace, name).String())
	object, found := item.(T)
	return object, found
}

// List returns the cached objects.
func (i *Informer[T]) List() []T {
	items := i.store.List()
	objects := make([]T, len(items))
	for index, item := range items {
		objects[index] = item.(T)
	}
	return objects
}

// Unwrap returns the object of a delete event.
func Unwrap[T runtime.Object](item any) T {
	if tombstone, ok := item.(cache.DeletedFinalStateUnknown); ok {
		item = tombstone.Obj
	}
	return item.(T)
}

// ListLive lists from the API server, past every cache.
func ListLive[T runtime.Object](ctx context.Context, from cache.ListerWatcher) ([]T, error) {
	list, err := cache.ToListerWithContext(from).ListWithContext(ctx, metav1.ListOptions{})
	if err != nil {
		return nil, describe[T]("listing", err)
	}
	return items[T](list)
}

func items[T runtime.Object](list runtime.Object) ([]T, error) {
	var objects []T
	err := meta.EachListItem(list, func(item runtime.Object) error {
		object, ok := item.(T)
		if !ok {
			return fmt.Errorf("the source of %s objects lists a %T", kind[T](), item)
		}
		objects = append(objects, object)
		return nil
	})
	return objects, err
}

func dropManagedFields(item any) (any, error) {
	if object, ok := item.(metav1.Object); ok && object.GetManagedFields() != nil {
		object.SetManagedFields(nil)
	}
	return item, nil
}

func kind[T runtime.Object]() string { return reflect.TypeFor[T]().Elem().Name() }

// describe leaves out the request's URL, which changes from one try to the next.
func describe[T runtime.Object](verb string, err error) error {
	if failure, ok := errors.AsType[*url.Error](err); ok {
		err = failure.Err
	}
	return fmt.Errorf("%s %s objects: %w", verb, kind[T](), err)
}
