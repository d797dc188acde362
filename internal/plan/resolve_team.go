package plan

import (
	"slices"
	"strings"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/previews"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// WithTeam adds what a tenant's team gives to what its profile does. team is nil where the
// tenant names none, or one that does not exist. The latter leaves the guardrails unresolved, as a missing profile does.
func (f ProfileFacts) WithTeam(resolved Resolution, team *v1alpha1.TenantTeam) Resolution {
	switch name := f.Tenant.Spec.Team; {
	case name == "":
		resolved.TeamKnown = true
	case team != nil:
		var unset []string
		resolved.TeamMembers, unset = TeamMembers(f.Tenant, team)
		resolved.Wanted.Members, resolved.TeamKnown = slices.Concat(resolved.Wanted.Members, resolved.TeamMembers), true
		resolved.Idle = slices.DeleteFunc(slices.Clone(resolved.Idle), func(entry string) bool { return slices.Contains(unset, entry) })
	default:
		return f.WithoutTeam(resolved, TeamMissing(name))
	}
	return resolved
}

// TeamMembers returns the members that a tenant has from its team, and the entries of spec.unset that leave some out.
// Those go by name, since the entry members alone means the profile's.
func TeamMembers(tenant *v1alpha1.TenantNamespace, team *v1alpha1.TenantTeam) (members []v1alpha1.Member, unset []string) {
	members = team.Spec.Members
	if _, isPreview := previews.Of(tenant); isPreview && team.Spec.Previews != nil {
		members = slices.Concat(members, team.Spec.Previews.Members)
	}
	if len(tenant.Spec.Unset) == 0 {
		return members, nil
	}
	return slices.DeleteFunc(slices.Clone(members), func(member v1alpha1.Member) bool {
		entry := path("members", member.Name)
		leftOut := slices.ContainsFunc(tenant.Spec.Unset, func(asked v1alpha1.ProfileEntry) bool { return strings.TrimSpace(string(asked)) == entry })
		if leftOut {
			unset = append(unset, entry)
		}
		return leftOut
	}), unset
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
