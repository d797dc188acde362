package claims

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/internal/previews"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

const maxMessage = 4096

// result is what came of one case.
type result struct {
	// ready is the claim's condition Ready.
	ready *status.Outcome
	// fate is what has become of the preview.
	fate fate
}

type fate int

const (
	previewStays fate = iota
	// previewDeleted means that the preview was deleted. A claim that is then extended gets a new one.
	previewDeleted
	// previewGivenUp means that the preview was kept or lost. The claim gets no other.
	previewGivenUp
)

// refusal is the result of a claim that is not Ready until somebody acts.
func refusal(reason, format string, args ...any) result {
	return result{ready: status.Of(status.Stall(reason, format, args...))}
}

func waiting(reason, format string, args ...any) result {
	return result{ready: status.Of(status.Wait(reason, format, args...))}
}

func beingMade(name string) result {
	return waiting(v1alpha1.ReasonProvisioning, "Preview %s is being made.", name)
}

// readiness is what the preview's tenant says, in words for its members.
func (p *preview) readiness() result {
	name, of := p.tenant.Name, p.tenant.Status
	ready := &status.Outcome{Status: metav1.ConditionUnknown, Reason: of.Reason, Message: standing.MessageForMembers(name, of.Reason, of.Message)}
	switch {
	case !standing.Current(p.tenant):
		return beingMade(name)
	case of.Phase == v1alpha1.PhaseActive:
		ready.Status, ready.Message = metav1.ConditionTrue, fmt.Sprintf("Preview %s is ready.", name)
		if problem := previews.LifetimeRefusal(p.claim, p.team); problem != nil {
			ready.Message += fmt.Sprintf(" It is not extended past status.expiresAt, as %s.", problem.Message)
		}
	case of.Phase != v1alpha1.PhasePending:
		ready.Status = metav1.ConditionFalse
	}
	return result{ready: ready}
}

// writeStatus stores the status that follows from a result, if that is news. The preview's name, UID, team and expiry are as observe and grant have noted them.
func (c *Controller) writeStatus(ctx context.Context, p *preview, done result) error {
	next, ready := &p.claim.Status, done.ready
	switch done.fate {
	case previewDeleted:
		next.Namespace, next.NamespaceUID, next.RestoredFromUID = "", "", ""
	case previewGivenUp:
		next.Namespace, next.ExpiresAt = "", nil
	}
	if next.URL = ""; next.Namespace != "" && p.ownsTenant() && p.tenant.DeletionTimestamp == nil {
		next.URL = p.tenant.Status.URL
	}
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

// announce tells of the preview's end when that is near, and asks for a sync at the next of those two times.
func (c *Controller) announce(ctx context.Context, p *preview) {
	claim, conditions := p.claim, &p.claim.Status.Conditions
	if renewal := claim.Spec.RenewTime; renewal != nil && renewal.After(p.now) {
		// The clock of whoever renewed it may be a little ahead.
		c.queue.AddAfter(keyOf(claim), time.Until(renewal.Time))
	}
	going := p.namespace != nil && p.namespace.DeletionTimestamp != nil
	if claim.Status.Namespace == "" || claim.Status.ExpiresAt == nil || claim.DeletionTimestamp != nil || going || !c.Previews {
		meta.RemoveStatusCondition(conditions, v1alpha1.ConditionExpiring)
		return
	}
	end := claim.Status.ExpiresAt.Time
	notice := previews.Notice(end.Sub(previews.Start(claim, p.now)))
	left := time.Until(end)
	if left > notice {
		meta.RemoveStatusCondition(conditions, v1alpha1.ConditionExpiring)
		c.queue.AddAfter(keyOf(claim), left-notice)
		return
	}

	message := fmt.Sprintf("Namespace %s will be deleted at %s. To keep it longer, run kubectl tenancy preview again, or set spec.renewTime.", claim.Status.Namespace, end.UTC().Format(time.RFC3339))
	if told := meta.FindStatusCondition(*conditions, v1alpha1.ConditionExpiring); told == nil || told.Message != message {
		c.Events.WarnOnce(ctx, onClaim(claim), v1alpha1.ReasonExpiring, message)
	}
	meta.SetStatusCondition(conditions, metav1.Condition{
		Type: v1alpha1.ConditionExpiring, Status: metav1.ConditionTrue, Reason: v1alpha1.ReasonExpiring, Message: message, ObservedGeneration: claim.Generation,
	})
	if end.After(p.now) {
		c.queue.AddAfter(keyOf(claim), left)
	}
}

func onClaim(claim *v1alpha1.TenantClaim) corev1.ObjectReference {
	return corev1.ObjectReference{APIVersion: v1alpha1.SchemeGroupVersion.String(), Kind: "TenantClaim", Namespace: claim.Namespace, Name: claim.Name, UID: claim.UID}
}
