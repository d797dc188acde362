package guardrails

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/status"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// enforceLimits keeps the ResourceQuota and the LimitRange. A value that cannot be applied keeps the object that is in place.
func (g *Guardrails) enforceLimits(ctx context.Context, p *apply.Pass) error {
	if p.Guardrails.Hold != nil {
		return apply.All(
			func() error { return layOver(ctx, p, p.Kinds.Quotas, plan.Quota, plan.HeldByQuota) },
			func() error { return layOver(ctx, p, p.Kinds.LimitRanges, plan.LimitRange, plan.HeldByLimitRange) },
		)
	}
	wanted := p.Guardrails.Wanted
	quota, badQuota := plan.Quota(p.Name, wanted)
	defaults, badDefaults := plan.LimitRange(p.Name, wanted)
	var writes []func() error
	if badQuota == nil {
		writes = append(writes, func() error { return set(ctx, p, p.Kinds.Quotas, plan.ObjectName, quota) })
	}
	if badDefaults == nil {
		writes = append(writes, func() error { return set(ctx, p, p.Kinds.LimitRanges, plan.ObjectName, defaults) })
	}
	err := apply.All(writes...)

	var refusal *plan.Problem
	if badQuota == nil && badDefaults == nil && (quota != nil || defaults != nil) {
		var unread error
		refusal, unread = g.podRefusal(ctx, p, quota, defaults)
		err = status.Worst(err, unread)
	}
	return status.Worst(err, stall(badQuota, badDefaults, refusal, plan.LevelRefuses(wanted)))
}

func (*Guardrails) removeLimits(ctx context.Context, p *apply.Pass) error {
	return apply.All(
		func() error { return set(ctx, p, p.Kinds.Quotas, plan.ObjectName, nil) },
		func() error { return set(ctx, p, p.Kinds.LimitRanges, plan.ObjectName, nil) },
	)
}

// podRefusal says why the limits would refuse even one function pod. It reads only caches.
func (g *Guardrails) podRefusal(ctx context.Context, p *apply.Pass, quota *corev1.ResourceQuota, defaults *corev1.LimitRange) (*plan.Problem, error) {
	if err := g.otherRanges.Sync(ctx); err != nil {
		return nil, err
	}
	others := g.otherRanges.In(p.Name)
	namesake, found, err := p.Kinds.LimitRanges.Cache.Get(ctx, p.Name, plan.ObjectName)
	if err != nil {
		return nil, err
	} else if found && marks.OwnerOf(namesake) == marks.Foreign {
		others = append(others, namesake)
	}
	// The executor's variables give the fetcher its resources.
	var variables []corev1.EnvVar
	if executor := p.Cluster.Installation.Deployment(v1alpha1.ComponentExecutor); executor != nil {
		for _, container := range executor.Spec.Template.Spec.Containers {
			variables = append(variables, container.Env...)
		}
	}
	return plan.Admission{Quota: quota, Defaults: defaults, Others: others, Fetcher: plan.Fetcher(variables)}.Refusal(), nil
}

// layOver is for a held tenant. It makes the object that the tenant's own guardrails ask for, or adds their
// entries to the one in place. It passes over values that cannot be applied: the profile is the problem to report.
func layOver[T watch.Object](
	ctx context.Context, p *apply.Pass, kind *apply.Kind[T],
	build func(string, v1alpha1.Guardrails) (T, *plan.Problem), held func(T) v1alpha1.Guardrails,
) error {
	var none T
	own := p.Tenant.Spec.Guardrails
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
	return adding.Ensure(ctx, p, want)
}
