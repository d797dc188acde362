package routes

import (
	"maps"
	"slices"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// PolicyName is the name of the admission policy that holds HTTPTriggers to their tenant's routes, and of its binding.
const PolicyName = "fission-tenancy-routes"

// Assignment says which tenant holds which routes. No two tenants' routes overlap. It does not change once Assign has made it.
type Assignment struct {
	// held has the entries of each tenant. One with none may route nothing.
	held     map[string][]string
	anywhere map[string]bool
	index    index
}

func newAssignment() *Assignment {
	return &Assignment{held: map[string][]string{}, anywhere: map[string]bool{}, index: index{}}
}

func (a *Assignment) grant(tenant, entry string) {
	a.held[tenant] = append(a.held[tenant], entry)
	a.index.add(tenant, keys(entry)...)
}

// Of returns the routes that a tenant holds. They are nil for a namespace that is no tenant.
func (a *Assignment) Of(tenant string) *v1alpha1.Routes {
	entries, isTenant := a.held[tenant]
	if !isTenant {
		return nil
	}
	return Answer{Routes: entries, Anywhere: a.anywhere[tenant]}.Status()
}

// Equal says whether every tenant holds the same in both.
func (a *Assignment) Equal(other *Assignment) bool {
	return maps.EqualFunc(a.held, other.held, slices.Equal) && maps.Equal(a.anywhere, other.anywhere)
}

// Rival names a tenant that holds routes which overlap those that another asks for.
func (a *Assignment) Rival(ask Ask) (tenant, route string, found bool) {
	for _, entry := range ask.wanted {
		if tenant, found := a.index.other(ask.tenant, overlapping(entry, true)); found {
			return tenant, entry, true
		}
	}
	return "", "", false
}

// Outside lists what a trigger claims beyond the routes that its namespace holds.
func (a *Assignment) Outside(trigger *fission.Trigger) []Claim {
	return Outside(trigger, a.held[trigger.Namespace])
}

// Refused returns the first claim of a tenant's trigger that lies outside its routes. In a namespace that is no tenant, the policy goes by who writes.
func (a *Assignment) Refused(trigger *fission.Trigger) (Claim, bool) {
	_, isTenant := a.held[trigger.Namespace]
	if outside := a.Outside(trigger); isTenant && !a.anywhere[trigger.Namespace] && len(outside) > 0 {
		return outside[0], true
	}
	return Claim{}, false
}

// Invaded lists the other tenants into whose routes a trigger reaches.
func (a *Assignment) Invaded(trigger *fission.Trigger) []string {
	var tenants []string
	for _, claim := range a.Outside(trigger) {
		if claim.host == anyHost {
			tenants = slices.AppendSeq(tenants, maps.Keys(a.held))
		}
		for _, key := range claim.keys() {
			tenants = append(tenants, a.index[key]...)
		}
	}
	slices.Sort(tenants)
	return slices.DeleteFunc(slices.Compact(tenants), func(tenant string) bool { return tenant == trigger.Namespace })
}
