package provision

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/status"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// Watch starts the watches that every mode of Fission needs, so that a standby has them too.
func Watch(c *cluster.Cluster, kinds *apply.Kinds) {
	for _, name := range accountNames() {
		kinds.Accounts.Cache.Watch(name)
	}
	kinds.Keys.Cache.Watch(fission.KeysSecret)
	for _, name := range bindingNames() {
		kinds.Bindings.Cache.Watch(name)
	}
	for _, name := range plan.ClusterRoles() {
		c.ClusterRoles.Watch(name)
	}
}

// Grant gives one component its access.
func Grant(ctx context.Context, scope *apply.Scope, component plan.Component) error {
	if err := awaitFission(ctx, scope); err != nil {
		return err
	}
	access, err := scope.AccessOf(ctx, component.Name)
	if component.Name == v1alpha1.ComponentRouter {
		err = status.Worst(err, warnOfWaste(ctx, scope))
	}
	if err != nil {
		return err
	}

	// The objects do not depend on each other, so they are all asked for at once.
	var writes []func() error
	if access.Account != "" {
		writes = append(writes,
			func() error { return ensureAccount(ctx, scope, access.Account) },
			func() error { return scope.Once("keys", func() error { return ensureKeys(ctx, scope, access.Keys) }) })
	}
	for _, binding := range access.Bindings {
		writes = append(writes, func() error { return bind(ctx, scope, binding) })
	}
	if err := apply.All(writes...); err != nil {
		return err
	}
	workload, found := scope.Fission.Component(component.Name)
	if err := prune(ctx, scope, access, workload); err != nil {
		return err
	}

	switch {
	case !scope.Fission.Installed() || scope.External(component.Name):
		return nil
	case !found:
		return notFound(scope, component.Name)
	case access.Static:
		return checkStatic(ctx, scope, component, workload, access)
	case access.Keys:
		return checkKeysReach(scope, component.Name)
	default:
		return nil
	}
}

// warnOfWaste raises PodsNotReused. The tenant stays Active, since its functions do run.
func warnOfWaste(ctx context.Context, scope *apply.Scope) error {
	_, routerRole, err := scope.Cluster.ClusterRoles.Get(ctx, "", fission.RouterRole)
	if scope.Fission.WastesPods(scope.Name, routerRole) && !scope.External(v1alpha1.ComponentRouter) && !scope.External(v1alpha1.ComponentExecutor) {
		scope.Raise(plan.Warning{Condition: v1alpha1.ConditionPodsNotReused, Reason: v1alpha1.ReasonEndpointsNotWatched,
			Message: "This Fission starts a new pod for each call to a poolmgr function of the tenant, until the quota or the cluster is full. " +
				"Its cluster mode does not, but lets the executor and the buildermgr into every namespace. To switch: " + scope.Fission.ReusePodsCommand()})
	}
	return err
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

// awaitFission holds back a tenant that needs a Fission and has none, so that an uninstall or a reinstall rebinds nothing.
func awaitFission(ctx context.Context, scope *apply.Scope) error {
	if scope.Fission.Installed() {
		return nil
	}
	return scope.Once("awaitFission", func() error {
		// The bindings tell where a TenantNamespace has lost its status, as in a restore.
		ofFission, err := bindingsWhere(ctx, scope, func(binding *rbacv1.RoleBinding) bool { return plan.IsFissionRole(binding.RoleRef.Name) })
		if err == nil && (len(ofFission) > 0 || scope.Before.FissionMode != "" || scope.Cluster.RequireFission) {
			return notFound(scope, v1alpha1.ComponentExecutor)
		}
		return err
	})
}

func notFound(scope *apply.Scope, deployment string) error {
	return status.Wait(v1alpha1.ReasonFissionNotFound,
		"Fission's Deployment %s/%s does not exist. Install Fission there, or name its namespace in --fission-namespace. Nothing is removed meanwhile.",
		scope.Fission.Namespace, deployment)
}

// ensureAccount creates an account with what the guardrails add to it, which saves them a write. They report whatever stands in the way of that.
func ensureAccount(ctx context.Context, scope *apply.Scope, name string) error {
	account := &corev1.ServiceAccount{ObjectMeta: marks.Meta(scope.Name, name)}
	if added, problem := plan.EditServiceAccount(account, scope.Guardrails.Wanted); problem == nil {
		account = added
	}
	return scope.Kinds.Accounts.Ensure(ctx, scope, account)
}

func bind(ctx context.Context, scope *apply.Scope, binding plan.Binding) error {
	role, found, err := scope.Cluster.ClusterRoles.Get(ctx, "", binding.ClusterRole)
	if err != nil {
		return err
	}
	if !found || len(role.Rules) == 0 {
		fix := "Apply deploy/install.yaml or upgrade the chart of fission-tenancy"
		if plan.IsFissionRole(binding.ClusterRole) {
			fix = "Upgrade Fission's Helm release to restore it"
		}
		return status.Fail(v1alpha1.ReasonClusterRoleMissing, "ClusterRole %s is missing or has no rules, so RoleBinding %s/%s grants nothing. %s.",
			binding.ClusterRole, scope.Name, binding.Name, fix)
	}
	if lack := plan.Lacks(role); lack != "" {
		return status.Fail(v1alpha1.ReasonClusterRoleMissing,
			"ClusterRole %s was edited, and no longer allows to %s. Apply deploy/install.yaml or upgrade the chart of fission-tenancy.", binding.ClusterRole, lack)
	}
	return scope.Kinds.Bindings.Ensure(ctx, scope, &rbacv1.RoleBinding{
		ObjectMeta: marks.Meta(scope.Name, binding.Name),
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: binding.ClusterRole},
		Subjects:   []rbacv1.Subject{binding.Subject},
	})
}

// prune deletes the bindings that another mode, or a feature that is now off, has left.
func prune(ctx context.Context, scope *apply.Scope, access plan.Access, workload fission.Workload) error {
	if access.Static && workload.OldPods && scope.Before.Served {
		// Pods of the mode before may still run on these.
		return nil
	}
	for _, name := range access.Unwanted {
		binding, found, err := scope.Kinds.Bindings.Cache.Get(ctx, scope.Name, name)
		if err != nil {
			return err
		}
		if found && marks.OwnerOf(binding) == marks.Ours && scope.Fission.Dynamic() {
			if left := timing.FissionSettle - scope.Cluster.Installation.SteadyFor(); left > 0 {
				scope.AgainIn(left)
				return nil
			}
		}
		if err := scope.Kinds.Bindings.Prune(ctx, scope, name); err != nil {
			return err
		}
	}
	return nil
}
