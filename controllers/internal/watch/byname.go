package watch

import (
	"context"
	"sync"

	"k8s.io/apimachinery/pkg/fields"
)

// ByName watches the objects of one kind that have certain names, in every
// namespace, with one informer per name. That sees others' objects of those names
// too, caches nothing else, and lets RBAC grant each name by itself.
type ByName[T Object] struct {
	set      *Set
	source   Source[T]
	onChange func(tenant string)

	mu     sync.Mutex
	caches map[string]*Cache[T]
}

// NewByName makes a ByName, which calls onChange for every change that somebody else made.
func NewByName[T Object](set *Set, source Source[T], onChange func(tenant string)) *ByName[T] {
	return &ByName[T]{set: set, source: source, onChange: onChange, caches: map[string]*Cache[T]{}}
}

// Watch returns the Cache of one name, and starts it if need be.
func (b *ByName[T]) Watch(name string) *Cache[T] {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.caches[name] == nil {
		source := b.source
		source.Fields = fields.OneTermEqualSelector("metadata.name", name).String()
		b.caches[name] = New(b.set, source)
		b.caches[name].OnChange(b.onChange)
		b.caches[name].Start()
	}
	return b.caches[name]
}

// Get finds an object, once its name has been listed. The namespace is empty where it is cluster-scoped.
func (b *ByName[T]) Get(ctx context.Context, namespace, name string) (object T, found bool, err error) {
	named := b.Watch(name)
	if err := named.Sync(ctx); err != nil {
		return object, false, err
	}
	object, found = named.Get(namespace, name)
	return object, found, nil
}
