// Package pass holds what the components share during one sync of one tenant.
package pass

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/component"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/library/fanout"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/outcome"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// ErrStale means that the pass worked from an outdated cache, which has been corrected since.
var ErrStale = errors.New("the cache was out of date")

// Part is a component that is bound to one Pass.
type Part interface {
	component.Component
	// Condition is the type of the condition that shows the part's outcome.
	Condition() string
	// Summary is that condition's message after Add or Resync succeeded. Empty leaves the condition out.
	Summary() string
}

// Pass is one sync of one tenant. Its exported fields are read-only, and its methods safe for concurrent use.
type Pass struct {
	// Name is the name of the tenant and of its namespace.
	Name   string
	Record *v1alpha1.TenantNamespace
	// Namespace is nil where it does not exist.
	Namespace *corev1.Namespace
	// Before is the stored status, or the zero status where that is about an earlier namespace of the name.
	Before  v1alpha1.TenantNamespaceStatus
	Fission *fission.Installation
	// Doubtful means that a write of an earlier pass may have happened though it
	// reported failure, so that an object missing from the cache may still exist.
	Doubtful bool

	mu       sync.Mutex
	shared   map[string]func() error
	trusted  []func(context.Context) error
	writing  bool
	changes  []Change
	warnings []Warning
	again    time.Duration
}

// Change is a write that succeeded.
type Change struct{ Verb, Kind, Name string }

// Warning becomes an Event on the record.
type Warning struct{ Reason, Message string }

// WasTrue says whether a condition was True before this pass.
func (p *Pass) WasTrue(condition string) bool {
	return meta.IsStatusConditionTrue(p.Before.Conditions, condition)
}

// TornDown says whether an earlier pass finished removing the tenant.
func (p *Pass) TornDown() bool {
	return p.Before.Phase == v1alpha1.PhaseRemoved && p.Before.Reason == v1alpha1.ReasonOffboarded
}

// Once runs do for the first caller with a key, and gives its result to every caller.
func (p *Pass) Once(key string, do func() error) error {
	p.mu.Lock()
	run, started := p.shared[key]
	if !started {
		if p.shared == nil {
			p.shared = map[string]func() error{}
		}
		run = sync.OnceValue(do)
		p.shared[key] = run
	}
	p.mu.Unlock()
	return run()
}

// Trust notes that an object was judged from the cache. Its check reads it live,
// and returns ErrStale if it differs.
func (p *Pass) Trust(check func(context.Context) error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.trusted = append(p.trusted, check)
}

// Confirm runs the checks that were given to Trust.
func (p *Pass) Confirm(ctx context.Context) error {
	p.mu.Lock()
	checks := slices.Clone(p.trusted)
	p.mu.Unlock()
	return Each(checks, func(check func(context.Context) error) error { return check(ctx) })
}

// Write makes a write, and notes it if it succeeds.
func (p *Pass) Write(change Change, write func() error) error {
	p.mu.Lock()
	p.writing = true
	p.mu.Unlock()
	if err := write(); err != nil {
		return &WriteError{change, p.Name, err}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.changes = append(p.changes, change)
	return nil
}

// WriteError is a failed write.
type WriteError struct {
	Change
	Tenant string
	Err    error
}

func (e *WriteError) Error() string {
	return "cannot " + e.Verb + " " + e.Kind + " " + e.Name + " of tenant " + e.Tenant + ": " + e.Err.Error()
}
func (e *WriteError) Unwrap() error { return e.Err }

// Writing says whether any write was begun.
func (p *Pass) Writing() bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.writing
}

// Warn asks for a warning Event on the record.
func (p *Pass) Warn(reason, message string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.warnings = append(p.warnings, Warning{reason, message})
}

// AgainIn asks for another pass, for a wait whose end no watch would see.
func (p *Pass) AgainIn(delay time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if delay = max(delay, time.Millisecond); p.again == 0 || delay < p.again {
		p.again = delay
	}
}

// Results returns the writes made, the warnings raised, and the delay asked for, if any.
func (p *Pass) Results() ([]Change, []Warning, time.Duration) {
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.Clone(p.changes), slices.Clone(p.warnings), p.again
}

// maxParallel bounds the requests that one call of Each has under way.
const maxParallel = 8

// Each calls do for every item, in parallel, and returns the worst result.
func Each[T any](items []T, do func(T) error) error {
	if len(items) == 1 {
		return do(items[0])
	}
	results := make([]error, len(items))
	turns := make(chan struct{}, maxParallel)
	var group sync.WaitGroup
	for i, item := range items {
		turns <- struct{}{}
		group.Go(func() {
			defer func() { <-turns }()
			results[i] = fanout.Contain(func() error { return do(item) })
		})
	}
	group.Wait()
	return outcome.Worst(results...)
}

// All runs steps in parallel, and returns the worst result.
func All(steps ...func() error) error {
	return Each(steps, func(step func() error) error { return step() })
}
