package watch

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/client-go/tools/cache"
)

// ErrStale means that a sync worked from an outdated Cache, which has been corrected since. The sync starts over.
var ErrStale = errors.New("the cache was out of date")

// Object is a pointer to an API type. A nil one does not exist.
type Object interface {
	comparable
	metav1.Object
	runtime.Object
}

// Cache holds the objects of one informer. They are shared: copy one before you change it.
type Cache[T Object] struct {
	health
	source Source[T]

	mu      sync.RWMutex
	indexer cache.Indexer
	// reached is the resource version up to which the informer's events have been handled.
	reached string
	// ahead holds what writes and live reads have shown and the informer has yet to. That is little, since it soon does.
	ahead map[cache.ObjectName]*foreknown[T]
	// broken lasts from the break of a watch until the next list. putOff holds what IsCurrent is to call then.
	broken bool
	putOff map[cache.ObjectName]func()

	onChange, onWrite []func(tenant string)
	onDelete          func(last T)
}

// foreknown is an object, or its deletion, that the informer has yet to report.
type foreknown[T Object] struct {
	object T
	gone   bool
	// outdated means that the next informer's list was asked for later, and so replaces this.
	outdated bool
}

// OnChange calls notify for every change that somebody else made. Call it before the Cache starts.
func (c *Cache[T]) OnChange(notify func(tenant string)) { c.onChange = append(c.onChange, notify) }

// OnWrite calls notify for every change that came in through Observe or Forget. Call it before the Cache starts.
func (c *Cache[T]) OnWrite(notify func(tenant string)) { c.onWrite = append(c.onWrite, notify) }

// OnDelete calls notify with the last state of every object that is seen to be deleted. Call it before the Cache starts.
func (c *Cache[T]) OnDelete(notify func(last T)) { c.onDelete = notify }

// Indexer gives the informer's store to a lister. It lacks the writes that the watch has yet to echo.
func (c *Cache[T]) Indexer() cache.Indexer {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.indexer
}

// Get finds one object. The namespace is empty where it is cluster-scoped.
func (c *Cache[T]) Get(namespace, name string) (object T, found bool) {
	c.mu.RLock()
	defer c.mu.RUnlock()
	return c.latest(cache.NewObjectName(namespace, name))
}

// latest is the newer of what the informer has and what is known ahead of it. The caller holds mu.
func (c *Cache[T]) latest(key cache.ObjectName) (object T, found bool) {
	if stored, exists, _ := c.indexer.GetByKey(key.String()); exists {
		object, found = stored.(T), true
	}
	if known := c.ahead[key]; known != nil && (!found || compare(object, known.object) <= 0) {
		return known.current()
	}
	return object, found
}

// Named finds a cluster-scoped object.
func (c *Cache[T]) Named(name string) (T, bool) { return c.Get("", name) }

// In returns the objects of one tenant, sorted by name. The Source must have a Tenant function.
func (c *Cache[T]) In(tenant string) []T {
	c.mu.RLock()
	defer c.mu.RUnlock()
	stored, _ := c.indexer.ByIndex(byTenant, tenant)
	latest := make(map[cache.ObjectName]T, len(stored))
	for _, item := range stored {
		latest[cache.MetaObjectToName(item.(T))] = item.(T)
	}
	for key, known := range c.ahead {
		if object, found := latest[key]; c.source.tenantOf(known.object) != tenant || (found && compare(object, known.object) > 0) {
			continue
		}
		if latest[key] = known.object; known.gone {
			delete(latest, key)
		}
	}
	return slices.SortedFunc(maps.Values(latest), func(a, b T) int { return strings.Compare(a.GetName(), b.GetName()) })
}

// All returns every object, in no order.
func (c *Cache[T]) All() []T {
	c.mu.RLock()
	defer c.mu.RUnlock()
	stored := c.indexer.List()
	objects := make([]T, 0, len(stored))
	for _, item := range stored {
		if object := item.(T); c.ahead[cache.MetaObjectToName(object)] == nil {
			objects = append(objects, object)
		}
	}
	for key := range c.ahead {
		if object, found := c.latest(key); found {
			objects = append(objects, object)
		}
	}
	return objects
}

// Observe takes in an object that a write or a live read returned. The Cache trims it, and may keep it.
func (c *Cache[T]) Observe(object T) {
	c.source.trim(object)
	c.foreknow(&foreknown[T]{object: object})
}

// Forget hides an object that is known to be deleted, until the informer says so too.
func (c *Cache[T]) Forget(object T) { c.foreknow(&foreknown[T]{object: object, gone: true}) }

func (c *Cache[T]) foreknow(news *foreknown[T]) {
	key, tenant := cache.MetaObjectToName(news.object), c.source.tenantOf(news.object)
	c.mu.Lock()
	var isNews bool
	switch known := c.ahead[key]; {
	case known != nil:
		isNews = compare(news.object, known.object) > 0 || (news.gone && compare(news.object, known.object) == 0)
	case news.gone:
		// A deletion has no version of its own. It is news while the Cache shows the object.
		stored, exists, _ := c.indexer.GetByKey(key.String())
		isNews = exists && compare(stored.(T), news.object) <= 0
	default:
		isNews = compareVersions(news.object.GetResourceVersion(), c.reached) > 0
	}
	if isNews {
		// A deletion bears the version that the Cache had. If etcd was restored, that would hide a successor for long.
		news.outdated = news.gone && c.broken
		c.ahead[key] = news
	}
	c.mu.Unlock()
	if isNews {
		announce(c.onWrite, tenant)
	}
}

// caughtUp takes one of the informer's events, and says whether it tells nothing new.
func (c *Cache[T]) caughtUp(object T, deleted bool) (expected bool) {
	key := cache.MetaObjectToName(object)
	c.mu.Lock()
	defer c.mu.Unlock()
	if compareVersions(object.GetResourceVersion(), c.reached) > 0 {
		c.reached = object.GetResourceVersion()
	}
	known := c.ahead[key]
	if known == nil {
		return false
	}
	passed := compare(object, known.object) > 0
	if passed || (compare(object, known.object) == 0 && deleted == known.gone) {
		delete(c.ahead, key)
	}
	if deleted {
		return known.gone
	}
	return !passed
}

// Getter is the part of a typed client that reads one object.
type Getter[T Object] interface {
	Get(ctx context.Context, name string, options metav1.GetOptions) (T, error)
}

// Refresh reads one object live, and corrects the Cache with it.
func (c *Cache[T]) Refresh(ctx context.Context, client Getter[T], namespace, name string) (object T, found bool, err error) {
	// This comes first, because an object that arrives during the read is not the one found missing.
	cached, wasCached := c.Get(namespace, name)
	live, err := client.Get(ctx, name, metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		if wasCached {
			c.Forget(cached)
		}
		return object, false, nil
	case err != nil:
		return object, false, err
	}
	c.Observe(live)
	return live, true, nil
}

func (f *foreknown[T]) current() (object T, found bool) {
	if f.gone {
		return object, false
	}
	return f.object, true
}

func compare(a, b metav1.Object) int {
	return compareVersions(a.GetResourceVersion(), b.GetResourceVersion())
}

// compareVersions orders two resource versions of one resource. An empty one is older than any other.
func compareVersions(a, b string) int {
	order, err := resourceversion.CompareResourceVersion(a, b)
	if err != nil {
		return cmp.Compare(len(a), len(b))
	}
	return order
}

func announce(listeners []func(string), tenant string) {
	for _, notify := range listeners {
		notify(tenant)
	}
}
