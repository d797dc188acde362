package tenant

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"go.uber.org/zap"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/guardrails"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/panics"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/provision"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/serving"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/status"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// errOvertaken ends a slow sync that an edit has made obsolete.
var errOvertaken = errors.New("the tenant was edited during the sync")

// work is the carrying out of one decision.
type work struct {
	*Controller
	p      *apply.Pass
	record *record
	todo   decision

	results results
	// heldUp means that a step kept later ones from running, or has more to do.
	heldUp bool
	// silent names the external components that did not report a removal in time.
	silent []string
}

// attend runs the steps, and watches over them if they are slow. A write that hangs would
// otherwise keep the status out of date, and a removed member in, until its timeout.
func (w *work) attend(ctx context.Context) error {
	stepping, cancel := context.WithCancel(ctx)
	defer cancel()
	done := make(chan error, 1)
	go func() { done <- panics.Contain(func() error { w.run(stepping); return nil }) }()

	began, shown := time.Now(), false
	for patience := timing.SlowSync; ; patience = timing.SlowSyncCheck {
		select {
		case err := <-done:
			return cmp.Or(err, ctx.Err())
		case <-time.After(patience):
		}
		// A deleted tenant waits its turn: its last sync must know how the writes under way ended.
		if now, found := w.Tenants.Named(w.p.Name); found && now.DeletionTimestamp == nil &&
			(now.Generation > w.p.Tenant.Generation || w.Wake.Overtaken(w.p.Name)) {
			cancel()
			<-done
			return errOvertaken
		}
		if !shown && w.showsProgress(began) {
			shown = true
			if err := w.writeStatus(ctx, w.progress()); err != nil {
				w.Log.Debug("Cannot write an interim status", zap.String("tenant", w.p.Name), zap.Error(err))
				// If somebody else wrote first, that was read live, and the watch will not announce it.
				w.Wake.Tenant(w.p.Name)
			}
		}
	}
}

func (w *work) run(ctx context.Context) {
	for _, next := range w.todo.steps {
		if proceed := w.take(ctx, next); !proceed {
			w.heldUp = true
			if next == addFinalizer || next == createNamespace {
				// What is made without the finalizer could be left behind.
				return
			}
			for _, instead := range w.todo.meanwhile {
				w.take(ctx, instead)
			}
			return
		}
	}
}

// take takes one step, and says whether the next may follow. It files each result under the conditions that it bears on.
func (w *work) take(ctx context.Context, next step) (proceed bool) {
	p, results := w.p, &w.results
	switch next {
	case addFinalizer:
		return results.fileEverywhere(p, w.record.hold(ctx))
	case createNamespace:
		return results.fileEverywhere(p, w.createNamespace(ctx))
	case grantAccess:
		w.eachPart(ctx, provision.Grant, w.Guardrails.Enforce)
		results.file(v1alpha1.ConditionGuardrailsReady, guardrails.EditAccounts(ctx, p))
	case serve:
		results.fileComponents(w.serve(ctx))
	case checkComponents:
		for _, component := range plan.Components {
			if p.External(component.Name) {
				results.file(component.Condition, w.Instances.Serving(ctx, p, component.Name, p.WasTrue(component.Condition)))
			} else {
				results.file(component.Condition, serving.Available(p, component))
			}
		}
	case confirm:
		// The caches may be behind, and turning Active is a promise.
		if results.worst() == nil && (p.Before.Phase != v1alpha1.PhaseActive || !plan.Current(p.Tenant) || p.Doubtful) {
			results.fileComponents(p.Confirm(ctx))
		}
	default:
		return w.takeTowardRemoval(ctx, next)
	}
	return true
}

func (w *work) takeTowardRemoval(ctx context.Context, next step) (proceed bool) {
	p, results := w.p, &w.results
	switch next {
	case narrowMembers:
		results.fileEverywhere(p, guardrails.Narrow(ctx, p))
	case lockOutMembers:
		if err := guardrails.LockOut(ctx, p); err != nil {
			results.file(v1alpha1.ConditionGuardrailsReady, err)
		}
	case markStopped:
		return w.markStopped(ctx)
	case parkTriggers:
		w.parkTriggers(ctx)
	case leaveFission:
		// Fission hears of parked triggers only until this step, so it waits for them. Access is revoked all
		// the same. A refusal may last, and may be a member's doing, so that is waited for only a while.
		if w.heldUp && (!status.Refused(results.of(v1alpha1.ConditionRouterReady)) || p.RemovalAge() < timing.RemovalPatience) {
			return true
		}
		return results.fileComponents(w.Serving.Leave(ctx, p))
	case seeOut:
		return results.fileComponents(w.Serving.SeeOut(ctx, p))
	case withdraw:
		return results.fileComponents(w.Serving.Withdraw(ctx, p))
	case awaitReports:
		return w.awaitReports(ctx)
	case revokeAccess:
		w.eachPart(ctx, w.revoke, nil)
	case revokeAll:
		w.eachPart(ctx, w.revoke, w.Guardrails.Remove)
	case stopWorkloads:
		results.file(v1alpha1.ConditionExecutorReady, w.Serving.Stop(ctx, p))
	case freeFunctions:
		results.fileComponents(w.Serving.FreeFunctions(ctx, p, w.Serving.Served(p) && !p.Deleted()))
	case keepGuardrails:
		w.keepGuardrails(ctx)
	case promiseReturn:
		w.Enrollment.Promise(p.Namespace)
	}
	return true
}

