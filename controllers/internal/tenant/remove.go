package tenant

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/membership"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/offboard"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/outcome"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pass"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/status"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// deletionPatience is how long a deleted record waits for what is not ours to finish.
const deletionPatience = 10 * time.Second

// remove deals with a tenant that leaves a namespace which stays.
func (r *run) remove(ctx context.Context) error {
	if r.deleting() && r.record.Spec.DeletionProtection {
		return r.reportAll(ctx, outcome.Stall(v1alpha1.ReasonDeletionProtected,
			"The record is deleted, but has spec.deletionProtection, so nothing is removed. Set that to false to let it go."))
	}
	if r.deleting() && r.Enrollment.Reclaim(r.p.Namespace) {
		return r.release(ctx)
	}
	if r.replaced() {
		if present, err := r.Provisioner.Present(ctx, r.p); err != nil {
			return r.reportAll(ctx, err)
		} else if !present {
			return r.leaveStranger(ctx)
		}
	}
	r.namespaceUID = r.p.Namespace.UID
	if r.p.Before.RemovalStartTime == nil && r.p.Before.Served {
		r.warnOfHazards()
	}
	if r.record.Spec.RemovalStrategy == v1alpha1.RemovalStrategyTrackOnly {
		return r.finish(ctx, r.released())
	}
	err := r.step(ctx, func(ctx context.Context) error { return r.Membership.StillServed(ctx, r.p) })
	switch {
	case r.deleting() && outcome.Is(err, v1alpha1.ReasonStillServed):
		r.p.Warn(v1alpha1.ReasonStillServed, "The record is deleted, and nothing was revoked. "+err.Error())
		return r.release(ctx)
	case err != nil:
		r.results.fillComponents(err)
		r.keepGuardrails(ctx)
		return r.report(ctx, status.Findings{Components: r.removalFindings()})
	default:
		return r.tearDown(ctx)
	}
}

// leaveStranger ends a tenant whose name now belongs to a namespace that it never had.
func (r *run) leaveStranger(ctx context.Context) error {
	if err := r.step(ctx, func(ctx context.Context) error { return r.Membership.Withdraw(ctx, r.p) }); err != nil {
		return r.reportAll(ctx, err)
	}
	return r.finish(ctx, r.ending())
}

func (r *run) released() *outcome.Outcome {
	if r.p.TornDown() {
		return outcome.Done(r.p.Before.Reason, r.p.Before.Message)
	}
	return outcome.Done(v1alpha1.ReasonReleased,
		"The tenant is no longer tracked. Its objects remain, so Fission may still serve the namespace. Set spec.removalStrategy to DispatchRemove to tear them down.")
}

func (r *run) warnOfHazards() {
	for _, hazard := range membership.Hazards(r.p, r.leaving) {
		r.p.Warn(hazard.Reason, hazard.Message)
	}
}

func (r *run) tearDown(ctx context.Context) error {
	// A leader that died half way may have made what these caches have yet to see.
	r.p.Doubtful = r.p.Doubtful || (r.p.Before.Phase != v1alpha1.PhaseActive && !r.p.TornDown())
	var stopped bool
	var silent []string
	r.withInterimStatus(ctx, r.removalFindings, func() {
		unparked := r.parkRoutes(ctx)
		defer r.results.fill(v1alpha1.ConditionRouterReady, unparked)
		if r.results.worst() == nil {
			r.results.fillComponents(r.step(ctx, func(ctx context.Context) error { return r.Membership.Leave(ctx, r.p) }))
		}
		if r.results.worst() == nil {
			silent = r.awaitReports(ctx)
		}
		if stopped = r.results.worst() == nil; stopped {
			r.revoke(ctx)
		} else {
			r.keepGuardrails(ctx)
		}
	})
	if err := r.results.worst(); err != nil && (!stopped || !r.givesUpOn(err)) {
		return r.report(ctx, status.Findings{Components: r.removalFindings()})
	}
	message := "The tenant's routes and workloads are stopped, and its access is revoked. Its data is untouched."
	if foreign := r.Provisioner.Foreign(ctx, r.p); len(foreign) > 0 {
		message = "The tenant's routes and workloads are stopped, and its data is untouched. When it was removed, these RoleBindings of others stayed, with what they grant: " + outcome.Names(foreign) + "."
	}
	if r.p.TornDown() {
		message = r.p.Before.Message
	} else if len(silent) > 0 {
		warning := fmt.Sprintf("These did not report in time that they have dropped the tenant: %s.", outcome.Names(silent))
		r.p.Warn(v1alpha1.ReasonWaitingForReport, warning)
		message += " " + warning
	}
	return r.finish(ctx, outcome.Done(v1alpha1.ReasonOffboarded, message))
}

