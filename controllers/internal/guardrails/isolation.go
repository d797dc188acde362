package guardrails

import (
	"context"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

func (g *Guardrails) enforceIsolation(ctx context.Context, scope *apply.Scope) error {
	wanted := plan.NetworkPolicies(scope.Name, scope.Fission.Namespace, scope.Guardrails.Wanted)
	return apply.Each(plan.NetworkPolicyNames, func(name string) error {
		// What is in place, or is not, may be the profile's wish.
		if scope.Guardrails.Hold != nil && (wanted[name] == nil || scope.Guardrails.Wanted.NetworkIsolation == "") {
			return nil
		}
		if name == plan.BuildersPolicy && wanted[name] != nil && plan.AwaitsBuilder(scope.Tenant, scope.Namespace) {
			_, made, madeErr := scope.Kinds.Policies.Cache.Get(ctx, scope.Name, name)
			// A watch that fails is told of by reportWorkloads. Here it only leaves the policy on the safe side.
			if builders, err := g.builders.In(ctx, scope.Name); !made && madeErr == nil && err == nil && len(builders) == 0 {
				return nil
			}
		}
		return set(ctx, scope, scope.Kinds.Policies, name, wanted[name])
	})
}

func (*Guardrails) removeIsolation(ctx context.Context, scope *apply.Scope) error {
	return apply.Each(plan.NetworkPolicyNames, func(name string) error { return scope.Kinds.Policies.Prune(ctx, scope, name) })
}
