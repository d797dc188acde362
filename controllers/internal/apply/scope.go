package apply

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// Scope is one sync of one tenant: what was observed, and what its steps have to tell.
// Steps only read its fields. They may call its methods side by side.
type Scope struct {
	Cluster *cluster.Cluster
	Kinds   *Kinds

	// Name is the name of the tenant and of its namespace.
	Name string
	// Facts has the Tenant, its status Before this sync, its Namespace, and Fission.
	standing.Facts
	// Guardrails says which guardrails the tenant is to have.
	Guardrails plan.Resolution
	// Objects are those that the tenant should have, and Plan is what they follow from.
	Objects plan.List
	Plan    plan.Input
	// AccessUnread and MembersUnread say why a fact behind Fission's objects, or behind the members', could not be read. Those objects are then left alone.
	AccessUnread, MembersUnread error
	// CacheMayLag means that an earlier write may have happened unseen, so that an object which the cache lacks may still exist.
	CacheMayLag bool

	mu      sync.Mutex
	shared  map[string]func() error
	trusted []func(context.Context) error
	notes   Notes
}

// Notes is what the steps of a Scope have told it.
type Notes struct {
	// Changes has the writes that succeeded.
	Changes []Change
	// Allotment is nil where the sync has not changed or confirmed it.
	Allotment *Allotment
	// Warnings become conditions.
	Warnings []status.Warning
	Events   []Event
	// Remarks are sentences for the message of GuardrailsReady while that is True.
	Remarks []string
	// Again is when another sync is wanted, or zero.
	Again time.Duration
}

// Allotment is a tenant's share of its team's budget.
type Allotment struct {
	Team  string
	Quota v1alpha1.ResourceList
}

// Change is one write.
type Change struct{ Verb, Kind, Name string }

// Event is a warning Event on the TenantNamespace.
type Event struct{ Reason, Message string }

// WasTrue says whether a condition was True before this sync.
func (scope *Scope) WasTrue(condition string) bool {
	return meta.IsStatusConditionTrue(scope.Before.Conditions, condition)
}

// HadGuardrails says whether guardrails may be in place from an earlier sync. A suspended tenant has them, and no condition to show it.
func (scope *Scope) HadGuardrails() bool {
	return scope.Before.Reason == v1alpha1.ReasonSuspended || meta.FindStatusCondition(scope.Before.Conditions, v1alpha1.ConditionGuardrailsReady) != nil
}

// TornDown says whether an earlier sync finished stopping the tenant, and none can have served it since.
func (scope *Scope) TornDown() bool {
	return standing.TornDown(scope.Before) && scope.Before.RemovalStartTime != nil
}

// Deleted says whether the TenantNamespace is being deleted, so that this may be the tenant's last sync.
func (scope *Scope) Deleted() bool { return scope.Tenant.DeletionTimestamp != nil }

// External says whether a component runs in another process, which reports on it.
func (scope *Scope) External(component string) bool {
	return slices.Contains(scope.Cluster.ExternalComponents, component)
}

// RemovalAge is how long ago the tenant's removal began.
func (scope *Scope) RemovalAge() time.Duration {
	if start := scope.Tenant.Status.RemovalStartTime; start != nil {
		return time.Since(start.Time)
	}
	return 0
}

// Write makes a write, names it in its error, and notes it.
func (scope *Scope) Write(change Change, write func() error) error {
	if err := write(); err != nil {
		return fmt.Errorf("cannot %s %s %s of tenant %s: %w", change.Verb, change.Kind, change.Name, scope.Name, err)
	}
	scope.note(func(n *Notes) { n.Changes = append(n.Changes, change) })
	return nil
}

// Allot notes the tenant's team, and what its quota takes of that team's budget, for the status.
func (scope *Scope) Allot(team string, quota v1alpha1.ResourceList) {
	scope.note(func(n *Notes) { n.Allotment = &Allotment{team, quota} })
}

// Raise adds a warning condition to the status. One that no step raises is cleared.
func (scope *Scope) Raise(warning status.Warning) {
	scope.note(func(n *Notes) { n.Warnings = append(n.Warnings, warning) })
}

// RaiseOrKeep raises a warning if it has a reason. Where its facts could not be read, the
// stored warning stays as it was, and the controller's readiness gives the cause.
func (scope *Scope) RaiseOrKeep(warning status.Warning, unread error) {
	if stored := meta.FindStatusCondition(scope.Before.Conditions, warning.Condition); unread != nil && stored != nil {
		warning.Reason, warning.Message = stored.Reason, stored.Message
	}
	if warning.Reason != "" {
		scope.Raise(warning)
	}
}

// Remark adds a sentence to the message that GuardrailsReady has if it is True.
func (scope *Scope) Remark(sentence string) {
	scope.note(func(n *Notes) { n.Remarks = append(n.Remarks, sentence) })
}

// Warn asks for a warning Event on the TenantNamespace, unless the same one is stored.
func (scope *Scope) Warn(reason, message string) {
	scope.note(func(n *Notes) { n.Events = append(n.Events, Event{reason, message}) })
}

// AgainIn asks for another sync, for a wait whose end no watch would see.
func (scope *Scope) AgainIn(delay time.Duration) {
	scope.note(func(n *Notes) {
		if delay = max(delay, time.Millisecond); n.Again == 0 || delay < n.Again {
			n.Again = delay
		}
	})
}

// Notes returns what the steps have told so far.
func (scope *Scope) Notes() Notes {
	scope.mu.Lock()
	defer scope.mu.Unlock()
	return scope.notes
}

func (scope *Scope) note(add func(*Notes)) {
	scope.mu.Lock()
	defer scope.mu.Unlock()
	add(&scope.notes)
}

// Once runs do for the first caller with a key, and gives its result to every caller.
func (scope *Scope) Once(key string, do func() error) error {
	scope.mu.Lock()
	if scope.shared == nil {
		scope.shared = map[string]func() error{}
	}
	if scope.shared[key] == nil {
		scope.shared[key] = sync.OnceValue(do)
	}
	run := scope.shared[key]
	scope.mu.Unlock()
	return run()
}

// Trust notes that an object was judged from the cache. Its check reads it live, and returns watch.ErrStale if it differs.
func (scope *Scope) Trust(check func(context.Context) error) {
	scope.mu.Lock()
	defer scope.mu.Unlock()
	scope.trusted = append(scope.trusted, check)
}

// Confirm runs the checks that were given to Trust.
func (scope *Scope) Confirm(ctx context.Context) error {
	scope.mu.Lock()
	checks := scope.trusted
	scope.mu.Unlock()
	return Each(checks, func(check func(context.Context) error) error { return check(ctx) })
}
