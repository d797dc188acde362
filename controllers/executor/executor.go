package executor

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"k8s.io/client-go/kubernetes"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/component"
	"github.com/fission-tenancy/fission-tenancy/controllers/fissionapi"
	"github.com/fission-tenancy/fission-tenancy/controllers/informer"
	"github.com/fission-tenancy/fission-tenancy/controllers/resolver"
)

// Type is a way to run functions, and the value of its workloads' label executorType.
type Type string

// The values of Type.
const (
	Poolmgr   Type = "poolmgr"
	Newdeploy Type = "newdeploy"
	Container Type = "container"
)

// Config configures an Executor. The fields up to InstanceID are required.
type Config struct {
	// Kube reads and writes the workloads.
	Kube kubernetes.Interface
	// Functions and Environments say which workloads are still wanted.
	Functions    informer.Source[*fissionapi.Function]
	Environments informer.Source[*fissionapi.Environment]
	// Resolver is asked before every write. No namespace outside it is touched.
	Resolver *resolver.Resolver
	// InstanceID is the annotation executorInstanceId of this process's workloads.
	InstanceID string

	// Types are the executor types to run. The default is all three.
	Types []Type
	// IdleTimeout holds for a function that sets none. The default is Fission's:
	// two minutes, or one for Container.
	IdleTimeout time.Duration
	// ReapInterval is how often each tenant is checked for idle workloads. The default is 5 seconds.
	ReapInterval time.Duration
}

// Executor is a component.Component named executor.
type Executor struct {
	config Config
	caches *caches

	mu      sync.RWMutex
	reapers map[string]*reaper
	stopped bool
}

// New returns an Executor that follows no namespace yet.
func New(config Config) (*Executor, error) {
	if config.Kube == nil || config.Functions == nil || config.Environments == nil || config.Resolver == nil || config.InstanceID == "" {
		return nil, errors.New("executor: Config.Kube, Functions, Environments, Resolver and InstanceID are required")
	}
	if config.IdleTimeout < 0 || config.ReapInterval < 0 {
		return nil, errors.New("executor: Config.IdleTimeout and ReapInterval must not be negative")
	}
	known := []Type{Poolmgr, Newdeploy, Container}
	for _, t := range config.Types {
		if !slices.Contains(known, t) {
			return nil, fmt.Errorf("executor: type %q is none of %v", t, known)
		}
	}
	if len(config.Types) == 0 {
		config.Types = known
	}
	config.ReapInterval = cmp.Or(config.ReapInterval, 5*time.Second)
	return &Executor{config: config, caches: newCaches(config), reapers: map[string]*reaper{}}, nil
}

// Name implements component.Component.
func (e *Executor) Name() string { return v1alpha1.ComponentExecutor }

// Add follows the tenant's workloads and starts their reaper. It adopts those
// of other instances and, only if all of that worked, deletes the stale ones.
func (e *Executor) Add(ctx context.Context, tenant component.Tenant) error {
	if err := e.checkTenant(tenant.Namespace); err != nil {
		return err
	}
	if err := e.caches.all.Add(ctx, tenant); err != nil {
		return err
	}
	e.startReaper(ctx, tenant.Namespace)
	adopted, err := e.adopt(ctx, tenant.Namespace)
	if err != nil {
		return err
	}
	return e.cleanUp(ctx, adopted)
}

// Resync does as Add does, for workloads that have turned up since, such as the
// pods of a template that names the old instance. With none, it makes no request.
func (e *Executor) Resync(ctx context.Context, tenant component.Tenant) error {
	return e.Add(ctx, tenant)
}

// Remove stops the tenant's reaper and clears its listers. It deletes no workload.
func (e *Executor) Remove(ctx context.Context, tenant component.Tenant) error {
	e.mu.Lock()
	reaper := e.reapers[tenant.Namespace]
	delete(e.reapers, tenant.Namespace)
	e.mu.Unlock()
	if reaper != nil {
		reaper.stop()
	}
	return e.caches.all.Remove(ctx, tenant)
}

// Stop ends every reaper and informer for good.
func (e *Executor) Stop() {
	e.mu.Lock()
	e.stopped = true
	reapers := slices.Collect(maps.Values(e.reapers))
	e.mu.Unlock()
	for _, reaper := range reapers {
		reaper.stop()
	}
	e.caches.all.Stop()
}

func (e *Executor) startReaper(ctx context.Context, namespace string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if !e.stopped && e.reapers[namespace] == nil {
		e.reapers[namespace] = startReaper(ctx, e, namespace)
	}
}

// reaperOf is nil for a namespace that is not followed.
func (e *Executor) reaperOf(namespace string) *reaper {
	e.mu.RLock()
	defer e.mu.RUnlock()
	return e.reapers[namespace]
}

func (e *Executor) checkTenant(namespace string) error {
	if !e.config.Resolver.Has(namespace) {
		return fmt.Errorf("namespace %s is not in the tenant set", namespace)
	}
	return nil
}
