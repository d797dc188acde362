package claims

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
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
	// enrolled says that a label or the static list asks for that namespace.
	enrolled bool
}

func (p *preview) deleted() bool { return p.claim.DeletionTimestamp != nil }

func (p *preview) ownsNamespace() bool { return previews.MadeFor(p.claim, p.namespace) }

func (p *preview) ownsTenant() bool {
	if p.tenant == nil {
		return false
	}
	madeFor, isPreview := previews.Of(p.tenant)
	return isPreview && madeFor == p.claim.UID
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
	p.enrolled = c.EnrollmentSource(name, p.namespace) != ""
	if !p.ownsNamespace() || (p.tenant != nil && !p.ownsTenant()) {
		if err := c.readLive(ctx, p); err != nil {
			return err
		}
	}
	if p.ownsNamespace() {
		p.claim.Status.NamespaceUID, p.claim.Status.ExpiresAt = p.namespace.UID, previews.Expiry(p.claim, p.team, p.now)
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
	p.enrolled = c.EnrollmentSource(name, p.namespace) != ""
	return nil
}
