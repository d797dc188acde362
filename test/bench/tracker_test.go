//go:build linux

package bench

import (
	"context"
	"reflect"
	"slices"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/cache"
)

// tracker notes when a watch first shows, for each tenant, an object that satisfies a test.
type tracker struct {
	t    *trial
	kind string
	stop func()

	mu   sync.Mutex
	seen map[string]time.Time
}

type pointerTo[E any] interface {
	*E
	metav1.Object
	runtime.Object
}

// named watches the objects of one name in every namespace.
func named(client rest.Interface, resource, name string) cache.ListerWatcher {
	return cache.NewListWatchFromClient(client, resource, metav1.NamespaceAll, fields.OneTermEqualSelector("metadata.name", name))
}

// track returns once its watch is open. An object's tenant is its namespace, or else its name.
func track[E any, T pointerTo[E]](t *trial, source cache.ListerWatcher, holds func(T) bool) *tracker {
	k := &tracker{t: t, kind: reflect.TypeFor[E]().Name(), seen: map[string]time.Time{}}
	note := func(item any) {
		if object := item.(T); holds(object) {
			k.note(object)
		}
	}
	_, informer := cache.NewInformerWithOptions(cache.InformerOptions{
		ListerWatcher: plainList{cache.ToListerWatcherWithContext(source), source},
		ObjectType:    T(new(E)),
		Handler:       cache.ResourceEventHandlerFuncs{AddFunc: note, UpdateFunc: func(_, item any) { note(item) }},
	})
	ctx, cancel := context.WithCancel(t.Context())
	var group sync.WaitGroup
	group.Go(func() { informer.RunWithContext(ctx) })
	k.stop = func() { cancel(); group.Wait() }
	t.Cleanup(k.stop)
	cache.WaitForCacheSync(ctx.Done(), informer.HasSynced)
	return k
}

// plainList spares an informer the streaming list, which fails on etcd 3.4.
type plainList struct {
	cache.ListerWatcherWithContext
	cache.ListerWatcher
}

func (plainList) IsWatchListSemanticsUnSupported() bool { return true }

func (k *tracker) note(object metav1.Object) {
	tenant := object.GetNamespace()
	if tenant == "" {
		tenant = object.GetName()
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.seen[tenant].IsZero() {
		k.seen[tenant] = time.Now()
	}
}

func (k *tracker) at(tenant string) time.Time {
	k.mu.Lock()
	defer k.mu.Unlock()
	return k.seen[tenant]
}

// count is how many of the tenants have been seen.
func (k *tracker) count(tenants []string) (seen int) {
	for _, tenant := range tenants {
		if !k.at(tenant).IsZero() {
			seen++
		}
	}
	return seen
}

// within waits for every tenant, and returns their times. They are the watch's, so polling does not blur them.
func (k *tracker) within(timeout time.Duration, tenants ...string) (times []time.Time, all bool) {
	deadline := time.Now().Add(timeout)
	for _, tenant := range tenants {
		for k.at(tenant).IsZero() {
			if process := k.t.awaited; process != nil && process.Exited() {
				k.t.Fatalf("the controller ended: %s", process.Wait())
			}
			if time.Now().After(deadline) {
				return nil, false
			}
			time.Sleep(20 * time.Millisecond)
		}
		times = append(times, k.at(tenant))
	}
	return times, true
}

// await is within for what must happen.
func (k *tracker) await(tenants ...string) []time.Time {
	k.t.Helper()
	times, all := k.within(k.t.patience(), tenants...)
	if !all {
		late := slices.DeleteFunc(slices.Clone(tenants), func(tenant string) bool { return !k.at(tenant).IsZero() })
		k.t.Fatalf("after %s, no %s is as expected for %d of %d tenants, such as %v", k.t.patience(), k.kind, len(late), len(tenants), late[:min(len(late), 3)])
	}
	return times
}

// since waits for every tenant, and returns how long after start the last one was seen.
func (k *tracker) since(start time.Time, tenants ...string) time.Duration {
	k.t.Helper()
	return slices.MaxFunc(k.await(tenants...), time.Time.Compare).Sub(start)
}
