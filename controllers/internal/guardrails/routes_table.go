package guardrails

import (
	"context"
	"fmt"
	"maps"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/status"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	tenancyinformers "github.com/fission-tenancy/fission-tenancy/generated/informers/externalversions/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/routes"
)

const (
	routeTableDefinition = "tenantroutetables.tenancy.fission.io"
	// pausePerByte keeps the writes of the table to 1 MB a second, since etcd holds on to each for minutes.
	pausePerByte = time.Microsecond
	// pauseCredit is how much of that pause a quiet table saves up, so that a few claims in a row do not wait.
	pauseCredit = 30 * time.Second
)

// routeTable keeps the TenantRouteTable. Each write settles the routes of all tenants, so that an edit of
// a profile with 10,000 of them is one write. It replaces a known version, so that no route gets two holders.
type routeTable struct {
	cluster *cluster.Cluster
	teams   *watch.Cache[*v1alpha1.TenantTeam]
	stored  *watch.Cache[*v1alpha1.TenantRouteTable]
	askFor  func(chore string)

	// turn is held by whoever settles the table, and guards notBefore and asked.
	turn      chan struct{}
	notBefore time.Time
	asked     map[string]rememberedAsk

	mu     sync.Mutex
	latest *ruling
}

// rememberedAsk spares resolving the guardrails of a tenant again while nothing that they follow from has changed.
type rememberedAsk struct {
	routes.Ask
	from askSources
}

// askSources tells one version of those objects from another.
type askSources struct {
	tenant, namespace   string
	profile, definition types.UID
	// A profile's resource version changes with its count of tenants.
	profileGeneration int64
	hasTeam           bool
}

// ruling is one version of the table.
type ruling struct {
	*routes.Table
	stored *v1alpha1.TenantRouteTable
	// refused and problems tell of the tenants that did not get what they asked for. They are nil for a version that was only read.
	refused  map[string]routes.Ask
	problems map[string]*plan.Problem
}

// newRouteTable calls inUse whenever it sees a stored table.
func newRouteTable(c *cluster.Cluster, teams *watch.Cache[*v1alpha1.TenantTeam], askFor func(chore string), inUse func()) *routeTable {
	t := &routeTable{cluster: c, teams: teams, askFor: askFor, turn: make(chan struct{}, 1), latest: &ruling{Table: routes.Read(nil)}}
	t.stored = watch.New(c.Watches, watch.Source[*v1alpha1.TenantRouteTable]{
		Resource: "tenantroutetables", Definition: c.Definition(routeTableDefinition),
		Informer: watch.ClusterScoped(tenancyinformers.NewFilteredTenantRouteTableInformer, c.Watching.Tenancy),
		// Unlike OnChange, this hears of the first list.
		Trim: func(table *v1alpha1.TenantRouteTable) {
			table.ManagedFields = nil
			inUse()
		},
	})
	t.stored.OnChange(func(string) {
		// The echo of a large write can come before its reply.
		askFor(checkTable)
		askFor(scanTriggers)
	})
	freeIfGone := func(name string) {
		// A write that is under way may be about to list the tenant.
		if _, exists := c.Tenants.Named(name); !exists && (len(t.turn) > 0 || t.current().Of(name) != nil) {
			askFor(settleTable)
		}
	}
	c.Tenants.OnChange(freeIfGone)
	c.Tenants.OnWrite(freeIfGone)
	t.stored.Start()
	return t
}

// current returns the table as the cache has it.
func (t *routeTable) current() *ruling {
	t.mu.Lock()
	defer t.mu.Unlock()
	stored, _ := t.stored.Named(v1alpha1.RouteTableName)
	if was := t.latest.stored; (stored == nil) != (was == nil) || (stored != nil && stored.ResourceVersion != was.ResourceVersion) {
		t.latest = &ruling{Table: routes.Read(stored), stored: stored}
	}
	return t.latest
}

// settledHere says whether this process made the version, rather than read it.
func (r *ruling) settledHere() bool { return r.refused != nil }

// answer says whether this version was settled with the Ask in mind, and if so, why that was not granted.
func (r *ruling) answer(ask routes.Ask) (problem *plan.Problem, answered bool) {
	if r.Met(ask) {
		return nil, true
	}
	refused, found := r.refused[ask.Tenant()]
	return r.problems[ask.Tenant()], found && refused.Equal(ask)
}

