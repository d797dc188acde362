package plan

import (
	"slices"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// WithTeam adds what a tenant's team gives to what its profile does. team is nil where the
// tenant names none, or one that does not exist. The latter leaves the guardrails unresolved, as a missing profile does.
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

// WithoutTeam is for a tenant whose team cannot be had. A fault of its profile comes first.
func (f ProfileFacts) WithoutTeam(resolved Resolution, why *status.Problem) Resolution {
	if resolved.Unresolved != nil {
		return resolved
	}
	unresolved := f.Unresolved(why)
	unresolved.Inherited.Members, unresolved.ProfileKnown = resolved.Inherited.Members, true
	return unresolved
}

// TeamMissing is the problem of a tenant whose team does not exist.
func TeamMissing(name string) *status.Problem {
	return status.Problemf(v1alpha1.ReasonTeamNotFound,
		"TenantTeam %q does not exist: create it, or change spec.team. Until then the tenant keeps the members and the quota that it has", name)
}
