package routing

import (
	"context"
	"slices"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/queue"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/routes"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// refreshKey is the key of the queue that stands for no namespace, and has the registry brought up to date.
const refreshKey = "*"

// Routing knows who holds which routes. All of that follows from the caches, so a new leader works it out again.
type Routing struct {
	cluster   *cluster.Cluster
	teams     *watch.Cache[*v1alpha1.TenantTeam]
	triggers  *watch.Cache[*fission.Trigger]
	published []publishedKind
	// policy has the watches of the admission policy on routes and of its binding.
	policy []*watch.Cache[*metav1.PartialObjectMetadata]
	// queue has the namespaces whose triggers, routes or Ingresses have changed.
	queue *queue.Queue
	// firstScan is held for the scan of all namespaces, and guards scanned.
	firstScan sync.Mutex
	scanned   bool

	mu       sync.Mutex
	registry *routes.Registry
	// stale has the namespaces whose Ask may have changed since it was filed, or refreshKey for all.
	stale sets.Set[string]
	// writing has, for each namespace whose marks are being changed, the routes that admission may see there meanwhile.
	writing    map[string][]string
	trespasses *routes.Trespasses
}

// New makes a Routing, and starts its watches.
func New(c *cluster.Cluster, teams *watch.Cache[*v1alpha1.TenantTeam]) *Routing {
	r := &Routing{
		cluster: c, teams: teams, queue: c.NewQueue("routes"),
		registry: routes.NewRegistry(), stale: sets.New(refreshKey), writing: map[string][]string{}, trespasses: routes.NewTrespasses(),
	}
	outdateAll := func(string) { r.outdate(refreshKey) }
	c.Tenants.OnChange(r.outdate)
	c.Tenants.OnWrite(r.outdate)
	c.Namespaces.OnChange(r.outdate)
	c.Namespaces.OnWrite(r.outdate)
	c.Profiles.OnChange(outdateAll)
	r.watchTriggers()
	r.watchPolicy()
	r.watchPublished()
	return r
}

// Run does what no tenant's sync would, such as passing on the routes of a tenant that is gone, until ctx ends.
func (r *Routing) Run(ctx context.Context) {
	start := func() {
		r.outdate(refreshKey)
		r.queue.Add(everyPublisher)
	}
	r.queue.Run(ctx, start, r.sync)
}

func (r *Routing) sync(ctx context.Context, key string) error {
	switch key {
	case refreshKey:
		r.refresh(ctx)
		return nil
	case everyPublisher:
		return r.queuePublishers(ctx)
	}
	if err := r.scanAll(ctx); err != nil {
		return err
	}
	r.scan(key)
	return r.markPublished(ctx, key)
}

func (r *Routing) outdate(namespace string) {
	if !r.queue.Running() {
		return // Run outdates all.
	}
	r.mu.Lock()
	r.stale.Insert(namespace)
	r.mu.Unlock()
	r.queue.Add(refreshKey)
}

// Answer says which routes a tenant may have now.
func (r *Routing) Answer(ctx context.Context, scope *apply.Scope) routes.Answer {
	r.refresh(ctx)
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.answer(scope)
}

// Obstacle says why a tenant that has yet to be made could not have the routes of its guardrails, or returns nil.
func (r *Routing) Obstacle(ctx context.Context, tenant *v1alpha1.TenantNamespace, guardrails plan.Resolution) *status.Problem {
	youngest := tenant.DeepCopy()
	youngest.CreationTimestamp = metav1.Now()
	r.refresh(ctx)
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.registry.Obstacle(routes.AskOf(youngest, nil, guardrails))
}

// Reserve is Answer for a sync that goes on to mark the namespace. Until it calls Settled, no other tenant
// gets the routes of the answer, or those that the namespace had. A write that fails may have happened all the same.
func (r *Routing) Reserve(ctx context.Context, scope *apply.Scope, had []string) routes.Answer {
	r.refresh(ctx)
	r.mu.Lock()
	defer r.mu.Unlock()
	answer := r.answer(scope)
	if !slices.Equal(had, answer.Routes) {
		r.writing[scope.Name] = routes.Union(r.writing[scope.Name], had, answer.Routes)
		r.answer(scope)
	}
	return answer
}

// Reserved says whether a namespace has a reservation that was never settled.
func (r *Routing) Reserved(namespace string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	_, reserved := r.writing[namespace]
	return reserved
}

// Settled ends a reservation, once admission goes by the marks that the cache shows.
func (r *Routing) Settled(namespace string) {
	r.mu.Lock()
	_, reserved := r.writing[namespace]
	delete(r.writing, namespace)
	r.mu.Unlock()
	if reserved {
		r.outdate(namespace)
	}
}

// answer files what a sync has found that its tenant asks for. The caller holds mu.
func (r *Routing) answer(scope *apply.Scope) routes.Answer {
	ask := routes.AskOf(scope.Tenant, scope.Namespace, scope.Guardrails)
	if r.cluster.Refusal(scope.Name) != nil {
		ask = routes.Holding(scope.Name, scope.Tenant, scope.Namespace)
	}
	r.file(scope.Name, ask.Admitting(r.writing[scope.Name]))
	return r.registry.Answer(scope.Name)
}

// refresh files the Asks that may have changed. A tenant that has yet to be synced thus counts too, and wins a free route if it is the older.
func (r *Routing) refresh(ctx context.Context) {
	c := r.cluster
	definitions := c.Definition(plan.ProfileDefinition)
	profilesKnown := definitions.Sync(ctx) == nil && c.Profiles.Sync(ctx) == nil
	// Teams that cannot be read leave their tenants' guardrails unresolved, here as in their syncs.
	_ = r.teams.Sync(ctx)
	var facts plan.ProfileFacts
	if crd, found := definitions.Named(plan.ProfileDefinition); found && crd.DeletionTimestamp == nil {
		facts.Definition = crd.UID
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	if r.stale.Has(refreshKey) {
		r.stale = r.stale.Union(r.registry.Namespaces()).Delete(refreshKey)
		for _, tenant := range c.Tenants.All() {
			r.stale.Insert(tenant.Name)
		}
		for _, namespace := range c.Namespaces.All() {
			r.stale.Insert(namespace.Name)
		}
	}
	var asks []routes.Ask
	for name := range r.stale {
		tenant, isTenant := c.Tenants.Named(name)
		namespace, _ := c.Namespaces.Named(name)
		if !isTenant {
			delete(r.writing, name)
		}
		ask := routes.Holding(name, tenant, namespace)
		if isTenant && profilesKnown && c.Refusal(name) == nil {
			facts.Tenant, facts.Before, facts.Namespace = tenant, plan.Carried(tenant.Status), namespace
			facts.Profile, _ = c.Profiles.Named(plan.Choose(tenant, namespace).Name)
			team, _ := r.teams.Named(tenant.Spec.Team)
			ask = routes.AskOf(tenant, namespace, facts.WithTeam(plan.Resolve(facts), team))
		}
		asks = append(asks, ask.Admitting(r.writing[name]))
	}
	if len(asks) > 0 {
		r.stale = sets.New[string]()
		r.file("", asks...)
	}
}

// file wakes the tenants whose answer changes, but for the one whose sync is calling. The caller holds mu.
func (r *Routing) file(caller string, asks ...routes.Ask) {
	first := sets.New[string]()
	for _, ask := range asks {
		if !r.registry.Knows(ask.Tenant()) {
			first.Insert(ask.Tenant())
		}
	}
	for _, name := range r.registry.File(asks...) {
		if len(r.triggers.In(name)) > 0 {
			r.queue.Add(name)
		}
		// A tenant's first answer is no news: a new tenant is about to be synced, and a new leader checks the others at its own pace.
		if _, found := r.cluster.Tenants.Named(name); found && name != caller && !first.Has(name) {
			r.cluster.Wake.Bulk(name)
		}
	}
}
