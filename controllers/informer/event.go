package informer

import (
	"context"
	"errors"

	"k8s.io/klog/v2"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/library/listwatch"
	"github.com/fission-tenancy/fission-tenancy/internal/logging"
	"github.com/fission-tenancy/fission-tenancy/internal/panics"
)

// EventType says what became of an object.
type EventType string

// The values of EventType. Every Added is followed by at most one Deleted or Dropped.
const (
	// Added means that the object is new, or that its namespace has become a tenant.
	Added EventType = "Added"
	// Updated means that the object has changed. Its UID has not.
	Updated EventType = "Updated"
	// Deleted means that the object is gone from the cluster.
	Deleted EventType = "Deleted"
	// Dropped means that the namespace is no longer followed. The object may well exist.
	Dropped EventType = "Dropped"
)

// Event is a change to one object. Its objects are shared, and must not be modified.
type Event[T Object] struct {
	Type   EventType
	Object T
	// Old is the object before an Updated, and nil otherwise.
	Old T
}

// emitter turns an informer's callbacks into Events.
type emitter[T Object] struct {
	logger  klog.Logger
	handler func(Event[T])
}

func newEmitter[T Object](ctx context.Context, handler func(Event[T])) emitter[T] {
	return emitter[T]{logger: logging.FromContext(ctx), handler: handler}
}

func (e emitter[T]) OnAdd(item any, _ bool) {
	e.emit(Event[T]{Type: Added, Object: item.(T)})
}

func (e emitter[T]) OnUpdate(oldItem, item any) {
	old, object := oldItem.(T), item.(T)
	switch {
	case old.GetUID() != object.GetUID():
		// Deleted and made again while the watch was down.
		e.emit(Event[T]{Type: Deleted, Object: old})
		e.emit(Event[T]{Type: Added, Object: object})
	case old.GetResourceVersion() != object.GetResourceVersion() || object.GetResourceVersion() == "":
		// A relist repeats every object. Fake clients set no version.
		e.emit(Event[T]{Type: Updated, Object: object, Old: old})
	}
}

func (e emitter[T]) OnDelete(item any) {
	e.emit(Event[T]{Type: Deleted, Object: listwatch.Unwrap[T](item)})
}

// emit keeps one tenant's object from crashing the process that serves them all.
func (e emitter[T]) emit(event Event[T]) {
	if e.handler == nil {
		return
	}
	err := panics.Contain(func() error { e.handler(event); return nil })
	if panicked, ok := errors.AsType[*panics.Error](err); ok {
		e.logger.Error(err, "Event handler failed", "event", event.Type, "object", klog.KObj(event.Object), "stack", string(panicked.Stack))
	}
}
