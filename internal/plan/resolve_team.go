package plan

import (
	"slices"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// WithTeam adds what a tenant's team gives to what its profile does. team is nil where the
// tenant names none, or one that does not exist. That holds the tenant, as a missing profile does.
func (f ProfileFacts) WithTeam(resolved Resolution, team *v1alpha1.TenantTeam) Resolution {
	switch name := f.Tenant.Spec.Team; {
	case name == "" || resolved.Hold != nil:
	case team == nil:
		return f.Hold(TeamMissing(name))
	default:
		resolved.Inherited.Members = slices.Concat(resolved.Inherited.Members, team.Spec.Members)
		resolved.Wanted.Members = slices.Concat(resolved.Wanted.Members, team.Spec.Members)
	}
	return resolved
}
