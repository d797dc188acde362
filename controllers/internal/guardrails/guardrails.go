package guardrails

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/routing"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/teams"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// Guardrails holds the watches that only guardrails need.
type Guardrails struct {
	// Routing and Teams have chores of their own, which the leader must Run.
	Routing *routing.Routing
	Teams   *teams.Teams

	cluster    *cluster.Cluster
	definition *watch.Cache[*metav1.PartialObjectMetadata]
	kinds      *servedKinds

	// The quotas and LimitRanges in tenants that do not have our name.
	otherQuotas *watch.Filter[*corev1.ResourceQuota, *corev1.ResourceQuota]
	otherRanges *watch.Filter[*corev1.LimitRange, *corev1.LimitRange]

	refusedFunctions, builders *workloads
	breaches                   []*breaches
	sharedSecrets              *watch.Cache[*corev1.Secret]
}

// New makes a Guardrails, and starts its watches.
func New(c *cluster.Cluster, kinds *apply.Kinds) *Guardrails {
	g := &Guardrails{
		cluster: c, definition: c.Definition(plan.ProfileDefinition),
		kinds: &servedKinds{client: c.Kube.Discovery()},
	}
	c.Profiles.OnChange(g.wakeTenantsOf)
	c.Profiles.OnWrite(g.wakeTenantsOf) // A live read can be ahead of the watch.
	g.definition.OnChange(func(string) { c.Wake.All() })

	c.Profiles.Start()
	g.definition.Start()
	g.watchLimits(c)
	g.watchWorkloads(c)
	g.watchBreaches(c)
	for _, role := range plan.Roles {
		c.ClusterRoles.Watch(plan.RoleName(role))
	}
	g.Teams, g.sharedSecrets = teams.New(c, kinds), watchSharedSecrets(c)
	g.Routing = routing.New(c, g.Teams.Cache)
	return g
}

// Enforce brings every guardrail to what scope.Guardrails says, but for the additions to accounts: see EditAccounts.
// While the guardrails are unresolved, it loosens nothing.
func (g *Guardrails) Enforce(ctx context.Context, scope *apply.Scope) error {
	// They run side by side, so that one that fails or hangs delays no other, least of all taking a member out.
	err := inParallel(ctx, scope, enforceMembers, g.enforceLimits, enforceIsolation, g.enforceNamespace, g.enforcePullSecret, g.reportWorkloads, g.reportBreaches)
	return status.Together(err, scope.Guardrails.Unresolved.Fail())
}

// Remove takes every guardrail away. The accounts go with Fission's access. The marks on the
// namespace stay: an offboarded tenant is still stopped, and holds its routes for as long as its TenantNamespace exists.
func (*Guardrails) Remove(ctx context.Context, scope *apply.Scope) error {
	return inParallel(ctx, scope, RemoveMembers, removeLimits, removeIsolation, removeMetadata, removePullSecret)
}

type step = func(context.Context, *apply.Scope) error

func inParallel(ctx context.Context, scope *apply.Scope, steps ...step) error {
	return apply.Each(steps, func(run step) error { return run(ctx, scope) })
}

func enforceIsolation(ctx context.Context, scope *apply.Scope) error {
	return apply.Each(scope.Objects.Of(plan.KindNetworkPolicy), func(policy plan.Object) error { return scope.Apply(ctx, policy) })
}

func removeIsolation(ctx context.Context, scope *apply.Scope) error {
	return apply.Each(plan.Names.Of(plan.KindNetworkPolicy), func(policy plan.Object) error { return scope.Apply(ctx, policy) })
}

// Summary is the message of GuardrailsReady while that is True. It is empty for a tenant without guardrails, which has no such condition.
func Summary(scope *apply.Scope) (summary string) {
	const withProfile = "The guardrails are in place, with those of TenantProfile "
	switch resolved := scope.Guardrails; {
	case resolved.Source == v1alpha1.ProfileFromLabel:
		summary = withProfile + resolved.Profile + ", which the namespace's label picks."
	case resolved.Choice.Named || (resolved.Profile != "" && len(scope.Tenant.Spec.Unset) > 0) || plan.AnySet(plan.Merge(v1alpha1.Guardrails{}, resolved.Inherited)):
		summary = withProfile + resolved.Choice.Name + "."
	case scope.Tenant.Spec.DeletionProtection || len(scope.Tenant.Spec.Unset) > 0 || plan.AnySet(resolved.Wanted):
		summary = "The guardrails are in place."
	default:
		return ""
	}
	if idle := scope.Guardrails.Idle; len(idle) > 0 {
		summary += " These entries of spec.unset name nothing in the profile: " + status.Names(idle) + "."
	}
	// The guardrails run side by side, so their remarks come in any order.
	return strings.Join(append([]string{summary}, slices.Sorted(slices.Values(scope.Notes().Remarks))...), " ")
}
