package claims

import (
	"context"
	"errors"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/utils/keymutex"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/queue"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/teams"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
)

const (
	definitionName = "tenantclaims.tenancy.fission.io"
	// everyClaim is the key that stands for all claims, and everyWaiting for those that wait for a preview. The others are NAMESPACE/NAME.
	everyClaim   = "*"
	everyWaiting = "?"
	// byConcern names the index of Controller.concerns.
	byConcern = "concern"
)

// Controller serves TenantClaims. With previews off it only tells each claim so.
type Controller struct {
	*cluster.Cluster
	teams      *teams.Teams
	claims     *watch.Cache[*v1alpha1.TenantClaim]
	definition *watch.Cache[*metav1.PartialObjectMetadata]
	queue      *queue.Queue
	// concerns holds, by the key of each claim, the names of its preview and its team, and everyWaiting if that includes it.
	concerns   cache.ThreadSafeStore
	filed      sync.Once
	tombstones sync.Map // of *v1alpha1.TenantClaim, by key
	// granting is locked by team, so that two claims cannot both take its last place.
	granting keymutex.KeyMutex
}

// New makes the Controller, and starts its watch.
func New(shared *cluster.Cluster, teams *teams.Teams) *Controller {
	c := &Controller{Cluster: shared, teams: teams, queue: shared.NewQueue("claims"), granting: keymutex.NewHashed(shared.Workers)}
	c.concerns = cache.NewThreadSafeStore(cache.Indexers{byConcern: func(names any) ([]string, error) { return names.([]string), nil }}, cache.Indices{})
	c.definition = c.Definition(definitionName)
	c.claims = watch.New(c.Watches, watch.Source[*v1alpha1.TenantClaim]{
		Resource: "tenantclaims", Definition: c.definition, Tenant: keyOf, Trim: trim,
		Lister: cluster.Lister[v1alpha1.TenantClaim](shared, v1alpha1.SchemeGroupVersion.WithResource("tenantclaims"), c.Watching.Tenancy.TenancyV1alpha1().TenantClaims(metav1.NamespaceAll)),
	})
	c.claims.OnChange(c.queue.Add)
	c.claims.OnDelete(c.noteDeleted)
	if c.Previews {
		for _, listen := range []func(func(string)){
			c.Tenants.OnChange, c.Tenants.OnWrite, c.Namespaces.OnChange, c.Namespaces.OnWrite, c.Profiles.OnChange, teams.Cache.OnChange, teams.Cache.OnWrite,
		} {
			listen(c.wake)
		}
		c.claims.OnChange(c.offerPlace)
		c.claims.OnWrite(c.offerPlace)
	}
	c.claims.Start()
	return c
}

func keyOf(claim *v1alpha1.TenantClaim) string { return cache.MetaObjectToName(claim).String() }

// wake hears of a change to something of that name. The claims whose preview or team that is look at once.
// Those that wait look a moment later, since almost any change can make room for one that was refused.
func (c *Controller) wake(name string) {
	c.wakeConcerned(name)
	c.wakeWaiting()
}

func (c *Controller) wakeWaiting() { c.queue.AddAfter(everyWaiting, timing.Recount) }

func (c *Controller) wakeConcerned(name string) {
	keys, _ := c.concerns.IndexKeys(byConcern, name) // The index exists.
	for _, key := range keys {
		c.queue.Add(key)
	}
}

// file notes which changes are to wake a claim.
func (c *Controller) file(claim *v1alpha1.TenantClaim, waits bool) {
	names := []string{claim.Status.Namespace, claim.Status.Team}
	if waits {
		names = append(names, everyWaiting)
	}
	c.concerns.Add(keyOf(claim), names)
}

// Run serves claims until ctx ends.
func (c *Controller) Run(ctx context.Context) {
	c.queue.Run(ctx, func() { c.queue.Add(everyClaim) }, c.process)
}

func (c *Controller) process(ctx context.Context, key string) error {
	if err := c.claims.Sync(ctx); err != nil {
		return err
	}
	// No claim may be judged before the places of all others are known.
	c.filed.Do(func() {
		for _, claim := range c.claims.All() {
			c.file(claim, false)
		}
	})
	switch key {
	case everyWaiting:
		c.wakeConcerned(everyWaiting)
		return nil
	case everyClaim:
		for _, claim := range c.claims.All() {
			c.queue.Add(keyOf(claim))
		}
		return nil
	}
	namespace, name, _ := cache.SplitMetaNamespaceKey(key)
	if !c.claims.IsCurrent(ctx, c.Tenancy.TenancyV1alpha1().TenantClaims(namespace), namespace, name, func() { c.queue.Add(key) }) {
		return nil
	}
	claim, found := c.claims.Get(namespace, name)
	tombstone, gone := c.tombstones.Load(key)
	if gone {
		claim = tombstone.(*v1alpha1.TenantClaim)
	} else if !found {
		c.concerns.Delete(key)
		return nil
	}
	if err := errors.Join(c.Namespaces.Sync(ctx), c.Profiles.Sync(ctx), c.teams.Sync(ctx)); err != nil {
		return err
	}
	return c.sync(ctx, claim, gone)
}
