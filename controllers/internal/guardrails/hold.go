package guardrails

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pass"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// hold stands in for Add while the profile cannot be had. It lays the record's own
// limits, which win over any profile, over what is in place, and gives nobody access.
func (w *part) hold(ctx context.Context) error {
	own := w.pass.Record.Spec.Guardrails
	return pass.All(
		func() error { return w.narrowMembers(ctx, own.Members) },
		func() error { return layOver(ctx, w.pass, w.quotas, plan.Quota, plan.HeldByQuota) },
		func() error { return layOver(ctx, w.pass, w.defaults, plan.LimitRange, plan.HeldByLimitRange) },
		func() error {
			if policy := plan.NetworkPolicy(w.pass.Name, w.pass.Fission.Namespace, own); policy != nil {
				return set(ctx, w.pass, w.policies, plan.ObjectName, policy)
			}
			return nil
		},
		func() error {
			return w.editNamespace(ctx, func(have *corev1.Namespace) v1alpha1.Guardrails { return plan.Merge(own, plan.HeldByNamespace(have)) })
		},
	)
}

// layOver makes the object that the record alone asks for, or adds the record's entries to the
// one in place. It passes over values that cannot be applied: the profile is the problem to report.
func layOver[T object](
	ctx context.Context, p *pass.Pass, kind *apply.Kind[T],
	build func(string, v1alpha1.Guardrails) (T, *plan.Problem), held func(T) v1alpha1.Guardrails,
) error {
	var none T
	own := p.Record.Spec.Guardrails
	want, _ := build(p.Name, own)
	if want == none {
		return nil
	}
	adding := *kind
	adding.Recreate, adding.Lacks = nil, nil
	adding.Merge = func(have, _ T) bool {
		merged, _ := build(p.Name, plan.Merge(own, held(have)))
		return merged != none && kind.Merge(have, merged)
	}
	return set(ctx, p, &adding, plan.ObjectName, want)
}
