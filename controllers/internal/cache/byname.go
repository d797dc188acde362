package cache

import (
	"context"
	"sync"

	"k8s.io/apimachinery/pkg/fields"
)

// ByName watches the objects of one kind that have certain names, in every
// namespace, with one watch per name. That sees foreign objects of those names
// too, caches nothing else, and lets RBAC grant each name by itself.
type ByName[T Object] struct {
	watches  *Watches
	source   Source[T]
	onChange func(group string)

	mu     sync.Mutex
	stores map[string]*Store[T]
}

// NewByName makes a ByName, which calls onChange for every change that somebody else made.
func NewByName[T Object](watches *Watches, source Source[T], onChange func(group string)) *ByName[T] {
	return &ByName[T]{watches: watches, source: source, onChange: onChange, stores: map[string]*Store[T]{}}
}

// Watch returns the Store of one name, and starts its watch if need be.
func (b *ByName[T]) Watch(name string) *Store[T] {
	b.mu.Lock()
	defer b.mu.Unlock()
	store, watched := b.stores[name]
	if !watched {
		source := b.source
		source.Fields = fields.OneTermEqualSelector("metadata.name", name).String()
		store = New(b.watches, source)
		store.OnChange(b.onChange)
		store.Start()
		b.stores[name] = store
	}
	return store
}

// Get finds an object. Its namespace is empty where it is cluster-scoped.
func (b *ByName[T]) Get(ctx context.Context, namespace, name string) (object T, found bool, err error) {
	store := b.Watch(name)
	if err := store.Sync(ctx); err != nil {
		return object, false, err
	}
	if namespace == "" {
		namespace = name
	}
	object, found = store.Get(namespace, name)
	return object, found, nil
}
