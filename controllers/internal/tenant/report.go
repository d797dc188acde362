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
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/status"
)

// writeStatus stores the status that follows from the findings, if that is news, and announces a change of phase.
func (w *work) writeStatus(ctx context.Context, found status.Findings) error {
	old := w.record.stored.Status
	next := status.Derive(old, w.p.Tenant.Generation, w.complete(ctx, found), metav1.Now().Rfc3339Copy())
	if next.Phase == v1alpha1.PhaseActive {
		defer w.Wake.TakeAskedAt(w.p.Name)
	}
	if equality.Semantic.DeepEqual(old, next) {
		return nil
	}
	if err := w.record.setStatus(ctx, next); err != nil || w.record.ghost {
		return err
	}

	const blocks = v1alpha1.ConditionFissionRestartBlocked
	if blocked := meta.FindStatusCondition(next.Conditions, blocks); blocked != nil && !meta.IsStatusConditionTrue(old.Conditions, blocks) {
		w.p.Warn(blocked.Reason, blocked.Message)
	}
	if old.Phase == next.Phase && old.Reason == next.Reason && (old.NamespaceUID == "" || old.NamespaceUID == next.NamespaceUID) {
		return nil
	}
	if next.Phase == v1alpha1.PhaseActive && old.Phase != next.Phase {
		w.Metrics.TimeToActive(time.Since(w.waitingSince(old)))
	}
	w.Log.Debug("A tenant changed phase", zap.String("tenant", w.p.Name), zap.String("phase", string(next.Phase)), zap.String("reason", next.Reason))
	eventType := corev1.EventTypeNormal
	if next.Phase == v1alpha1.PhaseFailed || next.Reason == v1alpha1.ReasonNamespaceDeleted {
		eventType = corev1.EventTypeWarning
	}
	w.Events.Record(ctx, cluster.OnTenant(w.p.Tenant), eventType, next.Reason, string(next.Phase)+": "+next.Message)
	return nil
}

// complete adds the warnings, and the fields in which the status keeps the tenant's state.
func (w *work) complete(ctx context.Context, found status.Findings) status.Findings {
	p, todo, notes := w.p, w.todo, w.p.Notes()
	stopped := found.Removed != nil && (found.Removed.Reason == v1alpha1.ReasonOffboarded || found.Removed.Reason == v1alpha1.ReasonSuspended)
	found.Removing = todo.stopping && (found.Removed == nil || stopped)

	// What no step sets stays as it was. The routes are the TenantNamespace's, whatever becomes of its namespace.
	fields := p.Before
	fields.Routes = p.Tenant.Status.Routes
	fields.NamespaceUID = todo.namespaceUID
	fields.Reports = w.Instances.Kept(ctx, p, p.Tenant.Status.Reports)
	if todo.unread || todo.refused {
		if found.Fields = fields; todo.unread {
			found.Warnings = status.WarningsOf(p.Before)
		}
		return found
	}

	fields.StillServedBy = todo.stillServedBy
	fields.Served = fields.Served || (p.Namespace != nil && w.Serving.Served(p))
	fields.FissionMode = cmp.Or(p.Fission.Mode, fields.FissionMode)
	fields.Profile, fields.ProfileSource, fields.ProfileDefinitionUID = p.Guardrails.Profile, p.Guardrails.Source, p.Guardrails.Definition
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
	for _, amend := range notes.Amendments {
		amend(&fields)
	}
	found.Fields, found.Warnings = fields, append(p.Hazards(todo.stopping), notes.Warnings...)
	return found
}

// waitingSince is when a tenant that has just turned Active began to wait for that.
func (w *work) waitingSince(old v1alpha1.TenantNamespaceStatus) time.Time {
	switch askedAt, noted := w.Wake.TakeAskedAt(w.p.Name); {
	case noted:
		return askedAt
	case old.Phase == v1alpha1.PhaseRemoved:
		// The time that it spent offboarded was no wait.
		return time.Now()
	case old.LastTransitionTime != nil:
		return old.LastTransitionTime.Time
	default:
		return w.p.Tenant.CreationTimestamp.Time
	}
}
