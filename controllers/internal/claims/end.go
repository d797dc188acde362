package claims

import (
	"context"
	"fmt"
	"time"

	"go.uber.org/zap"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/previews"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
)

// end offboards the preview of a claim that has expired or was deleted, and then deletes its namespace.
func (c *Controller) end(ctx context.Context, p *preview) (result, error) {
	expired := p.ended("The claim has expired, and has no preview. For a new one, run kubectl tenancy preview, or set spec.renewTime.")
	name := p.claim.Status.Namespace
	if name == "" {
		if p.claim.Status.ExpiresAt == nil && !p.says(v1alpha1.ReasonExpired) {
			// It has expired while it waited. A renewal is told by its coming after this time.
			p.claim.Status.ExpiresAt = previews.Expiry(p.claim, p.team, p.now)
		}
		return expired, nil
	}
	expired.fate = previewDeleted
	// Waiting for the tenant controller takes no request.
	if p.ownsTenant() && p.ownsNamespace() && p.tenant.Spec.State == v1alpha1.StateOffboarded && !c.stopped(p) {
		return stopping(p.tenant), nil
	}

	// Each step from here rests on live reads alone, and each write is refused if its object has changed since.
	switch spared, err := c.confirmEnd(ctx, p); {
	case err != nil:
		return result{}, err
	case spared:
		c.Log.Warn("A preview stays, since its claim went with the CRD", zap.String("tenant", name))
		return expired, nil
	case p.takenOver():
		return c.keep(ctx, p)
	case !p.ownsNamespace():
		return expired, c.deleteTenant(ctx, p)
	case p.namespace.DeletionTimestamp != nil:
		return c.awaitNamespace(ctx, p)
	}

	// A controller that was down when the end came near has yet to tell of it.
	c.announce(ctx, p)
	if p.tenant != nil && (p.tenant.Spec.State != v1alpha1.StateOffboarded || !c.stopped(p)) {
		if p.tenant.Spec.DeletionProtection {
			return refusal(v1alpha1.ReasonDeletionProtected, "Preview %s is to be deleted, but an administrator has set its deletionProtection.", name), nil
		}
		err := c.stopAs(ctx, p, v1alpha1.StateOffboarded)
		return stopping(p.tenant), err
	}
	return c.deleteNamespace(ctx, p, expired)
}

// ended is the result of a claim whose time is over. Expired is final, so it is not said of one that asks for more time, and only lacks its team to grant that.
func (p *preview) ended(message string) result {
	if p.team == nil && p.claim.Status.Namespace != "" && previews.AskedUntil(p.claim, p.now).After(p.now) {
		return refusal(v1alpha1.ReasonTeamNotFound, "The claim cannot be extended, since TenantTeam %q does not exist. It gets a new preview once that is back.", p.claim.Status.Team)
	}
	return refusal(v1alpha1.ReasonExpired, "%s", message)
}

// deleteNamespace deletes the namespace of a preview that is offboarded. gone is the result if that takes no time.
func (c *Controller) deleteNamespace(ctx context.Context, p *preview, gone result) (result, error) {
	claim, name := p.claim, p.claim.Status.Namespace
	if err := c.Kube.CoreV1().Namespaces().Delete(ctx, name, apply.Unchanged(p.namespace)); apierrors.IsConflict(err) {
		return result{}, watch.ErrStale
	} else if err != nil {
		return result{}, fmt.Errorf("cannot delete namespace %s: %w", name, err)
	}
	c.Log.Info("Deleted the namespace of a preview", zap.String("tenant", name), zap.String("claim", keyOf(claim)))
	if claim.DeletionTimestamp == nil {
		c.Events.Record(ctx, onClaim(claim), corev1.EventTypeNormal, v1alpha1.ReasonExpired, fmt.Sprintf("Namespace %s is being deleted.", name))
	}
	if err := c.readLive(ctx, p); err != nil {
		return result{}, err
	} else if !p.ownsNamespace() || p.namespace.DeletionTimestamp == nil {
		c.archives.Add(name)
		return gone, c.deleteTenant(ctx, p)
	}
	return c.awaitNamespace(ctx, p)
}

// awaitNamespace is for a preview whose namespace is being deleted.
func (c *Controller) awaitNamespace(ctx context.Context, p *preview) (done result, err error) {
	name := p.claim.Status.Namespace
	c.archives.Add(name)
	message := fmt.Sprintf("Namespace %s is being deleted, and counts as one of the team's previews until it is gone.", name)
	if finalizers := previews.Finalizers(p.namespace); finalizers != "" {
		message += " " + finalizers + "."
	}
	switch {
	case p.deleted() || p.expired():
		done = p.ended("The claim has ended. " + message)
	case p.renewedAfterEnd():
		done = waiting(v1alpha1.ReasonWaitingForDeletion, "%s Then the claim gets a new one.", message)
	default:
		done = refusal(v1alpha1.ReasonNamespaceDeleted, "%s", message)
		// Otherwise, once that time had passed, this would look like the claim's own end.
		p.claim.Status.ExpiresAt = nil
	}
	// A deleted claim waits a while, so that its place is usually free by the time that it is gone.
	if left := timing.RemovalPatience - time.Since(p.namespace.DeletionTimestamp.Time); p.deleted() && left > 0 {
		c.queue.AddAfter(keyOf(p.claim), left)
	} else if p.deleted() {
		c.Events.WarnOnce(ctx, onClaim(p.claim), v1alpha1.ReasonNamespaceTerminating, message)
		done.fate = previewDeleted
	}
	return done, c.deleteTenant(ctx, p)
}

