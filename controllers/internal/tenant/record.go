package tenant

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/events"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/outcome"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pass"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/status"
)

// hold puts the finalizer on the record. It comes before any object, so that none can be left behind.
func (r *run) hold(ctx context.Context) error {
	if slices.Contains(r.record.Finalizers, v1alpha1.Finalizer) {
		return nil
	}
	finalizers := append(slices.Clone(r.record.Finalizers), v1alpha1.Finalizer)
	return r.patch(ctx, "add the finalizer to", []apply.Op{apply.Set("/metadata/finalizers", finalizers)})
}

// release takes the finalizer off the record.
func (r *run) release(ctx context.Context) error {
	ops := apply.WithoutFinalizer(r.record, v1alpha1.Finalizer)
	if len(ops) == 0 {
		return nil
	}
	if r.ghost {
		r.ghosts.CompareAndDelete(r.p.Name, r.record)
		return nil
	}
	last := r.deleting() && len(r.record.Finalizers) == 1
	err := r.step(ctx, func(ctx context.Context) error { return r.patch(ctx, "take the finalizer off", ops) })
	if err != nil && r.deleting() {
		return r.reportAll(ctx, err)
	}
	if err == nil && last {
		r.Records.Forget(r.record)
		r.Waker.Record(r.p.Name)
	}
	return err
}

// finish reports the tenant as Removed, and lets a deleted record go.
func (r *run) finish(ctx context.Context, ending *outcome.Outcome) error {
	if r.deleting() && len(r.record.Finalizers) == 1 {
		// Nobody would see the status.
		announced := r.record.Status.Phase == v1alpha1.PhaseRemoved
		err := r.release(ctx)
		if err == nil && !announced {
			r.Events.Record(ctx, events.OnRecord(r.record), corev1.EventTypeNormal, ending.Reason, ending.Message)
		}
		return err
	}
	if err := r.report(ctx, status.Findings{Removed: ending}); err != nil || !r.deleting() {
		return err
	}
	return r.release(ctx)
}

// patch writes to the record as this run last saw it. If it has changed since, the run is stale.
func (r *run) patch(ctx context.Context, doing string, ops []apply.Op, subresources ...string) error {
	stored, err := apply.Patch(ctx, r.RecordClient, r.record, ops, subresources...)
	if err == nil {
		r.Records.Observe(stored)
		r.record = stored
		return nil
	}
	if apply.Outdated(err) || apierrors.IsNotFound(err) {
		live, found, readErr := r.Records.Refresh(ctx, r.RecordClient, r.p.Name, r.p.Name)
		if readErr == nil && (!found || live.ResourceVersion != r.record.ResourceVersion) {
			return pass.ErrStale
		}
	}
	return fmt.Errorf("cannot %s TenantNamespace %s: %w", doing, r.p.Name, err)
}
