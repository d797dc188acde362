package budgets

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// Books say who takes how much of each team's budget.
type Books struct {
	// Team finds a team.
	Team func(name string) (*v1alpha1.TenantTeam, bool)
	// Tenants lists those that count toward a team: see InTeam.
	Tenants func(team string) []*v1alpha1.TenantNamespace
	// Taken is at least what the function Taken gives.
	Taken func(tenant *v1alpha1.TenantNamespace, team string) v1alpha1.ResourceList
	// Asked is the quota for which a tenant waits in the team that its spec names, if that is known.
	Asked func(tenant *v1alpha1.TenantNamespace) (v1alpha1.ResourceList, bool)
}

// Fit says why a tenant may not have a quota in the team that its spec names, or returns nil.
func (b Books) Fit(tenant *v1alpha1.TenantNamespace, quota v1alpha1.ResourceList) *status.Problem {
	team, found := b.Team(tenant.Spec.Team)
	if !found {
		return plan.TeamMissing(tenant.Spec.Team)
	}
	// Most syncs change nothing, and need not add up the team. Beside others who take the whole budget, only those pass.
	if allot(team, tenant, quota, []v1alpha1.ResourceList{team.Spec.Budget}) == nil {
		return nil
	}
	moves := tenant.Status.Team != "" && tenant.Status.Team != team.Name
	var others []v1alpha1.ResourceList
	for _, other := range b.Tenants(team.Name) {
		// Tenants that trade teams would each wait for the other to leave.
		if other.Name != tenant.Name && (!moves || !b.canLeave(other, team.Name)) {
			others = append(others, b.Taken(other, team.Name))
		}
	}
	return allot(team, tenant, quota, others)
}

// canLeave says whether a tenant is moving out of a team, and waits for a quota that fits its new one beside those who are to stay there.
func (b Books) canLeave(tenant *v1alpha1.TenantNamespace, from string) bool {
	to, found := b.Team(tenant.Spec.Team)
	quota, asked := b.Asked(tenant)
	if !found || !asked || to.Name == from {
		return false
	}
	var staying []v1alpha1.ResourceList
	for _, other := range b.Tenants(to.Name) {
		if other.Name != tenant.Name && other.Spec.Team == to.Name {
			staying = append(staying, b.Taken(other, to.Name))
		}
	}
	return allot(to, tenant, quota, staying) == nil
}

// Account is one tenant, for Settle.
type Account struct {
	Tenant *v1alpha1.TenantNamespace
	// InPlace is the ResourceQuota that it has, or nil.
	InPlace *corev1.ResourceQuota
	// Asks says whether its sync would ask for Quota.
	Asks  bool
	Quota v1alpha1.ResourceList
}

// Settle plays through what the controller does: it calls Fit for each tenant that asks, until no more of them fit. It returns the
// refusals, by tenant. It goes by the order of the names, so where a budget does not suffice, the controller may refuse other tenants.
func Settle(teams map[string]*v1alpha1.TenantTeam, accounts map[string]Account) map[string]*status.Problem {
	accounts = maps.Clone(accounts)
	byTeam, waiting := map[string][]string{}, []string{}
	for _, name := range slices.Sorted(maps.Keys(accounts)) {
		for _, team := range InTeam(accounts[name].Tenant) {
			byTeam[team] = append(byTeam[team], name)
		}
		if accounts[name].Asks {
			waiting = append(waiting, name)
		}
	}
	books := Books{
		Team: func(name string) (*v1alpha1.TenantTeam, bool) { return teams[name], teams[name] != nil },
		Tenants: func(team string) (tenants []*v1alpha1.TenantNamespace) {
			for _, name := range byTeam[team] {
				if tenant := accounts[name].Tenant; slices.Contains(InTeam(tenant), team) {
					tenants = append(tenants, tenant)
				}
			}
			return tenants
		},
		Taken: func(tenant *v1alpha1.TenantNamespace, team string) v1alpha1.ResourceList {
			return Taken(tenant, team, accounts[tenant.Name].InPlace)
		},
		Asked: func(tenant *v1alpha1.TenantNamespace) (v1alpha1.ResourceList, bool) {
			return accounts[tenant.Name].Quota, accounts[tenant.Name].Asks
		},
	}

	// One tenant's lower quota makes room for another's, so those that were refused try again.
	refusals := map[string]*status.Problem{}
	for tried := 0; tried != len(waiting); {
		tried = len(waiting)
		waiting = slices.DeleteFunc(waiting, func(name string) (granted bool) {
			tenant, quota := new(*accounts[name].Tenant), accounts[name].Quota
			if tenant.Spec.Team != "" {
				if refusals[name] = books.Fit(tenant, quota); refusals[name] != nil {
					return false
				}
			}
			tenant.Status.Team, tenant.Status.Allotted = tenant.Spec.Team, quota
			accounts[name] = Account{Tenant: tenant}
			return true
		})
	}
	return refusals
}

// Contested names the tenants of which the controller may refuse others than Settle does, because one that is refused would fit if it came first.
func Contested(teams map[string]*v1alpha1.TenantTeam, accounts map[string]Account) (names []string) {
	refusals, behind, growers := Settle(teams, accounts), maps.Clone(accounts), map[string][]string{}
	for name, account := range accounts {
		team := teams[account.Tenant.Spec.Team]
		// Beside others who take the whole budget, only a tenant that asks for no more passes.
		if team != nil && account.Asks && refusals[name] == nil && allot(team, account.Tenant, account.Quota, []v1alpha1.ResourceList{team.Spec.Budget}) != nil {
			account.Asks = false
			behind[name], growers[team.Name] = account, append(growers[team.Name], name)
		}
	}
	for name, refusal := range refusals {
		team := accounts[name].Tenant.Spec.Team
		if refusal == nil || len(growers[team]) == 0 {
			continue
		}
		// Each is tried without the others that were refused.
		first := maps.Clone(behind)
		maps.DeleteFunc(first, func(_ string, account Account) bool { return !slices.Contains(InTeam(account.Tenant), team) })
		for other, account := range first {
			account.Asks = account.Asks && (other == name || refusals[other] == nil)
			first[other] = account
		}
		if Settle(teams, first)[name] == nil {
			names = append(append(names, name), growers[team]...)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
