package guardrails

import (
	"context"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

func (g *Guardrails) enforceIsolation(ctx context.Context, p *apply.Pass) error {
	wanted := plan.NetworkPolicies(p.Name, p.Fission.Namespace, p.Guardrails.Wanted)
	return apply.Each(plan.NetworkPolicyNames, func(name string) error {
		// What is in place, or is not, may be the profile's wish.
		if p.Guardrails.Hold != nil && (wanted[name] == nil || p.Guardrails.Wanted.NetworkIsolation == "") {
			return nil
		}
		if name == plan.BuildersPolicy && wanted[name] != nil && plan.AwaitsBuilder(p.Tenant, p.Namespace) {
			_, made, madeErr := p.Kinds.Policies.Cache.Get(ctx, p.Name, name)
			// A watch that fails is told of by reportWorkloads. Here it only leaves the policy on the safe side.
			if builders, err := g.builders.In(ctx, p.Name); !made && madeErr == nil && err == nil && len(builders) == 0 {
				return nil
			}
		}
		return set(ctx, p, p.Kinds.Policies, name, wanted[name])
	})
}

func (*Guardrails) removeIsolation(ctx context.Context, p *apply.Pass) error {
	return apply.Each(plan.NetworkPolicyNames, func(name string) error { return p.Kinds.Policies.Prune(ctx, p, name) })
}
