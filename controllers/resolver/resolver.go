package resolver

import (
	"slices"
	"sync"

	"k8s.io/apimachinery/pkg/util/sets"
)

// Resolver is the static namespaces plus the current tenants. It is safe for
// concurrent use. A follower.Follower keeps it up to date.
type Resolver struct {
	static sets.Set[string]

	mu      sync.RWMutex
	tenants sets.Set[string]
}

// New returns a Resolver that always holds the static namespaces. It ignores
// empty names, which to client-go would mean every namespace.
func New(static ...string) *Resolver {
	return &Resolver{static: sets.New(static...).Delete(""), tenants: sets.New[string]()}
}

// Add puts a tenant in the set.
func (r *Resolver) Add(namespace string) {
	if namespace == "" {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tenants.Insert(namespace)
}

// Remove takes a tenant out of the set. A static namespace stays.
func (r *Resolver) Remove(namespace string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.tenants.Delete(namespace)
}

// Has reports whether the namespace is in the set.
func (r *Resolver) Has(namespace string) bool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return r.tenants.Has(namespace) || r.static.Has(namespace)
}

// Snapshot returns the set, sorted, in a slice that is the caller's own.
func (r *Resolver) Snapshot() []string {
	r.mu.RLock()
	namespaces := r.tenants.UnsortedList()
	r.mu.RUnlock()
	namespaces = append(namespaces, r.static.UnsortedList()...)
	slices.Sort(namespaces)
	return slices.Compact(namespaces)
}
