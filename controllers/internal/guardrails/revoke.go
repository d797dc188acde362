package guardrails

import (
	"context"
	"fmt"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// setMembers applies a members' RoleBinding. Where the cluster will not have it as it should be, those who are to lose access still do.
func setMembers(ctx context.Context, scope *apply.Scope, binding plan.Object) error {
	err := scope.Apply(ctx, binding)
	if err == nil || binding.Unknown {
		return err
	}
	// Whatever the cause, the RoleBinding still grants all that it did. One that is too large to store is not even refused: the server fails.
	return status.Worst(revoke(ctx, scope, binding), err)
}

// revoke takes the subjects that are not wanted out of a RoleBinding, and adds none.
func revoke(ctx context.Context, scope *apply.Scope, binding plan.Object) error {
	bindings, name := scope.Kinds.MemberBindings, binding.Name
	want, _ := binding.Want.(*rbacv1.RoleBinding)
	leaves := func(subject rbacv1.Subject) bool { return want == nil || !slices.Contains(want.Subjects, subject) }
	if cached, found, err := bindings.Cache.Get(ctx, scope.Name, name); !found || !slices.ContainsFunc(cached.Subjects, leaves) {
		return err
	}
	// The attempt before this one may have changed it.
	have, found, err := bindings.Refresh(ctx, scope.Name, name)
	if !found || marks.OwnerOf(have) == marks.Foreign {
		return err
	}

	narrowed := have.DeepCopy()
	narrowed.Subjects = slices.DeleteFunc(narrowed.Subjects, leaves)
	err = scope.Write(apply.Change{Verb: "update", Kind: bindings.Name, Name: name}, func() error {
		stored, err := bindings.Client(scope.Name).Update(ctx, narrowed, apply.UpdateOptions)
		if err == nil {
			bindings.Cache.Watch(name).Observe(stored)
		}
		return err
	})
	if !status.Refused(err) || want == nil {
		return err
	}

	// RBAC asks for the right to bind the role even to take a subject out, but not to delete the RoleBinding.
	if deleteErr := scope.Remove(ctx, binding); deleteErr != nil {
		return status.Worst(err, deleteErr)
	}
	scope.Warn(v1alpha1.ReasonAPIError, fmt.Sprintf(
		"RoleBinding %s was deleted to take a member's access away, so its other members have none until it can be made again: %v", name, err))
	return nil
}
