package access

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
)

// Grant is one role of one subject in one tenant.
type Grant struct {
	Tenant string `json:"tenant"`
	v1alpha1.Member
	// From names everything that gives the role: "tenant", "team NAME", "profile NAME" or "RoleBinding NAME".
	// Taking the role away means taking it out of each.
	From []string `json:"from"`
	// Bound says whether a RoleBinding gives the role now. It is false for a member whom the controller has not let in.
	Bound bool `json:"bound"`
}

// Of sets the members that a tenant should have beside the RoleBindings in its namespace. What
// those bind is the truth: it includes any role that somebody has bound by hand. With nil
// sources, only the RoleBindings count.
func Of(tenant *v1alpha1.TenantNamespace, sources *cluster.Sources, bindings []*rbacv1.RoleBinding) []Grant {
	grants := map[v1alpha1.Member]*Grant{}
	grantOf := func(member v1alpha1.Member) *Grant {
		if member.Kind == v1alpha1.MemberServiceAccount {
			member.Namespace = cmp.Or(member.Namespace, tenant.Name)
		}
		if grants[member] == nil {
			grants[member] = &Grant{Tenant: tenant.Name, Member: member}
		}
		return grants[member]
	}
	if sources != nil && !standing.Leaving(tenant) {
		for _, source := range []struct {
			origin  plan.Origin
			members []v1alpha1.Member
		}{
			{plan.FromTenant, tenant.Spec.Members},
			{plan.FromTeam, sources.TeamMembers(tenant)},
			{plan.FromProfile, sources.Inherited(tenant).Members},
		} {
			for _, member := range source.members {
				grant := grantOf(member)
				grant.From = append(grant.From, sources.Name(source.origin, tenant))
			}
		}
	}
	for _, binding := range bindings {
		role, ours := roleOf(binding), marks.OwnerOf(binding) == marks.Ours
		if fixed := plan.Names.Find(plan.KindRoleBinding, binding.Name); ours && fixed.Conditions != nil && !fixed.IsGuardrail() {
			continue // It is Fission's own access.
		}
		ours = ours && binding.Name == binding.RoleRef.Name
		for _, subject := range binding.Subjects {
			grant := grantOf(v1alpha1.Member{Kind: v1alpha1.MemberKind(subject.Kind), Name: subject.Name, Namespace: subject.Namespace, Role: role})
			// Our own binding has a subject that nothing lists while a profile or team is missing, and after TrackOnly.
			if grant.Bound = true; !ours || len(grant.From) == 0 {
				grant.From = append(grant.From, "RoleBinding "+binding.Name)
			}
		}
	}
	var all []Grant
	for _, member := range slices.SortedFunc(maps.Keys(grants), compare) {
		grant := *grants[member]
		grant.From = slices.Compact(grant.From)
		all = append(all, grant)
	}
	return all
}

// roleOf names a member's role as the API does, and any other as KIND/NAME.
func roleOf(binding *rbacv1.RoleBinding) v1alpha1.MemberRole {
	for _, role := range plan.Roles {
		if binding.RoleRef.Kind == "ClusterRole" && binding.RoleRef.Name == plan.RoleName(role) {
			return role
		}
	}
	return v1alpha1.MemberRole(binding.RoleRef.Kind + "/" + binding.RoleRef.Name)
}

func compare(a, b v1alpha1.Member) int {
	// The other roles come after the members'.
	rank := func(role v1alpha1.MemberRole) int { return slices.Index(append(slices.Clone(plan.Roles), role), role) }
	return cmp.Or(cmp.Compare(rank(a.Role), rank(b.Role)), cmp.Compare(a.Role, b.Role),
		cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Namespace, b.Namespace), cmp.Compare(a.Name, b.Name))
}

// Subject is the name by which the API server knows whoever holds the grant.
func (g Grant) Subject() string {
	if g.Kind == v1alpha1.MemberServiceAccount {
		return "system:serviceaccount:" + g.Namespace + ":" + g.Name
	}
	return g.Name
}

// Reaches says whether the grant is to one of some users or groups. Kubernetes does not
// store who is in a group, so a user's groups count only where they are given too, or are those that the API server adds.
func (g Grant) Reaches(users, groups []string) bool {
	if g.Kind == v1alpha1.MemberGroup {
		return slices.Contains(groups, g.Name) || slices.ContainsFunc(users, func(user string) bool {
			account, isAccount := strings.CutPrefix(user, "system:serviceaccount:")
			namespace, _, _ := strings.Cut(account, ":")
			return g.Name == "system:authenticated" || (isAccount && (g.Name == "system:serviceaccounts" || g.Name == "system:serviceaccounts:"+namespace))
		})
	}
	return slices.Contains(users, g.Subject())
}
