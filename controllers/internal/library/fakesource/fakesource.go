package fakesource

import (
	"context"
	"sync"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/tools/cache"
	framework "k8s.io/client-go/tools/cache/testing"

	"github.com/fission-tenancy/fission-tenancy/controllers/component"
)

// client-go spaces its error logs by the real clock. In a synctest bubble,
// whose clock starts in 2000, one such log would sleep for decades.
func init() {
	utilruntime.ErrorHandlers = nil //nolint:reassign // It is a list of hooks, not a sentinel error.
}

// Cluster holds the objects of one type.
type Cluster struct {
	mu         sync.Mutex
	namespaces map[string]*framework.FakeControllerSource
}

// New returns a Cluster that lasts as long as the test.
func New(t testing.TB) *Cluster {
	c := &Cluster{namespaces: map[string]*framework.FakeControllerSource{}}
	t.Cleanup(func() {
		for _, source := range c.namespaces {
			source.Broadcaster.Shutdown()
		}
	})
	return c
}

// In returns one namespace, to change its objects.
func (c *Cluster) In(namespace string) *framework.FakeControllerSource {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.namespaces[namespace] == nil {
		c.namespaces[namespace] = framework.NewFakeControllerSource()
	}
	return c.namespaces[namespace]
}

// Source is an informer.Source.
func (c *Cluster) Source(namespace string) cache.ListerWatcher { return c.In(namespace) }

// Meta names an object, and gives it a UID of that name.
func Meta(namespace, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name, UID: types.UID(name)}
}

// Tenant is the tenant of a namespace.
func Tenant(namespace string) component.Tenant {
	return component.Tenant{Namespace: namespace, UID: types.UID(namespace)}
}

// Must makes a call, such as a component's Add, for each namespace, and ends the test on an error.
func Must(t testing.TB, call func(context.Context, component.Tenant) error, namespaces ...string) {
	t.Helper()
	for _, namespace := range namespaces {
		if err := call(t.Context(), Tenant(namespace)); err != nil {
			t.Fatalf("namespace %s: %v", namespace, err)
		}
	}
}
