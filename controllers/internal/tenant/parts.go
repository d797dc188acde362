package tenant

import (
	"context"
	"errors"
	"maps"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/component"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/library/fanout"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/outcome"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pass"
)

// conditions are those that count toward Ready. All but the last stand for Fission's components.
var (
	conditions = []string{
		v1alpha1.ConditionExecutorReady, v1alpha1.ConditionRouterReady, v1alpha1.ConditionBuilderMgrReady, v1alpha1.ConditionGuardrailsReady,
	}
	componentConditions = conditions[:len(conditions)-1]
)

func (r *run) parts() []pass.Part { return append(r.Provisioner.Parts(r.p), r.Guardrails(r.p)) }

func (r *run) hadGuardrails() bool {
	return meta.FindStatusCondition(r.p.Before.Conditions, v1alpha1.ConditionGuardrailsReady) != nil
}

// runParts adds, resyncs or removes every part, in parallel.
func (r *run) runParts(ctx context.Context, parts []pass.Part) {
	var running sync.WaitGroup
	for _, part := range parts {
		running.Go(func() { r.results.fill(part.Condition(), r.runPart(ctx, part)) })
	}
	running.Wait()
}

func (r *run) runPart(ctx context.Context, part pass.Part) error {
	switch {
	case r.leaving:
		return r.call(ctx, part, "remove", part.Remove)
	case r.p.WasTrue(part.Condition()) || r.p.Before.Phase == v1alpha1.PhaseActive:
		return r.call(ctx, part, "resync", part.Resync)
	default:
		return r.call(ctx, part, "add", part.Add)
	}
}

func (r *run) call(ctx context.Context, part pass.Part, operation string, call func(context.Context, component.Tenant) error) error {
	tenant := component.Tenant{Namespace: r.p.Name, UID: r.p.Namespace.UID}
	began := time.Now()
	err := r.runner.One(ctx, r.p.Name, fanout.Call{Component: part.Name(), Do: func(ctx context.Context) error { return call(ctx, tenant) }})

	var failure string
	if err != nil && !isStale(err) && ctx.Err() == nil && outcome.Of(err).Failed() {
		failure = outcome.Of(err).Reason
	}
	r.Metrics.ComponentDone(part.Name(), operation, time.Since(began), failure)
	return err
}

func isStale(err error) bool { return errors.Is(err, pass.ErrStale) }

// results holds the error behind each condition whose work has ended, or nil where it succeeded.
type results struct {
	mu          sync.Mutex
	byCondition map[string]error
}

// fill adds a result to a condition, which keeps the worst.
func (s *results) fill(condition string, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.byCondition == nil {
		s.byCondition = make(map[string]error, len(conditions))
	}
	s.byCondition[condition] = outcome.Worst(s.byCondition[condition], err)
}

func (s *results) fillComponents(err error) {
	for _, condition := range componentConditions {
		s.fill(condition, err)
	}
}

func (s *results) get(condition string) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.byCondition[condition]
}

func (s *results) snapshot() map[string]error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return maps.Clone(s.byCondition)
}

func (s *results) worst() error          { return s.worstOf(conditions) }
func (s *results) worstComponent() error { return s.worstOf(componentConditions) }

func (s *results) worstOf(conditions []string) (err error) {
	for _, condition := range conditions {
		err = outcome.Worst(err, s.get(condition))
	}
	return err
}
