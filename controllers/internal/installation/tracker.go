// Package installation follows what Fission is installed, and which of its CRDs exist.
package installation

import (
	"context"
	"reflect"
	"sync"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	appsclient "k8s.io/client-go/kubernetes/typed/apps/v1"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cache"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// Tracker keeps a fission.Installation up to date.
type Tracker struct {
	namespace   string
	deployments *cache.Store[*appsv1.Deployment]
	daemonSets  *cache.Store[*appsv1.DaemonSet]
	namespaces  *cache.Store[*corev1.Namespace]
	onChange    func()

	mu      sync.Mutex
	current *fission.Installation
}

// NewTracker watches Fission's namespace. It calls onChange only for changes that matter to tenants.
func NewTracker(watches *cache.Watches, apps appsclient.AppsV1Interface, namespaces *cache.Store[*corev1.Namespace], namespace string, onChange func()) *Tracker {
	t := &Tracker{
		namespace: namespace, namespaces: namespaces, onChange: onChange,
		deployments: cache.New(watches, cache.Source[*appsv1.Deployment]{Resource: "deployments", Client: cache.From(apps.Deployments(namespace)), BuiltIn: true}),
		daemonSets:  cache.New(watches, cache.Source[*appsv1.DaemonSet]{Resource: "daemonsets", Client: cache.From(apps.DaemonSets(namespace)), BuiltIn: true}),
	}
	t.deployments.OnChange(t.changed)
	t.daemonSets.OnChange(t.changed)
	namespaces.OnChange(t.namespaceChanged)
	namespaces.OnWrite(t.namespaceChanged)
	t.deployments.Start()
	t.daemonSets.Start()
	return t
}

// Current returns the installation. It fails while Fission's namespace could never be read.
func (t *Tracker) Current(ctx context.Context) (*fission.Installation, error) {
	for _, sync := range []func(context.Context) error{t.deployments.Sync, t.daemonSets.Sync, t.namespaces.Sync} {
		if err := sync(ctx); err != nil {
			return nil, err
		}
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.current == nil {
		t.current = t.detect()
	}
	return t.current, nil
}

func (t *Tracker) detect() *fission.Installation {
	found := fission.Detect(t.namespace, t.deployments.In(t.namespace), t.daemonSets.In(t.namespace))
	found.FindGone(func(name string) bool {
		namespace, exists := t.namespaces.Named(name)
		return exists && namespace.DeletionTimestamp == nil
	})
	return found
}

func (t *Tracker) namespaceChanged(name string) {
	t.mu.Lock()
	listed := t.current != nil && len(t.current.ListedBy(name)) > 0
	t.mu.Unlock()
	if listed {
		t.changed(name)
	}
}

func (t *Tracker) changed(string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.current == nil {
		return
	}
	if next := t.detect(); !reflect.DeepEqual(next, t.current) {
		t.current = next
		t.onChange()
	}
}
