package usage

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/budgets"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// Report is the output of kubectl tenancy usage.
type Report struct {
	Tenants []Tenant `json:"tenants"`
	Teams   []Team   `json:"teams,omitempty"`
}

// Tenant is what one tenant uses.
type Tenant struct {
	Name      string     `json:"name"`
	Team      string     `json:"team,omitempty"`
	Resources []Resource `json:"resources,omitempty"`
}

// Team is what a team's tenants use together.
type Team struct {
	Name      string     `json:"name"`
	Tenants   int        `json:"tenants"`
	Resources []Resource `json:"resources,omitempty"`
}

// Resource is one key of a quota.
type Resource struct {
	Name string `json:"name"`
	// Used is nil until Kubernetes has counted it.
	Used *resource.Quantity `json:"used,omitempty"`
	// Limit is a tenant's quota, or the sum of the quotas in a team.
	Limit *resource.Quantity `json:"limit,omitempty"`
	// Budget is set for a team whose budget has the key.
	Budget *resource.Quantity `json:"budget,omitempty"`
}

// Of reads the ResourceQuotas of one namespace, whoever made them. Where several have a key, the
// lowest limit is the one that bites. One with scopes counts only some pods, and is left out.
func Of(quotas []*corev1.ResourceQuota) []Resource {
	byName := map[string]Resource{}
	for _, quota := range quotas {
		if len(quota.Spec.Scopes) > 0 || quota.Spec.ScopeSelector != nil {
			continue
		}
		for _, name := range slices.Sorted(maps.Keys(quota.Spec.Hard)) {
			limit := quota.Spec.Hard[name]
			key := spelling(byName, string(name))
			r := byName[key]
			if r.Limit == nil || limit.Cmp(*r.Limit) < 0 {
				r.Limit = &limit
			}
			if used, counted := quota.Status.Used[name]; counted {
				r.Used = &used
			}
			byName[key] = r
		}
	}
	return sorted(byName)
}

// ByTenant gives the usage of each tenant, from the ResourceQuotas of each namespace.
func ByTenant(all []*v1alpha1.TenantNamespace, quotas map[string][]*corev1.ResourceQuota) []Tenant {
	tenants := []Tenant{}
	for _, tenant := range all {
		tenants = append(tenants, Tenant{tenant.Name, cmp.Or(tenant.Status.Team, tenant.Spec.Team), Of(quotas[tenant.Name])})
	}
	return tenants
}

// ByTeam adds up all the tenants of each team that has a selected one.
func ByTeam(selected, all []Tenant, teams map[string]*v1alpha1.TenantTeam) []Team {
	tenantsOf := map[string][]Tenant{}
	for _, tenant := range selected {
		tenantsOf[tenant.Team] = nil
	}
	delete(tenantsOf, "")
	for _, tenant := range all {
		if others, shown := tenantsOf[tenant.Team]; shown {
			tenantsOf[tenant.Team] = append(others, tenant)
		}
	}
	var sums []Team
	for _, name := range slices.Sorted(maps.Keys(tenantsOf)) {
		byName := map[string]Resource{}
		if team := teams[name]; team != nil {
			// A budget that cannot be read is shown as none. The team's status says why.
			if budget, _ := plan.Quota("", v1alpha1.Guardrails{Quota: team.Spec.Budget}); budget != nil {
				for key, amount := range budget.Spec.Hard {
					byName[string(key)] = Resource{Budget: &amount}
				}
			}
		}
		for _, tenant := range tenantsOf[name] {
			for _, r := range tenant.Resources {
				key := spelling(byName, r.Name)
				sum := byName[key]
				byName[key] = Resource{Used: add(sum.Used, r.Used), Limit: add(sum.Limit, r.Limit), Budget: sum.Budget}
			}
		}
		sums = append(sums, Team{name, len(tenantsOf[name]), sorted(byName)})
	}
	return sums
}

// spelling returns the name under which a resource is listed already, since Kubernetes has two for many.
func spelling(byName map[string]Resource, name string) string {
	for _, other := range budgets.Spellings(name) {
		if _, listed := byName[other]; listed {
			return other
		}
	}
	return name
}

// Fullest is the highest share of a limit that is in use, in per cent and rounded down, so
// that 100 means full. A limit of zero forbids a thing, and does not count as full.
func Fullest(resources []Resource) (percent int, known bool) {
	for _, r := range resources {
		if r.Used != nil && !r.Limit.IsZero() {
			// The slack keeps 290m of 1 from coming out as 28.
			share := 100*r.Used.AsApproximateFloat64()/r.Limit.AsApproximateFloat64() + 1e-9
			percent, known = max(percent, int(share)), true
		}
	}
	return percent, known
}

func add(a, b *resource.Quantity) *resource.Quantity {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	sum := a.DeepCopy()
	sum.Add(*b)
	return &sum
}

func sorted(byName map[string]Resource) []Resource {
	var resources []Resource
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		r := byName[name]
		r.Name = name
		resources = append(resources, r)
	}
	return resources
}
