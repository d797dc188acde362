package tenant

import (
	"context"
	"errors"
	"fmt"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/guardrails"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/provision"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/serving"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// stop suspends or offboards a tenant. Both end Fission's service to it. Offboarding also takes its members and guardrails away.
func (s *syncer) stop(ctx context.Context) result {
	scope, suspended := s.scope, !s.leaving()
	// Even a tenant that was never served needs the finalizer, since its namespace gets marks.
	if err := s.prepare(ctx); err != nil {
		return s.blocked(err)
	}
	s.warnOfHazardsOnce()
	if source, message := s.StillServed(); source != "" {
		return s.stayServed(ctx, source, message)
	}
	// A leader that died half way may have made what these caches have yet to see.
	scope.CacheMayLag = scope.CacheMayLag || (scope.Before.Phase != v1alpha1.PhaseActive && !scope.TornDown())

	// Those who can write to Fission lose their access first, so that none of them can undo or delay the rest.
	errs := &conditionErrors{}
	if !suspended && (scope.Fission.Installed() || scope.Before.FissionMode != "") {
		errs.add(v1alpha1.ConditionGuardrailsReady, guardrails.LockOut(ctx, scope))
	}
	silent, ranAll := s.endService(ctx, errs)
	if ranAll && s.givesUpOn(errs.worst()) {
		errs = &conditionErrors{}
	}

	// The guardrails go last. They stay in force for as long as a route or a pod may be left, which can be for days.
	if suspended || errs.worst() != nil {
		s.keepGuardrails(ctx, errs)
	} else {
		s.inParallel(ctx, errs, guardrailsPart(s.Guardrails.Remove))
		errs.add(v1alpha1.ConditionGuardrailsReady, s.Environments.Withdraw(ctx, scope))
		if s.givesUpOn(errs.worst()) {
			errs = &conditionErrors{}
		}
	}
	if errs.worst() != nil {
		return result{conditions: removingConditions(scope, errs)}
	}
	return result{removed: s.stopped(ctx, suspended, silent), release: scope.Deleted(), unmark: true}
}

// endService takes the tenant's routes, Fission's access and the workloads away. It names the external components that
// did not report in time. ranAll is false where something was left out, because an earlier step has yet to succeed.
func (s *syncer) endService(ctx context.Context, errs *conditionErrors) (silent []string, ranAll bool) {
	scope, as := s.scope, v1alpha1.StateSuspended
	if s.leaving() {
		as = v1alpha1.StateOffboarded
	}

	// Admission refuses new routes from here on. If the mark itself is refused, the tenant is stopped all the same.
	err := s.Guardrails.MarkStopped(ctx, scope, as)
	if errs.add(v1alpha1.ConditionRouterReady, err); errors.Is(err, watch.ErrStale) {
		return nil, false
	}

	// Triggers are parked while the router still listens. A failure here must not
	// keep access from being revoked, or a member could keep that by keeping such a trigger.
	err = s.Serving.ParkTriggers(ctx, scope)
	parked := err == nil || serving.Unparkable(err)
	if serving.Unparkable(err) && scope.Deleted() {
		scope.Warn(v1alpha1.ReasonAPIError, "A trigger stays, with no pod behind it: "+err.Error())
		err = nil
	}
	errs.add(v1alpha1.ConditionRouterReady, err)

	// Fission hears of parked triggers only while it has its FissionTenant. A refusal may last, so that is waited for only a while.
	if parked || (status.Refused(err) && scope.RemovalAge() >= timing.RemovalPatience) {
		if err := s.Serving.Leave(ctx, scope); err != nil {
			errs.addToComponents(err)
			return nil, false
		}
	}

	// Other processes clean up while they still have access.
	silent, reported := s.awaitReports(ctx, errs)
	if !reported {
		return nil, false
	}

	// The access goes before the workloads, so that Fission cannot make again what is stopped.
	s.inParallel(ctx, errs, eachComponent(s.revoke)...)
	errs.add(v1alpha1.ConditionExecutorReady, s.Serving.Stop(ctx, scope))
	return silent, parked
}

// stayServed is for a tenant that Fission would go on serving whatever we revoke.
func (s *syncer) stayServed(ctx context.Context, source v1alpha1.ServingSource, message string) result {
	scope := s.scope
	if !scope.Deleted() {
		errs := &conditionErrors{}
		s.keepGuardrails(ctx, errs)
		errs.addToComponents(status.Fail(v1alpha1.ReasonStillServed, "%s", message))
		return result{conditions: removingConditions(scope, errs), stillServedBy: source}
	}
	// Nothing would be left to revoke the members later. The limits and the marks stay, since the routes do.
	if err := guardrails.RemoveMembers(ctx, scope); err != nil && !s.givesUpOn(err) {
		return s.blocked(err)
	}
	scope.Warn(v1alpha1.ReasonStillServed, "The TenantNamespace is deleted, and only its members' access was revoked. "+message)
	return result{release: true}
}

// release lets a tenant go, and leaves its objects as they are.
func (s *syncer) release() result {
	scope := s.scope
	s.namespaceUID = scope.Namespace.UID
	s.warnOfHazardsOnce()
	if offboarded(scope.Before) && scope.TornDown() {
		return result{removed: status.Done(scope.Before.Reason, scope.Before.Message), release: scope.Deleted(), unmark: true}
	}
	return result{release: scope.Deleted(), removed: status.Done(v1alpha1.ReasonReleased,
		"The tenant is no longer tracked. Its objects remain, so Fission may still serve the namespace. Set spec.removalStrategy to DispatchRemove to tear them down.")}
}

// revoke leaves kubewatcher its access while it has a watch open there, unless no later sync would take that away.
func (s *syncer) revoke(ctx context.Context, scope *apply.Scope, component plan.Component) error {
	if s.Serving.Watched(scope) && !scope.Deleted() {
		return provision.Revoke(ctx, scope, component, plan.WatcherBinding)
	}
	return provision.Revoke(ctx, scope, component)
}

// awaitReports says whether every external component has dropped the tenant or has run out of time to, and names the latter.
func (s *syncer) awaitReports(ctx context.Context, errs *conditionErrors) (silent []string, reported bool) {
	scope := s.scope
	reported = true
	for _, component := range plan.Components {
		if !scope.External(component.Name) || scope.TornDown() {
			continue
		}
		err := s.Instances.Stopped(ctx, scope, component.Name)
		if left := s.ExternalRemovalTimeout - scope.RemovalAge(); err != nil && left > 0 {
			scope.AgainIn(left)
			errs.add(component.Condition, err)
			reported = false
		} else if err != nil {
			silent = append(silent, component.Name)
		}
	}
	return silent, reported
}

// keepGuardrails enforces them for a tenant that is stopped or stopping. What is wrong with
// their values is no news then, and must not hide what the tenant waits for.
func (s *syncer) keepGuardrails(ctx context.Context, errs *conditionErrors) {
	scope := s.scope
	if !scope.HadGuardrails() && (scope.Deleted() || scope.Tenant.Spec.State != v1alpha1.StateSuspended) {
		return
	}
	for _, err := range []error{s.Guardrails.Enforce(ctx, scope), guardrails.EditAccounts(ctx, scope)} {
		if status.RequestFailed(err) {
			errs.add(v1alpha1.ConditionGuardrailsReady, err)
		}
	}
}

// givesUpOn says whether a deleted TenantNamespace has waited long enough for what is not ours to finish. A failure is never given up on.
func (s *syncer) givesUpOn(err error) bool {
	if err == nil || !s.scope.Deleted() || status.Of(err).Failed() {
		return false
	}
	if left := timing.RemovalPatience - s.scope.RemovalAge(); left > 0 {
		s.scope.AgainIn(left)
		return false
	}
	s.scope.Warn(status.Of(err).Reason, "The TenantNamespace is deleted without waiting any longer. "+err.Error())
	return true
}

// warnOfHazardsOnce is warnOfHazards for the sync with which the removal of a served tenant begins.
func (s *syncer) warnOfHazardsOnce() {
	if s.Before.RemovalStartTime == nil && s.Before.Served {
		s.warnOfHazards()
	}
}

// warnOfHazards records what a removal puts at risk in Events, since a deleted TenantNamespace leaves no condition to do that.
func (s *syncer) warnOfHazards() {
	for _, hazard := range s.Hazards(true) {
		s.scope.Warn(hazard.Reason, hazard.Message)
	}
}

// stopped is the outcome of a tenant that has been stopped. It tells what had to be left, and later syncs keep that message.
func (s *syncer) stopped(ctx context.Context, suspended bool, silent []string) *status.Outcome {
	scope, reason, message := s.scope, v1alpha1.ReasonOffboarded, "The tenant's routes and workloads are stopped, and its access is revoked. Its data is untouched."
	if suspended {
		reason, message = v1alpha1.ReasonSuspended, "The tenant's routes and workloads are stopped. Its members, guardrails and data stay. Set spec.state to Onboarded to resume it."
	}
	if scope.Before.Phase == v1alpha1.PhaseRemoved && scope.Before.Reason == reason {
		return status.Done(reason, scope.Before.Message)
	}
	// The same caches have just been read without an error.
	if foreign, _ := provision.Foreign(ctx, scope); len(foreign) > 0 {
		message = "The tenant's routes and workloads are stopped, and its data is untouched. " +
			"When it was removed, these RoleBindings of others stayed, with what they grant: " + status.Names(foreign) + "."
	}
	if _, kept, _ := scope.Kinds.Bindings.Cache.Get(ctx, scope.Name, plan.WatcherBinding); kept && s.Serving.Watched(scope) {
		message += " Only RoleBinding " + plan.WatcherBinding + " stays, since Fission's kubewatcher exits when it loses a watch."
	}
	if len(silent) > 0 {
		warning := fmt.Sprintf("These did not report in time that they have dropped the tenant: %s.", status.Names(silent))
		scope.Warn(v1alpha1.ReasonWaitingForReport, warning)
		message += " " + warning
	}
	return status.Done(reason, message)
}

// removingConditions shows each failure of an unfinished removal as itself, and everything else as Removing.
func removingConditions(scope *apply.Scope, errs *conditionErrors) (conditions []status.Finding) {
	waiting := "The tenant is being stopped."
	if err := errs.worst(); !status.Of(err).Failed() {
		waiting = err.Error()
	}
	for _, condition := range status.Counted {
		err := errs.of(condition)
		switch {
		case err == nil && condition == v1alpha1.ConditionGuardrailsReady && !scope.HadGuardrails():
			continue
		case err == nil:
			err = status.Wait(v1alpha1.ReasonRemoving, "%s", waiting)
		case !status.Of(err).Failed():
			err = status.Wait(v1alpha1.ReasonRemoving, "%s", err)
		}
		conditions = append(conditions, status.Finding{Condition: condition, Outcome: status.Of(err)})
	}
	return conditions
}
