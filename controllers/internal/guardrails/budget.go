package guardrails

import (
	"context"
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/status"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// withTeam reads the tenant's team, and adds what that gives to what its profile does.
func (g *Guardrails) withTeam(ctx context.Context, scope *apply.Scope, facts plan.ProfileFacts, resolved plan.Resolution) plan.Resolution {
	name := scope.Tenant.Spec.Team
	if name == "" {
		return facts.WithTeam(resolved, nil)
	}
	err := g.Teams.Sync(ctx)
	team, found := g.Teams.Cache.Named(name)
	if err == nil && !found && !plan.Current(scope.Tenant) {
		// It may have come in the same apply as the tenant.
		team, _, err = g.Teams.Cache.Refresh(ctx, g.cluster.Tenancy.TenancyV1alpha1().TenantTeams(), "", name)
	}
	if err != nil {
		unread := status.Of(fmt.Errorf("cannot read TenantTeam %s: %w", name, err))
		return facts.WithoutTeam(resolved, &plan.Problem{Reason: unread.Reason, Message: strings.TrimSuffix(unread.Message, ".")})
	}
	return facts.WithTeam(resolved, team)
}

// setQuota writes a tenant's quota, which may be nil, if the budget of its team allows it.
func (g *Guardrails) setQuota(ctx context.Context, scope *apply.Scope, quota *corev1.ResourceQuota) error {
	team := scope.Tenant.Spec.Team
	var allotted v1alpha1.ResourceList
	if team != "" {
		// A held tenant gets here even if the other tenants could not be read.
		if err := g.Teams.Sync(ctx); err != nil {
			return err
		}
		if quota != nil {
			allotted = plan.HeldByQuota(quota).Quota
		}
		if problem := g.Teams.Admit(scope.Tenant, allotted); problem != nil {
			if len(scope.Before.Allotted) == 0 {
				scope.Amend(func(s *v1alpha1.TenantNamespaceStatus) { s.Team = team })
			}
			return status.Worst(g.Teams.Release(ctx, scope), keepAllotted(ctx, scope), stall(problem))
		}
	}
	err := set(ctx, scope, scope.Kinds.Quotas, plan.ObjectName, quota)
	if err == nil {
		scope.Amend(func(s *v1alpha1.TenantNamespaceStatus) { s.Team, s.Allotted = team, allotted })
	}
	return err
}

// keepAllotted holds a tenant's quota at what it was last allotted, if anything.
func keepAllotted(ctx context.Context, scope *apply.Scope) error {
	quota, _ := plan.Quota(scope.Name, v1alpha1.Guardrails{Quota: scope.Before.Allotted})
	if quota == nil {
		return nil
	}
	return scope.Kinds.Quotas.Ensure(ctx, scope, quota)
}