// parkRoutes comes first, while the router still listens. It returns a failure that must not hold
// up the rest, or a tenant could keep its access by keeping a trigger that cannot be edited.
func (r *run) parkRoutes(ctx context.Context) (unparked error) {
	err := r.step(ctx, func(ctx context.Context) error { return r.Offboarder.ParkRoutes(ctx, r.p, r.Membership.Member(r.p)) })
	if !offboard.Unparkable(err) {
		r.results.fill(v1alpha1.ConditionRouterReady, err)
		return nil
	}
	if r.deleting() {
		r.p.Warn(v1alpha1.ReasonAPIError, "A route stays, with no pod behind it: "+err.Error())
		return nil
	}
	return err
}

// awaitReports lets other processes clean up while they still have access. It returns those that ran out of time.
func (r *run) awaitReports(ctx context.Context) (silent []string) {
	for _, component := range plan.Components {
		if !slices.Contains(r.External, component.Name) || r.p.TornDown() {
			continue
		}
		err := r.step(ctx, func(ctx context.Context) error { return r.Instances.Stopped(ctx, r.p, component.Name) })
		switch left := r.ExternalRemovalTimeout - r.removalAge(); {
		case err == nil:
		case left > 0:
			r.p.AgainIn(left)
			r.results.fill(component.Condition, err)
		default:
			silent = append(silent, component.Name)
		}
	}
	return silent
}

// keepGuardrails goes on enforcing them while a removal is held up, which can be for days.
func (r *run) keepGuardrails(ctx context.Context) {
	if !r.hadGuardrails() {
		return
	}
	part := r.Guardrails(r.p)
	// What is wrong with their values no longer matters, and must not hide what holds the removal up.
	if err := r.call(ctx, part, "resync", part.Resync); requestFailed(err) {
		r.results.fill(part.Condition(), err)
	}
}

// revoke takes the access first, so that Fission cannot make again what is then stopped.
func (r *run) revoke(ctx context.Context) {
	r.runParts(ctx, r.parts())
	r.results.fill(v1alpha1.ConditionExecutorReady, r.step(ctx, func(ctx context.Context) error {
		return pass.All(
			func() error { return r.Offboarder.Drain(ctx, r.p) },
			func() error { return r.Offboarder.FreeFunctions(ctx, r.p, false) },
			func() error { return r.Membership.Gone(ctx, r.p) },
		)
	}))
}

func (r *run) removalAge() time.Duration {
	if start := r.p.Record.Status.RemovalStartTime; start != nil {
		return time.Since(start.Time)
	}
	return 0
}

// givesUpOn says whether a deleted record has waited long enough. A failure is never given up on.
func (r *run) givesUpOn(err error) bool {
	if !r.deleting() || outcome.Of(err).Failed() {
		return false
	}
	if left := deletionPatience - r.removalAge(); left > 0 {
		r.p.AgainIn(left)
		return false
	}
	r.p.Warn(outcome.Of(err).Reason, "The record is deleted without waiting any longer. "+err.Error())
	return true
}

// removalFindings shows each failure as itself, and everything else as Removing.
func (r *run) removalFindings() []status.Finding {
	results, waiting := r.results.snapshot(), "The tenant is being removed."
	if err := r.results.worst(); err != nil && !outcome.Of(err).Failed() {
		waiting = err.Error()
	}
	var found []status.Finding
	for _, condition := range conditions {
		err, ended := results[condition]
		switch {
		case err == nil && condition == v1alpha1.ConditionGuardrailsReady && (ended || !r.hadGuardrails()):
			continue
		case err == nil || isStale(err):
			err = outcome.Wait(v1alpha1.ReasonRemoving, "%s", waiting)
		case !outcome.Of(err).Failed():
			err = outcome.Wait(v1alpha1.ReasonRemoving, "%s", err)
		}
		found = append(found, status.Finding{Condition: condition, Outcome: outcome.Of(err)})
	}
	return found
}