// doWithoutNamespace deletes the TenantNamespace of a preview whose namespace is gone.
func (c *Controller) doWithoutNamespace(ctx context.Context, p *preview) (done result, err error) {
	if p.renewedAfterEnd() && p.claim.Status.Namespace != "" {
		done = beingMade(p.claim.Status.Namespace)
		done.fate = previewDeleted
		c.queue.Add(keyOf(p.claim))
	} else {
		done = refusal(v1alpha1.ReasonNamespaceDeleted, "The preview's namespace was deleted, and is not made again. For a new one, delete this claim and make it again.")
		done.fate = previewGivenUp
	}
	return done, c.deleteTenant(ctx, p)
}

// confirmEnd reads the claim, its CRD and its preview live. The preview is spared where the claim goes only because the CRD does.
func (c *Controller) confirmEnd(ctx context.Context, p *preview) (spared bool, err error) {
	if !p.tombstone {
		if err := c.confirmClaim(ctx, p); err != nil {
			return false, err
		}
	}
	if deleted := p.stored.DeletionTimestamp; deleted != nil {
		uid, err := c.LiveDefinition(ctx, definitionName)
		if err != nil {
			return false, err
		}
		// A CRD that was forced away leaves its objects in etcd, half deleted, for the next one to find.
		if crd, known := c.definition.Named(definitionName); uid == "" || (known && deleted.Before(&crd.CreationTimestamp)) {
			return true, nil
		}
	}
	return false, c.readLive(ctx, p)
}

// stopped says whether an offboarding has gone as far as it can while the namespace exists. A static Fission must first
// stop listing the namespace, since it cannot start while it lists one that is gone. Anything else is waited for only
// a while, or a member could keep a preview with a trigger that cannot be parked, or with a finalizer.
func (c *Controller) stopped(p *preview) bool {
	of := p.tenant.Status
	switch {
	case !standing.Current(p.tenant):
		return false
	case of.Phase == v1alpha1.PhaseRemoved || of.StillServedBy == v1alpha1.ServedByFissionController || of.StillServedBy == v1alpha1.ServedByFissionTenant:
		return true
	case of.StillServedBy != "" || of.FissionMode == v1alpha1.FissionModeStatic || of.RemovalStartTime == nil:
		return false
	}
	patience := timing.RemovalPatience
	if len(c.ExternalComponents) > 0 {
		patience += c.ExternalRemovalTimeout
	}
	left := patience - p.now.Sub(of.RemovalStartTime.Time)
	if left > 0 {
		c.queue.AddAfter(keyOf(p.claim), left)
	}
	return left <= 0
}

// stopping is the condition Ready of a claim that waits for its preview to be offboarded.
func stopping(tenant *v1alpha1.TenantNamespace) result {
	if of := tenant.Status; standing.Current(tenant) && of.Phase == v1alpha1.PhaseFailed {
		return refusal(v1alpha1.ReasonRemoving, "Preview %s cannot be offboarded yet (%s). %s", tenant.Name, of.Reason, standing.MessageForMembers(tenant.Name, of.Reason, of.Message))
	}
	return refusal(v1alpha1.ReasonRemoving, "Preview %s is being offboarded, and will then be deleted.", tenant.Name)
}

// keep gives up a preview for good. Without its marks, the namespace is beyond what the controller may delete.
func (c *Controller) keep(ctx context.Context, p *preview) (result, error) {
	if p.ownsNamespace() {
		unmark := apply.Annotate(p.namespace, map[string]string{v1alpha1.AnnotationClaim: "", v1alpha1.AnnotationClaimUID: ""})
		if _, err := apply.PatchCached(ctx, c.Namespaces, c.Kube.CoreV1().Namespaces(), p.namespace, []apply.Op{unmark}); err != nil {
			return result{}, fmt.Errorf("cannot take the claim's marks off namespace %s: %w", p.namespace.Name, err)
		}
	}
	done := refusal(v1alpha1.ReasonKept, "An administrator has made preview %s an ordinary tenant. It does not expire, and deleting this claim leaves it alone.",
		previews.Name(p.claim.Status.Team, p.claim.Name))
	done.fate = previewGivenUp
	return done, nil
}

// deleteTenant deletes the claim's own TenantNamespace, if there is one.
func (c *Controller) deleteTenant(ctx context.Context, p *preview) error {
	if !p.ownsTenant() || p.tenant.DeletionTimestamp != nil {
		return nil
	}
	switch err := c.Tenancy.TenancyV1alpha1().TenantNamespaces().Delete(ctx, p.tenant.Name, apply.Unchanged(p.tenant)); {
	case apierrors.IsConflict(err):
		if err := c.readLive(ctx, p); err != nil {
			return err
		}
		return watch.ErrStale
	case err != nil && !apierrors.IsNotFound(err):
		return fmt.Errorf("cannot delete TenantNamespace %s: %w", p.tenant.Name, err)
	}
	return nil
}
