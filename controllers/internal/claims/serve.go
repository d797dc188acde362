package claims

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
)

// These are on the TenantNamespace of a preview that was stopped for its end, or with the tenant that has its claim.
// They tell which state to put back, so that no suspension or offboarding by an administrator is lifted.
const (
	// annotationFormerState holds the state before an offboarding.
	annotationFormerState = "tenancy.fission.io/former-state"
	// annotationSuspendedWith names the tenant with which the preview was suspended.
	annotationSuspendedWith = "tenancy.fission.io/suspended-with"
)

// serve looks after a preview that lives. It is stopped for as long as the tenant that has its claim is.
func (c *Controller) serve(ctx context.Context, p *preview) (result, error) {
	// An administrator's kubectl replace drops the finalizer.
	if err := c.addFinalizer(ctx, p); err != nil {
		return result{}, err
	}
	state := p.parentState
	if state == v1alpha1.StateOffboarded && p.tenant.Spec.DeletionProtection {
		state = v1alpha1.StateSuspended
	}
	if err := c.stopAs(ctx, p, state); err != nil {
		return result{}, err
	}
	done := p.readiness()
	if p.parentState != v1alpha1.StateOnboarded && (done.ready.Reason == v1alpha1.ReasonSuspended || done.ready.Reason == v1alpha1.ReasonOffboarded) {
		done.ready.Message = fmt.Sprintf("Preview %s is stopped for as long as tenant %s is %s.", p.tenant.Name, p.claim.Namespace, strings.ToLower(string(p.parentState)))
	}
	return done, nil
}

// states are in the order of how much they stop.
var states = []v1alpha1.State{v1alpha1.StateOnboarded, v1alpha1.StateSuspended, v1alpha1.StateOffboarded}

// stopAs gives a preview a state, unless the one that it has of its own stops more. Onboarded thus gives it its own back.
func (c *Controller) stopAs(ctx context.Context, p *preview, state v1alpha1.State) (err error) {
	tenant, own := p.tenant, p.tenant.Spec.State
	former, with := tenant.Annotations[annotationFormerState], tenant.Annotations[annotationSuspendedWith]
	if own == v1alpha1.StateOffboarded && former != "" {
		own = v1alpha1.State(former)
	} else if own == v1alpha1.StateSuspended && with != "" {
		own = v1alpha1.StateOnboarded
	}

	notes := map[string]string{annotationFormerState: "", annotationSuspendedWith: ""}
	switch {
	case slices.Index(states, own) >= slices.Index(states, state):
		state = own
	case state == v1alpha1.StateOffboarded:
		notes[annotationFormerState] = string(own)
	default:
		notes[annotationSuspendedWith] = p.claim.Namespace
	}
	if state == tenant.Spec.State && former == notes[annotationFormerState] && with == notes[annotationSuspendedWith] {
		return nil
	}
	ops := []apply.Op{apply.Set("/spec/state", state), apply.Annotate(tenant, notes)}
	if p.tenant, err = apply.PatchCached(ctx, c.Tenants, c.Tenancy.TenancyV1alpha1().TenantNamespaces(), tenant, ops); err != nil {
		return fmt.Errorf("cannot update TenantNamespace %s: %w", tenant.Name, err)
	}
	c.Wake.Tenant(tenant.Name)
	return nil
}
