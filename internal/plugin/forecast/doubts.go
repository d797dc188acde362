package forecast

import (
	"fmt"
	"maps"
	"slices"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/budgets"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/entries"
	"github.com/fission-tenancy/fission-tenancy/internal/routes"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
)

// doubt takes back a verdict that the controller might not share. stored is the tenant as it is now, or nil.
func (w *World) doubt(effect *Effect, stored *v1alpha1.TenantNamespace, was, will *outlook, race string) {
	// Some faults show only in the status, such as a webhook's refusal.
	unforeseen := stored != nil && standing.Current(stored) && stored.Status.Phase == v1alpha1.PhaseFailed && effect.FailureBefore == nil
	if unforeseen {
		effect.FailureBefore = &Failure{stored.Status.Reason, stored.Status.Message}
	}
	fresh := append(slices.DeleteFunc(slices.Clone(will.doubts), func(doubt string) bool { return slices.Contains(was.doubts, doubt) }), w.unread(effect.Name, stored)...)
	namespace, stops := w.Namespaces[effect.Name], standing.StoppedAs(w.Tenants[effect.Name]) != ""
	closed := w.confined && namespace != nil && namespace.Labels[v1alpha1.LabelAllowed] != "true"
	const allow = "the controller may write only in namespaces with the label " + v1alpha1.LabelAllowed + "=true, which this one lacks"

	switch {
	case race != "":
		effect.Failure = &Failure{ReasonUnknown, race}
	case closed && stored == nil && !stops:
		effect.Failure = &Failure{v1alpha1.ReasonAPIError, allow}
	case effect.Failure != nil:
	case closed:
		effect.Failure = &Failure{ReasonUnknown, allow}
	case stops && (!unforeseen || standing.StoppedAs(stored) == ""):
	case len(fresh) > 0:
		effect.Failure = &Failure{ReasonUnknown, fresh[0]}
	case unforeseen && slices.ContainsFunc(effect.Changes, func(change entries.Change) bool { return change.From != "" }):
		effect.Failure = &Failure{ReasonUnknown, "it is Failed for a cause that shows only when the controller writes, and that this change may or may not end: " + stored.Status.Message}
	case unforeseen:
		effect.Failure = effect.FailureBefore
	}
}

// unread says what could keep the controller out of a namespace that is no tenant yet, and that the user may not read.
func (w *World) unread(name string, stored *v1alpha1.TenantNamespace) (doubts []string) {
	namespace := w.Namespaces[name]
	if stored != nil || namespace == nil {
		return nil
	}
	if w.confinedUnread != nil && namespace.Labels[v1alpha1.LabelAllowed] != "true" {
		doubts = append(doubts, fmt.Sprintf("whether the controller may write in the namespace cannot be read: %v", w.confinedUnread))
	}
	for _, kind := range []string{plan.KindNetworkPolicy, plan.KindSecret} {
		if w.inventory != nil && w.inventory.Unread[kind] != nil {
			doubts = append(doubts, fmt.Sprintf("whether a %s of the namespace is in the way cannot be read: %v", kind, w.inventory.Unread[kind]))
		}
	}
	return doubts
}

// races finds the tenants whose verdict depends on which the controller gets to first, and says for each what they compete for.
// several means that the edits are more than one, and so reach the controller one after the other.
func (w *World) races(former *World, before, after map[string]*outlook, several bool) map[string]string {
	races, accounts := map[string]string{}, w.accounts(after)
	contested := budgets.Contested(w.Teams, accounts)
	if several {
		// A quota that comes just before a lower budget is kept, and one that comes just after is refused.
		teams := maps.Clone(w.Teams)
		maps.Copy(teams, former.Teams)
		formerly := budgets.Settle(teams, accounts)
		for name, refusal := range budgets.Settle(w.Teams, accounts) {
			if was := before[name]; refusal != nil && formerly[name] == nil && (was == nil || !maps.Equal(was.budget.Quota, accounts[name].Quota) || was.budget.Tenant.Spec.Team != accounts[name].Tenant.Spec.Team) {
				contested = append(contested, name)
			}
		}
	}
	for _, name := range contested {
		races[name] = fmt.Sprintf("the budget of TenantTeam %q does not suffice for all that asks, so it depends on the order which tenants fail with %s: lower a quota, or raise the budget",
			w.Tenants[name].Spec.Team, v1alpha1.ReasonOverBudget)
	}
	if !several {
		return races
	}

	// Of two tenants that ask for a free route, the first to be applied gets it.
	asks := w.routeAsks()
	assigned, conflicts := routes.Assign(asks)
	held, _ := routes.Assign(former.routeAsks())
	for _, ask := range asks {
		rival, route, found := assigned.Rival(ask)
		if holder, _, wasHeld := held.Rival(ask); conflicts[ask.Tenant()] != nil && found && (!wasHeld || holder != rival) && w.Tenants[rival] != nil {
			for name, other := range map[string]string{ask.Tenant(): rival, rival: ask.Tenant()} {
				races[name] = fmt.Sprintf("it and %s both ask for route %s, and whichever comes second fails with %s: change the routes of either", other, route, v1alpha1.ReasonRouteConflict)
			}
		}
	}
	return races
}
