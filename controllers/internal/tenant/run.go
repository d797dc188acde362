package tenant

import (
	"context"
	"errors"
	"slices"

	"k8s.io/apimachinery/pkg/types"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/events"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/library/fanout"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/outcome"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pass"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pulse"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/queue"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
)

const recordDefinition = "tenantnamespaces.tenancy.fission.io"

// run is one attempt to sync one record.
type run struct {
	*Controller
	p     *pass.Pass
	lane  queue.Lane
	pulse *pulse.Pulse
	// record is the record as last stored, which follows this run's writes. Work that runs
	// beside an interim status reads p.Record instead.
	record *v1alpha1.TenantNamespace
	// ghost marks a record that exists only in memory.
	ghost bool
	// namespaceUID is the namespace that the status is about.
	namespaceUID types.UID
	leaving      bool
	results      results
}

func (r *run) deleting() bool { return r.p.Record.DeletionTimestamp != nil }

func (r *run) interruptibly(ctx context.Context) error {
	ctx, end := r.Waker.interrupts.begin(ctx, r.p.Name, r.record.Generation)
	defer end()
	err := r.reconcile(ctx)
	if cause := context.Cause(ctx); err != nil && errors.Is(cause, queue.ErrOvertaken) {
		return cause
	}
	return err
}

// reconcile picks the one thing to do with the record. Its error asks for a retry.
func (r *run) reconcile(ctx context.Context) (err error) {
	if r.deleting() && !slices.Contains(r.record.Finalizers, v1alpha1.Finalizer) {
		return nil
	}
	if r.p.Fission, err = r.Installation.Current(ctx); err != nil {
		return err
	}
	r.leaving, r.namespaceUID, r.p.Before = isLeaving(r.record), r.record.Status.NamespaceUID, r.record.Status
	// A deleted record gets no later chance to remove what the caches have yet to see.
	r.p.Doubtful = r.p.Doubtful || (r.deleting() && r.p.Before.Phase != v1alpha1.PhaseRemoved)

	if refusal := marks.Refusal(r.p.Name, r.p.Fission.Namespace, r.OwnNamespace); refusal != nil {
		return r.refuse(ctx, refusal)
	}
	if r.deleting() {
		if uninstalling, err := r.uninstalling(ctx); err != nil {
			return r.reportAll(ctx, err)
		} else if uninstalling {
			return r.release(ctx)
		}
	}
	if err := r.step(ctx, r.findNamespace); err != nil {
		return r.reportAll(ctx, err)
	}
	switch namespace := r.p.Namespace; {
	case namespace == nil && !r.makesNamespace():
		return r.withoutNamespace(ctx)
	case namespace != nil && namespace.DeletionTimestamp != nil:
		return r.withTerminatingNamespace(ctx)
	case r.leaving:
		return r.remove(ctx)
	default:
		return r.onboard(ctx)
	}
}

func (r *run) refuse(ctx context.Context, refusal error) error {
	switch {
	case r.deleting():
		return r.release(ctx)
	case r.leaving:
		return r.finish(ctx, outcome.Done(v1alpha1.ReasonOffboarded, "The namespace is refused, so there was nothing to remove."))
	default:
		return r.reportAll(ctx, outcome.Stall(v1alpha1.ReasonNamespaceRefused, "The %s.", refusal))
	}
}

// uninstalling tells the deletion of the CRD, which tears nothing down, from that of one record.
func (r *run) uninstalling(ctx context.Context) (terminating bool, err error) {
	ctx, cancel := context.WithTimeout(ctx, r.runner.Deadline)
	defer cancel()
	return r.Definitions.Terminating(ctx, recordDefinition)
}

// step does work that is no component's, under the same deadline.
func (r *run) step(ctx context.Context, do func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, r.runner.Deadline)
	defer cancel()
	return fanout.Contain(func() error { return do(ctx) })
}

// conclude acts on what the pass asked for, and counts its repairs.
func (r *run) conclude(ctx context.Context) {
	changes, warnings, again := r.p.Results()
	for _, warning := range warnings {
		r.Events.WarnOnce(ctx, events.OnRecord(r.record), warning.Reason, warning.Message)
	}
	if work := r.Waker.work.Load(); again > 0 && work != nil {
		work.AddAfter(r.p.Name, laneOf(r.record), again)
	}
	if r.p.Before.Phase != v1alpha1.PhaseActive || !seen(r.p.Record) || r.lane == queue.Bulk {
		return
	}
	for _, change := range changes {
		// An object that is made anew is deleted first, and counts once.
		if change.Verb != "delete" {
			r.Metrics.DriftRepaired(change.Kind)
		}
	}
}
