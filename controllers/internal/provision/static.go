package provision

import (
	"bytes"
	"context"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// checkStatic says whether a static Fission serves the tenant. All that this takes is Helm's to make.
func checkStatic(ctx context.Context, scope *apply.Scope, component plan.Component, workload fission.Workload) error {
	installation := scope.Fission
	if !workload.Lists(scope.Name) {
		return status.Wait(v1alpha1.ReasonRestartRequired,
			"Fission is in static mode and does not list namespace %s. Adding it restarts Fission; dynamic mode needs no restart. Run: %s",
			scope.Name, installation.ListCommand(scope.Name))
	}
	if err := apply.Each(scope.Plan.ChartGrants(component), func(grant plan.ChartGrant) error { return checkGrant(ctx, scope, grant) }); err != nil {
		return err
	}
	if usesKeys(component) && installation.Master.Secret != "" {
		if err := checkMasterCopy(ctx, scope); err != nil {
			return err
		}
	}
	// Once it is served, a later rollout has the namespace in its old pods and in its new ones.
	served := scope.WasTrue(component.Condition) && scope.Before.FissionMode != ""
	// A workload without a pod is not rolling out but unavailable, which a later step says.
	if !workload.RolledOut && !served && workload.Available {
		return status.Wait(v1alpha1.ReasonRolloutInProgress,
			"%[1]s %[2]s/%[3]s lists the namespace, and has not finished its rollout. Follow it with: kubectl rollout status --namespace %[2]s %[4]s/%[3]s",
			workload.Kind, installation.Namespace, workload.Name, strings.ToLower(workload.Kind))
	}
	return nil
}

func checkGrant(ctx context.Context, scope *apply.Scope, grant plan.ChartGrant) error {
	if grant.Optional {
		if _, made, err := scope.Kinds.Roles.Cache.Get(ctx, scope.Fission.DefaultNamespace, grant.Name); err != nil || !made {
			return err
		}
	}
	role, found, err := read(ctx, scope, scope.Kinds.Roles, grant.Name)
	if err != nil {
		return err
	}
	if !found || len(role.Rules) == 0 {
		return accessMissing(scope, "Role", grant.Name, "is missing or has no rules")
	}
	binding, found, err := read(ctx, scope, scope.Kinds.Bindings, grant.Name)
	if err != nil {
		return err
	}
	want := &rbacv1.RoleBinding{RoleRef: rbacv1.RoleRef{Kind: "Role", Name: grant.Name}, Subjects: []rbacv1.Subject{grant.Subject}}
	if !found || plan.BindingLacks(binding, want) != "" {
		return accessMissing(scope, "RoleBinding", grant.Name, "is missing or does not bind "+grant.Subject.Name+" to the Role of that name")
	}
	return nil
}

func checkMasterCopy(ctx context.Context, scope *apply.Scope) error {
	masters, err := readMasters(ctx, scope)
	if err != nil || len(masters.Current) == 0 {
		return err
	}
	at := scope.Fission.Master
	secret, found, err := read(ctx, scope, scope.Kinds.Keys, at.Secret)
	if err == nil && (!found || !bytes.Equal(secret.Data[at.Key], masters.Current)) {
		return accessMissing(scope, "Secret", at.Secret, "is missing or differs from Fission's own")
	}
	return err
}

func accessMissing(scope *apply.Scope, kind, name, problem string) error {
	return status.Fail(v1alpha1.ReasonAccessMissing, "Fission lists the namespace, but its chart's %s %s/%s %s. Restore it with: %s",
		kind, scope.Name, name, problem, scope.Fission.ListCommand(scope.Name))
}

// read looks live for what the cache lacks: Helm makes it a moment before it edits the Deployments.
func read[T watch.Object](ctx context.Context, scope *apply.Scope, kind *apply.Kind[T], name string) (T, bool, error) {
	if object, found, err := kind.Read(ctx, scope, name); found || err != nil {
		return object, found, err
	}
	return kind.Refresh(ctx, scope.Name, name)
}
