package apply

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/panics"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// maxParallel bounds the requests that one call of Each has under way.
const maxParallel = 8

// Each calls do for every item, side by side, and returns the worst result. One failure stops no other
// item, but a timeout does: hundreds of requests that each hang would keep the sync for an hour.
func Each[T any](items []T, do func(T) error) error {
	if len(items) == 1 {
		return panics.Contain(func() error { return do(items[0]) })
	}
	results := make([]error, len(items))
	turns := make(chan struct{}, maxParallel)
	var timedOut atomic.Bool
	var running sync.WaitGroup
	for i, item := range items {
		if turns <- struct{}{}; timedOut.Load() {
			break
		}
		running.Go(func() {
			if results[i] = panics.Contain(func() error { return do(item) }); errors.Is(results[i], context.DeadlineExceeded) {
				timedOut.Store(true)
			}
			<-turns
		})
	}
	running.Wait()
	for _, err := range results {
		if errors.Is(err, watch.ErrStale) {
			// Every other result was judged on the same outdated view.
			return err
		}
	}
	return status.Together(results...)
}

// All runs steps side by side, and returns the worst result.
func All(steps ...func() error) error {
	return Each(steps, func(step func() error) error { return step() })
}
