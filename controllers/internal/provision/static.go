package provision

import (
	"bytes"
	"context"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cache"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/outcome"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pass"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// checkStatic says whether a static Fission serves the tenant. All that this takes is Helm's to make.
func (c *part) checkStatic(ctx context.Context, workload fission.Workload, access plan.Access) error {
	installation := c.p.Fission
	if !workload.Lists(c.p.Name) {
		return outcome.Wait(v1alpha1.ReasonRestartRequired,
			"Fission is in static mode and does not list namespace %s. Adding it restarts Fission; dynamic mode needs no restart. Run: %s",
			c.p.Name, installation.ListCommand(c.p.Name))
	}
	if err := pass.Each(access.ChartGrants, func(grant plan.ChartGrant) error { return c.checkGrant(ctx, grant) }); err != nil {
		return err
	}
	if access.Account != "" && installation.Master.Secret != "" {
		if err := c.checkMasterCopy(ctx); err != nil {
			return err
		}
	}
	// Once it is served, a later rollout has the namespace in its old pods and in its new ones.
	served := c.p.WasTrue(c.Condition()) && c.p.Before.FissionMode != ""
	if !workload.RolledOut && (!served || !workload.Wanted) {
		return outcome.Wait(v1alpha1.ReasonRolloutInProgress,
			"Deployment %[1]s/%[2]s lists the namespace, and has not finished its rollout. Follow it with: kubectl rollout status --namespace %[1]s deployment/%[2]s",
			installation.Namespace, workload.Name)
	}
	return nil
}

func (c *part) checkGrant(ctx context.Context, grant plan.ChartGrant) error {
	if grant.Optional {
		if _, made, err := c.roles.Cache.Get(ctx, c.p.Fission.DefaultNamespace, grant.Name); err != nil || !made {
			return err
		}
	}
	role, found, err := read(ctx, c.p, c.roles, grant.Name)
	if err != nil {
		return err
	}
	if !found || len(role.Rules) == 0 {
		return c.accessMissing("Role", grant.Name, "is missing or has no rules")
	}
	binding, found, err := read(ctx, c.p, c.Bindings, grant.Name)
	if err != nil {
		return err
	}
	if !found || binding.RoleRef.Kind != "Role" || binding.RoleRef.Name != grant.Name || !binds(binding, grant.Subject) {
		return c.accessMissing("RoleBinding", grant.Name, "is missing or does not bind "+grant.Subject.Name+" to the Role of that name")
	}
	return nil
}

func (c *part) checkMasterCopy(ctx context.Context) error {
	master, _, err := c.master(ctx, c.p)
	if err != nil || len(master) == 0 {
		return err
	}
	at := c.p.Fission.Master
	secret, found, err := read(ctx, c.p, c.secrets, at.Secret)
	if err == nil && (!found || !bytes.Equal(secret.Data[at.Key], master)) {
		return c.accessMissing("Secret", at.Secret, "is missing or differs from Fission's own")
	}
	return err
}

func (c *part) accessMissing(kind, name, problem string) error {
	return outcome.Fail(v1alpha1.ReasonAccessMissing, "Fission lists the namespace, but its chart's %s %s/%s %s. Restore it with: %s",
		kind, c.p.Name, name, problem, c.p.Fission.ListCommand(c.p.Name))
}

// read looks live for what the cache lacks: Helm makes it a moment before it edits the Deployments.
func read[T cache.Object](ctx context.Context, p *pass.Pass, kind *apply.Kind[T], name string) (T, bool, error) {
	if object, found, err := kind.Read(ctx, p, name); found || err != nil {
		return object, found, err
	}
	return kind.Refresh(ctx, p.Name, name)
}
