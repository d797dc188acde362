package cluster

import (
	"cmp"
	"context"
	"reflect"
	"sync"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	appsinformers "k8s.io/client-go/informers/apps/v1"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// Installation keeps a fission.Installation up to date, and wakes every tenant when that changes.
type Installation struct {
	cluster     *Cluster
	deployments *watch.Cache[*appsv1.Deployment]
	daemonSets  *watch.Cache[*appsv1.DaemonSet]

	mu        sync.Mutex
	current   *fission.Installation
	changedAt time.Time
	// downSince holds when each workload that has no available pod was first seen so.
	downSince map[string]time.Time
}

func newInstallation(c *Cluster) *Installation {
	i := &Installation{
		cluster: c,
		deployments: watch.New(c.Watches, watch.Source[*appsv1.Deployment]{
			Resource: "deployments", Informer: watch.Namespaced(appsinformers.NewFilteredDeploymentInformer, c.Watching.Kube, c.FissionNamespace),
		}),
		daemonSets: watch.New(c.Watches, watch.Source[*appsv1.DaemonSet]{
			Resource: "daemonsets", Informer: watch.Namespaced(appsinformers.NewFilteredDaemonSetInformer, c.Watching.Kube, c.FissionNamespace),
		}),
	}
	i.deployments.OnChange(i.workloadChanged)
	i.daemonSets.OnChange(i.workloadChanged)
	c.Namespaces.OnChange(i.namespaceChanged)
	c.Namespaces.OnWrite(i.namespaceChanged)
	i.deployments.Start()
	i.daemonSets.Start()
	return i
}

// Current returns the installation. It fails while Fission's namespace could never be read.
func (i *Installation) Current(ctx context.Context) (*fission.Installation, error) {
	for _, sync := range []func(context.Context) error{i.deployments.Sync, i.daemonSets.Sync, i.cluster.Namespaces.Sync} {
		if err := sync(ctx); err != nil {
			return nil, err
		}
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.current == nil {
		i.detect()
	}
	return i.current, nil
}

// SteadyFor is how long Fission and the ClusterRoles have been as they are.
func (i *Installation) SteadyFor() time.Duration {
	i.mu.Lock()
	defer i.mu.Unlock()
	return time.Since(i.changedAt)
}

// DownFor is how long one of Fission's workloads has had no available pod.
func (i *Installation) DownFor(name string) time.Duration {
	i.mu.Lock()
	defer i.mu.Unlock()
	if since, down := i.downSince[name]; down {
		return time.Since(since)
	}
	return 0
}

func (i *Installation) unsettle() {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.changedAt = time.Now()
}

// detect reads the installation from the caches, and says whether it has changed. The caller holds mu.
func (i *Installation) detect() (changed bool) {
	found := fission.Detect(i.cluster.FissionNamespace, i.deployments.All(), i.daemonSets.All())
	found.FindGone(func(name string) bool {
		namespace, exists := i.cluster.Namespaces.Named(name)
		return exists && namespace.DeletionTimestamp == nil
	})
	if reflect.DeepEqual(found, i.current) {
		return false
	}
	downSince := map[string]time.Time{}
	for _, workload := range found.Workloads {
		if serving, _ := found.Component(workload.Name); !serving.Available {
			downSince[workload.Name] = cmp.Or(i.downSince[workload.Name], time.Now())
		}
	}
	i.current, i.changedAt, i.downSince = found, time.Now(), downSince
	return true
}

func (i *Installation) workloadChanged(string) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.current != nil && i.detect() {
		i.cluster.Wake.All()
	}
}

func (i *Installation) namespaceChanged(name string) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.current != nil && len(i.current.ListedBy(name)) > 0 && i.detect() {
		i.cluster.Wake.All()
	}
}
