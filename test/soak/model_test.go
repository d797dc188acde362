package soak

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// tenant is one name that users act on.
type tenant struct {
	*run
	model
	number int
	name   string
	// listed says whether the controller's static list has the name.
	listed bool
	random *rand.Rand
	// history has the operations since the last convergence.
	history []string
}

// model is what users have done to a tenant. It is written from the documentation,
// and knows of the controller only that it may lag by any amount.
type model struct {
	// declared is the spec that a user applied, or nil.
	declared *spec
	// enrolled says whether enrollment has made a TenantNamespace.
	enrolled certainty
	// lost says whether the TenantNamespace has had a namespace that was then deleted.
	lost certainty
	// These say what has been so at some time since the last convergence, and may be what
	// the controller still sees: it could make the namespace, the label was on, a namespace went.
	mayCreate, wasLabelled, namespaceDeleted bool
	// recordDeleted says whether a deleted TenantNamespace may still wait for its finalizer.
	recordDeleted bool
	// released is the spec that the tenant had when it was removed under TrackOnly, or nil.
	released *spec
	// kept counts the previews of its claims that an administrator has kept.
	kept int

	contents
}

// contents are what goes when the namespace does.
type contents struct {
	// namespace is the UID of a namespace that must exist.
	namespace types.UID
	labelled  bool
	// owned are the users' objects that must exist.
	owned map[string]types.UID
	// route is the function that the user last pointed the HTTPTrigger at.
	route string
	// pool is the replicas of the pool Deployment, or 0 where there is none.
	pool int32
	// choked says whether the user's own quota refuses Fission's pods.
	choked bool
}

type spec struct {
	state    v1alpha1.State
	policy   v1alpha1.NamespacePolicy
	strategy v1alpha1.RemovalStrategy
	// pods is the quota, if any.
	pods v1alpha1.Quantity
	// route is a path prefix that other tenants may want too. Each of these may be empty.
	profile, team, route string
}

type certainty int

const (
	no certainty = iota
	maybe
	yes
)

// outcome is a phase and its reason.
type outcome struct {
	phase  v1alpha1.Phase
	reason string
}

var (
	noRecord         = outcome{"absent", ""}
	active           = outcome{v1alpha1.PhaseActive, v1alpha1.ReasonProvisioned}
	conflict         = outcome{v1alpha1.PhaseFailed, v1alpha1.ReasonConflict}
	choked           = outcome{v1alpha1.PhaseFailed, v1alpha1.ReasonQuotaNeedsDefaults}
	overBudget       = outcome{v1alpha1.PhaseFailed, v1alpha1.ReasonOverBudget}
	routeConflict    = outcome{v1alpha1.PhaseFailed, v1alpha1.ReasonRouteConflict}
	suspended        = outcome{v1alpha1.PhaseRemoved, v1alpha1.ReasonSuspended}
	waiting          = outcome{v1alpha1.PhasePending, v1alpha1.ReasonWaitingForNamespace}
	offboarded       = outcome{v1alpha1.PhaseRemoved, v1alpha1.ReasonOffboarded}
	released         = outcome{v1alpha1.PhaseRemoved, v1alpha1.ReasonReleased}
	namespaceDeleted = outcome{v1alpha1.PhaseRemoved, v1alpha1.ReasonNamespaceDeleted}
)

// enrolls says whether the label or the static list asks for the tenant.
func (t *tenant) enrolls() bool { return t.labelled || t.listed }

// spec is what the tenant is to be. A declared TenantNamespace outranks the label and the list.
func (t *tenant) spec() spec {
	enrolled := spec{state: v1alpha1.StateOffboarded, policy: v1alpha1.NamespacePolicyExisting}
	if t.enrolls() {
		enrolled.state = v1alpha1.StateOnboarded
	}
	return *cmp.Or(t.declared, &enrolled)
}

func (m *model) squatted() bool { return m.owned[squatter] != "" }

// servable says whether the tenant must become Active whatever the races, and whatever other tenants take.
func (t *tenant) servable() bool {
	return t.namespace != "" && slices.Equal(t.outcomes(true), []outcome{active})
}

// outcomes lists where the tenant may end. There are several only where users raced the controller
// or each other. Whether a tenant was right to lose a budget or a route is for checkShared to say.
func (t *tenant) outcomes(hasNamespace bool) (allowed []outcome) {
	allow := func(possible bool, o outcome) {
		if possible {
			allowed = append(allowed, o)
		}
	}
	s, hasRecord := t.spec(), t.declared != nil || t.enrolled != no
	switch {
	case t.released != nil:
		allow(hasRecord, released)
		allow(!hasRecord, noRecord)
	case s.state == v1alpha1.StateOffboarded:
		allow(hasRecord, offboarded)
		allow(hasRecord && t.lost != no, namespaceDeleted)
		allow(t.declared == nil && t.enrolled != yes, noRecord)
	case !hasNamespace:
		allow(t.lost != no, namespaceDeleted)
		allow(t.lost != yes && s.policy == v1alpha1.NamespacePolicyExisting, waiting)
	case s.state == v1alpha1.StateSuspended:
		allow(true, suspended)
	default:
		allow(t.squatted(), conflict)
		allow(t.choked, choked)
		allow(s.team != "", overBudget)
		allow(s.route != "", routeConflict)
		allow(!t.squatted() && !t.choked, active)
	}
	return allowed
}

// foresee notes what the controller may do from now on.
func (m *model) foresee() {
	if m.namespaceDeleted {
		m.lost = max(m.lost, maybe)
	}
	switch {
	case m.declared != nil:
		m.mayCreate = m.mayCreate || m.declared.state != v1alpha1.StateOffboarded && m.declared.policy == v1alpha1.NamespacePolicyCreate && m.lost != yes
	case m.wasLabelled:
		m.enrolled = max(m.enrolled, maybe)
	}
}

// learn takes the ends of the races from a converged tenant that has passed its check.
func (t *tenant) learn(o *observation) {
	t.history, t.recordDeleted, t.enrolled = nil, false, no
	t.mayCreate, t.wasLabelled, t.namespaceDeleted = false, t.labelled, false
	if o.namespace != nil {
		t.namespace = o.namespace.UID
	}
	switch {
	case o.record == nil:
		t.lost = no
	case t.declared == nil:
		t.enrolled = yes
	}
	t.foresee()
}

// explain adds to an error what led up to it.
func (t *tenant) explain(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("tenant %s: %w\nmodel: declared %+v, %+v\noperations:\n  %s\nwrites:\n  %s",
		t.name, err, t.declared, t.model, strings.Join(t.history, "\n  "), t.witness.trail(t.name))
}
