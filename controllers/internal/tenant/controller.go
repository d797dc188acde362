package tenant

import (
	"context"
	"errors"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/enrollment"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/environments"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/guardrails"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/queue"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/reports"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/server/metrics"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/serving"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/panics"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// Controller syncs TenantNamespaces.
type Controller struct {
	*cluster.Cluster
	Kinds        *apply.Kinds
	Enrollment   *enrollment.Enrollment
	Guardrails   *guardrails.Guardrails
	Environments *environments.Environments
	Serving      *serving.Serving
	Instances    *reports.Instances

	// unfinished has each tenant whose last sync failed or found its cache behind, and says whether one of its writes may have happened unseen.
	unfinished sync.Map
	tombstones sync.Map // of *v1alpha1.TenantNamespace, by name
}

// New makes a Controller and the parts that its syncs use. It makes no request.
func New(c *cluster.Cluster) *Controller {
	kinds := apply.NewKinds(c)
	controller := &Controller{
		Cluster: c, Kinds: kinds, Enrollment: enrollment.New(c),
		Guardrails: guardrails.New(c, kinds), Environments: environments.New(c), Serving: serving.New(c), Instances: reports.NewInstances(c),
	}
	c.Tenants.OnDelete(controller.noteDeleted)
	return controller
}

// Run syncs every tenant, and then each that changes, until ctx ends. The cluster must be Informed.
func (c *Controller) Run(ctx context.Context) {
	var timers sync.WaitGroup
	defer timers.Wait()
	timers.Go(func() { wait.UntilWithContext(ctx, c.logTroubles, c.RetryInterval) })
	timers.Go(func() {
		// It returns only when ctx has ended.
		_ = wait.PollUntilContextCancel(ctx, c.ResyncInterval, false, func(context.Context) (bool, error) {
			for _, tenant := range c.Tenants.All() {
				c.Wake.Resync(tenant.Name)
			}
			return false, nil
		})
	})

	start := func() {
		var turn time.Duration
		for _, tenant := range c.Tenants.All() {
			switch phase := tenant.Status.Phase; {
			case !standing.Current(tenant) || phase == v1alpha1.PhasePending:
				c.Wake.Queue.Add(tenant.Name, cluster.LaneOf(tenant))
			case phase == v1alpha1.PhaseFailed:
				c.Wake.Queue.Add(tenant.Name, queue.Retry)
			default:
				// Those that look settled must not delay those that wait, not even by taking every core.
				c.Wake.Queue.AddAfter(tenant.Name, queue.Bulk, turn)
				turn += timing.FirstCheckPace
			}
		}
	}
	c.Wake.Queue.Run(ctx, start, c.handle)
}

// staleAttempts bounds how often a sync starts over because its cache was behind.
const staleAttempts = 6

// handle syncs one key of the queue. Its error asks for a retry.
func (c *Controller) handle(ctx context.Context, name string) (err error) {
	if !c.Tenants.IsCurrent(ctx, c.Tenancy.TenancyV1alpha1().TenantNamespaces(), "", name, func() { c.Wake.Queue.Add(name, queue.Bulk) }) {
		return nil
	}
	reconfigured := c.Wake.TakeReconfigured(name)
	cacheMayLag, retried := c.unfinished.LoadAndDelete(name)
	for range staleAttempts {
		object := c.find(name)
		if object == nil {
			c.Wake.Forget(name)
			err = nil
			break
		}
		err = panics.Contain(func() error { return c.sync(ctx, object, cacheMayLag == true, reconfigured) })
		if !errors.Is(err, watch.ErrStale) {
			break
		}
	}

	switch {
	case ctx.Err() != nil:
		// The controller is stopping, which is no failure of the tenant.
	case errors.Is(err, watch.ErrStale):
		// Nothing has failed. The tenant is changing faster than it is synced.
		c.unfinished.Store(name, true)
		c.Wake.Drift(name)
		return nil
	case err != nil:
		c.unfinished.Store(name, status.RequestFailed(err))
		c.logFailure(name, status.Of(err))
	case retried && c.Wake.Queue.Failures(name) > 0:
		c.logRecovery(name)
	}
	return err
}

// Census is what the metrics count. It never waits for the caches.
func (c *Controller) Census() metrics.Census {
	// Listing a cache cannot fail.
	tenants, _ := c.TenantLister().List(labels.Everything())
	census := metrics.Census{Tenants: tenants}
	now, cancel := context.WithCancel(context.Background())
	cancel()
	if installation, err := c.Installation.Current(now); err == nil {
		census.ListedNamespacesMissing = len(installation.Gone)
	}
	return census
}
