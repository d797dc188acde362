package provision

import (
	"context"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/component"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/outcome"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pass"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// part is one of Fission's components in one pass.
type part struct {
	*Provisioner
	p         *pass.Pass
	component plan.Component
}

func (c *part) Name() string      { return c.component.Name }
func (c *part) Condition() string { return c.component.Condition }
func (c *part) external() bool    { return slices.Contains(c.options.External, c.Name()) }

func (c *part) Summary() string {
	installation := c.p.Fission
	switch {
	case c.external():
		return "The " + c.Name() + " has access, and reports that it serves the namespace."
	case !installation.Installed():
		return "The access exists. No Fission is installed to use it."
	case !installation.Dynamic() && installation.Master.Secret != "" && c.Name() == v1alpha1.ComponentExecutor:
		return "Fission's executor serves the namespace. In static mode the chart copies the master key into it, where whoever can read Secrets can read it."
	default:
		return "Fission's " + c.Name() + " serves the namespace."
	}
}

func (c *part) Resync(ctx context.Context, tenant component.Tenant) error { return c.Add(ctx, tenant) }

func (c *part) Add(ctx context.Context, _ component.Tenant) error {
	if err := c.awaitFission(ctx, c.p); err != nil {
		return err
	}
	access, err := c.plan(ctx)
	if err != nil {
		return err
	}
	if err := c.grant(ctx, access); err != nil {
		return err
	}
	if !c.p.Fission.Installed() || c.external() {
		return nil
	}
	workload, found := c.p.Fission.Deployment(c.Name())
	switch {
	case !found:
		return notFound(c.p, c.Name())
	case access.Static:
		return c.checkStatic(ctx, workload, access)
	default:
		return nil
	}
}

func (c *part) plan(ctx context.Context) (access plan.Access, err error) {
	access = plan.For(c.Name(), plan.Input{
		Namespace: c.p.Name, Fission: c.p.Fission, External: c.options.External,
		HasClusterRole: func(name string) bool {
			_, found, readErr := c.ClusterRoles.Get(ctx, "", name)
			err = outcome.Worst(err, readErr)
			return found
		},
	})
	return access, err
}

func (c *part) grant(ctx context.Context, access plan.Access) error {
	var steps []func() error
	if access.Account != "" {
		steps = append(steps,
			func() error { return c.Account(ctx, c.p, access.Account) },
			func() error { return c.keys(ctx, c.p, access.Keys) })
	}
	for _, binding := range access.Bindings {
		steps = append(steps, func() error { return c.bind(ctx, binding) })
	}
	if err := pass.All(steps...); err != nil {
		return err
	}
	return c.prune(ctx, access)
}

func (c *part) bind(ctx context.Context, binding plan.Binding) error {
	role, found, err := c.ClusterRoles.Get(ctx, "", binding.ClusterRole)
	if err != nil {
		return err
	}
	if !found || len(role.Rules) == 0 {
		fix := "Apply deploy/install.yaml or upgrade the chart of fission-tenancy"
		if plan.IsFissionRole(binding.ClusterRole) {
			fix = "Upgrade Fission's Helm release to restore it"
		}
		return outcome.Fail(v1alpha1.ReasonClusterRoleMissing, "ClusterRole %s is missing or has no rules, so RoleBinding %s/%s grants nothing. %s.",
			binding.ClusterRole, c.p.Name, binding.Name, fix)
	}
	if lack := role.Annotations[annotationLacks]; lack != "" {
		return outcome.Fail(v1alpha1.ReasonClusterRoleMissing,
			"ClusterRole %s was edited, and no longer allows to %s. Apply deploy/install.yaml or upgrade the chart of fission-tenancy.", binding.ClusterRole, lack)
	}
	return c.Bindings.Ensure(ctx, c.p, &rbacv1.RoleBinding{
		ObjectMeta: marks.Meta(c.p.Name, binding.Name),
		RoleRef:    rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: binding.ClusterRole},
		Subjects:   []rbacv1.Subject{binding.Subject},
	})
}

// Remove takes away the component's objects of every mode.
func (c *part) Remove(ctx context.Context, _ component.Tenant) error {
	var steps []func() error
	for _, name := range plan.BindingNames(c.Name()) {
		steps = append(steps, func() error { return c.Bindings.Remove(ctx, c.p, name) })
	}
	if account := plan.AccountOf(c.Name()); account != "" {
		steps = append(steps,
			func() error { return c.Accounts.Remove(ctx, c.p, account) },
			func() error {
				return c.p.Once("removeKeys", func() error { return c.secrets.Remove(ctx, c.p, fission.KeysSecret) })
			})
	}
	return pass.All(steps...)
}
