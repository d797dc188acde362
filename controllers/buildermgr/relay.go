package buildermgr

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/workqueue"
	"k8s.io/klog/v2"

	"github.com/fission-tenancy/fission-tenancy/controllers/component"
	"github.com/fission-tenancy/fission-tenancy/controllers/informer"
	"github.com/fission-tenancy/fission-tenancy/internal/logging"
	"github.com/fission-tenancy/fission-tenancy/internal/panics"
)

const (
	firstRetry = 100 * time.Millisecond
	lastRetry  = 30 * time.Second
)

// relay tells a Handler how one namespace's cache differs from what it was last told.
type relay[T informer.Object] struct {
	tenant  component.Tenant
	cache   informer.Lister[T]
	handler Handler[T]
	queue   workqueue.TypedRateLimitingInterface[string]
	ctx     context.Context
	cancel  context.CancelFunc
	done    chan struct{}
	// told belongs to run until done is closed.
	told map[string]telling[T]
}

// telling is what a Handler knows of an object. An Added that failed may have
// left work half done, so that object too is owed its Deleted or Dropped.
type telling[T informer.Object] struct {
	object T
	added  bool
}

func newRelay[T informer.Object](ctx context.Context, tenant component.Tenant, cache informer.Lister[T], handler Handler[T]) *relay[T] {
	running, cancel := context.WithCancel(context.WithoutCancel(ctx))
	return &relay[T]{
		tenant: tenant, cache: cache, handler: handler, ctx: running, cancel: cancel,
		queue: workqueue.NewTypedRateLimitingQueue(workqueue.NewTypedItemExponentialFailureRateLimiter[string](firstRetry, lastRetry)),
		done:  make(chan struct{}),
		told:  map[string]telling[T]{},
	}
}

func (r *relay[T]) stop() {
	r.cancel()
	r.queue.ShutDown()
}

func (r *relay[T]) run() {
	defer close(r.done)
	for {
		name, _ := r.queue.Get()
		object, exists := r.cache.Get(r.tenant.Namespace, name)
		if r.ctx.Err() != nil {
			return
		}
		if err := r.tell(name, object, exists); err == nil {
			r.queue.Forget(name)
		} else if r.ctx.Err() == nil {
			r.logFailure(name, err)
			r.queue.AddRateLimited(name)
		}
		r.queue.Done(name)
	}
}

func (r *relay[T]) logFailure(name string, err error) {
	logger := logging.FromContext(r.ctx)
	if panicked, ok := errors.AsType[*panics.Error](err); ok {
		logger = logger.WithValues("stack", string(panicked.Stack))
	}
	logger.Error(err, "Handler failed, will retry", "object", klog.KRef(r.tenant.Namespace, name))
}

func (r *relay[T]) tell(name string, object T, exists bool) error {
	if last, known := r.told[name]; known && (!exists || last.object.GetUID() != object.GetUID()) {
		if err := r.call(r.ctx, informer.Event[T]{Type: informer.Deleted, Object: last.object}); err != nil {
			return err
		}
		delete(r.told, name)
	}
	last := r.told[name]
	if !exists || (last.added && metav1.Object(last.object) == metav1.Object(object)) {
		return nil
	}
	event := informer.Event[T]{Type: informer.Updated, Object: object, Old: last.object}
	if !last.added {
		event = informer.Event[T]{Type: informer.Added, Object: object}
		r.told[name] = telling[T]{object: object}
	}
	if err := r.call(r.ctx, event); err != nil {
		return err
	}
	r.told[name] = telling[T]{object: object, added: true}
	return nil
}

// dropAll follows stop. Called again, it repeats only the events that failed.
func (r *relay[T]) dropAll(ctx context.Context) error {
	select {
	case <-r.done:
	case <-ctx.Done():
		return fmt.Errorf("waiting for a Handler to return: %w", ctx.Err())
	}
	var failures []error
	for _, name := range slices.Sorted(maps.Keys(r.told)) {
		if err := r.call(ctx, informer.Event[T]{Type: informer.Dropped, Object: r.told[name].object}); err != nil {
			failures = append(failures, fmt.Errorf("dropping %s: %w", name, err))
			continue
		}
		delete(r.told, name)
	}
	return errors.Join(failures...)
}

func (r *relay[T]) call(ctx context.Context, event informer.Event[T]) error {
	return panics.Contain(func() error { return r.handler(ctx, event) })
}
