package guardrails

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/podadmission"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// enforceLimits keeps the ResourceQuota and the LimitRange, and says whether Fission's pods would be admitted.
func (g *Guardrails) enforceLimits(ctx context.Context, scope *apply.Scope) error {
	circumstances, err := g.circumstances(ctx, scope)
	if err != nil {
		return err
	}
	// Without the cluster's resources, the verdict only overlooks some misspelt keys. So the limits are written all the same.
	var undiscovered error
	circumstances.Kinds, undiscovered = g.kinds.covering(ctx, scope.Guardrails.Wanted.Quota)
	verdict := podadmission.Judge(circumstances)
	for _, note := range verdict.Notes {
		scope.Remark(note)
	}

	writeQuota := func() error { return g.setQuota(ctx, scope, verdict) }
	writeDefaults := func() error { return scope.Apply(ctx, judged(scope, plan.KindLimitRange, verdict.Defaults)) }
	switch {
	case verdict.QuotaFirst:
		err = inTurn(writeQuota, writeDefaults)
	case verdict.DefaultsFirst:
		err = inTurn(writeDefaults, writeQuota)
	default:
		err = apply.All(writeQuota, writeDefaults)
	}
	return status.Worst(err, undiscovered, verdict.Problem.Stall())
}

// judged returns the plan's quota or LimitRange as the verdict has it.
func judged[T watch.Object](scope *apply.Scope, kind string, want T) plan.Object {
	object := plan.Names.Find(kind, plan.ObjectName)
	if want != *new(T) {
		object.Want = want
	} else {
		// A tenant whose guardrails are unresolved loses nothing, not even an object that the cache has yet to show.
		object.Unknown = scope.Guardrails.Unresolved != nil
	}
	return object
}

func inTurn(first, then func() error) error {
	if err := first(); err != nil {
		return err
	}
	return then()
}

// removeLimits deletes the quota first, since without the defaults it may refuse the pods that others run in the namespace.
func removeLimits(ctx context.Context, scope *apply.Scope) error {
	return inTurn(
		func() error { return scope.Apply(ctx, plan.Names.Find(plan.KindResourceQuota, plan.ObjectName)) },
		func() error { return scope.Apply(ctx, plan.Names.Find(plan.KindLimitRange, plan.ObjectName)) },
	)
}

// circumstances gathers what the verdict depends on.
func (g *Guardrails) circumstances(ctx context.Context, scope *apply.Scope) (c podadmission.Circumstances, err error) {
	c = podadmission.Circumstances{Input: scope.Plan, Objects: scope.Objects, Served: podadmission.MayHavePods(scope.Before)}
	c.Namespace = scope.Namespace // This sync may have made it.
	if c.Quotas, err = allOf(ctx, scope, scope.Kinds.Quotas, g.otherQuotas); err != nil {
		return c, err
	}
	c.LimitRanges, err = allOf(ctx, scope, scope.Kinds.LimitRanges, g.otherRanges)
	return c, err
}

// allOf returns a namespace's objects of one kind: the one that has our name, whoever made it, and the others.
func allOf[T watch.Object](ctx context.Context, scope *apply.Scope, kind *apply.Kind[T], others *watch.Filter[T, T]) ([]T, error) {
	all, err := others.In(ctx, scope.Name)
	if err != nil {
		return nil, err
	}
	namesake, found, err := kind.Cache.Get(ctx, scope.Name, plan.ObjectName)
	if found {
		all = append(all, namesake)
	}
	return all, err
}

// watchOthers watches the objects of one kind that do not have our name. It keeps those in tenants, with their name and spec alone.
func watchOthers[T watch.Object](c *cluster.Cluster, resource string, lister watch.Lister[T], slim func(T) T) *watch.Filter[T, T] {
	return watch.NewFilter(c.Watches, watch.FilterSource[T, T]{
		Resource: resource, Fields: fields.OneTermNotEqualSelector("metadata.name", plan.ObjectName).String(), Lister: lister,
		Keep: func(object T) (T, bool) { return slim(object), true },
		Wanted: func(namespace string) bool {
			_, isTenant := c.Tenants.Named(namespace)
			return isTenant
		},
		Ready: c.Tenants.Sync, OnChange: c.Wake.Drift,
	})
}

func (g *Guardrails) watchLimits(c *cluster.Cluster) {
	core := c.Watching.Kube.CoreV1()
	quotas := cluster.Lister[corev1.ResourceQuota](c, corev1.SchemeGroupVersion.WithResource("resourcequotas"), core.ResourceQuotas(metav1.NamespaceAll))
	g.otherQuotas = watchOthers(c, quotas.Resource.Resource, quotas, func(quota *corev1.ResourceQuota) *corev1.ResourceQuota {
		return &corev1.ResourceQuota{ObjectMeta: metav1.ObjectMeta{Name: quota.Name}, Spec: quota.Spec}
	})
	ranges := cluster.Lister[corev1.LimitRange](c, corev1.SchemeGroupVersion.WithResource("limitranges"), core.LimitRanges(metav1.NamespaceAll))
	g.otherRanges = watchOthers(c, ranges.Resource.Resource, ranges, func(limits *corev1.LimitRange) *corev1.LimitRange {
		return &corev1.LimitRange{ObjectMeta: metav1.ObjectMeta{Name: limits.Name}, Spec: limits.Spec}
	})
}
