package guardrails

import (
	"context"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/status"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

func (*Guardrails) enforceMembers(ctx context.Context, scope *apply.Scope) error {
	return apply.Each(plan.Roles, func(role v1alpha1.MemberRole) error {
		// LockOut has the same key, so that what it took is not given back in the same sync.
		return scope.Once(plan.RoleName(role), func() error { return enforceRole(ctx, scope, role) })
	})
}

func enforceRole(ctx context.Context, scope *apply.Scope, role v1alpha1.MemberRole) error {
	name := plan.RoleName(role)
	want, known, err := wantedBinding(ctx, scope, role)
	if !known {
		return err
	}
	// Whoever has a barred role keeps it, and nobody is added.
	bar, unread := barOn(ctx, scope, role)
	if bar != nil && want != nil {
		have, _, err := scope.Kinds.MemberBindings.Cache.Get(ctx, scope.Name, name)
		if err != nil {
			return err
		}
		var leftOut bool
		if want, leftOut = plan.WithoutNewcomers(want, have); leftOut {
			return status.Worst(setMembers(ctx, scope, name, want), unread, stall(bar))
		}
	}
	if err := setMembers(ctx, scope, name, want); err != nil || want == nil || scope.Guardrails.Hold != nil {
		return err
	}
	clusterRole, found, err := scope.Cluster.ClusterRoles.Get(ctx, "", name)
	if err != nil || (found && len(clusterRole.Rules) > 0) {
		return err
	}
	return status.Fail(v1alpha1.ReasonClusterRoleMissing,
		"ClusterRole %s is missing or empty, so its members have no access. Apply deploy/install.yaml or upgrade the chart.", name)
}

// barOn says why a role takes no new member, if it does not. A master key that cannot be read counts as none.
func barOn(ctx context.Context, scope *apply.Scope, role v1alpha1.MemberRole) (bar *plan.Problem, unread error) {
	// A static Fission that is being installed again has left its key behind.
	sharedKey := scope.Fission.SharesKey() || (!scope.Fission.Installed() && scope.Before.FissionMode == v1alpha1.FissionModeStatic)
	if master := scope.Fission.Master; !sharedKey && master.Optional {
		var masters fission.Masters
		masters, unread = scope.Cluster.Processes.Masters(ctx, master)
		sharedKey = len(masters.Current) == 0
	}
	return plan.Bar(scope.Name, role, sharedKey && !scope.Cluster.AcceptSharedKey), unread
}

// wantedBinding returns the RoleBinding of a role, which is nil where the role has no member. It is not known for a held tenant that has none of ours.
func wantedBinding(ctx context.Context, scope *apply.Scope, role v1alpha1.MemberRole) (want *rbacv1.RoleBinding, known bool, err error) {
	own := scope.Tenant.Spec.Members
	if scope.Guardrails.Hold == nil {
		return plan.MemberBinding(scope.Name, role, own, scope.Guardrails.Inherited.Members, scope.Guardrails.TeamMembers...), true, nil
	}
	// Those who are no longer listed go. Nobody is added, who would come without the profile's limits.
	have, found, err := scope.Kinds.MemberBindings.Cache.Get(ctx, scope.Name, plan.RoleName(role))
	if !found || marks.OwnerOf(have) != marks.Ours {
		return nil, false, err
	}
	return plan.NarrowedBinding(have, role, own, scope.Guardrails), true, nil
}

// Narrow takes the access of those who are no longer members, and writes nothing else. It is for a namespace that was protected after it was onboarded.
func Narrow(ctx context.Context, scope *apply.Scope) error {
	return apply.Each(plan.Roles, func(role v1alpha1.MemberRole) error {
		switch want, known, err := wantedBinding(ctx, scope, role); {
		case !known:
			return err
		case want == nil:
			return setMembers(ctx, scope, plan.RoleName(role), nil)
		default:
			return revoke(ctx, scope, plan.RoleName(role), want)
		}
	})
}

// LockOut takes the access of the members who can write. It begins an offboarding, so that none of them can undo or delay the rest.
func LockOut(ctx context.Context, scope *apply.Scope) error {
	return removeRoles(ctx, scope, []v1alpha1.MemberRole{v1alpha1.RoleOwner, v1alpha1.RoleDeveloper})
}

// RemoveMembers takes every member's access.
func RemoveMembers(ctx context.Context, scope *apply.Scope) error {
	return removeRoles(ctx, scope, plan.Roles)
}

func (*Guardrails) removeMembers(ctx context.Context, scope *apply.Scope) error {
	return RemoveMembers(ctx, scope)
}

func removeRoles(ctx context.Context, scope *apply.Scope, roles []v1alpha1.MemberRole) error {
	return apply.Each(roles, func(role v1alpha1.MemberRole) error {
		return scope.Once(plan.RoleName(role), func() error { return setMembers(ctx, scope, plan.RoleName(role), nil) })
	})
}
