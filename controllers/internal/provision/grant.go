package provision

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// Grant gives one component its access.
func Grant(ctx context.Context, scope *apply.Scope, component plan.Component) error {
	if err := awaitFission(ctx, scope); err != nil {
		return err
	}
	if scope.AccessUnread != nil {
		return scope.AccessUnread
	}
	if component.Name == v1alpha1.ComponentRouter {
		warnOfWaste(scope)
	}

	// The objects do not depend on each other, so they are all asked for at once.
	objects := scope.Objects.For(component.Condition)
	err := apply.Each(objects, func(object plan.Object) error {
		switch want := object.Want.(type) {
		case *corev1.ServiceAccount:
			return ensureAccount(ctx, scope, want)
		case *rbacv1.RoleBinding:
			return bind(ctx, scope, want)
		}
		if object.Kind == plan.KindSecret {
			return scope.Once(object.Name, func() error { return applyKeys(ctx, scope, object) })
		}
		return nil
	})
	if err != nil {
		return err
	}
	// Only once the component has its RoleBindings does it lose those of another mode.
	if err := prune(ctx, scope, component, objects.Of(plan.KindRoleBinding)); err != nil {
		return err
	}

	switch workload, found := scope.Fission.Component(component.Name); {
	case !scope.Fission.Installed() || scope.External(component.Name):
		return nil
	case !found:
		return notFound(scope, component.Name)
	case scope.Plan.Static(component):
		return checkStatic(ctx, scope, component, workload)
	case usesKeys(component) && scope.Fission.Master.Secret != "":
		return checkKeysReach(scope, component.Name)
	default:
		return nil
	}
}

// warnOfWaste raises PodsNotReused. The tenant stays Active, since its functions do run.
func warnOfWaste(scope *apply.Scope) {
	wastes := scope.Fission.WastesPods(scope.Name, scope.Plan.ClusterRoles.Has(fission.RouterRole))
	if wastes && !scope.External(v1alpha1.ComponentRouter) && !scope.External(v1alpha1.ComponentExecutor) {
		scope.Raise(status.Warning{Condition: v1alpha1.ConditionPodsNotReused, Reason: v1alpha1.ReasonEndpointsNotWatched,
			Message: "This Fission starts a new pod for each call to a poolmgr function of the tenant, until the quota or the cluster is full. " +
				"Its cluster mode does not, but lets the executor and the buildermgr into every namespace. To switch: " + scope.Fission.ReusePodsCommand()})
	}
}

// Summary is the message of a component's condition while that is True.
func Summary(scope *apply.Scope, component string) string {
	switch {
	case scope.External(component):
		return "The " + component + " has access, and reports that it serves the namespace."
	case !scope.Fission.Installed():
		return "The access exists. No Fission is installed to use it."
	case !scope.Fission.Dynamic() && scope.Fission.Master.Secret != "" && component == v1alpha1.ComponentExecutor:
		return "Fission's executor serves the namespace. In static mode the chart copies the master key into it, where whoever can read Secrets can read it."
	default:
		return "Fission's " + component + " serves the namespace."
	}
}

// awaitFission has a tenant wait that needs a Fission and has none, so that an uninstall or a reinstall rebinds nothing.
func awaitFission(ctx context.Context, scope *apply.Scope) error {
	if scope.Fission.Installed() {
		return nil
	}
	needsFission := scope.Before.FissionMode != "" || scope.Cluster.RequireFission
	// The bindings tell where a TenantNamespace has lost its status, as in a restore.
	for _, object := range bindings {
		binding, found, err := scope.Kinds.Bindings.Cache.Get(ctx, scope.Name, object.Name)
		if err != nil {
			return err
		}
		needsFission = needsFission || (found && plan.IsFissionRole(binding.RoleRef.Name))
	}
	if needsFission {
		return notFound(scope, v1alpha1.ComponentExecutor)
	}
	return nil
}

func notFound(scope *apply.Scope, deployment string) error {
	return status.Wait(v1alpha1.ReasonFissionNotFound,
		"Fission's Deployment %s/%s does not exist. Install Fission there, or name its namespace in --fission-namespace. Nothing is removed meanwhile.",
		scope.Fission.Namespace, deployment)
}

// ensureAccount creates an account with what the guardrails add to it, which saves them a write. They report whatever stands in the way of that.
func ensureAccount(ctx context.Context, scope *apply.Scope, account *corev1.ServiceAccount) error {
	if added, problem := plan.EditServiceAccount(account, scope.Guardrails.Wanted); problem == nil {
		account = added
	}
	return scope.Kinds.Accounts.Ensure(ctx, scope, account)
}

func bind(ctx context.Context, scope *apply.Scope, binding *rbacv1.RoleBinding) error {
	role, found, err := scope.Cluster.ClusterRoles.Get(ctx, "", binding.RoleRef.Name)
	if err != nil {
		return err
	}
	if !found || len(role.Rules) == 0 {
		fix := "Apply deploy/install.yaml or upgrade the chart of fission-tenancy"
		if plan.IsFissionRole(binding.RoleRef.Name) {
			fix = "Upgrade Fission's Helm release to restore it"
		}
		return status.Fail(v1alpha1.ReasonClusterRoleMissing, "ClusterRole %s is missing or has no rules, so RoleBinding %s/%s grants nothing. %s.",
			binding.RoleRef.Name, scope.Name, binding.Name, fix)
	}
	if lack := plan.Lacks(role); lack != "" {
		return status.Fail(v1alpha1.ReasonClusterRoleMissing,
			"ClusterRole %s was edited, and no longer allows to %s. Apply deploy/install.yaml or upgrade the chart of fission-tenancy.", binding.RoleRef.Name, lack)
	}
	return scope.Kinds.Bindings.Ensure(ctx, scope, binding)
}

// prune deletes the bindings that another mode, or a feature that is now off, has left.
func prune(ctx context.Context, scope *apply.Scope, component plan.Component, bindings plan.List) error {
	if workload, _ := scope.Fission.Component(component.Name); scope.Plan.Static(component) && workload.OldPods && scope.Before.Served {
		// Pods of the mode before may still run on these.
		return nil
	}
	unwanted := slices.DeleteFunc(bindings, func(object plan.Object) bool { return object.Want != nil })
	left, err := scope.Owned(ctx, marks.Ours, unwanted)
	if err != nil {
		return err
	}
	if len(left) > 0 && scope.Fission.Dynamic() {
		if settling := timing.FissionSettle - scope.Cluster.Installation.SteadyFor(); settling > 0 {
			scope.AgainIn(settling)
			return nil
		}
	}
	for _, object := range unwanted {
		if err := scope.Apply(ctx, object); err != nil {
			return err
		}
	}
	return nil
}
