package provision

import (
	"context"
	"slices"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// bindings are the RoleBindings of all of Fission's components.
var bindings = slices.DeleteFunc(plan.Names.Of(plan.KindRoleBinding), plan.Object.IsGuardrail)

// Revoke takes away one component's objects of every mode, but for the RoleBindings that are to be spared.
func Revoke(ctx context.Context, scope *apply.Scope, component plan.Component, spared ...string) error {
	return apply.Each(plan.Names.For(component.Condition), func(object plan.Object) error {
		if slices.Contains(spared, object.Name) {
			return nil
		}
		// Two components share the keys.
		return scope.Once(object.Kind+"/"+object.Name, func() error { return scope.Remove(ctx, object) })
	})
}

// Foreign names the RoleBindings of others that have one of our names, and that Revoke therefore leaves.
func Foreign(ctx context.Context, scope *apply.Scope) (names []string, err error) {
	foreign, err := scope.Owned(ctx, marks.Foreign, bindings)
	for _, binding := range foreign {
		names = append(names, binding.Name)
	}
	return names, err
}
