package routes

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// Ask is what one tenant asks for.
type Ask struct {
	tenant  string
	created time.Time
	// wanted is what its spec and profile say, and recorded is what its status says that it holds.
	wanted, recorded []string
	// frozen says that the tenant keeps what it holds, whatever it wants.
	frozen bool
}

// AskOf says what a tenant asks for. The namespace is nil where it does not exist.
func AskOf(tenant *v1alpha1.TenantNamespace, namespace *corev1.Namespace, guardrails plan.Resolution) Ask {
	// A namespace takes with it the label that picked the profile.
	deleted := namespace == nil && tenant.Status.NamespaceUID != ""
	wanted := guardrails.Wanted.Routes
	if plan.Leaving(tenant) {
		wanted = tenant.Spec.Routes // No profile is in force for it.
	}
	return Ask{
		tenant: tenant.Name, created: tenant.CreationTimestamp.Time,
		wanted: entriesOf(tenant.Name, wanted), recorded: entriesOf(tenant.Name, tenant.Status.Routes),
		frozen: plan.Leaving(tenant) || guardrails.Hold != nil || deleted,
	}
}

// Tenant names who asks.
func (a Ask) Tenant() string { return a.tenant }

// Equal says whether two Asks of one tenant get the same answer.
func (a Ask) Equal(b Ask) bool { return a.frozen == b.frozen && slices.Equal(a.wanted, b.wanted) }

// Met says whether the tenant holds just what it asks for, so that Assign would change nothing for it.
func (t *Table) Met(ask Ask) bool {
	held, confined := t.held[ask.tenant]
	_, wanted := t.terms(ask)
	return slices.Equal(held, wanted) && confined == (len(wanted) > 0)
}

// Rival names a tenant that holds routes which overlap those that another asks for.
func (t *Table) Rival(ask Ask) (tenant, route string, found bool) {
	for _, entry := range ask.wanted {
		if tenant, found := t.index.other(ask.tenant, overlapping(entry, true)); found {
			return tenant, entry, true
		}
	}
	return "", "", false
}

// terms returns what a tenant has and what it is to have. Its status stands in for a table that was lost.
func (t *Table) terms(ask Ask) (had, wanted []string) {
	had, listed := t.held[ask.tenant]
	if !listed {
		had = ask.recorded
	}
	if ask.frozen && len(had) > 0 {
		return had, had
	}
	return had, ask.wanted
}

// Assign gives the tenants their routes, and says for each that cannot have them why not.
// It takes the Asks of all tenants: one that is left out loses its routes.
//
// A tenant gets all that it asks for, or keeps what it had. The holder of a route
// wins over whoever else asks for it, and the older tenant wins a route that is free.
func (t *Table) Assign(asks []Ask) (*Table, map[string]*plan.Problem) {
	next, asks := t.keep(asks)
	slices.SortFunc(asks, func(a, b Ask) int {
		return cmp.Or(cmp.Compare(t.rank(a), t.rank(b)), a.created.Compare(b.created), cmp.Compare(a.tenant, b.tenant))
	})

	// First each tenant reserves what it has and still wants. The rest is let go, so that two tenants can swap.
	reserved, room := next.index.clone(), spaceBeside(next)
	for _, ask := range asks {
		had, wanted := t.terms(ask)
		room.take(had, room.growth(ask.tenant, nil, had))
		if _, listed := t.held[ask.tenant]; listed && len(had) == 0 {
			room.left -= lineBytes(ask.tenant)
		}
		for _, entry := range slices.Concat(had, wanted) {
			if withinAny(entry, had) && withinAny(entry, wanted) && reserved.free(ask.tenant, entry) {
				reserved.add(ask.tenant, keys(entry)...)
			}
		}
	}

	problems := map[string]*plan.Problem{}
	for _, ask := range asks {
		had, wanted := t.terms(ask)
		growth := room.growth(ask.tenant, had, wanted)
		if problem := obstacle(ask.tenant, wanted, reserved, growth > max(room.left, 0)); problem != nil {
			problems[ask.tenant] = problem
			continue
		}
		room.take(wanted, growth)
		for _, entry := range wanted {
			reserved.add(ask.tenant, keys(entry)...)
			next.grant(ask.tenant, entry)
		}
	}

	// A tenant that was refused stays confined, to what it had and nobody was given.
	for _, ask := range asks {
		if problems[ask.tenant] == nil {
			continue
		}
		had, wanted := t.terms(ask)
		if _, listed := t.held[ask.tenant]; !listed && len(had) == 0 && !room.takeLine(ask.tenant) {
			continue // In a full table, even saying so would fail everybody's next write.
		}
		next.confine(ask.tenant, had, wanted, reserved)
	}
	return next, problems
}

