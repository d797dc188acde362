package tenant

import (
	"context"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/guardrails"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// This file has the cases in which the tenant has no namespace that we may work in.

// refuse is for a namespace that is never onboarded. One that was protected after its onboarding still loses the members who are taken out.
func (s *syncer) refuse(ctx context.Context) result {
	switch {
	case s.scope.Deleted():
		return result{release: true}
	case s.leaving():
		return result{removed: status.Done(v1alpha1.ReasonOffboarded, "The namespace is refused, so there was nothing to remove.")}
	case s.protectedSince():
		if err := guardrails.Narrow(ctx, s.scope); err != nil {
			return s.blocked(err)
		}
	}
	return s.blocked(status.Stall(v1alpha1.ReasonNamespaceRefused, "The %s.", s.refusal))
}

// doWithoutNamespace takes Fission off a namespace that is gone, or waits for one that has yet to come.
func (s *syncer) doWithoutNamespace(ctx context.Context) result {
	hadOne, leave := s.namespaceUID != "", s.Serving.Withdraw
	if hadOne && s.Before.Phase != v1alpha1.PhaseRemoved {
		leave = s.Serving.Leave
	}
	if err := leave(ctx, s.scope); err != nil {
		return s.blocked(err)
	}
	if !hadOne && !s.leaving() {
		return s.blocked(status.Wait(v1alpha1.ReasonWaitingForNamespace,
			"Namespace %[1]s does not exist, and spec.namespacePolicy is Existing. Create it: kubectl create namespace %[1]s", s.Tenant.Name))
	}
	return result{removed: removedWithoutNamespace(s.facts), release: true}
}

// leaveStranger touches nothing in a namespace that only has the tenant's name.
func (s *syncer) leaveStranger(ctx context.Context) result {
	if err := s.Serving.Withdraw(ctx, s.scope); err != nil {
		return s.blocked(err)
	}
	return result{removed: removedWithoutNamespace(s.facts), release: s.scope.Deleted()}
}

// letNamespaceGo clears the way for Kubernetes' namespace controller, and leaves the rest to it.
func (s *syncer) letNamespaceGo(ctx context.Context) result {
	scope, leave := s.scope, s.Serving.Leave
	if scope.Deleted() {
		s.warnOfHazards()
	}
	if scope.Fission.Enrolls(scope.Namespace) && scope.Before.Phase != v1alpha1.PhaseActive {
		// Fission's own controller would make its FissionTenant again.
		leave = s.Serving.Withdraw
	}

	// Fission goes on serving the namespace until it has cleaned up after the objects there.
	err := s.Serving.AwaitCleanup(ctx, scope)
	if err == nil {
		err = leave(ctx, scope)
	}
	// Functions whose finalizer nobody else would remove must not keep the namespace.
	if freeErr := s.Serving.FreeFunctions(ctx, scope, s.Serving.Served(scope) && !scope.Deleted()); err != nil || !s.givesUpOn(freeErr) {
		err = status.Worst(err, freeErr)
	}

	switch {
	case err != nil:
		return s.blocked(err)
	case scope.Deleted():
		return result{release: true}
	case s.leaving() && scope.Tenant.Status.Phase == v1alpha1.PhaseRemoved:
		return result{removed: removedWithoutNamespace(s.facts)}
	default:
		return s.blocked(status.Wait(v1alpha1.ReasonNamespaceTerminating,
			"Namespace %[1]s is being deleted. If that does not end, see what holds it: kubectl describe namespace %[1]s", scope.Name))
	}
}

// removedWithoutNamespace tells a namespace that was lost from one that the tenant had left, or was about to.
func removedWithoutNamespace(f facts) *status.Outcome {
	stored, enrolled := f.Tenant.Status, marks.Enrolled(f.Tenant)
	switch {
	case f.leaving() && offboarded(stored):
		return status.Done(stored.Reason, stored.Message)
	case f.leaving() && (stored.NamespaceUID == "" || (!enrolled && f.Tenant.DeletionTimestamp == nil)):
		return status.Done(v1alpha1.ReasonOffboarded, "The tenant's namespace is gone, so there was nothing to remove.")
	case enrolled:
		return status.Of(status.Stall(v1alpha1.ReasonNamespaceDeleted,
			"Namespace %s was deleted. A new one of that name is onboarded afresh if it is enrolled.", f.Tenant.Name))
	default:
		return status.Of(status.Stall(v1alpha1.ReasonNamespaceDeleted,
			"Namespace %s was deleted, and is not made again. Create it to onboard it afresh, or delete this TenantNamespace.", f.Tenant.Name))
	}
}

// offboarded says whether a status tells of an offboarding that has ended, under either removal strategy.
func offboarded(stored v1alpha1.TenantNamespaceStatus) bool {
	return stored.Phase == v1alpha1.PhaseRemoved && (stored.Reason == v1alpha1.ReasonOffboarded || stored.Reason == v1alpha1.ReasonReleased)
}
