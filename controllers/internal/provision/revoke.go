package provision

import (
	"context"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// Revoke takes away one component's objects of every mode, but for the RoleBindings that are to be spared.
func Revoke(ctx context.Context, scope *apply.Scope, component plan.Component, spared ...string) error {
	var deletes []func() error
	for _, name := range plan.BindingNames(component.Name) {
		if !slices.Contains(spared, name) {
			deletes = append(deletes, func() error { return scope.Kinds.Bindings.Remove(ctx, scope, name) })
		}
	}
	if account := plan.AccountOf(component.Name); account != "" {
		deletes = append(deletes,
			func() error { return scope.Kinds.Accounts.Remove(ctx, scope, account) },
			func() error {
				return scope.Once("keys", func() error { return scope.Kinds.Keys.Remove(ctx, scope, fission.KeysSecret) })
			})
	}
	return apply.All(deletes...)
}

// Present says whether the namespace holds an account or a binding of ours.
func Present(ctx context.Context, scope *apply.Scope) (bool, error) {
	for _, name := range accountNames() {
		if ours, err := scope.Kinds.Accounts.Has(ctx, scope, name); err != nil || ours {
			return ours, err
		}
	}
	ours, err := bindingsWhere(ctx, scope, func(binding *rbacv1.RoleBinding) bool { return marks.OwnerOf(binding) == marks.Ours })
	return len(ours) > 0, err
}

// Foreign names the RoleBindings of others that have one of our names, and that Revoke therefore leaves.
func Foreign(ctx context.Context, scope *apply.Scope) ([]string, error) {
	return bindingsWhere(ctx, scope, func(binding *rbacv1.RoleBinding) bool { return marks.OwnerOf(binding) == marks.Foreign })
}

// bindingsWhere names those of the namespace's RoleBindings that have one of our names and match.
func bindingsWhere(ctx context.Context, scope *apply.Scope, matches func(*rbacv1.RoleBinding) bool) (names []string, err error) {
	for _, name := range bindingNames() {
		binding, found, err := scope.Kinds.Bindings.Cache.Get(ctx, scope.Name, name)
		if err != nil {
			return nil, err
		}
		if found && matches(binding) {
			names = append(names, name)
		}
	}
	return names, nil
}

func bindingNames() (names []string) {
	for _, component := range plan.Components {
		names = append(names, plan.BindingNames(component.Name)...)
	}
	return names
}

func accountNames() (names []string) {
	for _, component := range plan.Components {
		if account := plan.AccountOf(component.Name); account != "" {
			names = append(names, account)
		}
	}
	return names
}
