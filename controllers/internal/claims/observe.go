package claims

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/previews"
)

// preview is what one sync knows of a claim.
type preview struct {
	// tombstone marks a claim that exists only in memory.
	tombstone bool
	// stored is the claim as the API server has it, and claim is a copy with the status that it is to have.
	stored, claim *v1alpha1.TenantClaim
	// disabled means that previews are off. Nothing else is observed then.
	disabled bool
	// now is when the sync began.
	now time.Time
	// team may be nil.
	team *v1alpha1.TenantTeam
	// namespace and tenant are whatever has the name in the claim's status, or nil. They need not be the claim's.
	namespace *corev1.Namespace
	tenant    *v1alpha1.TenantNamespace
	// parentState is that of the tenant in which the claim was made.
	parentState v1alpha1.State
	// enrolled says that a label or the static list asks for that namespace.
	enrolled bool
}

func (p *preview) deleted() bool { return p.claim.DeletionTimestamp != nil }

// expired says whether the claim's lifetime is over. A longer maxLifetime brings back no claim that has expired. An edit or a renewal may.
func (p *preview) expired() bool {
	claim, last := *p.claim, p.claim.Status.ExpiresAt
	renewed := last != nil && previews.Start(&claim, p.now).After(last.Time)
	if p.says(v1alpha1.ReasonExpired) && claim.Status.ObservedGeneration == claim.Generation && !renewed {
		return true
	}
	if claim.Status.Namespace == "" {
		// What a former preview was granted says nothing of the next.
		claim.Status.ExpiresAt = nil
	}
	expiry := previews.Expiry(&claim, p.team, p.now)
	return expiry != nil && !expiry.After(p.now)
}

// renewedAfterEnd says whether the claim was extended only after the expiry in its status. That expiry stays as it is once the
// namespace is being deleted, so it tells the claim's own end from somebody else's deletion, whichever requests have failed since.
func (p *preview) renewedAfterEnd() bool {
	end := p.claim.Status.ExpiresAt
	return end != nil && !end.After(p.now) && !p.expired()
}

func (p *preview) ownsNamespace() bool { return previews.MadeFor(p.claim, p.namespace) }

func (p *preview) ownsTenant() bool {
	if p.tenant == nil {
		return false
	}
	madeFor, isPreview := previews.Of(p.tenant)
	return isPreview && madeFor == previews.UIDOf(p.claim) && (madeFor == p.claim.UID || p.tenant.Annotations[v1alpha1.AnnotationClaim] == keyOf(p.claim))
}

// waits says whether a change to anything but the claim, its preview and its team could help it.
func (p *preview) waits() bool {
	return !p.ownsTenant() && !slices.ContainsFunc([]string{v1alpha1.ReasonExpired, v1alpha1.ReasonKept, v1alpha1.ReasonNamespaceDeleted}, p.says)
}

// says is true where the claim's condition Ready has a reason.
func (p *preview) says(reason string) bool {
	ready := meta.FindStatusCondition(p.claim.Status.Conditions, v1alpha1.ConditionReady)
	return ready != nil && ready.Reason == reason
}

// takenOver says whether the namespace that was made for the claim has become somebody else's.
func (p *preview) takenOver() bool {
	if p.ownsNamespace() {
		return (p.tenant != nil && !p.ownsTenant()) || p.enrolled
	}
	return p.namespace != nil && p.namespace.UID == p.claim.Status.NamespaceUID && p.namespace.Annotations[v1alpha1.AnnotationClaimUID] == ""
}

// observe finds the claim's team and its preview. It believes the caches only where they show a
// preview in good order, because what follows from anything else cannot be undone.
func (c *Controller) observe(ctx context.Context, p *preview) error {
	if p.disabled = !c.Previews; p.disabled {
		return nil
	}
	p.team, _ = c.teams.Cache.Named(c.teamOf(p.claim))
	c.findRestored(p)
	name := p.claim.Status.Namespace
	if name == "" {
		return nil
	}
	p.parentState = c.stateOf(p.claim.Namespace)
	p.namespace, _ = c.Namespaces.Named(name)
	p.tenant, _ = c.Tenants.Named(name)
	p.enrolled = c.EnrollmentSource(name, p.namespace) != ""
	if !p.ownsNamespace() || (p.tenant != nil && !p.ownsTenant()) || (p.renewedAfterEnd() && p.namespace.DeletionTimestamp == nil) {
		if err := c.readLive(ctx, p); err != nil {
			return err
		}
	}
	if p.ownsNamespace() {
		p.claim.Status.NamespaceUID = p.namespace.UID
	}
	if p.ownsNamespace() && p.namespace.DeletionTimestamp == nil {
		p.claim.Status.ExpiresAt = previews.Expiry(p.claim, p.team, p.now)
	}
	if p.namespace != nil && !p.ownsTenant() && !slices.Contains([]string{"", string(previews.UIDOf(p.claim))}, p.namespace.Annotations[v1alpha1.AnnotationClaimUID]) {
		// The status was copied or restored from another claim's, so this one starts afresh.
		p.claim.Status = v1alpha1.TenantClaimStatus{}
		return c.observe(ctx, p)
	}
	return nil
}

// findRestored gives a claim that has no preview the one that was restored with it.
func (c *Controller) findRestored(p *preview) {
	claim := p.claim
	if claim.Status.Namespace != "" || p.team == nil || p.deleted() {
		return
	}
	name := previews.Name(p.team.Name, claim.Name)
	tenant, _ := c.Tenants.Named(name)
	namespace, _ := c.Namespaces.Named(name)
	if former, restored := previews.RestoredWith(claim, tenant, namespace); restored {
		claim.Status.Namespace, claim.Status.NamespaceUID, claim.Status.Team, claim.Status.RestoredFromUID = name, namespace.UID, p.team.Name, former
	}
}

// teamOf names the team whose preview a claim has, or would get.
func (c *Controller) teamOf(claim *v1alpha1.TenantClaim) string {
	if parent, found := c.Tenants.Named(claim.Namespace); found && claim.Status.Namespace == "" {
		return parent.Spec.Team
	}
	return claim.Status.Team
}

// stateOf says whether a tenant is stopped. Once its TenantNamespace is deleted, the marks on its namespace tell whether it was torn down.
func (c *Controller) stateOf(name string) v1alpha1.State {
	if tenant, found := c.Tenants.Named(name); found && tenant.DeletionTimestamp == nil {
		return tenant.Spec.State
	}
	namespace, _ := c.Namespaces.Named(name)
	if grant, marked := marks.GrantOf(namespace); marked {
		return cmp.Or(grant.Stopped, v1alpha1.StateOnboarded)
	}
	return v1alpha1.StateOffboarded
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
	p.enrolled = c.EnrollmentSource(name, p.namespace) != ""
	return nil
}

// confirmClaim returns ErrStale unless the API server still has the claim as this sync knows it.
func (c *Controller) confirmClaim(ctx context.Context, p *preview) error {
	live, found, err := c.claims.Refresh(ctx, c.Tenancy.TenancyV1alpha1().TenantClaims(p.claim.Namespace), p.claim.Namespace, p.claim.Name)
	if err != nil {
		return fmt.Errorf("cannot read TenantClaim %s: %w", keyOf(p.claim), err)
	}
	if !found || live.ResourceVersion != p.stored.ResourceVersion {
		return watch.ErrStale
	}
	return nil
}
