package claims

import (
	"context"
	"fmt"

	"go.uber.org/zap"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/status"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// annotationFormerState is on the TenantNamespace of a preview that was offboarded for its end. An
// extension puts that state back, so that it lifts no suspension or offboarding by an administrator.
const annotationFormerState = "tenancy.fission.io/former-state"

// end offboards the preview of a claim that has expired or was deleted, and then deletes its namespace.
func (c *Controller) end(ctx context.Context, p *preview) error {
	expired := status.Stall(v1alpha1.ReasonExpired, "The claim has expired, and has no preview. For a new one, delete the claim and make it again.")
	claim, name := p.claim, p.claim.Status.Namespace
	if name == "" {
		return expired
	}
	// Waiting for the tenant controller takes no request.
	if p.ownsTenant() && p.ownsNamespace() && p.namespace.DeletionTimestamp == nil && p.tenant.Spec.State == v1alpha1.StateOffboarded && !stopped(p.tenant) {
		return stopping(p.tenant)
	}

	// Each step from here rests on live reads alone, and each write is refused if its object has changed since.
	switch spared, err := c.confirmEnd(ctx, p); {
	case err != nil:
		return err
	case spared:
		c.Log.Warn("A preview stays, since its claim went with the CRD", zap.String("tenant", name))
		claim.Status.Namespace = ""
		return expired
	case c.kept(p):
		return c.keep(ctx, p)
	}

	if p.ownsNamespace() && p.namespace.DeletionTimestamp == nil {
		// A controller that was down when the end came near has yet to tell of it.
		c.announce(ctx, p)
		if p.tenant != nil && (p.tenant.Spec.State != v1alpha1.StateOffboarded || !stopped(p.tenant)) {
			return c.offboard(ctx, p)
		}
		if err := c.Kube.CoreV1().Namespaces().Delete(ctx, name, apply.Unchanged(p.namespace)); apierrors.IsConflict(err) {
			return apply.ErrStale
		} else if err != nil {
			return fmt.Errorf("cannot delete namespace %s: %w", name, err)
		}
		c.Log.Info("Deleted the namespace of a preview", zap.String("tenant", name), zap.String("claim", keyOf(claim)))
		if claim.DeletionTimestamp == nil {
			c.Events.Record(ctx, onClaim(claim), corev1.EventTypeNormal, v1alpha1.ReasonExpired, fmt.Sprintf("Namespace %s was deleted.", name))
		}
	}
	if err := c.deleteTenant(ctx, p); err != nil {
		return err
	}
	claim.Status.Namespace, claim.Status.NamespaceUID = "", ""
	return expired
}

// offboard has the tenant controller stop a preview, and returns what the claim says meanwhile.
func (c *Controller) offboard(ctx context.Context, p *preview) error {
	if p.tenant.Spec.DeletionProtection {
		return status.Stall(v1alpha1.ReasonDeletionProtected, "Preview %s is to be deleted, but an administrator has set its deletionProtection.", p.tenant.Name)
	}
	if state := p.tenant.Spec.State; state != v1alpha1.StateOffboarded {
		if err := c.setState(ctx, p, v1alpha1.StateOffboarded, state); err != nil {
			return err
		}
	}
	return stopping(p.tenant)
}

// confirmEnd reads the claim, its CRD and its preview live. The preview is spared where the claim goes only because the CRD does.
func (c *Controller) confirmEnd(ctx context.Context, p *preview) (spared bool, err error) {
	if !p.tombstone {
		live, found, err := c.claims.Refresh(ctx, c.Tenancy.TenancyV1alpha1().TenantClaims(p.claim.Namespace), p.claim.Namespace, p.claim.Name)
		if err != nil {
			return false, fmt.Errorf("cannot read TenantClaim %s: %w", keyOf(p.claim), err)
		}
		if !found || live.ResourceVersion != p.stored.ResourceVersion {
			return false, apply.ErrStale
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

// stopped says whether an offboarding has gone as far as it can while the namespace exists. A static Fission
// must first stop listing the namespace, since it cannot start while it lists one that is gone.
func stopped(tenant *v1alpha1.TenantNamespace) bool {
	by := tenant.Status.StillServedBy
	return plan.Current(tenant) && (tenant.Status.Phase == v1alpha1.PhaseRemoved || by == v1alpha1.ServedByFissionController || by == v1alpha1.ServedByFissionTenant)
}

// stopping is the condition Ready of a claim that waits for its preview to be offboarded.
func stopping(tenant *v1alpha1.TenantNamespace) error {
	if of := tenant.Status; plan.Current(tenant) && of.Phase == v1alpha1.PhaseFailed {
		return status.Stall(v1alpha1.ReasonRemoving, "Preview %s cannot be offboarded yet (%s). %s", tenant.Name, of.Reason, plan.MessageForMembers(tenant.Name, of.Reason, of.Message))
	}
	return status.Stall(v1alpha1.ReasonRemoving, "Preview %s is being offboarded, and will then be deleted.", tenant.Name)
}

// kept says whether the namespace that was made for the claim has become somebody else's.
func (c *Controller) kept(p *preview) bool {
	if p.ownsNamespace() {
		return (p.tenant != nil && !p.ownsTenant()) || c.EnrollmentSource(p.namespace.Name, p.namespace) != ""
	}
	return p.namespace != nil && p.namespace.UID == p.claim.Status.NamespaceUID && p.namespace.Annotations[v1alpha1.AnnotationClaimUID] == ""
}

// keep gives up a preview for good. Without its marks, the namespace is beyond what the controller may delete.
func (c *Controller) keep(ctx context.Context, p *preview) error {
	if p.ownsNamespace() {
		unmark := apply.Annotate(p.namespace, map[string]string{v1alpha1.AnnotationClaim: "", v1alpha1.AnnotationClaimUID: ""})
		if _, err := apply.PatchCached(ctx, c.Namespaces, c.Kube.CoreV1().Namespaces(), p.namespace, []apply.Op{unmark}); err != nil {
			return fmt.Errorf("cannot take the claim's marks off namespace %s: %w", p.namespace.Name, err)
		}
	}
	p.claim.Status.Namespace, p.claim.Status.ExpiresAt = "", nil
	return status.Stall(v1alpha1.ReasonKept, "An administrator has made preview %s an ordinary tenant. It does not expire, and deleting this claim leaves it alone.",
		plan.PreviewName(p.claim.Status.Team, p.claim.Name))
}

func (c *Controller) setState(ctx context.Context, p *preview, state, former v1alpha1.State) (err error) {
	ops := []apply.Op{apply.Set("/spec/state", state), apply.Annotate(p.tenant, map[string]string{annotationFormerState: string(former)})}
	if p.tenant, err = apply.PatchCached(ctx, c.Tenants, c.Tenancy.TenancyV1alpha1().TenantNamespaces(), p.tenant, ops); err != nil {
		return fmt.Errorf("cannot update TenantNamespace %s: %w", p.tenant.Name, err)
	}
	c.Wake.Tenant(p.tenant.Name)
	return nil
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
		return apply.ErrStale
	case err != nil && !apierrors.IsNotFound(err):
		return fmt.Errorf("cannot delete TenantNamespace %s: %w", p.tenant.Name, err)
	}
	return nil
}
