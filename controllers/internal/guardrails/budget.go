package guardrails

import (
	"context"
	"fmt"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/podadmission"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// withTeam reads the tenant's team, and adds what that gives to what its profile does.
func (g *Guardrails) withTeam(ctx context.Context, scope *apply.Scope, facts plan.ProfileFacts, resolved plan.Resolution) plan.Resolution {
	name := scope.Tenant.Spec.Team
	if name == "" {
		return facts.WithTeam(resolved, nil)
	}
	err := g.Teams.Sync(ctx)
	team, found := g.Teams.Cache.Named(name)
	if err == nil && !found && !standing.Current(scope.Tenant) {
		// It may have come in the same apply as the tenant.
		team, _, err = g.Teams.Cache.Refresh(ctx, g.cluster.Tenancy.TenancyV1alpha1().TenantTeams(), "", name)
	}
	if err != nil {
		return facts.WithoutTeam(resolved, status.ProblemOf(fmt.Errorf("cannot read TenantTeam %s: %w", name, err)))
	}
	return facts.WithTeam(resolved, team)
}

// setQuota writes the quota of a verdict, which may be none, if the budget of the tenant's team allows it.
func (g *Guardrails) setQuota(ctx context.Context, scope *apply.Scope, verdict podadmission.Verdict) error {
	quota, team := judged(scope, plan.KindResourceQuota, verdict.Quota), scope.Tenant.Spec.Team
	if quota.Unknown {
		return nil
	}
	var allotted v1alpha1.ResourceList
	if team != "" {
		// A tenant whose guardrails are unresolved gets here even if the other tenants could not be read.
		if err := g.Teams.Sync(ctx); err != nil {
			return err
		}
		allotted = verdict.Allotted()
		if problem := g.Teams.Admit(scope.Tenant, allotted); problem != nil {
			if len(scope.Before.Allotted) == 0 {
				scope.Allot(team, nil)
			}
			return status.Worst(g.Teams.Release(ctx, scope), keepAllotted(ctx, scope), problem.Stall())
		}
	}
	err := scope.Apply(ctx, quota)
	if err == nil {
		scope.Allot(team, allotted)
	}
	return err
}

// keepAllotted keeps a tenant's quota at what it was last allotted, if anything.
func keepAllotted(ctx context.Context, scope *apply.Scope) error {
	quota, _ := plan.Quota(scope.Name, v1alpha1.Guardrails{Quota: scope.Before.Allotted})
	if quota == nil {
		return nil
	}
	return scope.Kinds.Quotas.Ensure(ctx, scope, quota)
}
