package claims

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/status"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

const maxMessage = 4096

// preview is what one sync knows of a claim.
type preview struct {
	// tombstone marks a claim that exists only in memory.
	tombstone bool
	// stored is the claim as the API server has it, and claim is a copy with the status that it is to have.
	stored, claim *v1alpha1.TenantClaim
	// team may be nil.
	team *v1alpha1.TenantTeam
	// namespace and tenant are whatever has the name in the claim's status, or nil. They need not be the claim's.
	namespace *corev1.Namespace
	tenant    *v1alpha1.TenantNamespace
	// ending is true once this sync has found that the claim's time is over.
	ending bool
}

func (p *preview) ownsNamespace() bool { return plan.MadeFor(p.claim, p.namespace) }

func (p *preview) ownsTenant() bool {
	if p.tenant == nil {
		return false
	}
	madeFor, isPreview := plan.PreviewOf(p.tenant)
	return isPreview && madeFor == p.claim.UID
}

// waits says whether a change to anything but the claim, its preview and its team could help it.
func (p *preview) waits() bool {
	return !p.ownsTenant() && !slices.ContainsFunc([]string{v1alpha1.ReasonExpired, v1alpha1.ReasonKept, v1alpha1.ReasonNamespaceDeleted}, p.says)
}

func (c *Controller) sync(ctx context.Context, stored *v1alpha1.TenantClaim, tombstone bool) error {
	if letGo(stored) {
		return nil
	}
	p := &preview{stored: stored, claim: stored.DeepCopy(), tombstone: tombstone}
	// It counts as waiting before anything is read, so that a change during this sync brings another.
	c.file(stored, true)
	defer func() { c.file(p.claim, p.waits()) }()
	result := c.advance(ctx, p)
	if errors.Is(result, apply.ErrStale) {
		return result
	}
	if stored.DeletionTimestamp != nil && p.claim.Status.Namespace == "" {
		if tombstone {
			c.forgetTombstone(stored)
			return nil
		}
		return c.patch(ctx, p, apply.WithoutFinalizer(p.stored, v1alpha1.FinalizerPreview))
	}

	ready := status.Of(result)
	if err := c.report(ctx, p, ready); err != nil {
		return err
	}
	if ready.Retry {
		return result
	}
	return nil
}

// advance takes a claim as far as it can go now. The result is its condition Ready, and is never nil.
// It clears status.namespace once the claim has no preview to look after.
func (c *Controller) advance(ctx context.Context, p *preview) error {
	claim, deleted := p.claim, p.claim.DeletionTimestamp != nil
	if !c.Previews {
		if deleted {
			claim.Status.Namespace = ""
		}
		return status.Stall(v1alpha1.ReasonPreviewsDisabled, "Previews are off. An administrator turns them on with the chart's value previews.enabled=true.")
	}
	if err := c.observe(ctx, p); err != nil {
		return err
	}

	expiry := plan.Expiry(claim, p.team, time.Now())
	if p.ownsNamespace() {
		claim.Status.NamespaceUID, claim.Status.ExpiresAt = p.namespace.UID, expiry
	}
	switch {
	case c.kept(p) || (claim.Status.Namespace == "" && p.says(v1alpha1.ReasonKept)):
		return c.keep(ctx, p)
	// A longer maxLifetime brings back no claim that has expired. An edit of the claim may.
	case deleted || (expiry != nil && !expiry.After(time.Now())) || (p.says(v1alpha1.ReasonExpired) && claim.Status.ObservedGeneration == claim.Generation):
		p.ending = true
		return c.end(ctx, p)
	case claim.Status.NamespaceUID != "" && (!p.ownsNamespace() || p.namespace.DeletionTimestamp != nil):
		if err := c.deleteTenant(ctx, p); err != nil {
			return err
		}
		claim.Status.Namespace, claim.Status.ExpiresAt = "", nil
		return status.Stall(v1alpha1.ReasonNamespaceDeleted, "The preview's namespace was deleted, and is not made again. For a new one, delete this claim and make it again.")
	case !p.ownsTenant():
		return c.grant(ctx, p)
	case p.tenant.Annotations[annotationFormerState] != "":
		return c.revive(ctx, p)
	}
	return p.readiness()
}

// revive gives back the state that a preview had, for a claim that was extended after its end had begun.
func (c *Controller) revive(ctx context.Context, p *preview) error {
	state := p.tenant.Spec.State
	if state == v1alpha1.StateOffboarded {
		state = v1alpha1.State(p.tenant.Annotations[annotationFormerState])
	}
	if err := c.setState(ctx, p, state, ""); err != nil {
		return err
	}
	return p.readiness()
}

// observe finds the claim's team and its preview. It believes the caches only where they show a
// preview in good order, because what follows from anything else cannot be undone.
func (c *Controller) observe(ctx context.Context, p *preview) error {
	team, name := p.claim.Status.Team, p.claim.Status.Namespace
	if parent, found := c.Tenants.Named(p.claim.Namespace); found && name == "" {
		team = parent.Spec.Team
	}
	p.team, _ = c.teams.Cache.Named(team)
	if name == "" {
		return nil
	}
	p.namespace, _ = c.Namespaces.Named(name)
	p.tenant, _ = c.Tenants.Named(name)
	if p.ownsNamespace() && (p.ownsTenant() || p.tenant == nil) {
		return nil
	}
	if err := c.readLive(ctx, p); err != nil {
		return err
	}
	if p.namespace != nil && !p.ownsTenant() && !slices.Contains([]string{"", string(p.claim.UID)}, p.namespace.Annotations[v1alpha1.AnnotationClaimUID]) {
		// The status was copied or restored from another claim's, so this one starts afresh.
		p.claim.Status = v1alpha1.TenantClaimStatus{}
		return c.observe(ctx, p)
	}
	return nil
}

