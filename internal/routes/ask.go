package routes

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
)

// byDefault is what a tenant holds that is given no routes.
var byDefault = &v1alpha1.Routes{PathPrefixes: []string{"/$(NAMESPACE)"}}

// Ask is what one namespace holds, and what it asks for.
type Ask struct {
	tenant  string
	created time.Time
	// had is what the marks on its namespace say, or else its status.
	had, wanted []string
	// admitted is what the admission policy may admit there now. It is nobody else's until that has ended.
	admitted []string
	anywhere bool
	// confirmed says that its status agrees with had. That settles which of two holders is right, as after a restore.
	confirmed bool
}

// AskOf says what a tenant asks for. The namespace is nil where it does not exist.
func AskOf(tenant *v1alpha1.TenantNamespace, namespace *corev1.Namespace, guardrails plan.Resolution) Ask {
	ask := Holding(tenant.Name, tenant, namespace)
	wanted := guardrails.Wanted.Routes
	if standing.Leaving(tenant) {
		wanted = tenant.Spec.Routes // No profile is in force for it.
	}
	// A namespace takes with it the label that picked the profile.
	lostNamespace := namespace == nil && tenant.Status.NamespaceUID != ""
	if standing.Leaving(tenant) || guardrails.Unresolved != nil || lostNamespace {
		// What it should have cannot be known, so it keeps what it has. It can still be trusted less.
		if len(ask.had) == 0 {
			ask.wanted = entriesOf(tenant.Name, wanted)
		}
		ask.anywhere = ask.anywhere && (wanted == nil || ptr.Deref(wanted.Anywhere, true))
		return ask
	}
	ask.wanted, ask.anywhere = entriesOf(tenant.Name, wanted), Anywhere(wanted)
	if len(ask.wanted) == 0 && !ask.anywhere {
		// The router keeps /fission-function for itself, so a tenant of that name has no default.
		ask.wanted = slices.DeleteFunc(entriesOf(tenant.Name, byDefault), func(entry string) bool { return !valid(entry) })
	}
	return ask
}

// Holding is the Ask of a namespace that keeps what it holds. The tenant and the namespace are each nil where they do not exist:
// the marks outlast a TenantNamespace that was deleted without a teardown, and its members can go on routing there.
func Holding(name string, tenant *v1alpha1.TenantNamespace, namespace *corev1.Namespace) Ask {
	ask := Ask{tenant: name}
	if tenant != nil {
		ask.created, ask.confirmed = tenant.CreationTimestamp.Time, true
		ask.had, ask.anywhere = entriesOf(name, tenant.Status.Routes), Anywhere(tenant.Status.Routes)
	}
	if grant, marked := marks.GrantOf(namespace); marked {
		ask.confirmed = ask.confirmed && slices.Equal(ask.had, grant.Routes)
		ask.had, ask.admitted, ask.anywhere = grant.Routes, grant.Routes, grant.Anywhere
	}
	ask.wanted = ask.had
	return ask
}

// Admitting adds routes that the admission policy may admit although the namespace's marks do not show them, as while those are being written.
func (a Ask) Admitting(routes []string) Ask {
	a.admitted = Union(a.admitted, routes)
	return a
}

// Tenant names who asks.
func (a Ask) Tenant() string { return a.tenant }

// Anywhere says whether routes, which may be nil, leave a tenant's HTTPTriggers unchecked.
func Anywhere(routes *v1alpha1.Routes) bool {
	return routes != nil && ptr.Deref(routes.Anywhere, false)
}

// entries lists all that the Ask has to do with.
func (a Ask) entries() []string { return Union(a.had, a.wanted, a.admitted) }

// Union lists the entries of several lists, sorted and once each.
func Union(lists ...[]string) []string {
	all := slices.Concat(lists...)
	slices.Sort(all)
	return slices.Compact(all)
}

func (a Ask) equal(b Ask) bool {
	return a.tenant == b.tenant && a.created.Equal(b.created) && a.anywhere == b.anywhere && a.confirmed == b.confirmed &&
		slices.Equal(a.had, b.had) && slices.Equal(a.wanted, b.wanted) && slices.Equal(a.admitted, b.admitted)
}
