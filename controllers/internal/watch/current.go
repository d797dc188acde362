package watch

import (
	"context"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"
)

// IsCurrent says whether a sync may act on what the Cache has under a name. If not, it calls again after the next list.
//
// While the watch is broken, that takes a live read. After a restore of etcd, another Cache may list first. What
// it lacks would then look like drift from a tenant that only this Cache still has, and be made for nobody.
func (c *Cache[T]) IsCurrent(ctx context.Context, client Getter[T], namespace, name string, again func()) bool {
	c.mu.RLock()
	broken := c.broken
	c.mu.RUnlock()
	if !broken {
		return true
	}
	live, err := client.Get(ctx, name, metav1.GetOptions{})

	key := cache.NewObjectName(namespace, name)
	c.mu.Lock()
	defer c.mu.Unlock()
	cached, found := c.latest(key)
	agrees := (!found && apierrors.IsNotFound(err)) || (found && err == nil && compare(cached, live) == 0)
	if agrees || !c.broken {
		return true
	}
	c.putOff[key] = again
	return false
}
