package routes

import (
	"maps"
	"slices"
	"strings"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// PolicyName is the name of the admission policy that enforces the table, and of its binding.
const PolicyName = "fission-tenancy-routes"

// Table says which tenant holds which routes. No two tenants' routes overlap. It does not change once it is made.
type Table struct {
	// held has the entries of each tenant that has routes. One with none may route nothing.
	held  map[string][]string
	index index
	// assigned says that Assign made the table. One that was read may have been edited into overlapping.
	assigned bool
}

// Read opens the stored table, which is nil where no tenant has routes.
func Read(stored *v1alpha1.TenantRouteTable) *Table {
	table := &Table{held: map[string][]string{}, index: index{}}
	if stored == nil {
		return table
	}
	for _, tenant := range slices.Sorted(maps.Keys(stored.Spec.Tenants)) {
		entries := strings.Fields(strings.ReplaceAll(stored.Spec.Tenants[tenant], "$", tenant))
		table.held[tenant] = entries
		for _, entry := range entries {
			table.index.add(tenant, keys(entry)...)
		}
	}
	return table
}

// Spec is the table as it is stored.
func (t *Table) Spec() v1alpha1.TenantRouteTableSpec {
	spec := v1alpha1.TenantRouteTableSpec{Tenants: make(map[string]string, len(t.held)), Index: make(map[string]int32, len(t.index))}
	for tenant, entries := range t.held {
		spec.Tenants[tenant] = abridge(tenant, entries)
	}
	for key, holders := range t.index {
		spec.Index[key] = int32(len(holders))
	}
	return spec
}

func abridge(tenant string, entries []string) string {
	return strings.ReplaceAll(strings.Join(entries, " "), tenant, "$")
}

// Empty says whether no tenant has routes.
func (t *Table) Empty() bool { return len(t.held) == 0 }

// Of returns the routes that a tenant holds. They are nil where it has none, and empty where it may route nothing.
func (t *Table) Of(tenant string) *v1alpha1.Routes {
	if entries, confined := t.held[tenant]; confined {
		return routesOf(entries)
	}
	return nil
}

// Agrees says whether a tenant holds the same in both tables.
func (t *Table) Agrees(other *Table, tenant string) bool {
	here, listedHere := t.held[tenant]
	there, listedThere := other.held[tenant]
	return listedHere == listedThere && slices.Equal(here, there)
}

// Bytes is about the size of the table as it is stored.
func (t *Table) Bytes() int { return capacity - spaceBeside(t).left }

// Refused returns the first claim of a trigger that lies outside its tenant's routes, or inside another's.
func (t *Table) Refused(trigger *fission.Trigger) (Claim, bool) {
	if t.Empty() {
		return Claim{}, false
	}
	own, confined := t.held[trigger.Namespace]
	for _, claim := range claimsOf(trigger.Spec) {
		if claim.host != "" && withinAny(claim.host, own) {
			continue
		}
		_, taken := t.index.other(trigger.Namespace, claim.keys())
		// A wildcard that is wider than the tenant's own hosts is not its own.
		spills := claim.host != "" && len(t.index[below(claim.host)]) > 0
		if claim.host == anyHost || taken || spills || (confined && !withinAny(claim.path, own)) {
			return claim, true
		}
	}
	return Claim{}, false
}

// Invaded lists the other tenants into whose routes a trigger reaches.
func (t *Table) Invaded(trigger *fission.Trigger) []string {
	var tenants []string
	for _, claim := range claimsOf(trigger.Spec) {
		switch {
		case claim.host == anyHost:
			tenants = slices.AppendSeq(tenants, maps.Keys(t.held))
		case claim.host == "" || !withinAny(claim.host, t.held[trigger.Namespace]):
			for _, key := range claim.keys() {
				tenants = append(tenants, t.index[key]...)
			}
		}
	}
	slices.Sort(tenants)
	return slices.DeleteFunc(slices.Compact(tenants), func(tenant string) bool { return tenant == trigger.Namespace })
}

// keys lists the keys of the entries that a claim overlaps.
func (c Claim) keys() []string {
	if c.host == "" {
		return overlapping(c.path, c.open)
	}
	return append(overlapping(c.host, true), overlapping(c.path, c.open)...)
}
