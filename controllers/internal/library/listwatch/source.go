package listwatch

import (
	"context"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
)

// source notes how the informer's requests end, which client-go only logs.
type source[T runtime.Object] struct {
	from cache.ListerWatcherWithContext
	// answered is closed by the first failure or the first open watch.
	answered chan struct{}
	once     sync.Once

	mu  sync.Mutex
	err error
}

func (s *source[T]) listerWatcher() cache.ListerWatcher {
	return cache.ToListWatcherWithWatchListSemantics(&cache.ListWatch{ListWithContextFunc: s.list, WatchFuncWithContext: s.watch}, s)
}

// IsWatchListSemanticsUnSupported turns streaming lists off. Their failure is no
// verdict, since a plain list follows, and their backoff cannot be cancelled.
func (s *source[T]) IsWatchListSemanticsUnSupported() bool { return true }

func (s *source[T]) list(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
	// Any version lets the server answer from the past, such as an earlier namespace of this name.
	options.ResourceVersion = ""
	list, err := s.from.ListWithContext(ctx, options)
	if err == nil {
		_, err = items[T](list)
	}
	if err != nil {
		s.note(ctx, describe[T]("listing", err))
	}
	return list, err
}

func (s *source[T]) watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	watcher, err := s.from.WatchWithContext(ctx, options)
	if err != nil {
		s.note(ctx, describe[T]("watching", err))
	} else {
		s.note(ctx, nil)
	}
	if err != nil && ctx.Err() != nil {
		// The informer is stopping, and would log an error as if it were not.
		return watch.NewProxyWatcher(nil), nil //nolint:nilerr // The error is noted above.
	}
	return watcher, err
}

// note holds a first request that failed until the informer is stopped. That
// failure is WaitForSync's to report, and client-go would log it and try again.
func (s *source[T]) note(ctx context.Context, err error) {
	s.mu.Lock()
	s.err = err
	s.mu.Unlock()
	s.once.Do(func() {
		close(s.answered)
		if err != nil {
			<-ctx.Done()
		}
	})
}
