package routes

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// Assign gives the tenants their routes, and says for each that cannot have them why not.
//
// A tenant gets all that it asks for, or keeps what it had. The holder of a route
// wins over whoever else asks for it, and the older tenant wins a route that is free.
func Assign(asks []Ask) (*Assignment, map[string]*status.Problem) {
	asks = slices.SortedFunc(slices.Values(asks), func(a, b Ask) int {
		return cmp.Or(cmp.Compare(a.rank(), b.rank()), a.created.Compare(b.created), cmp.Compare(a.tenant, b.tenant))
	})

	// First each tenant reserves what it has and still wants. The rest is let go, so that two tenants can swap.
	reserved := index{}
	for _, ask := range asks {
		for _, entry := range ask.entries() {
			if withinAny(entry, ask.had) && withinAny(entry, ask.wanted) && reserved.free(ask.tenant, entry) {
				reserved.add(ask.tenant, keys(entry)...)
			}
		}
	}

	assigned, problems := newAssignment(), map[string]*status.Problem{}
	grant := func(tenant, entry string) {
		reserved.add(tenant, keys(entry)...)
		assigned.grant(tenant, entry)
	}
	for _, ask := range asks {
		assigned.held[ask.tenant], assigned.anywhere[ask.tenant] = nil, ask.anywhere
		if problem := obstacle(ask, reserved); problem != nil {
			problems[ask.tenant] = problem
			continue
		}
		for _, entry := range ask.wanted {
			grant(ask.tenant, entry)
		}
	}

	// A tenant that was refused keeps what it had and nobody was given. Where part of a route is taken, the part that it wants stays.
	for _, ask := range asks {
		if problems[ask.tenant] == nil {
			continue
		}
		for _, entry := range slices.Concat(ask.had, ask.wanted) {
			held := assigned.held[ask.tenant]
			if withinAny(entry, ask.had) && !withinAny(entry, held) && len(held) < maxEntries && valid(entry) && reserved.free(ask.tenant, entry) {
				grant(ask.tenant, entry)
			}
		}
		slices.Sort(assigned.held[ask.tenant])
	}
	return assigned, problems
}

// rank puts holders first, and among them those whose status agrees.
func (a Ask) rank() int {
	switch {
	case len(a.had) == 0:
		return 2
	case !a.confirmed:
		return 1
	}
	return 0
}

// obstacle says why a tenant cannot have what it asks for. Its members read that, so it names no other tenant and none of their routes.
func obstacle(ask Ask, reserved index) *status.Problem {
	const meanwhile = " Until then the tenant may route only inside status.routes"
	for _, entry := range ask.wanted {
		if !valid(entry) {
			return &status.Problem{Reason: v1alpha1.ReasonInvalidGuardrails, Message: fmt.Sprintf(
				"With $(NAMESPACE) filled in, route %q is too long or is the router's own: give the tenant other routes.", entry) + meanwhile}
		}
		if !reserved.free(ask.tenant, entry) {
			return &status.Problem{Reason: v1alpha1.ReasonRouteConflict, Message: fmt.Sprintf(
				"Route %s overlaps the routes of another tenant, which `kubectl tenancy doctor` names: change the routes of either.", entry) + meanwhile}
		}
	}
	return nil
}
