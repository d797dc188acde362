package cache

// sink is the side of a Store that a Reflector feeds.
type sink[T Object] struct{ *Store[T] }

func (s sink[T]) Add(object any) error { return s.Update(object) }

func (s sink[T]) Update(object any) error {
	fresh := s.pack(object.(T))
	s.mu.Lock()
	s.watched = fresh.version
	stored := s.putIfNewer(fresh)
	s.mu.Unlock()
	if stored {
		announce(s.onChange, fresh.group)
	}
	return nil
}

func (s sink[T]) Delete(deleted any) error {
	object := deleted.(T)
	if s.onDelete != nil {
		s.onDelete(object)
	}
	group, version := s.source.groupOf(object), versionOf(object)
	s.mu.Lock()
	s.watched = version
	held := s.find(group, object.GetName())
	// A newer entry is a successor of the same name, which came in through Observe.
	current := held != nil && held.version <= version
	if current {
		s.drop(group, held.name)
	}
	s.mu.Unlock()
	if current && !held.gone {
		announce(s.onChange, group)
	}
	return nil
}

// Replace takes a fresh list, and announces the groups that differ.
func (s sink[T]) Replace(items []any, resourceVersion string) error {
	listed := parseVersion(resourceVersion)
	changed := map[string]bool{}

	s.mu.Lock()
	before := &Store[T]{groups: s.groups}
	// Versions go back when etcd is restored; then nothing held can be trusted.
	rewound := listed < s.watched
	s.groups, s.watched = make(map[string][]*entry, len(items)), listed
	for _, item := range items {
		fresh := item.(*entry)
		s.put(fresh)
		if held := before.find(fresh.group, fresh.name); held == nil || held.version != fresh.version || held.gone {
			changed[fresh.group] = true
		}
	}
	for group, entries := range before.groups {
		for _, held := range entries {
			if !rewound && held.version > listed {
				s.put(held) // written while the list was under way
			} else if s.find(group, held.name) == nil {
				changed[group] = true
			}
		}
	}
	s.mu.Unlock()

	// The first list is no change: whoever reads this Store waits for it.
	if s.watcher.hasBeenRead() {
		for group := range changed {
			announce(s.onChange, group)
		}
	}
	s.watcher.listed()
	return nil
}

func (s sink[T]) Resync() error { return nil }
