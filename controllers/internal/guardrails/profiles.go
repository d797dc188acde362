package guardrails

import (
	"context"
	"fmt"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// Resolve says which guardrails the tenant is to have. A profile that cannot be read leaves them unresolved, as a missing one does.
func (g *Guardrails) Resolve(ctx context.Context, scope *apply.Scope) plan.Resolution {
	facts := plan.ProfileFacts{Tenant: scope.Tenant, Before: scope.Before, Namespace: scope.Namespace}
	if err := g.readProfile(ctx, &facts); err != nil {
		return facts.Unresolved(status.ProblemOf(err))
	}
	return g.withTeam(ctx, scope, facts, plan.Resolve(facts))
}

// readProfile fills in the chosen profile and its CRD. It reads live only where a cache that lags would fail the tenant or lift its guardrails.
func (g *Guardrails) readProfile(ctx context.Context, facts *plan.ProfileFacts) (err error) {
	if err := g.definition.Sync(ctx); err != nil {
		return err
	}
	if crd, found := g.definition.Named(plan.ProfileDefinition); found && crd.DeletionTimestamp == nil {
		facts.Definition = crd.UID
	}
	if err := g.cluster.Profiles.Sync(ctx); err != nil && facts.Definition != "" {
		return err
	}
	choice := plan.Choose(facts.Tenant, facts.Namespace)
	if facts.Profile, _ = g.cluster.Profiles.Named(choice.Name); facts.Profile != nil {
		return nil
	}

	switch {
	case choice.Named && facts.Before.ObservedGeneration != facts.Tenant.Generation:
		// It may have come in the same apply as the tenant.
		if facts.Profile, _, err = g.cluster.Profiles.Refresh(ctx, g.cluster.Tenancy.TenancyV1alpha1().TenantProfiles(), "", choice.Name); err != nil {
			return fmt.Errorf("cannot read TenantProfile %s: %w", choice.Name, err)
		}
	case !choice.Named && facts.Before.ProfileDefinitionUID != "" && plan.Resolve(*facts).Unresolved == nil:
		// The tenant is about to lose its profile, unless that went with the CRD.
		facts.Definition, err = g.cluster.LiveDefinition(ctx, plan.ProfileDefinition)
	}
	return err
}

func (g *Guardrails) wakeTenantsOf(profile string) {
	for _, tenant := range g.cluster.Tenants.All() {
		if namespace, _ := g.cluster.Namespaces.Named(tenant.Name); plan.Choose(tenant, namespace).Name == profile {
			g.cluster.Wake.Reconfigured(tenant.Name)
		}
	}
}
