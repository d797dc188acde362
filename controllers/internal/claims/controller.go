package claims

import (
	"context"
	"errors"
	"strings"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"
	"k8s.io/utils/keymutex"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/queue"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/routing"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/teams"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
)

const (
	definitionName = "tenantclaims.tenancy.fission.io"
	// everyClaim is the key that stands for all claims. Those that begin with waitingFor stand for some that wait, and the others are NAMESPACE/NAME.
	everyClaim = "*"
)

// Controller serves TenantClaims. With previews off it only tells each claim so.
type Controller struct {
	*cluster.Cluster
	teams      *teams.Teams
	routing    *routing.Routing
	claims     *watch.Cache[*v1alpha1.TenantClaim]
	definition *watch.Cache[*metav1.PartialObjectMetadata]
	queue      *queue.Queue
	// archives has the previews whose stored archives are to be deleted.
	archives *queue.Queue
	// concerns holds the concerns of each claim, by its key.
	concerns   cache.ThreadSafeStore
	filed      sync.Once
	tombstones sync.Map // of *v1alpha1.TenantClaim, by key
	// going has the team of each preview whose namespace is being deleted, by its name.
	going        sync.Map
	goingChanges sync.Mutex
	// granting is locked by team, so that two claims cannot both take its last place.
	granting keymutex.KeyMutex
}

// New makes the Controller, and starts its watch.
func New(shared *cluster.Cluster, teams *teams.Teams, routing *routing.Routing) *Controller {
	c := &Controller{
		Cluster: shared, teams: teams, routing: routing, queue: shared.NewQueue("claims"), archives: shared.NewQueue("archives"),
		concerns: newConcerns(), granting: keymutex.NewHashed(shared.Workers),
	}
	c.definition = c.Definition(definitionName)
	c.claims = watch.New(c.Watches, watch.Source[*v1alpha1.TenantClaim]{
		Resource: "tenantclaims", Definition: c.definition, Tenant: keyOf, Trim: trim,
		Lister: cluster.Lister[v1alpha1.TenantClaim](shared, v1alpha1.SchemeGroupVersion.WithResource("tenantclaims"), c.Watching.Tenancy.TenancyV1alpha1().TenantClaims(metav1.NamespaceAll)),
	})
	c.claims.OnChange(c.queue.Add)
	c.claims.OnDelete(c.noteDeleted)
	if c.Previews {
		c.Namespaces.OnChange(c.noteGoing)
		c.Namespaces.OnWrite(c.noteGoing)
		for _, listen := range []func(func(string)){c.Tenants.OnChange, c.Tenants.OnWrite, c.Namespaces.OnChange, c.Namespaces.OnWrite, teams.Cache.OnChange, teams.Cache.OnWrite} {
			listen(c.wake)
		}
		c.Profiles.OnChange(c.wakeAllWaiting)
		teams.Cache.OnChange(c.wakeAllWaiting)
	}
	c.claims.Start()
	return c
}

func keyOf(claim *v1alpha1.TenantClaim) string { return cache.MetaObjectToName(claim).String() }

// Run serves claims until ctx ends.
func (c *Controller) Run(ctx context.Context) {
	var running sync.WaitGroup
	defer running.Wait()
	running.Go(func() { c.archives.Run(ctx, func() {}, c.deleteArchives) })
	c.queue.Run(ctx, func() { c.queue.Add(everyClaim) }, c.process)
}

func (c *Controller) process(ctx context.Context, key string) error {
	if err := errors.Join(c.claims.Sync(ctx), c.Namespaces.Sync(ctx)); err != nil {
		return err
	}
	// No claim may be judged before the places of all others are known.
	c.filed.Do(func() {
		for _, claim := range c.claims.All() {
			c.file(claim, false)
		}
		for _, namespace := range c.Namespaces.All() {
			c.noteGoing(namespace.Name)
		}
	})
	switch {
	case strings.HasPrefix(key, waitingFor):
		c.wakeConcerned(key)
		return nil
	case key == everyClaim:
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
		c.unfile(key)
		return nil
	}
	if err := errors.Join(c.Profiles.Sync(ctx), c.teams.Sync(ctx)); err != nil {
		return err
	}
	return c.sync(ctx, claim, gone)
}
