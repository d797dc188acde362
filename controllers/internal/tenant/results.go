package tenant

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/panics"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// result is what came of one case.
type result struct {
	// conditions are those of the components and the guardrails. A tenant that is removed has none.
	conditions []status.Finding
	removed    *status.Outcome
	// stillServedBy is what keeps Fission serving a tenant that is to stop.
	stillServedBy v1alpha1.ServingSource
	// release takes the finalizer off, because nothing is left to tear down.
	release bool
	// unmark first takes the marks off the namespace of a deleted TenantNamespace, which frees its routes.
	unmark bool
}

// blocked is the result of an error that stands in the way of every component.
func (s *syncer) blocked(err error) result {
	return result{conditions: everywhere(err, s.scope.HadGuardrails())}
}

func everywhere(err error, hasGuardrails bool) (conditions []status.Finding) {
	for _, condition := range status.Counted {
		if condition != v1alpha1.ConditionGuardrailsReady || hasGuardrails {
			conditions = append(conditions, status.Finding{Condition: condition, Outcome: status.Of(err)})
		}
	}
	return conditions
}

// conditionErrors holds the worst error behind each condition. The zero value has none.
type conditionErrors struct {
	mu          sync.Mutex
	byCondition map[string]error
}

func (e *conditionErrors) add(condition string, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.byCondition == nil {
		e.byCondition = make(map[string]error, len(status.Counted))
	}
	// A stale cache has the sync start over, so no other error may hide that.
	if !errors.Is(err, watch.ErrStale) {
		err = status.Worst(e.byCondition[condition], err)
	}
	e.byCondition[condition] = err
}

func (e *conditionErrors) addToComponents(err error) {
	for _, component := range plan.Components {
		e.add(component.Condition, err)
	}
}

func (e *conditionErrors) of(condition string) error {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.byCondition[condition]
}

func (e *conditionErrors) worstOfComponents() (worst error) {
	for _, component := range plan.Components {
		worst = status.Worst(worst, e.of(component.Condition))
	}
	return worst
}

func (e *conditionErrors) worst() error {
	return status.Worst(e.worstOfComponents(), e.of(v1alpha1.ConditionGuardrailsReady))
}

// part is the work behind one condition.
type part struct {
	name, condition string
	do              func(context.Context, *apply.Scope) error
}

func eachComponent(do func(context.Context, *apply.Scope, plan.Component) error) (parts []part) {
	for _, component := range plan.Components {
		parts = append(parts, part{component.Name, component.Condition, func(ctx context.Context, scope *apply.Scope) error { return do(ctx, scope, component) }})
	}
	return parts
}

func guardrailsPart(do func(context.Context, *apply.Scope) error) part {
	return part{"guardrails", v1alpha1.ConditionGuardrailsReady, do}
}

// inParallel runs parts side by side, measures each, and adds its error to its condition.
func (s *syncer) inParallel(ctx context.Context, errs *conditionErrors, parts ...part) {
	var running sync.WaitGroup
	defer running.Wait()
	for _, part := range parts {
		operation := "add"
		if s.stopping() {
			operation = "remove"
		} else if s.scope.WasTrue(part.condition) || s.Before.Phase == v1alpha1.PhaseActive {
			operation = "resync"
		}
		running.Go(func() {
			began, failure := time.Now(), ""
			err := panics.Contain(func() error { return part.do(ctx, s.scope) })
			if err != nil && !errors.Is(err, watch.ErrStale) && ctx.Err() == nil && status.Of(err).Failed() {
				failure = status.Of(err).Reason
			}
			s.Metrics.ComponentDone(part.name, operation, time.Since(began), failure)
			errs.add(part.condition, err)
		})
	}
}