// eachPart runs the work of every component and that of the guardrails, if any, side by side, and measures each.
func (w *work) eachPart(ctx context.Context, ofComponent func(context.Context, *apply.Pass, plan.Component) error, ofGuardrails func(context.Context, *apply.Pass) error) {
	var running sync.WaitGroup
	defer running.Wait()
	start := func(name, condition string, do func() error) {
		operation := "add"
		if w.todo.stopping {
			operation = "remove"
		} else if w.p.WasTrue(condition) || w.p.Before.Phase == v1alpha1.PhaseActive {
			operation = "resync"
		}
		running.Go(func() {
			began, failure := time.Now(), ""
			err := panics.Contain(do)
			if err != nil && !errors.Is(err, apply.ErrStale) && ctx.Err() == nil && status.Of(err).Failed() {
				failure = status.Of(err).Reason
			}
			w.Metrics.ComponentDone(name, operation, time.Since(began), failure)
			w.results.file(condition, err)
		})
	}
	for _, component := range plan.Components {
		start(component.Name, component.Condition, func() error { return ofComponent(ctx, w.p, component) })
	}
	if ofGuardrails != nil {
		start("guardrails", v1alpha1.ConditionGuardrailsReady, func() error { return ofGuardrails(ctx, w.p) })
	}
}

// createNamespace makes it with its marks and the guardrails' labels, which a policy may demand of a new namespace. It is the user's, and is never deleted.
func (w *work) createNamespace(ctx context.Context) error {
	created, err := w.Kube.CoreV1().Namespaces().Create(ctx, w.Guardrails.NewNamespace(ctx, w.p), apply.CreateOptions)
	if apierrors.IsAlreadyExists(err) {
		if _, err := w.readNamespace(ctx, w.p.Name); err != nil {
			return err
		}
		return apply.ErrStale
	} else if err != nil {
		return fmt.Errorf("cannot create namespace %s: %w", w.p.Name, err)
	}
	w.Namespaces.Observe(created)
	w.p.Namespace, w.todo.namespaceUID = created, created.UID
	return nil
}

// serve has Fission serve a tenant whose access exists, and undoes an earlier offboarding or suspension.
func (w *work) serve(ctx context.Context) error {
	p := w.p
	// Guardrails that fail keep a new tenant out, but never evict one.
	ready := w.results.worstComponent() == nil && (w.results.of(v1alpha1.ConditionGuardrailsReady) == nil || p.Before.Served)
	if p.Fission.Dynamic() {
		if err := serving.Admit(p, ready); err != nil {
			return err
		}
	} else if !ready {
		return nil
	}
	w.results.file(v1alpha1.ConditionExecutorReady, w.Serving.RestoreWorkloads(ctx, p))
	if p.Fission.Dynamic() && ready {
		if err := w.Serving.Join(ctx, p); err != nil {
			return err
		}
	}
	w.results.file(v1alpha1.ConditionRouterReady, w.Serving.RestoreTriggers(ctx, p, w.Guardrails.Routing.Intrudes))
	return nil
}

// markStopped tells of a refusal, which holds up nothing: the tenant is stopped all the same.
func (w *work) markStopped(ctx context.Context) (proceed bool) {
	err := w.Guardrails.MarkStopped(ctx, w.p, cmp.Or(plan.StoppedAs(w.p.Tenant), v1alpha1.StateOffboarded))
	if err != nil {
		w.results.file(v1alpha1.ConditionRouterReady, err)
	}
	return !errors.Is(err, apply.ErrStale)
}

// parkTriggers never keeps the later steps from running, or a tenant could keep its access by keeping a trigger that cannot be edited.
func (w *work) parkTriggers(ctx context.Context) {
	err := w.Serving.ParkTriggers(ctx, w.p)
	if serving.Unparkable(err) && w.p.Deleted() {
		w.p.Warn(v1alpha1.ReasonAPIError, "A trigger stays, with no pod behind it: "+err.Error())
		return
	}
	w.heldUp = err != nil && !serving.Unparkable(err)
	w.results.file(v1alpha1.ConditionRouterReady, err)
}

// revoke leaves kubewatcher its access while it has a watch open there, unless no later sync would take that away.
func (w *work) revoke(ctx context.Context, p *apply.Pass, component plan.Component) error {
	if w.Serving.Watched(p) && !p.Deleted() {
		return provision.Revoke(ctx, p, component, plan.WatcherBinding)
	}
	return provision.Revoke(ctx, p, component)
}

// awaitReports says whether every external component has dropped the tenant, or has run out of time to.
func (w *work) awaitReports(ctx context.Context) (proceed bool) {
	proceed = true
	for _, component := range plan.Components {
		if !w.p.External(component.Name) || w.p.TornDown() {
			continue
		}
		err := w.Instances.Stopped(ctx, w.p, component.Name)
		if left := w.ExternalRemovalTimeout - w.p.RemovalAge(); err != nil && left > 0 {
			w.p.AgainIn(left)
			w.results.file(component.Condition, err)
			proceed = false
		} else if err != nil {
			w.silent = append(w.silent, component.Name)
		}
	}
	return proceed
}

// keepGuardrails enforces them for a tenant that is stopped or stopping. What is wrong with
// their values is no news then, and must not hide what holds the tenant up.
func (w *work) keepGuardrails(ctx context.Context) {
	p := w.p
	if !p.HadGuardrails() && (p.Deleted() || p.Tenant.Spec.State != v1alpha1.StateSuspended) {
		return
	}
	for _, err := range []error{w.Guardrails.Enforce(ctx, p), guardrails.EditAccounts(ctx, p)} {
		if status.RequestFailed(err) {
			w.results.file(v1alpha1.ConditionGuardrailsReady, err)
		}
	}
}
