package cache

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// ErrSyncing means that nothing has failed, but a first list is still under way.
var ErrSyncing = errors.New("the caches are still filling")

// Watches runs the watches of many Stores. The zero value is ready to use.
type Watches struct {
	mu       sync.Mutex
	watchers []*watcher
	ctx      context.Context //nolint:containedctx // watches start at any time during Run
	running  sync.WaitGroup
	// listing bounds the lists without pages that are in memory at once.
	listing chan struct{}
}

// Run runs every watch that was or will be started, and returns once ctx has ended and all have stopped.
func (w *Watches) Run(ctx context.Context) {
	w.mu.Lock()
	w.ctx, w.listing = ctx, make(chan struct{}, 2)
	for _, waiting := range w.watchers {
		w.launch(waiting)
	}
	w.mu.Unlock()

	<-ctx.Done()
	w.mu.Lock()
	w.ctx = nil
	w.mu.Unlock()
	w.running.Wait()
}

func (w *Watches) add(added *watcher) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.watchers = append(w.watchers, added)
	if w.ctx != nil {
		w.launch(added)
	}
}

func (w *Watches) launch(launched *watcher) {
	ctx := w.ctx
	w.running.Go(func() { launched.run(ctx) })
}

// turnToList waits for a turn, but not for long: a list that hangs must not hold up the others.
func (w *Watches) turnToList(ctx context.Context) (done func()) {
	select {
	case w.listing <- struct{}{}:
		return func() { <-w.listing }
	case <-time.After(5 * time.Second):
	case <-ctx.Done():
	}
	return func() {}
}

// Err is nil while every watch works. Otherwise it is the failure of the first
// one that does not, in the order of starting, or ErrSyncing.
func (w *Watches) Err() error {
	w.mu.Lock()
	watchers := slices.Clone(w.watchers)
	w.mu.Unlock()

	var result error
	for _, each := range watchers {
		synced, err := each.state()
		if err != nil {
			return err
		}
		if !synced {
			result = ErrSyncing
		}
	}
	return result
}

// explain turns a failed list or watch into its cause and its fix.
func explain(resource string, err error) error {
	if request, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("the API server is unreachable: %w", request.Err)
	}
	switch {
	case apierrors.IsNotFound(err):
		return fmt.Errorf("the CRD of %s is not installed; apply deploy/install.yaml or install the chart", resource)
	case apierrors.IsUnauthorized(err):
		return fmt.Errorf("the API server refuses the controller's credentials: %w", err)
	case apierrors.IsForbidden(err):
		return fmt.Errorf("the controller lacks a right; apply deploy/install.yaml or upgrade the chart: %w", err)
	default:
		return fmt.Errorf("cannot watch %s: %w", resource, err)
	}
}
