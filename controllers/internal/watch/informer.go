package watch

import (
	"context"
	"errors"
	"math"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/tools/cache"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
)

var (
	errBroken = errors.New("the watch ended early")
	relisting = wait.Backoff{Duration: timing.FirstRelist, Factor: 2, Jitter: 0.5, Steps: math.MaxInt, Cap: timing.LongestRelist}
)

// New makes a Cache. It starts with the first call of Start or Sync.
func New[T Object](set *Set, source Source[T]) *Cache[T] {
	c := &Cache[T]{source: source, ahead: map[cache.ObjectName]*foreknown[T]{}, putOff: map[cache.ObjectName]func(){}}
	c.indexer = cache.NewIndexer(cache.MetaNamespaceKeyFunc, source.indexers())
	defined := make(chan struct{}, 1)
	if source.Definition != nil {
		source.Definition.OnChange(func(string) {
			select {
			case defined <- struct{}{}:
			default:
			}
		})
	}
	c.health = health{set: set, resource: source.Resource, begun: make(chan struct{}), tried: make(chan struct{})}
	c.health.run = func(ctx context.Context) { c.run(ctx, defined) }
	return c
}

// run runs one informer after another, until ctx ends.
func (c *Cache[T]) run(ctx context.Context, definitionChanged <-chan struct{}) {
	for backoff := relisting; ctx.Err() == nil; {
		began := time.Now()
		defined, err := c.defined(ctx)
		if defined {
			err = c.inform(ctx)
		}
		var retry <-chan time.Time
		if err == nil {
			c.adopt(cache.NewIndexer(cache.MetaNamespaceKeyFunc, c.source.indexers()), func() string { return "" })
		} else {
			c.mu.Lock()
			c.broken = true
			c.mu.Unlock()
			if !errors.Is(err, errBroken) {
				c.report(err)
			}
			if time.Since(began) > timing.LongestRelist {
				backoff = relisting
			}
			asked, _ := apierrors.SuggestsClientDelay(err)
			retry = time.After(max(backoff.Step(), time.Duration(asked)*time.Second))
		}
		select {
		case <-retry:
		case <-definitionChanged:
		case <-ctx.Done():
		}
	}
}

func (c *Cache[T]) defined(ctx context.Context) (bool, error) {
	if c.source.Definition == nil {
		return true, nil
	}
	err := c.source.Definition.Sync(ctx)
	return len(c.source.Definition.All()) > 0, err
}

// inform runs an informer until its list fails or its watch breaks, and returns the cause.
func (c *Cache[T]) inform(ctx context.Context) error {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	informer := c.source.informer(c.tweak(stop))
	// These fail only on an informer that has started.
	_ = informer.SetWatchErrorHandlerWithContext(func(_ context.Context, _ *cache.Reflector, err error) { stop(err) })
	_ = informer.SetTransform(func(object any) (any, error) {
		c.source.trim(object.(T))
		return object, nil
	})

	endTurn := c.set.turnToList(ctx)
	c.begin.Do(func() { close(c.begun) })
	c.mu.Lock()
	for _, known := range c.ahead {
		known.outdated = true
	}
	c.mu.Unlock()
	var running sync.WaitGroup
	running.Go(func() { informer.RunWithContext(ctx) })
	select {
	case <-informer.HasSyncedChecker().Done():
		c.adopt(informer.GetIndexer(), func() string {
			// This fails only on an informer that has stopped, which the next one makes up for.
			_, _ = informer.AddEventHandler(handler[T]{c})
			return informer.LastSyncResourceVersion()
		})
	case <-ctx.Done():
	}
	endTurn()
	running.Wait()
	return context.Cause(ctx)
}

// tweak adds the selectors to an informer's requests. It also stops the informer at any
// request that comes while a watch should still be open, since that watch has broken.
func (c *Cache[T]) tweak(stop context.CancelCauseFunc) Tweak {
	var watchEnds time.Time
	return func(options *metav1.ListOptions) {
		options.FieldSelector, options.LabelSelector = c.source.Fields, c.source.Labels
		isWatch := options.TimeoutSeconds != nil
		if time.Now().Before(watchEnds) || (!isWatch && !watchEnds.IsZero()) {
			stop(errBroken)
		}
		switch {
		case isWatch:
			watchEnds = time.Now().Add(time.Duration(*options.TimeoutSeconds-1) * time.Second)
		case c.source.Fields == "" || c.hasListed():
			// The informer would accept a list from a server that lags. We do so only for a
			// first list by name, for which an older server would scan all of etcd.
			options.ResourceVersion = ""
		}
	}
}

// adopt replaces the store, and announces what differs. subscribe starts the events, and returns the version that they follow.
func (c *Cache[T]) adopt(next cache.Indexer, subscribe func() string) {
	changed := sets.New[string]()
	c.mu.Lock()
	before, putOff := c.indexer, c.putOff
	c.indexer, c.reached = next, subscribe()
	c.broken, c.putOff = false, map[cache.ObjectName]func(){}
	for key, known := range c.ahead {
		if known.outdated || compareVersions(known.object.GetResourceVersion(), c.reached) <= 0 {
			delete(c.ahead, key)
			changed.Insert(c.source.tenantOf(known.object))
		}
	}
	c.mu.Unlock()

	// Whoever reads a Cache waits for the first answer to its list, so that one is no change.
	if c.wasTried() {
		for _, stores := range [][2]cache.Indexer{{before, next}, {next, before}} {
			for _, item := range stores[0].List() {
				if twin, found, _ := stores[1].Get(item); !found || compare(twin.(T), item.(T)) != 0 {
					changed.Insert(c.source.tenantOf(item.(T)))
				}
			}
		}
	}
	c.report(nil)
	for tenant := range changed {
		announce(c.onChange, tenant)
	}
	for _, again := range putOff {
		again()
	}
}

// handler announces an informer's events, but for the echoes of the controller's own writes.
type handler[T Object] struct{ *Cache[T] }

func (h handler[T]) OnAdd(added any, listed bool) {
	if object := added.(T); !h.caughtUp(object, false) && !listed {
		announce(h.onChange, h.source.tenantOf(object))
	}
}

func (h handler[T]) OnUpdate(before, after any) {
	if object := after.(T); !h.caughtUp(object, false) && (h.source.Matters == nil || h.source.Matters(before.(T), object)) {
		announce(h.onChange, h.source.tenantOf(object))
	}
}

func (h handler[T]) OnDelete(deleted any) {
	// Only a second list leaves a tombstone in place of the object, and no informer here gets to make one.
	object, seen := deleted.(T)
	if !seen {
		return
	}
	if h.onDelete != nil {
		h.onDelete(object)
	}
	if !h.caughtUp(object, true) {
		announce(h.onChange, h.source.tenantOf(object))
	}
}
