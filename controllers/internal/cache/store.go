// Package cache mirrors watched objects in memory.
//
// It differs from an informer in two ways that the controller depends on. A
// Store takes in the results of the controller's own writes, so that the next
// sync never repeats a write that the watch has yet to echo. And it keeps
// built-in kinds encoded and shared, which takes a fraction of the memory.
package cache

import (
	"slices"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// Object is a pointer to an API type.
type Object interface {
	metav1.Object
	runtime.Object
}

// Store holds the objects of one watch, in groups. A group is what a change is
// announced by, usually the tenant. Callers must not change the custom resources
// that it returns; built-in kinds are returned as copies.
type Store[T Object] struct {
	source  Source[T]
	watcher *watcher

	mu     sync.RWMutex
	groups map[string][]*entry // each sorted by name
	// watched is the resource version that the watch has reached.
	watched uint64

	onChange, onWrite []func(group string)
	onDelete          func(last T)
}

// OnChange calls notify for every change that somebody else made. Call it before the watch starts.
func (s *Store[T]) OnChange(notify func(group string)) { s.onChange = append(s.onChange, notify) }

// OnWrite calls notify for every change that came in through Observe or Forget. Call it before the watch starts.
func (s *Store[T]) OnWrite(notify func(group string)) { s.onWrite = append(s.onWrite, notify) }

// OnDelete calls notify with the last state of every object that the watch sees go. Call it before the watch starts.
func (s *Store[T]) OnDelete(notify func(last T)) { s.onDelete = notify }

// Get finds one object.
func (s *Store[T]) Get(group, name string) (object T, found bool) {
	s.mu.RLock()
	held := s.find(group, name)
	s.mu.RUnlock()
	if held == nil || held.gone {
		return object, false
	}
	return unpack[T](held), true
}

// Named finds a cluster-scoped object that is its own group.
func (s *Store[T]) Named(name string) (T, bool) { return s.Get(name, name) }

// In returns the objects of a group, sorted by name.
func (s *Store[T]) In(group string) []T {
	s.mu.RLock()
	defer s.mu.RUnlock()
	var objects []T
	for _, held := range s.groups[group] {
		if !held.gone {
			objects = append(objects, unpack[T](held))
		}
	}
	return objects
}

// Groups names every group, in no order.
func (s *Store[T]) Groups() []string {
	s.mu.RLock()
	defer s.mu.RUnlock()
	groups := make([]string, 0, len(s.groups))
	for group := range s.groups {
		groups = append(groups, group)
	}
	return groups
}

// All returns every object, in no order.
func (s *Store[T]) All() []T {
	var objects []T
	for _, group := range s.Groups() {
		objects = append(objects, s.In(group)...)
	}
	return objects
}

// Observe takes in an object that a write or a live read returned, unless the
// watch is already past it. The Store trims the object, and may keep it.
func (s *Store[T]) Observe(object T) {
	fresh := s.pack(object)
	s.mu.Lock()
	stored := (fresh.version == 0 || fresh.version > s.watched) && s.putIfNewer(fresh)
	s.mu.Unlock()
	if stored {
		announce(s.onWrite, fresh.group)
	}
}

// Forget hides an object that is known to be deleted, until the watch says so too.
func (s *Store[T]) Forget(object T) {
	group := s.source.groupOf(object)
	s.mu.Lock()
	held := s.find(group, object.GetName())
	hidden := held != nil && held.version <= versionOf(object)
	if hidden {
		s.put(&entry{group: held.group, name: held.name, version: versionOf(object), gone: true})
	}
	s.mu.Unlock()
	if hidden {
		announce(s.onWrite, group)
	}
}

func (s *Store[T]) position(group, name string) (int, bool) {
	return slices.BinarySearchFunc(s.groups[group], name, func(e *entry, name string) int { return strings.Compare(e.name, name) })
}

func (s *Store[T]) find(group, name string) *entry {
	if at, found := s.position(group, name); found {
		return s.groups[group][at]
	}
	return nil
}

func (s *Store[T]) put(fresh *entry) {
	if at, found := s.position(fresh.group, fresh.name); found {
		s.groups[fresh.group][at] = fresh
	} else {
		s.groups[fresh.group] = slices.Insert(s.groups[fresh.group], at, fresh)
	}
}

func (s *Store[T]) putIfNewer(fresh *entry) bool {
	if held := s.find(fresh.group, fresh.name); held != nil && fresh.version != 0 && fresh.version <= held.version {
		return false
	}
	s.put(fresh)
	return true
}

func (s *Store[T]) drop(group, name string) {
	at, _ := s.position(group, name)
	if rest := slices.Delete(s.groups[group], at, at+1); len(rest) > 0 {
		s.groups[group] = rest
	} else {
		delete(s.groups, group)
	}
}

func announce(listeners []func(string), group string) {
	for _, notify := range listeners {
		notify(group)
	}
}
