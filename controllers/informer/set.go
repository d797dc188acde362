package informer

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fission-tenancy/fission-tenancy/controllers/component"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/library/listwatch"
)

// Lister reads the caches of all followed namespaces. Its objects are shared,
// must not be modified, and have no managedFields.
type Lister[T Object] interface {
	// Get returns one object, and whether it is in the cache.
	Get(namespace, name string) (T, bool)
	// List returns the matching objects of one namespace or of metav1.NamespaceAll, in no order.
	// A nil selector matches all.
	List(namespace string, selector labels.Selector) []T
}

// Set is a component.Component that runs an informer for each tenant, and a Lister across them.
type Set[T Object] struct {
	name    string
	source  Source[T]
	handler func(Event[T])

	mu      sync.RWMutex
	members map[string]*member[T]
	stopped bool
}

type member[T Object] struct {
	*listwatch.Informer[T]
	uid types.UID
	// leaving hides the cache while its handler is waited for. Set.mu guards it.
	leaving bool
}

// NewSet returns a Set with the given component name. The handler may be nil.
// It gets each namespace's events one at a time and in order, and should be
// quick: Add waits for it to see the objects that are already there.
func NewSet[T Object](name string, source Source[T], handler func(Event[T])) *Set[T] {
	return &Set[T]{name: name, source: source, handler: handler, members: map[string]*member[T]{}}
}

// Name implements component.Component.
func (s *Set[T]) Name() string { return s.name }

// Add starts the tenant's informer and waits for its cache. Where the cache
// cannot sync, it returns the cause and leaves nothing running.
func (s *Set[T]) Add(ctx context.Context, tenant component.Tenant) error {
	if tenant.Namespace == metav1.NamespaceAll {
		return errors.New("the tenant has no namespace")
	}
	if current := s.serving(tenant.Namespace); current != nil && current.uid == tenant.UID {
		return current.Err()
	}
	if err := s.Remove(ctx, tenant); err != nil {
		return err
	}
	started, err := s.start(ctx, tenant)
	if err != nil {
		return err
	}
	if err := started.WaitForSync(ctx); err != nil {
		// If the handler outlasts ctx, the next Add or Remove goes on waiting for it.
		_ = s.Remove(ctx, tenant)
		return err
	}
	return nil
}

func (s *Set[T]) start(ctx context.Context, tenant component.Tenant) (*member[T], error) {
	source := s.source(tenant.Namespace)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopped {
		return nil, errors.New(s.name + " is stopped")
	}
	started := &member[T]{Informer: listwatch.Start[T](ctx, source, newEmitter(ctx, s.handler)), uid: tenant.UID}
	s.members[tenant.Namespace] = started
	return started, nil
}

// Resync returns the cause while the tenant's watch is broken. The cache keeps
// its objects meanwhile, and catches up by itself.
func (s *Set[T]) Resync(ctx context.Context, tenant component.Tenant) error {
	return s.Add(ctx, tenant)
}

// Remove takes the namespace out of the lister, stops its informer, and gives
// the handler a Dropped for each object. No event follows its success.
func (s *Set[T]) Remove(ctx context.Context, tenant component.Tenant) error {
	s.mu.Lock()
	leaving := s.members[tenant.Namespace]
	if leaving != nil {
		leaving.leaving = true
	}
	s.mu.Unlock()
	if leaving == nil {
		return nil
	}
	if err := leaving.Stop(ctx); err != nil {
		return err
	}
	emitter := newEmitter(ctx, s.handler)
	for _, object := range leaving.List() {
		emitter.emit(Event[T]{Type: Dropped, Object: object})
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.members, tenant.Namespace)
	return nil
}

// Stop ends every informer for good, and waits for their handlers. It sends no
// event, since no tenant has left.
func (s *Set[T]) Stop() {
	s.mu.Lock()
	s.stopped = true
	members := slices.Collect(maps.Values(s.members))
	s.mu.Unlock()
	for _, member := range members {
		_ = member.Stop(context.Background()) // It fails only when its context ends.
	}
}

// Get implements Lister.
func (s *Set[T]) Get(namespace, name string) (T, bool) {
	if member := s.serving(namespace); member != nil {
		return member.Get(namespace, name)
	}
	var none T
	return none, false
}

// List implements Lister.
func (s *Set[T]) List(namespace string, selector labels.Selector) []T {
	var matches []T
	for _, member := range s.selectMembers(namespace) {
		for _, object := range member.List() {
			if selector == nil || selector.Matches(labels.Set(object.GetLabels())) {
				matches = append(matches, object)
			}
		}
	}
	return matches
}

func (s *Set[T]) serving(namespace string) *member[T] {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if member := s.members[namespace]; member != nil && !member.leaving {
		return member
	}
	return nil
}

func (s *Set[T]) selectMembers(namespace string) []*member[T] {
	if namespace != metav1.NamespaceAll {
		if one := s.serving(namespace); one != nil {
			return []*member[T]{one}
		}
		return nil
	}
	s.mu.RLock()
	defer s.mu.RUnlock()
	return slices.DeleteFunc(slices.Collect(maps.Values(s.members)), func(m *member[T]) bool { return m.leaving })
}
