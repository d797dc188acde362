package guardrails

import (
	"context"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

func (*Guardrails) enforceIsolation(ctx context.Context, p *apply.Pass) error {
	want := plan.NetworkPolicy(p.Name, p.Fission.Namespace, p.Guardrails.Wanted)
	if want == nil && p.Guardrails.Hold != nil {
		// A policy that is in place may be the profile's.
		return nil
	}
	return set(ctx, p, p.Kinds.Policies, plan.ObjectName, want)
}

func (*Guardrails) removeIsolation(ctx context.Context, p *apply.Pass) error {
	return set(ctx, p, p.Kinds.Policies, plan.ObjectName, nil)
}
