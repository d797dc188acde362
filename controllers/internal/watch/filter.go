package watch

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	apiwatch "k8s.io/apimachinery/pkg/watch"
)

// FilterSource says what a Filter watches, and what it keeps of that. T is the kind, and V what is kept of one object.
type FilterSource[T Object, V any] struct {
	// Resource, Fields and Labels are as in Source.
	Resource, Fields, Labels string
	Lister                   Lister[T]
	// Definition is as in Source.
	Definition *Cache[*metav1.PartialObjectMetadata]
	// Keep returns what to keep of an object, if anything.
	Keep func(T) (V, bool)
	// Wanted says whether to keep the objects of a namespace, and Ready waits until it can tell. Without them, all are wanted.
	Wanted func(namespace string) bool
	Ready  func(context.Context) error
	// OnChange hears of each namespace whose kept objects have changed.
	OnChange func(namespace string)
}

// Filter watches others' objects in every namespace, and keeps only the few that concern a tenant.
// An informer would keep them all. So the Filter takes the objects out of the lists and events,
// and leaves its informer just the resource versions that it needs to go on.
type Filter[T Object, V any] struct {
	source   FilterSource[T, V]
	informer *Cache[T]

	mu      sync.Mutex
	current map[string]*filtered[V]
}

// filtered is what a Filter knows of one namespace that has objects.
type filtered[V any] struct {
	// kept is nil where the namespace was not wanted. Then its objects are only counted.
	kept            map[string]V
	objects, events int
}

// NewFilter makes a Filter, and starts it.
func NewFilter[T Object, V any](set *Set, source FilterSource[T, V]) *Filter[T, V] {
	s := &Filter[T, V]{source: source}
	s.informer = New(set, Source[T]{
		Resource: source.Resource, Fields: source.Fields, Labels: source.Labels, Definition: source.Definition, Lister: emptied[T, V]{source.Lister, s},
	})
	if run := s.informer.health.run; source.Ready != nil {
		s.informer.health.run = func(ctx context.Context) {
			_ = source.Ready(ctx) // Without it nothing is wanted yet, which In makes up for.
			run(ctx)
		}
	}
	s.informer.Start()
	return s
}

// In returns what is kept of one namespace, in the order of the objects' names. It makes
// a request only for a namespace that had objects before it was wanted, and then once.
func (s *Filter[T, V]) In(ctx context.Context, namespace string) ([]V, error) {
	if err := s.informer.Sync(ctx); err != nil {
		return nil, err
	}
	s.mu.Lock()
	known := s.current[namespace]
	if known == nil || known.kept != nil {
		defer s.mu.Unlock()
		return known.values(), nil
	}
	events := known.events
	s.mu.Unlock()

	read := &filtered[V]{kept: map[string]V{}}
	options := metav1.ListOptions{FieldSelector: s.source.Fields, LabelSelector: s.source.Labels}
	if _, err := s.source.Lister.Each(ctx, namespace, options, func(object T) { s.keep(read, object, false) }); err != nil {
		return nil, fmt.Errorf("cannot list the %s of namespace %s: %w", s.source.Resource, namespace, err)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	// An event that came meanwhile may be newer than the list. It has asked for another sync.
	if s.current[namespace] == known && known.events == events {
		s.current[namespace] = read
	}
	return read.values(), nil
}

// emptied is the Lister of a Filter's informer. It hands each object to the Filter, and none to the informer.
type emptied[T Object, V any] struct {
	Lister[T]
	filter *Filter[T, V]
}

func (e emptied[T, V]) Each(ctx context.Context, _ string, options metav1.ListOptions, _ func(T)) (metav1.ListMeta, error) {
	s := e.filter
	// Since nothing is kept of most objects, there is no need for pages.
	listed := map[string]*filtered[V]{}
	options.Limit = 0
	page, err := e.Lister.Each(ctx, metav1.NamespaceAll, options, func(object T) { s.take(listed, apiwatch.Added, object) })
	if err != nil {
		return page, err
	}
	var changed []string
	s.mu.Lock()
	// Whoever reads a Filter waits for the first answer to its list, so that one is no change.
	if s.informer.wasTried() {
		changed = differing(s.current, listed)
	}
	s.current = listed
	s.mu.Unlock()
	for _, namespace := range changed {
		s.source.OnChange(namespace)
	}
	return page, nil
}

// Watch turns each event into a bookmark.
func (e emptied[T, V]) Watch(ctx context.Context, options metav1.ListOptions) (apiwatch.Interface, error) {
	s := e.filter
	incoming, err := e.Lister.Watch(ctx, options)
	if err != nil {
		return nil, err
	}
	// apiwatch.Filter would leave its goroutine behind if the informer stopped with an event under way.
	outgoing := make(chan apiwatch.Event)
	proxy := apiwatch.NewProxyWatcher(outgoing)
	go func() {
		defer close(outgoing)
		defer incoming.Stop()
		for event := range incoming.ResultChan() {
			if object, ok := event.Object.(T); ok && event.Type != apiwatch.Bookmark {
				s.mu.Lock()
				changed := ctx.Err() == nil && s.take(s.current, event.Type, object)
				s.mu.Unlock()
				if event.Type = apiwatch.Bookmark; changed {
					s.source.OnChange(object.GetNamespace())
				}
			}
			select {
			case outgoing <- event:
			case <-proxy.StopChan():
				return
			}
		}
	}()
	return proxy, nil
}

// take files one event, and says whether it may change what In returns. For s.current, the caller holds mu.
func (s *Filter[T, V]) take(into map[string]*filtered[V], event apiwatch.EventType, object T) (changed bool) {
	namespace := object.GetNamespace()
	known := into[namespace]
	if known == nil {
		known = &filtered[V]{}
		if s.source.Wanted == nil || s.source.Wanted(namespace) {
			known.kept = map[string]V{}
		}
	}
	if changed = true; known.kept != nil {
		changed = s.keep(known, object, event == apiwatch.Deleted)
	} else {
		known.events++
		known.objects += map[apiwatch.EventType]int{apiwatch.Added: 1, apiwatch.Deleted: -1}[event]
	}
	if into[namespace] = known; len(known.kept) == 0 && known.objects <= 0 {
		delete(into, namespace)
	}
	return changed
}

func (s *Filter[T, V]) keep(into *filtered[V], object T, deleted bool) (changed bool) {
	before, had := into.kept[object.GetName()]
	value, keep := s.source.Keep(object)
	if !keep || deleted {
		delete(into.kept, object.GetName())
		return had
	}
	into.kept[object.GetName()] = value
	return !had || !equality.Semantic.DeepEqual(before, value)
}

func (s *filtered[V]) values() (values []V) {
	if s != nil {
		for _, name := range slices.Sorted(maps.Keys(s.kept)) {
			values = append(values, s.kept[name])
		}
	}
	return values
}

// differing lists the namespaces of which two states do not keep the same.
func differing[V any](before, after map[string]*filtered[V]) (namespaces []string) {
	for namespace, known := range after {
		if known.kept == nil || !equality.Semantic.DeepEqual(before[namespace].values(), known.values()) {
			namespaces = append(namespaces, namespace)
		}
	}
	for namespace := range before {
		if after[namespace] == nil {
			namespaces = append(namespaces, namespace)
		}
	}
	return namespaces
}
