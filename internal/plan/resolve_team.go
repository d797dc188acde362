package plan

import (
	"slices"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// WithTeam adds what a tenant's team gives to what its profile does. team is nil where the
// tenant names none, or one that does not exist. That holds the tenant, as a missing profile does.
func (f ProfileFacts) WithTeam(resolved Resolution, team *v1alpha1.TenantTeam) Resolution {
	switch name := f.Tenant.Spec.Team; {
	case name == "":
		resolved.TeamKnown = true
	case team != nil:
		resolved.TeamMembers, resolved.TeamKnown = team.Spec.Members, true
		resolved.Wanted.Members = slices.Concat(resolved.Wanted.Members, team.Spec.Members)
	default:
		return f.WithoutTeam(resolved, TeamMissing(name))
	}
	return resolved
}

// WithoutTeam holds a tenant whose team cannot be had, unless its profile holds it already.
func (f ProfileFacts) WithoutTeam(resolved Resolution, why *Problem) Resolution {
	if resolved.Hold != nil {
		return resolved
	}
	held := f.Hold(why)
	held.Inherited.Members, held.ProfileKnown = resolved.Inherited.Members, true
	return held
}
