package watch

import (
	"context"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	apiwatch "k8s.io/apimachinery/pkg/watch"
)

// server stands in for an API server whose watch sends only what a test tells it to.
type server struct {
	mu      sync.Mutex
	list    corev1.ConfigMapList
	watcher *apiwatch.FakeWatcher
	changes int
	// listing, if set, holds every list back until it is closed.
	listing chan struct{}
}

func (*server) New() *corev1.ConfigMap { return &corev1.ConfigMap{} }

func (s *server) Each(_ context.Context, _ string, _ metav1.ListOptions, do func(*corev1.ConfigMap)) (metav1.ListMeta, error) {
	s.mu.Lock()
	listing := s.listing
	s.mu.Unlock()
	if listing != nil {
		<-listing
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, item := range s.list.Items {
		do(item.DeepCopy())
	}
	return s.list.ListMeta, nil
}

func (s *server) Get(context.Context, string, metav1.GetOptions) (*corev1.ConfigMap, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.list.Items) == 0 {
		return nil, apierrors.NewNotFound(corev1.Resource("configmaps"), "one")
	}
	return s.list.Items[0].DeepCopy(), nil
}

func (s *server) Watch(context.Context, metav1.ListOptions) (apiwatch.Interface, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.watcher = apiwatch.NewFake()
	return s.watcher, nil
}

// do lets a test act as the server, and waits until the Cache has taken that in.
func (s *server) do(act func()) {
	s.mu.Lock()
	act()
	s.mu.Unlock()
	synctest.Wait()
}

func (s *server) store(version int) {
	s.list = corev1.ConfigMapList{ListMeta: metav1.ListMeta{ResourceVersion: strconv.Itoa(version)}, Items: []corev1.ConfigMap{*at(version)}}
}

func at(version int) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "team", Name: "one", ResourceVersion: strconv.Itoa(version)}}
}

// run starts a Cache that has the object at version 10. It returns a check of the version that it shows, where 0 is none, and of the changes that it has announced.
func run(t *testing.T) (*server, *Cache[*corev1.ConfigMap], func(when string, version uint64, changes int)) {
	s, set := &server{}, &Set{}
	s.store(10)
	c := New(set, Source[*corev1.ConfigMap]{Lister: s, Tenant: InNamespace[*corev1.ConfigMap]})
	c.OnChange(func(string) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.changes++
	})
	c.Start()
	var running sync.WaitGroup
	running.Go(func() { set.Run(t.Context()) })
	t.Cleanup(running.Wait)
	if err := c.Sync(t.Context()); err != nil {
		t.Fatal(err)
	}
	time.Sleep(time.Minute)

	return s, c, func(when string, want uint64, changes int) {
		t.Helper()
		s.mu.Lock()
		defer s.mu.Unlock()
		var got uint64
		object, found := c.Get("team", "one")
		if found {
			got, _ = strconv.ParseUint(object.ResourceVersion, 10, 64)
		}
		if got != want || s.changes != changes || slices.Contains(c.In("team"), object) != found || !slices.Equal(c.All(), c.In("team")) {
			t.Errorf("%s: version %d after %d changes, and In gives %v; want %d after %d", when, got, s.changes, c.In("team"), want, changes)
		}
	}
}

func TestOwnWritesShowAtOnceAndWakeNobody(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, c, expect := run(t)
		c.Observe(at(12))
		expect("after a write", 12, 0)
		s.do(func() { s.watcher.Modify(at(11)) })
		expect("after an older event", 12, 0)
		s.do(func() { s.watcher.Modify(at(12)) })
		expect("after the echo", 12, 0)
		s.do(func() { s.watcher.Modify(at(13)) })
		expect("after somebody else's write", 13, 1)
		c.Observe(at(12))
		expect("after a late answer", 13, 1)

		c.Forget(at(13))
		expect("after a delete", 0, 1)
		s.do(func() { s.watcher.Delete(at(14)) })
		expect("after its echo", 0, 1)
		s.do(func() { s.watcher.Add(at(15)) })
		expect("after somebody made it again", 15, 2)
	})
}

func TestABrokenWatchFindsVersionsThatWentBack(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, c, expect := run(t)
		c.Observe(at(12))
		s.do(func() {
			s.store(3)
			s.watcher.Stop()
		})
		time.Sleep(time.Minute)
		expect("after a restore", 3, 1)
		c.Observe(at(4))
		expect("after the next write", 4, 1)
	})
}

func TestADeletionFromBeforeARestoreHidesNoSuccessor(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, c, expect := run(t)
		s.do(func() {
			s.store(3)
			s.list.Items = nil
			s.watcher.Stop()
		})
		time.Sleep(time.Minute)
		c.Forget(at(10))
		s.do(func() { s.watcher.Add(at(4)) })
		expect("after somebody made it again", 4, 2)
	})
}

func TestABrokenCacheIsCurrentOnlyWhereTheServerAgrees(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s, c, expect := run(t)
		var again atomic.Int32
		expectVouched := func(when string, want bool) {
			t.Helper()
			if got := c.IsCurrent(t.Context(), s, "team", "one", func() { again.Add(1) }); got != want {
				t.Errorf("%s: it vouches: %t", when, got)
			}
		}
		s.do(func() {
			s.listing = make(chan struct{})
			s.watcher.Stop()
		})
		time.Sleep(time.Minute)
		expectVouched("with nothing changed", true)
		s.do(func() { s.store(3) })
		expectVouched("with an older version", false)
		s.do(func() { s.list.Items = nil })
		expectVouched("with the object gone", false)

		// A sync that finds it gone while the list is under way must not hide its successor.
		c.Forget(at(10))
		s.do(func() { close(s.listing) })
		time.Sleep(time.Minute)
		if again.Load() != 1 {
			t.Errorf("it asked for %d syncs after the list, want 1", again.Load())
		}
		s.do(func() { s.watcher.Add(at(4)) })
		expect("after somebody made it again", 4, 2)
		expectVouched("while the watch works", true)
	})
}
