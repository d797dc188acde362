// Package guardrails is the component that gives a tenant its members, limits
// and isolation. What those are is worked out by the top-level internal/guardrails.
package guardrails

import (
	"context"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/client-go/kubernetes"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cache"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/installation"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pass"
	"github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// Options is what guardrails share with the rest of the controller.
type Options struct {
	Kube        kubernetes.Interface
	Tenancy     versioned.Interface
	Watches     *cache.Watches
	Records     *cache.Store[*v1alpha1.TenantNamespace]
	Namespaces  *cache.Store[*corev1.Namespace]
	Definitions *installation.Definitions
	// Accounts must be cached whole, as they are updated from the cache.
	Accounts *apply.Kind[*corev1.ServiceAccount]
	// Bindings merges subjects, and recreates a binding that has another roleRef.
	Bindings *apply.Kind[*rbacv1.RoleBinding]
	// ClusterRoles wakes every tenant on a change.
	ClusterRoles *cache.ByName[*rbacv1.ClusterRole]
	// Account ensures one of Fission's ServiceAccounts, once in a pass.
	Account func(ctx context.Context, p *pass.Pass, name string) error
	// Drift hears that somebody changed an object of a tenant.
	Drift func(tenant string)
	// Bulk hears of each tenant that a change of a profile reaches.
	Bulk func(tenant string)
}

// Guardrails serves every tenant.
type Guardrails struct {
	options  Options
	profiles *profiles
	members  *apply.Kind[*rbacv1.RoleBinding]
	quotas   *apply.Kind[*corev1.ResourceQuota]
	defaults *apply.Kind[*corev1.LimitRange]
	policies *apply.Kind[*networkingv1.NetworkPolicy]

	others    *cache.Store[*corev1.LimitRange]
	executors *cache.ByName[*appsv1.Deployment]
}

// New makes the component, and starts its watches.
func New(options Options) *Guardrails {
	g := &Guardrails{options: options, members: memberKind(*options.Bindings)}
	g.profiles = newProfiles(options)
	g.quotas = quotaKind(options, g.quotaChanged)
	g.defaults = defaultsKind(options)
	g.policies = policyKind(options)
	g.others, g.executors = otherRanges(options), executors(options)

	g.profiles.store.Start()
	g.others.Start()
	g.quotas.Cache.Watch(plan.ObjectName)
	g.defaults.Cache.Watch(plan.ObjectName)
	g.policies.Cache.Watch(plan.ObjectName)
	for _, role := range plan.Roles {
		g.members.Cache.Watch(plan.RoleName(role))
		options.ClusterRoles.Watch(plan.RoleName(role))
	}
	return g
}

// Part returns the work of one pass.
func (g *Guardrails) Part(p *pass.Pass) pass.Part { return &part{Guardrails: g, pass: p} }

// DecorateAccount adds the tenant's entries to an account that is about to be
// created, which saves a write. Whatever keeps it from that, the Part reports.
func (g *Guardrails) DecorateAccount(p *pass.Pass, account *corev1.ServiceAccount) {
	if edited, problem := plan.EditServiceAccount(account, g.profiles.cached(p.Record, p.Namespace)); problem == nil {
		*account = *edited
	}
}
