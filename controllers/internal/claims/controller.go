package claims

import (
	"context"
	"errors"

	"go.uber.org/zap"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/utils/keymutex"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/queue"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/teams"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	tenancyinformers "github.com/fission-tenancy/fission-tenancy/generated/informers/externalversions/tenancy/v1alpha1"
)

const (
	definitionName = "tenantclaims.tenancy.fission.io"
	// everyClaim is the key that stands for all claims. The others are NAMESPACE/NAME.
	everyClaim = "*"
)

// Controller serves TenantClaims. With previews off it only tells each claim so.
type Controller struct {
	*cluster.Cluster
	teams      *teams.Teams
	claims     *watch.Cache[*v1alpha1.TenantClaim]
	definition *watch.Cache[*metav1.PartialObjectMetadata]
	queue      *queue.Queue
	// granting is locked by team, so that two claims cannot both take its last place.
	granting keymutex.KeyMutex
}

// New makes the Controller, and starts its watch.
func New(shared *cluster.Cluster, teams *teams.Teams) *Controller {
	c := &Controller{Cluster: shared, teams: teams, queue: shared.NewQueue("claims"), granting: keymutex.NewHashed(shared.Workers)}
	c.definition = c.Definition(definitionName)
	c.claims = watch.New(c.Watches, watch.Source[*v1alpha1.TenantClaim]{
		Resource: "tenantclaims", Definition: c.definition, Tenant: keyOf,
		Informer: watch.Namespaced(tenancyinformers.NewFilteredTenantClaimInformer, c.Watching.Tenancy, ""),
	})
	c.claims.OnChange(func(key string) { c.queue.Add(key, queue.Urgent) })
	c.claims.Start()
	if c.Previews {
		for _, listen := range []func(func(string)){
			c.Tenants.OnChange, c.Tenants.OnWrite, c.Namespaces.OnChange, c.Profiles.OnChange, teams.Cache.OnChange,
		} {
			listen(c.wake)
		}
	}
	return c
}

func keyOf(claim *v1alpha1.TenantClaim) string { return cache.MetaObjectToName(claim).String() }

// wake hears of a change to something of that name. The claim whose preview that is looks at once.
// All others look a moment later, since almost any change can make room for one that was refused.
func (c *Controller) wake(name string) {
	if tenant, found := c.Tenants.Named(name); found && tenant.Annotations[v1alpha1.AnnotationClaim] != "" {
		c.queue.Add(tenant.Annotations[v1alpha1.AnnotationClaim], queue.Urgent)
	}
	c.queue.AddAfter(everyClaim, queue.Bulk, timing.Recount)
}

// Run serves claims until ctx ends.
func (c *Controller) Run(ctx context.Context) {
	c.queue.Run(ctx, func() { c.queue.Add(everyClaim, queue.Bulk) }, func(ctx context.Context, key string) error {
		err := c.process(ctx, key)
		switch {
		case errors.Is(err, apply.ErrStale):
			c.queue.Add(key, queue.Urgent)
			return nil
		case err != nil && ctx.Err() == nil:
			c.Log.Warn("cannot serve a TenantClaim", zap.String("claim", key), zap.Error(err))
		}
		return err
	})
}

func (c *Controller) process(ctx context.Context, key string) error {
	if err := c.claims.Sync(ctx); err != nil {
		return err
	}
	if key == everyClaim {
		for _, claim := range c.claims.All() {
			c.queue.Add(keyOf(claim), queue.Bulk)
		}
		return nil
	}
	namespace, name, _ := cache.SplitMetaNamespaceKey(key)
	claim, found := c.claims.Get(namespace, name)
	if !found {
		return nil
	}
	if err := errors.Join(c.Namespaces.Sync(ctx), c.Profiles.Sync(ctx), c.teams.Sync(ctx)); err != nil {
		return err
	}
	return c.sync(ctx, claim)
}
