package buildermgr

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	"github.com/fission-tenancy/fission-tenancy/controllers/component"
	"github.com/fission-tenancy/fission-tenancy/controllers/informer"
)

// watcher puts a relay between each namespace's informer and a Handler.
type watcher[T informer.Object] struct {
	*informer.Set[T]
	handler Handler[T]

	mu      sync.Mutex
	relays  map[string]*relay[T]
	stopped bool
}

func newWatcher[T informer.Object](name string, source informer.Source[T], handler Handler[T]) *watcher[T] {
	w := &watcher[T]{handler: handler, relays: map[string]*relay[T]{}}
	w.Set = informer.NewSet(name, source, func(event informer.Event[T]) {
		if relay := w.relay(event.Object.GetNamespace()); relay != nil {
			relay.queue.Add(event.Object.GetName())
		}
	})
	return w
}

func (w *watcher[T]) relay(namespace string) *relay[T] {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.relays[namespace]
}

func (w *watcher[T]) Add(ctx context.Context, tenant component.Tenant) error {
	if current := w.relay(tenant.Namespace); current != nil && current.tenant == tenant && !current.queue.ShuttingDown() {
		return w.Set.Add(ctx, tenant)
	}
	if err := w.Remove(ctx, tenant); err != nil {
		return err
	}
	// The relay fills while the cache syncs, and runs only if that worked.
	relay := newRelay(ctx, tenant, w.Set, w.handler)
	if !w.register(relay) {
		relay.stop()
		return errors.New("buildermgr is stopped")
	}
	if err := w.Set.Add(ctx, tenant); err != nil {
		relay.stop()
		close(relay.done)
		return err
	}
	go relay.run()
	return nil
}

func (w *watcher[T]) register(relay *relay[T]) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !w.stopped {
		w.relays[relay.tenant.Namespace] = relay
	}
	return !w.stopped
}

func (w *watcher[T]) Resync(ctx context.Context, tenant component.Tenant) error {
	return w.Add(ctx, tenant)
}

func (w *watcher[T]) Remove(ctx context.Context, tenant component.Tenant) error {
	relay := w.relay(tenant.Namespace)
	if relay == nil {
		return nil
	}
	// First, or the relay would take the emptied cache for deletions.
	relay.stop()
	if err := errors.Join(w.Set.Remove(ctx, tenant), relay.dropAll(ctx)); err != nil {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	delete(w.relays, tenant.Namespace)
	return nil
}

func (w *watcher[T]) Stop() {
	w.mu.Lock()
	w.stopped = true
	relays := slices.Collect(maps.Values(w.relays))
	w.mu.Unlock()
	for _, relay := range relays {
		relay.stop()
	}
	w.Set.Stop()
	for _, relay := range relays {
		<-relay.done
	}
}