// settle brings the table to what all tenants ask for. It does nothing if the current version answers
// the caller, and wakes the tenants whose answer changes, but for the one whose sync is calling.
func (t *routeTable) settle(ctx context.Context, caller string, answers func(*ruling) bool) (*ruling, error) {
	if err := t.stored.Sync(ctx); err != nil {
		return nil, err
	}
	if now := t.current(); answers(now) {
		return now, nil
	}
	select {
	case t.turn <- struct{}{}:
		defer func() { <-t.turn }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	// Whoever had the turn before has usually settled this tenant too.
	if now := t.current(); answers(now) {
		return now, nil
	}
	select {
	case <-time.After(time.Until(t.notBefore)):
	case <-ctx.Done():
		return nil, ctx.Err()
	}

	before := t.current()
	asks, err := t.asks(ctx)
	if err != nil {
		return nil, err
	}
	next := &ruling{refused: map[string]routes.Ask{}}
	next.Table, next.problems = before.Assign(asks)
	if next.stored, err = t.write(ctx, before.stored, next.Table); err != nil {
		return nil, err
	}

	var changed []string
	for _, each := range asks {
		name := each.Tenant()
		if next.problems[name] != nil {
			next.refused[name] = each
		}
		if !before.Agrees(next.Table, name) || !ptr.Equal(before.problems[name], next.problems[name]) {
			changed = append(changed, name)
		}
	}
	if next.stored == before.stored {
		next.Table = before.Table // The triggers need no second scan.
	}
	t.mu.Lock()
	if t.latest = next; next.stored != before.stored {
		t.stored.Observe(next.stored)
	}
	t.mu.Unlock()
	for _, name := range changed {
		if name != caller {
			t.cluster.Wake.Bulk(name)
		}
	}
	t.askFor(scanTriggers)
	return next, nil
}

// asks lists what every tenant asks for, from the caches.
func (t *routeTable) asks(ctx context.Context) ([]routes.Ask, error) {
	c := t.cluster
	var definition types.UID
	definitions := c.Definition(plan.ProfileDefinition)
	if err := definitions.Sync(ctx); err != nil {
		return nil, err
	}
	if crd, found := definitions.Named(plan.ProfileDefinition); found && crd.DeletionTimestamp == nil {
		definition = crd.UID
		if err := c.Profiles.Sync(ctx); err != nil {
			return nil, err
		}
	}
	// Teams that cannot be read hold their tenants, here as in their syncs, and must fail no others.
	_ = t.teams.Sync(ctx)
	liveDefinition := sync.OnceValues(func() (types.UID, error) { return c.LiveDefinition(ctx, plan.ProfileDefinition) })

	tenants := c.Tenants.All()
	asks, asked := make([]routes.Ask, 0, len(tenants)), make(map[string]rememberedAsk, len(tenants))
	for _, tenant := range tenants {
		if tenant.Status.Routes == nil && c.Refusal(tenant.Name) != nil {
			continue
		}
		facts := plan.ProfileFacts{Tenant: tenant, Before: plan.Carried(tenant.Status), Definition: definition}
		facts.Namespace, _ = c.Namespaces.Named(tenant.Name)
		facts.Profile, _ = c.Profiles.Named(plan.Choose(tenant, facts.Namespace).Name)
		if facts.Profile == nil && facts.Before.ProfileDefinitionUID != "" && tenant.Status.Routes != nil {
			// The tenant is about to lose its profile's routes, unless the profile went with its CRD.
			var err error
			if facts.Definition, err = liveDefinition(); err != nil {
				return nil, err
			}
		}
		ask := t.askOf(facts)
		asks, asked[tenant.Name] = append(asks, ask.Ask), ask
	}
	t.asked = asked
	return asks, nil
}

func (t *routeTable) askOf(facts plan.ProfileFacts) rememberedAsk {
	team, hasTeam := t.teams.Named(facts.Tenant.Spec.Team)
	from := askSources{tenant: facts.Tenant.ResourceVersion, definition: facts.Definition, hasTeam: hasTeam}
	if facts.Namespace != nil {
		from.namespace = facts.Namespace.ResourceVersion
	}
	if facts.Profile != nil {
		from.profile, from.profileGeneration = facts.Profile.UID, facts.Profile.Generation
	}
	if known := t.asked[facts.Tenant.Name]; known.from == from {
		return known
	}
	return rememberedAsk{routes.AskOf(facts.Tenant, facts.Namespace, facts.WithTeam(plan.Resolve(facts), team)), from}
}

// write stores the table if it differs, and returns what is stored. There is no table until a tenant has routes.
func (t *routeTable) write(ctx context.Context, old *v1alpha1.TenantRouteTable, table *routes.Table) (stored *v1alpha1.TenantRouteTable, err error) {
	next := &v1alpha1.TenantRouteTable{ObjectMeta: metav1.ObjectMeta{Name: v1alpha1.RouteTableName}}
	if old != nil {
		*next = *old
	}
	spec := table.Spec()
	if maps.Equal(next.Spec.Tenants, spec.Tenants) && maps.Equal(next.Spec.Index, spec.Index) {
		return old, nil
	}
	next.Spec = spec

	client := t.cluster.Tenancy.TenancyV1alpha1().TenantRouteTables()
	if old == nil {
		stored, err = client.Create(ctx, next, apply.CreateOptions)
	} else {
		stored, err = client.Update(ctx, next, apply.UpdateOptions)
	}
	switch {
	case err == nil:
		t.notBefore = time.Now().Add(max(time.Until(t.notBefore), -pauseCredit) + time.Duration(table.Bytes())*pausePerByte)
		return stored, nil
	case old == nil && apierrors.IsNotFound(err):
		return nil, status.Fail(v1alpha1.ReasonAPIError, "The CRD %s is not installed, so no routes can be held. Apply deploy/install.yaml or upgrade the chart.", routeTableDefinition)
	case apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) || apierrors.IsNotFound(err):
		// The watch will not announce a version that was read here first.
		defer t.askFor(settleTable)
		if _, _, err = t.stored.Refresh(ctx, client, "", v1alpha1.RouteTableName); err == nil {
			return nil, apply.ErrStale
		}
	}
	return nil, fmt.Errorf("cannot write TenantRouteTable %s: %w", v1alpha1.RouteTableName, err)
}
