package guardrails

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/status"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// enforceLimits keeps the ResourceQuota and the LimitRange, and says whether Fission's pods would be admitted.
func (g *Guardrails) enforceLimits(ctx context.Context, scope *apply.Scope) error {
	circumstances, err := g.circumstances(ctx, scope)
	if err != nil {
		return err
	}
	// Without the cluster's resources, the verdict only overlooks some misspelt keys. So the limits are written all the same.
	var undiscovered error
	circumstances.Kinds, undiscovered = g.kinds.covering(ctx, circumstances.Wanted.Quota)
	verdict := plan.Judge(circumstances)
	for _, note := range verdict.Notes {
		scope.Remark(note)
	}

	writeQuota := func() error { return g.setQuota(ctx, scope, verdict.Quota) }
	writeDefaults := func() error { return set(ctx, scope, scope.Kinds.LimitRanges, plan.ObjectName, verdict.Defaults) }
	// A held tenant loses nothing, not even an object that the cache has yet to show.
	if scope.Guardrails.Hold != nil && verdict.Quota == nil {
		writeQuota = func() error { return nil }
	}
	if scope.Guardrails.Hold != nil && verdict.Defaults == nil {
		writeDefaults = func() error { return nil }
	}
	switch {
	case verdict.QuotaFirst:
		err = inTurn(writeQuota, writeDefaults)
	case verdict.DefaultsFirst:
		err = inTurn(writeDefaults, writeQuota)
	default:
		err = apply.All(writeQuota, writeDefaults)
	}
	return status.Worst(err, undiscovered, stall(plan.Together(verdict.Problems)))
}

func inTurn(first, then func() error) error {
	if err := first(); err != nil {
		return err
	}
	return then()
}

// removeLimits deletes the quota first, since without the defaults it may refuse the pods that others run in the namespace.
func (*Guardrails) removeLimits(ctx context.Context, scope *apply.Scope) error {
	return inTurn(
		func() error { return set(ctx, scope, scope.Kinds.Quotas, plan.ObjectName, nil) },
		func() error { return set(ctx, scope, scope.Kinds.LimitRanges, plan.ObjectName, nil) },
	)
}

// circumstances gathers what the verdict depends on.
func (g *Guardrails) circumstances(ctx context.Context, scope *apply.Scope) (c plan.Circumstances, err error) {
	c = plan.Circumstances{
		Tenant: scope.Name, Wanted: scope.Guardrails.Wanted, Served: plan.MayHavePods(scope.Before), Namespace: additions(scope).Namespace(scope.Namespace),
		Fission: scope.Fission, Fetcher: plan.Fetcher(scope.Fission.FetcherVariables),
	}
	if c.Quotas, err = allOf(ctx, scope, scope.Kinds.Quotas, g.otherQuotas); err != nil {
		return c, err
	}
	if c.LimitRanges, err = allOf(ctx, scope, scope.Kinds.LimitRanges, g.otherRanges); err != nil {
		return c, err
	}
	if scope.Guardrails.Hold != nil {
		c.Wanted = plan.Merge(c.Wanted, c.Held())
	}
	for _, component := range plan.Components {
		access, _ := scope.AccessOf(ctx, component.Name) // The component reports a failure.
		c.Access = append(c.Access, access)
	}
	return c, nil
}

// allOf returns a namespace's objects of one kind: the one that has our name, whoever made it, and the others.
func allOf[T watch.Object, L runtime.Object](ctx context.Context, scope *apply.Scope, kind *apply.Kind[T], others *watch.Filter[T, L, T]) ([]T, error) {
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
func watchOthers[T watch.Object, L runtime.Object, C watch.Lister[L]](c *cluster.Cluster, resource string, client func(string) C, slim func(T) T, example T) *watch.Filter[T, L, T] {
	return watch.NewFilter(c.Watches, watch.FilterSource[T, L, T]{
		Resource: resource, Fields: fields.OneTermNotEqualSelector("metadata.name", plan.ObjectName).String(), Example: example,
		Client: func(namespace string) watch.Lister[L] { return client(namespace) },
		Keep:   func(object T) (T, bool) { return slim(object), true },
		Wanted: func(namespace string) bool {
			_, isTenant := c.Tenants.Named(namespace)
			return isTenant
		},
		Ready: c.Tenants.Sync, OnChange: c.Wake.Drift,
	})
}

func (g *Guardrails) watchLimits(c *cluster.Cluster) {
	core := c.Watching.Kube.CoreV1()
	g.otherQuotas = watchOthers[*corev1.ResourceQuota, *corev1.ResourceQuotaList](c, "resourcequotas", core.ResourceQuotas, func(quota *corev1.ResourceQuota) *corev1.ResourceQuota {
		return &corev1.ResourceQuota{ObjectMeta: metav1.ObjectMeta{Name: quota.Name}, Spec: quota.Spec}
	}, &corev1.ResourceQuota{})
	g.otherRanges = watchOthers[*corev1.LimitRange, *corev1.LimitRangeList](c, "limitranges", core.LimitRanges, func(limits *corev1.LimitRange) *corev1.LimitRange {
		return &corev1.LimitRange{ObjectMeta: metav1.ObjectMeta{Name: limits.Name}, Spec: limits.Spec}
	}, &corev1.LimitRange{})
}
