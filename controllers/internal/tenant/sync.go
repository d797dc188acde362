package tenant

import (
	"context"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/queue"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/status"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// sync brings one tenant a step closer to its spec, and says in its status where it stands. Its error asks for a retry.
func (c *Controller) sync(ctx context.Context, record *record, doubtful, reconfigured bool) error {
	tenant := record.stored
	if tenant.DeletionTimestamp != nil && !slices.Contains(tenant.Finalizers, v1alpha1.Finalizer) {
		return nil
	}

	// Observe what is. This reads the caches, and the API server only where a cache
	// that lags could have something made or torn down by mistake.
	p, facts, err := c.observe(ctx, tenant, doubtful)
	if p == nil {
		return err
	}

	// Decide which steps to take, and what the tenant is once they have succeeded.
	// What could not be read is not gone: then nothing is done, and the status says why.
	todo := decision{unread: true, verdict: err, namespaceUID: tenant.Status.NamespaceUID, stopping: facts.stopping()}
	if err == nil {
		todo = decide(facts)
	}
	p.Doubtful = p.Doubtful || todo.doubtful
	for _, event := range todo.events {
		p.Warn(event.Reason, event.Message)
	}
	defer c.followUp(ctx, p, reconfigured)

	// Act. A sync that is slow to end shows that it is under way, and gives way to an edit.
	work := &work{Controller: c, p: p, record: record, todo: todo}
	if err := work.attend(ctx); err != nil {
		return err
	}
	if err := c.startOver(ctx, p, work.results.all()); err != nil {
		return err
	}

	// Write the status, once.
	found, finished := work.findings(ctx)
	return work.conclude(ctx, found, finished && todo.release)
}

// conclude writes the status, and takes the finalizer off where nothing is left to tear down.
func (w *work) conclude(ctx context.Context, found status.Findings, release bool) error {
	p, tenant, record := w.p, w.p.Tenant, w.record
	if release && p.Deleted() && w.todo.unmark {
		if err := w.Guardrails.Unmark(ctx, p); errors.Is(err, apply.ErrStale) {
			return err
		} else if err != nil {
			found, release = status.Findings{Components: everywhere(p, err)}, false
		}
	}
	if release && p.Deleted() && (found.Removed == nil || len(tenant.Finalizers) == 1) {
		// Nobody would see a status, so an Event tells how the tenant ended.
		err := record.release(ctx)
		if err == nil && found.Removed != nil && tenant.Status.Phase != v1alpha1.PhaseRemoved {
			w.Events.Record(ctx, cluster.OnTenant(tenant), corev1.EventTypeNormal, found.Removed.Reason, found.Removed.Message)
		}
		if err == nil || errors.Is(err, apply.ErrStale) {
			return err
		}
		found, release = status.Findings{Components: everywhere(p, err)}, false
	}
	if err := w.writeStatus(ctx, found); err != nil {
		return err
	}
	if release {
		return record.release(ctx)
	}
	return retryFor(found)
}

// startOver returns an error if the results of the steps are no ground for a status.
func (c *Controller) startOver(ctx context.Context, p *apply.Pass, results []error) error {
	for _, err := range results {
		if errors.Is(err, apply.ErrStale) {
			return err
		}
		if p.Namespace != nil && (apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) || apierrors.IsNotFound(err)) {
			// The namespace may be going, which the cache did not know.
			if live, readErr := c.readNamespace(ctx, p.Name); readErr == nil && (live == nil || live.ResourceVersion != p.Namespace.ResourceVersion) {
				return apply.ErrStale
			}
		}
		// A busy server that asks for a moment's patience has not failed the tenant, unless it keeps asking.
		if seconds, told := apierrors.SuggestsClientDelay(err); told && time.Duration(seconds)*time.Second <= timing.BriefThrottle && c.Wake.Queue.Failures(p.Name) < 2 {
			return err
		}
	}
	return nil
}

// retryFor picks the failure for which a sync is retried, if any. That of a request comes first, since it may carry a Retry-After.
func retryFor(found status.Findings) (retry error) {
	for _, component := range found.Components {
		if component.Retry {
			retry = status.Worst(retry, component.Outcome)
		}
	}
	return retry
}

// followUp writes the Events that the steps asked for, plans the next sync, and counts the repairs.
func (c *Controller) followUp(ctx context.Context, p *apply.Pass, reconfigured bool) {
	notes := p.Notes()
	for _, event := range notes.Events {
		c.Events.WarnOnce(ctx, cluster.OnTenant(p.Tenant), event.Reason, event.Message)
	}
	if notes.Again > 0 {
		c.Wake.Queue.AddAfter(p.Name, queue.Bulk, notes.Again)
	}

	// A write is a repair only if the tenant was Active, and is to have what it had then.
	reconfigured = reconfigured || c.Wake.IsReconfigured(p.Name) || p.Guardrails.Profile != p.Before.Profile
	if p.Before.Phase != v1alpha1.PhaseActive || !plan.Current(p.Tenant) || reconfigured {
		return
	}
	for _, change := range notes.Changes {
		// An object that is made anew is deleted first, and counts once.
		if change.Verb != "delete" {
			c.Metrics.DriftRepaired(change.Kind)
		}
	}
}