// keep returns a table of the tenants that hold just what they ask for, and the Asks of the rest.
// Nothing can take a route from the first, who are nearly all, so Assign need not weigh them.
func (t *Table) keep(asks []Ask) (kept *Table, open []Ask) {
	kept = &Table{held: make(map[string][]string, len(t.held)), index: t.index.clone(), assigned: true}
	for _, ask := range asks {
		held, listed := t.held[ask.tenant]
		switch {
		case listed && t.Met(ask) && (t.assigned || obstacle(ask.tenant, held, t.index, false) == nil):
			kept.held[ask.tenant] = held
		case listed || len(ask.wanted)+len(ask.recorded) > 0:
			open = append(open, ask)
		}
	}

	dropped := func(tenant string) bool { return kept.held[tenant] == nil }
	stale := sets.New[string]()
	for tenant, entries := range t.held {
		if dropped(tenant) {
			for _, entry := range entries {
				stale.Insert(keys(entry)...)
			}
		}
	}
	for key := range stale {
		if kept.index[key] = slices.DeleteFunc(slices.Clone(t.index[key]), dropped); len(kept.index[key]) == 0 {
			delete(kept.index, key)
		}
	}
	return kept, open
}

// confine gives a refused tenant what is still free of its former routes. Where part of one is taken, the part that it wants stays.
func (t *Table) confine(tenant string, had, wanted []string, reserved index) {
	t.held[tenant] = nil
	for _, entry := range slices.Concat(had, wanted) {
		kept := withinAny(entry, had) && !withinAny(entry, t.held[tenant]) && len(t.held[tenant]) < maxEntries
		if kept && valid(entry) && reserved.free(tenant, entry) {
			reserved.add(tenant, keys(entry)...)
			t.grant(tenant, entry)
		}
	}
	slices.Sort(t.held[tenant])
}

// rank puts the tenants that the table lists first, since a status can be out of date.
func (t *Table) rank(ask Ask) int {
	if len(t.held[ask.tenant]) > 0 {
		return 0
	}
	return 1
}

func (t *Table) grant(tenant, entry string) {
	t.held[tenant] = append(t.held[tenant], entry)
	t.index.add(tenant, keys(entry)...)
}

// obstacle says why a tenant cannot have these entries. Its members read that, so it names no other tenant and none of their routes.
func obstacle(tenant string, wanted []string, reserved index, full bool) *plan.Problem {
	const meanwhile = " Until then the tenant may route only inside status.routes"
	for _, entry := range wanted {
		if !valid(entry) {
			return &plan.Problem{Reason: v1alpha1.ReasonInvalidGuardrails, Message: fmt.Sprintf(
				"With $(NAMESPACE) filled in, route %q is too long or is the router's own: change the tenant's routes.", entry) + meanwhile}
		}
		if !reserved.free(tenant, entry) {
			return &plan.Problem{Reason: v1alpha1.ReasonRouteConflict, Message: fmt.Sprintf(
				"Route %s overlaps the routes of another tenant, which `kubectl tenancy doctor` names: change the routes of either.", entry) + meanwhile}
		}
	}
	if full {
		return &plan.Problem{Reason: v1alpha1.ReasonRouteTableFull, Message: "The routes of all tenants have reached their limit of 1.5 MB: " +
			"replace many entries with one wildcard or shorter prefix, or delete offboarded TenantNamespaces. Until then the tenant keeps the routes that it has"}
	}
	return nil
}