func (c *Controller) readLive(ctx context.Context, p *preview) (err error) {
	name := p.claim.Status.Namespace
	// The caches announce no change that a live read has shown them first.
	defer c.Wake.Bulk(name)
	if p.namespace, _, err = c.Namespaces.Refresh(ctx, c.Kube.CoreV1().Namespaces(), "", name); err != nil {
		return fmt.Errorf("cannot read namespace %s: %w", name, err)
	}
	if p.tenant, _, err = c.Tenants.Refresh(ctx, c.Tenancy.TenancyV1alpha1().TenantNamespaces(), "", name); err != nil {
		return fmt.Errorf("cannot read TenantNamespace %s: %w", name, err)
	}
	return nil
}

// says is true where the claim's condition Ready has a reason.
func (p *preview) says(reason string) bool {
	ready := meta.FindStatusCondition(p.claim.Status.Conditions, v1alpha1.ConditionReady)
	return ready != nil && ready.Reason == reason
}

// readiness is what the preview's tenant says, in words for its members.
func (p *preview) readiness() *status.Outcome {
	name, of := p.tenant.Name, p.tenant.Status
	ready := &status.Outcome{Status: metav1.ConditionUnknown, Reason: of.Reason, Message: plan.MessageForMembers(name, of.Reason, of.Message)}
	switch {
	case !plan.Current(p.tenant):
		return beingMade(name)
	case of.Phase == v1alpha1.PhaseActive:
		ready.Status, ready.Message = metav1.ConditionTrue, fmt.Sprintf("Preview %s is ready.", name)
		if problem := plan.LifetimeRefusal(p.claim, p.team); problem != nil {
			ready.Message += fmt.Sprintf(" It is not extended past status.expiresAt, as %s.", problem.Message)
		}
	case of.Phase != v1alpha1.PhasePending:
		ready.Status = metav1.ConditionFalse
	}
	return ready
}

func beingMade(name string) *status.Outcome {
	return status.Of(status.Wait(v1alpha1.ReasonProvisioning, "Preview %s is being made.", name))
}

// announce tells of the preview's end when that is near, and asks for a sync at the next of those two times.
func (c *Controller) announce(ctx context.Context, p *preview) {
	claim, conditions := p.claim, &p.claim.Status.Conditions
	if claim.Status.Namespace == "" || claim.Status.ExpiresAt == nil || claim.DeletionTimestamp != nil || !c.Previews {
		meta.RemoveStatusCondition(conditions, v1alpha1.ConditionExpiring)
		return
	}
	end := claim.Status.ExpiresAt.Time
	notice := plan.Notice(end.Sub(claim.CreationTimestamp.Time))
	left := time.Until(end)
	if left > notice {
		meta.RemoveStatusCondition(conditions, v1alpha1.ConditionExpiring)
		c.queue.AddAfter(keyOf(claim), left-notice)
		return
	}

	message := fmt.Sprintf("Namespace %s will be deleted at %s. To keep it longer, raise spec.lifetime.", claim.Status.Namespace, end.UTC().Format(time.RFC3339))
	if told := meta.FindStatusCondition(*conditions, v1alpha1.ConditionExpiring); told == nil || told.Message != message {
		c.Events.WarnOnce(ctx, onClaim(claim), v1alpha1.ReasonExpiring, message)
	}
	meta.SetStatusCondition(conditions, metav1.Condition{
		Type: v1alpha1.ConditionExpiring, Status: metav1.ConditionTrue, Reason: v1alpha1.ReasonExpiring, Message: message, ObservedGeneration: claim.Generation,
	})
	if !p.ending {
		c.queue.AddAfter(keyOf(claim), left)
	}
}

func onClaim(claim *v1alpha1.TenantClaim) corev1.ObjectReference {
	return corev1.ObjectReference{APIVersion: v1alpha1.SchemeGroupVersion.String(), Kind: "TenantClaim", Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID}
}

// report writes the claim's status, unless it is stored already.
func (c *Controller) report(ctx context.Context, p *preview, ready *status.Outcome) error {
	next := &p.claim.Status
	next.ObservedGeneration = p.claim.Generation
	meta.SetStatusCondition(&next.Conditions, metav1.Condition{
		Type: v1alpha1.ConditionReady, Status: ready.Status, Reason: ready.Reason, Message: status.Bound(ready.Message, maxMessage), ObservedGeneration: p.claim.Generation,
	})
	c.announce(ctx, p)
	if p.tombstone || equality.Semantic.DeepEqual(p.stored.Status, *next) {
		return nil
	}
	return c.patch(ctx, p, []apply.Op{apply.Set("/status", next)}, "status")
}

func (c *Controller) patch(ctx context.Context, p *preview, ops []apply.Op, subresources ...string) (err error) {
	if p.stored, err = apply.PatchCached(ctx, c.claims, c.Tenancy.TenancyV1alpha1().TenantClaims(p.claim.Namespace), p.stored, ops, subresources...); err != nil {
		return fmt.Errorf("cannot update TenantClaim %s: %w", keyOf(p.claim), err)
	}
	return nil
}
