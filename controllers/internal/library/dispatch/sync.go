package dispatch

import (
	"context"
	"errors"
	"fmt"
	"time"

	"go.uber.org/zap"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/fission-tenancy/fission-tenancy/controllers/component"
	"github.com/fission-tenancy/fission-tenancy/internal/panics"
)

// step is one call, as planned under the lock.
type step struct {
	operation operation
	tenant    component.Tenant
	goal      Goal
	epoch     int
	firstTry  bool
}

func (s *Subscriber) sync(ctx context.Context, namespace string) {
	callCtx, interrupt := context.WithCancel(ctx)
	defer interrupt()
	step := s.plan(namespace, interrupt)
	if step.operation == nothing {
		return
	}
	spared, err := s.spared(callCtx, step)
	if err == nil && !spared {
		err = s.call(callCtx, step)
	}
	if ctx.Err() == nil {
		s.record(step, spared, err)
	}
}

func (s *Subscriber) plan(namespace string, interrupt context.CancelFunc) step {
	s.mu.Lock()
	defer s.mu.Unlock()
	st, known := s.states[namespace]
	if !known {
		return step{}
	}
	next := st.next(time.Now())
	switch next {
	case nothing:
		s.rest(namespace, st)
		return step{}
	case add:
		if st.held == nil {
			st.held, st.life = &component.Tenant{Namespace: namespace, UID: st.goal.UID}, st.goal.UID
		}
		st.interrupt = interrupt
	case resync:
		st.interrupt = interrupt
	case remove, supplant:
		st.added = false
	}
	return step{operation: next, tenant: *st.held, goal: st.goal, epoch: st.epoch, firstTry: !st.settled}
}

// rest settles a state that needs no call.
func (s *Subscriber) rest(namespace string, st *state) {
	if st.goal.Action == Serve {
		s.queue.AddAfter(namespace, time.Until(st.nextResync))
		return
	}
	st.settled, st.err, st.added = true, nil, false
	s.backoff.Forget(namespace)
	if st.held == nil {
		delete(s.states, namespace)
	}
}

// spared keeps the deletion of the CRD from tearing every tenant down.
func (s *Subscriber) spared(ctx context.Context, step step) (bool, error) {
	if step.operation != remove || !step.goal.TenantNamespaceDeleted {
		return false, nil
	}
	ctx, cancel := context.WithTimeout(ctx, s.options.Deadline)
	defer cancel()
	return s.options.Uninstalling(ctx)
}

func (s *Subscriber) call(ctx context.Context, step step) error {
	method := s.component.Remove
	switch step.operation {
	case add:
		method = s.component.Add
		if step.firstTry {
			defer s.takeTurn(ctx)()
		}
	case resync:
		method = s.component.Resync
	default:
	}
	err := ctx.Err()
	if err == nil {
		err = s.runner.run(ctx, step.tenant.Namespace, func(ctx context.Context) error { return method(ctx, step.tenant) })
	}
	if err != nil {
		return fmt.Errorf("%s: %w", step.operation, err)
	}
	return nil
}

func (s *Subscriber) takeTurn(ctx context.Context) (giveUp func()) {
	select {
	case s.turns <- struct{}{}:
	case <-ctx.Done():
		return func() {}
	}
	free := func() { <-s.turns }
	timer := time.AfterFunc(turnLength, free)
	return func() {
		if timer.Stop() {
			free()
		}
	}
}

func (s *Subscriber) record(step step, spared bool, err error) {
	namespace := step.tenant.Namespace
	s.mu.Lock()
	defer s.mu.Unlock()
	st := s.states[namespace]
	st.interrupt = nil
	removed := err == nil && !spared && (step.operation == remove || step.operation == supplant)
	if removed {
		st.held, st.life = nil, ""
	} else if err == nil && step.operation == add {
		st.added = true
	}
	if removed || st.epoch != step.epoch {
		s.queue.Add(namespace) // The goal lies further on.
		return
	}
	if err == nil && st.err != nil && !st.awaitsAccess() {
		s.options.Logger.Info("Retry succeeded", zap.String("namespace", namespace))
	}
	st.settled, st.err = true, err
	if err != nil {
		s.retry(namespace, st)
		return
	}
	s.backoff.Forget(namespace)
	if !spared {
		st.nextResync = time.Now().Add(wait.Jitter(s.options.ResyncInterval, jitter))
		s.rest(namespace, st)
	}
}

func (s *Subscriber) retry(namespace string, st *state) {
	s.queue.AddAfter(namespace, min(wait.Jitter(s.backoff.When(namespace), jitter), s.options.RetryInterval))
	fields := []zap.Field{zap.String("namespace", namespace), zap.Error(st.err)}
	if panicked, ok := errors.AsType[*panics.Error](st.err); ok {
		fields = append(fields, zap.ByteString("stack", panicked.Stack))
	}
	if st.awaitsAccess() && time.Since(st.since) < accessPatience {
		s.options.Logger.Debug("Waiting for access", fields...)
	} else {
		s.options.Logger.Warn("Subscriber failed, will retry", fields...)
	}
}
