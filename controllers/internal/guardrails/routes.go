package guardrails

import (
	"context"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/queue"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/status"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/teams"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/routes"
)

// Routes gives tenants their hosts and path prefixes. The admission policy does the enforcing.
type Routes struct {
	table *routeTable
	risks *routeRisks
	// chores is for what no tenant's sync would do, such as freeing the routes of one that is gone.
	chores *queue.Queue
}

// The keys of Routes.chores.
const (
	settleTable = "table"
	// checkTable is settleTable, unless the stored version is one that this process settled.
	checkTable   = "version"
	scanTriggers = "triggers"
)

func newRoutes(c *cluster.Cluster, teams *teams.Teams) *Routes {
	r := &Routes{chores: c.NewQueue("routes")}
	r.risks = newRouteRisks(c, func() { r.chores.Add(scanTriggers, queue.Bulk) })
	r.table = newRouteTable(c, teams.Cache, func(chore string) { r.chores.Add(chore, queue.Bulk) }, r.risks.watch)
	return r
}

// Run does the chores until ctx ends.
func (r *Routes) Run(ctx context.Context) {
	start := func() {
		r.chores.Add(checkTable, queue.Bulk)
		r.chores.Add(scanTriggers, queue.Bulk)
	}
	r.chores.Run(ctx, start, func(ctx context.Context, chore string) error {
		if err := r.table.stored.Sync(ctx); err != nil {
			return err
		}
		if chore == scanTriggers {
			return r.risks.scan(ctx, r.table)
		}
		_, err := r.table.settle(ctx, "", func(now *ruling) bool { return chore == checkTable && now.settledHere() })
		return err
	})
}

// enforceRoutes has the table say what the tenant is to hold, and tells in its status what it does hold.
func (g *Guardrails) enforceRoutes(ctx context.Context, p *apply.Pass) error {
	r := g.Routes
	defer r.warn(ctx, p)
	ask := routes.AskOf(p.Tenant, p.Namespace, p.Guardrails)
	if p.Deleted() || (p.Guardrails.Wanted.Routes == nil && p.Tenant.Status.Routes == nil && r.table.current().Met(ask)) {
		// No fault of the table's may fail a tenant that has nothing to do with it.
		return nil
	}

	ruling, err := r.table.settle(ctx, p.Name, func(now *ruling) bool {
		_, answered := now.answer(ask)
		return answered
	})
	if err != nil {
		return err
	}
	p.Amend(func(status *v1alpha1.TenantNamespaceStatus) { status.Routes = ruling.Of(p.Name) })
	problem, answered := ruling.answer(ask)
	if !answered {
		// The tenant or its profile has changed since this sync began.
		p.AgainIn(timing.FirstRetry)
		return status.Wait(v1alpha1.ReasonProvisioning, "The tenant's routes are being recorded.")
	}
	return fail(problem)
}

// keepRoutes removes nothing: an offboarded tenant holds its routes for as long as its TenantNamespace exists.
func (g *Guardrails) keepRoutes(_ context.Context, p *apply.Pass) error {
	r := g.Routes
	ruling := r.table.current()
	if _, answered := ruling.answer(routes.AskOf(p.Tenant, p.Namespace, p.Guardrails)); !answered {
		r.chores.Add(settleTable, queue.Bulk)
	} else if held := ruling.Of(p.Name); held != nil {
		p.Amend(func(status *v1alpha1.TenantNamespaceStatus) { status.Routes = held })
	}
	return nil
}

// recall keeps status.routes true where no guardrail is enforced, as for a tenant that has lost its namespace.
// The table is written before the status, which could otherwise go on naming routes that another tenant now holds.
func (r *Routes) recall(ctx context.Context, p *apply.Pass) {
	if p.Tenant.Status.Routes == nil || r.table.stored.Sync(ctx) != nil {
		return
	}
	if held := r.table.current().Of(p.Name); held != nil {
		p.Amend(func(status *v1alpha1.TenantNamespaceStatus) { status.Routes = held })
	} else {
		r.chores.Add(settleTable, queue.Bulk)
	}
}

// warn raises RoutesAtRisk. What cannot be read leaves that as it was, and readiness tells why.
func (r *Routes) warn(ctx context.Context, p *apply.Pass) {
	stored := meta.FindStatusCondition(p.Before.Conditions, v1alpha1.ConditionRoutesAtRisk)
	var err error
	if stored != nil {
		err = r.table.stored.Sync(ctx)
	}
	var reason, message string
	if err == nil {
		reason, message, err = r.risks.of(ctx, r.table, p.Name)
	}
	if err != nil && stored != nil {
		reason, message = stored.Reason, stored.Message
	}
	if reason != "" {
		p.Raise(plan.Warning{Condition: v1alpha1.ConditionRoutesAtRisk, Reason: reason, Message: message})
	}
}
