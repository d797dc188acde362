package guardrails

import (
	"context"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// memberBindings picks the RoleBindings of members from a list.
func memberBindings(objects plan.List) plan.List {
	return objects.For(v1alpha1.ConditionGuardrailsReady).Of(plan.KindRoleBinding)
}

func enforceMembers(ctx context.Context, scope *apply.Scope) error {
	if scope.MembersUnread != nil {
		return scope.MembersUnread
	}
	return apply.Each(memberBindings(scope.Objects), func(binding plan.Object) error {
		// LockOut has the same key, so that what it took is not given back in the same sync.
		return scope.Once(binding.Name, func() error { return enforceRole(ctx, scope, binding) })
	})
}

func enforceRole(ctx context.Context, scope *apply.Scope, binding plan.Object) error {
	err := setMembers(ctx, scope, binding)
	if binding.Problem != nil {
		// A master key that cannot be read bars a role as a missing one does, and is then the cause to tell.
		return status.Worst(err, scope.AccessUnread, binding.Problem.Stall())
	}
	if err != nil || binding.Want == nil || scope.Guardrails.Unresolved != nil {
		return err
	}
	clusterRole, found, err := scope.Cluster.ClusterRoles.Get(ctx, "", binding.Name)
	if err != nil || (found && len(clusterRole.Rules) > 0) {
		return err
	}
	return status.Fail(v1alpha1.ReasonClusterRoleMissing,
		"ClusterRole %s is missing or empty, so its members have no access. Apply deploy/install.yaml or upgrade the chart.", binding.Name)
}

// Narrow takes the access of those who are no longer members, and writes nothing else. It is for a namespace that was protected after it was onboarded.
func Narrow(ctx context.Context, scope *apply.Scope) error {
	if scope.MembersUnread != nil {
		return scope.MembersUnread
	}
	return apply.Each(memberBindings(scope.Objects), func(binding plan.Object) error {
		if binding.Want == nil {
			return setMembers(ctx, scope, binding)
		}
		return revoke(ctx, scope, binding)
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

func removeRoles(ctx context.Context, scope *apply.Scope, roles []v1alpha1.MemberRole) error {
	return apply.Each(roles, func(role v1alpha1.MemberRole) error {
		binding := plan.Names.Find(plan.KindRoleBinding, plan.RoleName(role))
		return scope.Once(binding.Name, func() error { return setMembers(ctx, scope, binding) })
	})
}
