package tenant

import (
	"context"
	"time"

	"go.uber.org/zap"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/events"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/membership"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/outcome"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pass"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pulse"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/status"
)

// How long a sync may wait for an answer before the status says that it is under way.
// Taking Active back wakes people, so that waits longer. A server that is merely busy is spared the write.
const (
	interimDelay       = time.Second
	interimDelayActive = 3 * time.Second
	interimAtLatest    = 8 * time.Second
)

// reportAll shows an error that stands in the way of every component.
func (r *run) reportAll(ctx context.Context, err error) error {
	if isStale(err) {
		return err
	}
	var found []status.Finding
	for _, condition := range conditions {
		if condition != v1alpha1.ConditionGuardrailsReady || r.hadGuardrails() {
			found = append(found, status.Finding{Condition: condition, Outcome: outcome.Of(err)})
		}
	}
	return r.report(ctx, status.Findings{Components: found})
}

// report stores the final status of a run, and returns the failure to retry, if any.
func (r *run) report(ctx context.Context, found status.Findings) error {
	for _, err := range r.results.snapshot() {
		if isStale(err) || r.namespaceWent(ctx, err) {
			return pass.ErrStale
		}
	}
	var retry error
	for _, component := range found.Components {
		if component.Retry && (retry == nil || (!requestFailed(retry) && requestFailed(component.Outcome))) {
			retry = component.Outcome
		}
	}
	if err := r.writeStatus(ctx, found); err != nil {
		return err
	}
	return retry
}

// withInterimStatus does work. If that gets stuck on a write, the status says so meanwhile.
func (r *run) withInterimStatus(ctx context.Context, progress func() []status.Finding, work func()) {
	delay := interimDelay
	switch phase := r.p.Before.Phase; {
	case phase == v1alpha1.PhaseFailed, phase == v1alpha1.PhaseRemoved && r.leaving:
		// A retry keeps the failure in sight, and tidying up after a removal does not reopen it.
		work()
		return
	case phase == v1alpha1.PhaseActive && !r.leaving:
		delay = interimDelayActive
	}
	defer r.pulse.OnSilence(delay+r.Pace, interimAtLatest+r.Pace, func() {
		if !r.p.Writing() {
			return
		}
		if err := r.writeStatus(ctx, status.Findings{Components: progress()}); err != nil {
			r.Log.Debug("Cannot write an interim status", zap.String("tenant", r.p.Name), zap.Error(err))
		}
	})()
	work()
}

func (r *run) writeStatus(ctx context.Context, found status.Findings) error {
	ctx, _ = pulse.New(ctx)
	ctx, cancel := context.WithTimeout(ctx, r.runner.Deadline)
	defer cancel()
	old := r.record.Status
	next := status.Derive(old, r.record.Generation, r.complete(ctx, found), metav1.Now().Rfc3339Copy())
	if next.Phase == v1alpha1.PhaseActive {
		defer r.Waker.takeAskedAt(r.p.Name)
	}
	if equality.Semantic.DeepEqual(old, next) {
		return nil
	}
	if r.ghost {
		r.writeGhostStatus(next)
		return nil
	}
	if err := r.patch(ctx, "write the status of", []apply.Op{apply.Set("/status", next)}, "status"); err != nil {
		return err
	}
	if old.Phase != next.Phase || old.Reason != next.Reason || (old.NamespaceUID != "" && old.NamespaceUID != next.NamespaceUID) {
		r.announce(ctx, old, next)
	}
	const blocks = v1alpha1.ConditionFissionRestartBlocked
	if blocked := meta.FindStatusCondition(next.Conditions, blocks); blocked != nil && !meta.IsStatusConditionTrue(old.Conditions, blocks) {
		r.p.Warn(blocked.Reason, blocked.Message)
	}
	return nil
}

// complete adds what every status has.
func (r *run) complete(ctx context.Context, found status.Findings) status.Findings {
	found.NamespaceUID = r.namespaceUID
	found.Reports = r.Instances.Kept(ctx, r.p, r.record.Status.Reports)
	found.Removing = r.leaving && (found.Removed == nil || found.Removed.Reason == v1alpha1.ReasonOffboarded)
	if len(found.Components) > 0 && found.Components[0].Reason == v1alpha1.ReasonNamespaceRefused {
		return found
	}
	found.Hazards = membership.Hazards(r.p, r.leaving)
	if found.Removed == nil {
		found.Served = r.p.Before.Served || (r.p.Namespace != nil && r.Membership.Serves(r.p))
		if found.FissionMode = r.p.Fission.Mode; found.FissionMode == "" {
			found.FissionMode = r.p.Before.FissionMode
		}
	}
	return found
}

func (r *run) announce(ctx context.Context, old, next v1alpha1.TenantNamespaceStatus) {
	if next.Phase == v1alpha1.PhaseActive && old.Phase != next.Phase {
		r.Metrics.TimeToActive(time.Since(r.waitingSince(old)))
	}
	r.Log.Debug("A tenant changed phase", zap.String("tenant", r.p.Name), zap.String("phase", string(next.Phase)), zap.String("reason", next.Reason))
	eventType := corev1.EventTypeNormal
	if next.Phase == v1alpha1.PhaseFailed || next.Reason == v1alpha1.ReasonNamespaceDeleted {
		eventType = corev1.EventTypeWarning
	}
	r.Events.Record(ctx, events.OnRecord(r.record), eventType, next.Reason, string(next.Phase)+": "+next.Message)
}

func (r *run) waitingSince(old v1alpha1.TenantNamespaceStatus) time.Time {
	switch askedAt, noted := r.Waker.takeAskedAt(r.p.Name); {
	case noted:
		return askedAt
	case old.Phase == v1alpha1.PhaseRemoved:
		// The time that it spent offboarded was no wait.
		return time.Now()
	case old.LastTransitionTime != nil:
		return old.LastTransitionTime.Time
	default:
		return r.record.CreationTimestamp.Time
	}
}
