package cache

import (
	"context"
	"fmt"
	"math"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/apimachinery/pkg/watch"
	clientcache "k8s.io/client-go/tools/cache"
)

// watchBackoff is shorter than client-go's, since drift goes unseen while a watch is down.
var watchBackoff = wait.Backoff{Duration: 100 * time.Millisecond, Factor: 2, Jitter: 0.5, Steps: math.MaxInt, Cap: 3 * time.Second}

// watcher is the state of a Store's watch.
type watcher struct {
	watches *Watches
	name    string
	run     func(context.Context)
	start   sync.Once
	kick    chan struct{}
	// tried is closed when the first list has succeeded or failed.
	tried     chan struct{}
	markTried func()

	mu     sync.Mutex
	synced bool
	err    error
}

// New makes a Store. Its watch starts with the first call of Start or Sync.
func New[T Object](watches *Watches, source Source[T]) *Store[T] {
	store := &Store[T]{source: source, groups: map[string][]*entry{}}
	state := &watcher{watches: watches, name: source.Resource, run: store.run, kick: make(chan struct{}, 1), tried: make(chan struct{})}
	state.markTried = sync.OnceFunc(func() { close(state.tried) })
	store.watcher = state
	return store
}

// Start starts the watch, and makes it count toward Watches.Err.
func (s *Store[T]) Start() {
	s.watcher.start.Do(func() { s.watcher.watches.add(s.watcher) })
}

// Sync starts the watch and waits for its first list. It fails while no list has succeeded.
func (s *Store[T]) Sync(ctx context.Context) error {
	s.Start()
	select {
	case <-s.watcher.tried:
	default:
		select {
		case <-s.watcher.tried:
		case <-ctx.Done():
			return fmt.Errorf("list %s: %w", s.source.Resource, ctx.Err())
		}
	}
	s.watcher.mu.Lock()
	defer s.watcher.mu.Unlock()
	if s.watcher.synced {
		return nil
	}
	return s.watcher.err
}

// Kick makes a watch that is waiting to retry do so now.
func (s *Store[T]) Kick() {
	select {
	case s.watcher.kick <- struct{}{}:
	default:
	}
}

func (s *Store[T]) run(ctx context.Context) {
	backoff := watchBackoff
	for ctx.Err() == nil {
		began := time.Now()
		var retry <-chan time.Time
		if defined, err := s.defined(ctx); err == nil && !defined {
			_ = sink[T]{s}.Replace(nil, "")
			s.watcher.report(nil)
			backoff = watchBackoff
		} else {
			if err != nil {
				s.watcher.report(err)
			} else {
				err = s.reflect(ctx)
			}
			if time.Since(began) > watchBackoff.Cap {
				backoff = watchBackoff
			}
			asked, _ := apierrors.SuggestsClientDelay(err)
			retry = time.After(max(backoff.Step(), time.Duration(asked)*time.Second))
		}
		select {
		case <-retry:
		case <-s.watcher.kick:
		case <-ctx.Done():
		}
	}
}

func (s *Store[T]) defined(ctx context.Context) (bool, error) {
	if s.source.Defined == nil {
		return true, nil
	}
	return s.source.Defined(ctx)
}

// reflect lists once, and then watches until a new list is needed.
func (s *Store[T]) reflect(ctx context.Context) error {
	var example T
	options := clientcache.ReflectorOptions{Name: s.source.Resource, Backoff: new(watchBackoff)}
	return clientcache.NewReflectorWithOptions(&listWatch{
		clientcache.ListWatch{
			// The Reflector passes its list a context that never ends.
			ListWithContextFunc: func(context.Context, metav1.ListOptions) (runtime.Object, error) {
				list, err := s.list(ctx)
				if err != nil {
					s.watcher.report(err)
				}
				return list, err
			},
			WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
				options.FieldSelector, options.LabelSelector = s.source.Fields, s.source.Labels
				stream, err := s.source.Client.watch(ctx, options)
				s.watcher.report(err)
				return stream, err
			},
		},
	}, example, sink[T]{s}, options).ListAndWatchWithContext(ctx)
}

// listWatch opts out of streaming lists, which hold every object decoded until
// the last arrives, and which servers on etcd 3.4 answer with an error.
type listWatch struct{ clientcache.ListWatch }

func (*listWatch) IsWatchListSemanticsUnSupported() bool { return true }

func (w *watcher) listed() {
	w.mu.Lock()
	w.synced = true
	w.mu.Unlock()
	w.markTried()
}

func (w *watcher) hasListed() bool {
	synced, _ := w.state()
	return synced
}

func (w *watcher) hasBeenRead() bool {
	select {
	case <-w.tried:
		return true
	default:
		return false
	}
}

func (w *watcher) report(err error) {
	w.mu.Lock()
	w.err = nil
	if err != nil {
		w.err = explain(w.name, err)
	}
	w.mu.Unlock()
	w.markTried()
}

func (w *watcher) state() (synced bool, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.synced, w.err
}
