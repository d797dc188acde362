package tenant

import (
	"cmp"
	"context"
	"slices"
	"time"

	"go.uber.org/zap"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/internal/routes"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// writeStatus stores the status that follows from a result, if that is news, and announces a change of phase.
func (s *syncer) writeStatus(ctx context.Context, done result) error {
	old := s.object.stored.Status
	next := status.Derive(old, s.scope.Tenant.Generation, s.findings(ctx, done), metav1.Now().Rfc3339Copy())
	if next.Phase == v1alpha1.PhaseActive {
		defer s.Wake.TakeAskedAt(s.scope.Name)
	}
	if equality.Semantic.DeepEqual(old, next) {
		return nil
	}
	if err := s.object.setStatus(ctx, next); err != nil || s.object.tombstone {
		return err
	}

	const blocks = v1alpha1.ConditionFissionRestartBlocked
	if blocked := meta.FindStatusCondition(next.Conditions, blocks); blocked != nil && !meta.IsStatusConditionTrue(old.Conditions, blocks) {
		s.scope.Warn(blocked.Reason, blocked.Message)
	}
	if old.Phase == next.Phase && old.Reason == next.Reason && (old.NamespaceUID == "" || old.NamespaceUID == next.NamespaceUID) {
		return nil
	}
	if next.Phase == v1alpha1.PhaseActive && old.Phase != next.Phase {
		s.Metrics.TimeToActive(time.Since(s.waitingSince(old)))
	}
	s.Log.Debug("A tenant changed phase", zap.String("tenant", s.scope.Name), zap.String("phase", string(next.Phase)), zap.String("reason", next.Reason))
	eventType := corev1.EventTypeNormal
	if next.Phase == v1alpha1.PhaseFailed || next.Reason == v1alpha1.ReasonNamespaceDeleted {
		eventType = corev1.EventTypeWarning
	}
	s.Events.Record(ctx, cluster.OnTenant(s.scope.Tenant), eventType, next.Reason, string(next.Phase)+": "+next.Message)
	return nil
}

// findings adds to a result the warnings, and the fields in which the status keeps the tenant's state.
func (s *syncer) findings(ctx context.Context, done result) status.Findings {
	scope, notes := s.scope, s.scope.Notes()
	found := status.Findings{Components: done.conditions, Ready: ready(scope), Removed: done.removed}
	stopped := found.Removed != nil && (found.Removed.Reason == v1alpha1.ReasonOffboarded || found.Removed.Reason == v1alpha1.ReasonSuspended)
	found.Removing = s.stopping() && (found.Removed == nil || stopped)

	// What this sync does not set stays as it was. The routes are the TenantNamespace's, whatever becomes of its namespace.
	fields := scope.Before
	fields.Routes, fields.URL = scope.Tenant.Status.Routes, scope.Tenant.Status.URL
	fields.NamespaceUID = s.namespaceUID
	fields.Reports = s.Instances.Kept(ctx, scope, scope.Tenant.Status.Reports)
	if s.unread || s.refusal != nil {
		if found.Fields = fields; s.unread {
			found.Warnings = status.WarningsOf(scope.Before)
		}
		return found
	}

	if !s.uninstalling {
		fields.Routes = s.Guardrails.Routes(ctx, scope)
		fields.URL = routes.URL(scope.Name, fields.Routes, scope.Guardrails.Wanted.Routes, fields.URL, s.RouterURL)
	}
	if allotment := notes.Allotment; allotment != nil {
		fields.Team, fields.Allotted = allotment.Team, allotment.Quota
	}
	fields.StillServedBy = done.stillServedBy
	fields.Served = fields.Served || (scope.Namespace != nil && s.Serving.Served(scope))
	fields.FissionMode = cmp.Or(scope.Fission.Mode, fields.FissionMode)
	fields.Profile, fields.ProfileSource, fields.ProfileDefinitionUID = scope.Guardrails.Profile, scope.Guardrails.Source, scope.Guardrails.Definition
	guarded := slices.ContainsFunc(found.Components, func(f status.Finding) bool { return f.Condition == v1alpha1.ConditionGuardrailsReady })
	fields.ServedBeforeSuspension = fields.Served && found.Removed != nil && found.Removed.Reason == v1alpha1.ReasonSuspended
	if found.Removed != nil {
		fields.FissionMode = ""
		if found.Removed.Reason != v1alpha1.ReasonSuspended {
			fields.Profile, fields.ProfileDefinitionUID, fields.Allotted = "", "", nil
		}
	}
	if !guarded && fields.Profile == "" {
		fields.ProfileSource = ""
	}
	if scope.Guardrails.Unresolved == nil && !slices.ContainsFunc(done.conditions, func(f status.Finding) bool { return status.RequestFailed(f.Outcome) }) {
		// The ledgers on the namespace and its accounts have taken these over.
		fields.Additions = nil
	}
	found.Fields, found.Warnings = fields, append(scope.Hazards(s.stopping()), notes.Warnings...)
	return found
}

// waitingSince is when a tenant that has just turned Active began to wait for that.
func (s *syncer) waitingSince(old v1alpha1.TenantNamespaceStatus) time.Time {
	switch askedAt, noted := s.Wake.TakeAskedAt(s.scope.Name); {
	case noted:
		return askedAt
	case old.Phase == v1alpha1.PhaseRemoved:
		// The time that it spent offboarded was no wait.
		return time.Now()
	case old.LastTransitionTime != nil:
		return old.LastTransitionTime.Time
	default:
		return s.scope.Tenant.CreationTimestamp.Time
	}
}
