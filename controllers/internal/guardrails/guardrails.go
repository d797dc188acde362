package guardrails

import (
	"context"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/routing"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/status"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/teams"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// guardrail is one row of the table.
type guardrail struct {
	// enforce brings the namespace to scope.Guardrails. While scope.Guardrails.Hold is set, it loosens nothing.
	enforce func(*Guardrails, context.Context, *apply.Scope) error
	// remove undoes that for a tenant that is offboarded. It is nil where there is nothing to undo.
	remove func(*Guardrails, context.Context, *apply.Scope) error
}

// table lists the guardrails. They run side by side, so that one that fails or hangs delays no other, least of all taking a member out.
var table = []guardrail{
	{(*Guardrails).enforceMembers, (*Guardrails).removeMembers},
	{(*Guardrails).enforceLimits, (*Guardrails).removeLimits},
	{(*Guardrails).enforceIsolation, (*Guardrails).removeIsolation},
	// The marks stay: an offboarded tenant is still stopped, and holds its routes for as long as its TenantNamespace exists.
	{(*Guardrails).enforceNamespace, (*Guardrails).removeMetadata},
	{(*Guardrails).reportWorkloads, nil},
	{(*Guardrails).reportBreaches, nil},
	{(*Guardrails).enforcePullSecret, (*Guardrails).removePullSecret},
}

// Guardrails holds the watches that only guardrails need.
type Guardrails struct {
	// Routing and Teams have chores of their own, which the leader must Run.
	Routing *routing.Routing
	Teams   *teams.Teams

	cluster    *cluster.Cluster
	definition *watch.Cache[*metav1.PartialObjectMetadata]
	kinds      *servedKinds

	// The quotas and LimitRanges in tenants that do not have our name.
	otherQuotas *watch.Filter[*corev1.ResourceQuota, *corev1.ResourceQuotaList, *corev1.ResourceQuota]
	otherRanges *watch.Filter[*corev1.LimitRange, *corev1.LimitRangeList, *corev1.LimitRange]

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
	kinds.Quotas.Cache.Watch(plan.ObjectName)
	kinds.LimitRanges.Cache.Watch(plan.ObjectName)
	for _, name := range plan.NetworkPolicyNames {
		kinds.Policies.Cache.Watch(name)
	}
	for _, role := range plan.Roles {
		kinds.MemberBindings.Cache.Watch(plan.RoleName(role))
		c.ClusterRoles.Watch(plan.RoleName(role))
	}
	g.Teams, g.sharedSecrets = teams.New(c, kinds), watchSharedSecrets(c, kinds)
	g.Routing = routing.New(c, g.Teams.Cache)
	return g
}

// Enforce brings every guardrail to what scope.Guardrails says, but for the additions to accounts: see EditAccounts.
func (g *Guardrails) Enforce(ctx context.Context, scope *apply.Scope) error {
	var mu sync.Mutex
	var stalls []*status.Outcome
	err := apply.Each(table, func(row guardrail) error {
		err := row.enforce(g, ctx, scope)
		if err == nil || !status.Of(err).Stalled {
			return err
		}
		mu.Lock()
		defer mu.Unlock()
		stalls = append(stalls, status.Of(err))
		return nil
	})
	if scope.Guardrails.Hold != nil {
		return status.Worst(err, fail(scope.Guardrails.Hold))
	}
	// A failed request comes first: a stall would end its retries.
	return status.Worst(err, together(stalls))
}

// Remove takes every guardrail away. The accounts go with Fission's access.
func (g *Guardrails) Remove(ctx context.Context, scope *apply.Scope) error {
	return apply.Each(table, func(row guardrail) error {
		if row.remove == nil {
			return nil
		}
		return row.remove(g, ctx, scope)
	})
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
	// The rows run side by side, so their remarks come in any order.
	return strings.Join(append([]string{summary}, slices.Sorted(slices.Values(scope.Notes().Remarks))...), " ")
}

// set makes want exist, or deletes our object of that name if want is nil.
func set[T watch.Object](ctx context.Context, scope *apply.Scope, kind *apply.Kind[T], name string, want T) error {
	var none T
	if want != none {
		return kind.Ensure(ctx, scope, want)
	}
	// Prune may read live, which a tenant that never had guardrails must not pay for.
	if _, found, err := kind.Cache.Get(ctx, scope.Name, name); err != nil || (!found && !scope.HadGuardrails()) {
		return err
	}
	return kind.Prune(ctx, scope, name)
}
