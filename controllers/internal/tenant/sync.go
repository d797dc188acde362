package tenant

import (
	"context"
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/queue"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// syncer is one sync of one tenant.
type syncer struct {
	*Controller
	facts
	scope  *apply.Scope
	object *object
	// namespaceUID is the namespace that the status is about. It changes only where the tenant takes that namespace on.
	namespaceUID types.UID
}

// sync brings one tenant a step closer to its spec, and says in its status where it stands. Its error asks for a retry.
func (c *Controller) sync(ctx context.Context, object *object, cacheMayLag, reconfigured bool) error {
	tenant, began := object.stored, time.Now()
	if tenant.DeletionTimestamp != nil && !slices.Contains(tenant.Finalizers, v1alpha1.Finalizer) {
		return nil
	}

	// Observe what is. This reads the caches, and the API server only where a cache
	// that lags could have something made or torn down by mistake.
	scope, facts, err := c.observe(ctx, tenant, cacheMayLag)
	if scope == nil {
		return err
	}
	s := &syncer{Controller: c, facts: facts, scope: scope, object: object, namespaceUID: tenant.Status.NamespaceUID}
	defer c.logSync(facts, began)
	defer c.followUp(ctx, scope, reconfigured)

	// Act on the case that fits. What could not be read is not gone: then nothing is done, and the status says why.
	var done result
	if s.unread = err != nil; s.unread {
		done = s.blocked(err)
	} else {
		done = s.act(ctx)
	}
	if err := s.startOver(ctx, done); err != nil {
		return err
	}

	// Write the status, once.
	return s.conclude(ctx, done)
}

func (s *syncer) act(ctx context.Context) result {
	// A deleted TenantNamespace gets no later chance to remove what the caches have yet to see.
	s.scope.CacheMayLag = s.scope.CacheMayLag || (s.scope.Deleted() && !offboarded(s.Before))

	switch situationOf(s.facts) {
	case refused:
		return s.refuse(ctx)
	case uninstalling:
		return result{release: true}
	case namespaceMissing:
		return s.doWithoutNamespace(ctx)
	case namespaceTerminating:
		return s.letNamespaceGo(ctx)
	case deletionProtected:
		return s.blocked(status.Stall(v1alpha1.ReasonDeletionProtected,
			"The TenantNamespace is deleted, but has spec.deletionProtection, so nothing is removed. Set that to false to let it go."))
	case stillEnrolled:
		s.Enrollment.Promise(s.scope.Namespace)
		return result{release: true}
	case namespaceReplaced:
		return s.leaveStranger(ctx)
	case released:
		return s.release()
	case stopping:
		return s.stop(ctx)
	default:
		return s.onboard(ctx)
	}
}

// startOver returns an error if a result is no ground for a status.
func (s *syncer) startOver(ctx context.Context, done result) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	scope := s.scope
	for _, condition := range done.conditions {
		err := condition.Unwrap()
		if errors.Is(err, watch.ErrStale) {
			return err
		}
		if scope.Namespace != nil && (apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) || apierrors.IsNotFound(err)) {
			// The namespace may be going, which the cache did not know.
			if live, readErr := s.readNamespace(ctx, scope.Name); readErr == nil && (live == nil || live.ResourceVersion != scope.Namespace.ResourceVersion) {
				return watch.ErrStale
			}
		}
		// A busy server that asks for a moment's patience has not failed the tenant, unless it keeps asking.
		if seconds, told := apierrors.SuggestsClientDelay(err); told && time.Duration(seconds)*time.Second <= timing.BriefThrottle && s.Wake.Queue.Failures(scope.Name) < 2 {
			return err
		}
	}
	return nil
}

// conclude writes the status, and takes the finalizer off where nothing is left to tear down.
func (s *syncer) conclude(ctx context.Context, done result) error {
	tenant, going := s.scope.Tenant, done.release && s.scope.Deleted()
	var err error
	if going && done.unmark {
		err = s.Guardrails.Unmark(ctx, s.scope)
	}
	if err == nil && going && (done.removed == nil || len(tenant.Finalizers) == 1) {
		// Nobody would see a status, so an Event tells how the tenant ended.
		if err = s.object.removeFinalizer(ctx); err == nil {
			if done.removed != nil && tenant.Status.Phase != v1alpha1.PhaseRemoved {
				s.Events.Record(ctx, cluster.OnTenant(tenant), corev1.EventTypeNormal, done.removed.Reason, done.removed.Message)
			}
			return nil
		}
	}
	if errors.Is(err, watch.ErrStale) {
		return err
	} else if err != nil {
		done = s.blocked(err)
	}

	if err := s.writeStatus(ctx, done); err != nil {
		return err
	}
	if done.release {
		return s.object.removeFinalizer(ctx)
	}
	// The failure of a request comes first, since it may carry a Retry-After.
	var retry error
	for _, condition := range done.conditions {
		if condition.Retry {
			retry = status.Worst(retry, condition.Outcome)
		}
	}
	return retry
}

// followUp writes the Events that the sync asked for, plans the next sync, and counts the repairs.
func (c *Controller) followUp(ctx context.Context, scope *apply.Scope, reconfigured bool) {
	notes := scope.Notes()
	for _, event := range notes.Events {
		c.Events.WarnOnce(ctx, cluster.OnTenant(scope.Tenant), event.Reason, event.Message)
	}
	if notes.Again > 0 {
		c.Wake.Queue.AddAfter(scope.Name, queue.Bulk, notes.Again)
	}

	// A write is a repair only if the tenant was Active, and is to have what it had then.
	reconfigured = reconfigured || c.Wake.IsReconfigured(scope.Name) || scope.Guardrails.Profile != scope.Before.Profile
	if scope.Before.Phase != v1alpha1.PhaseActive || !standing.Current(scope.Tenant) || reconfigured {
		return
	}
	for _, change := range notes.Changes {
		// An object that is made anew is deleted first, and counts once.
		if change.Verb != "delete" {
			c.Metrics.DriftRepaired(change.Kind)
		}
	}
}
