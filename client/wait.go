package client

import (
	"context"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/until"
)

// ErrStalled ends a wait for a phase that the tenant cannot reach until somebody acts.
var ErrStalled = errors.New("no retry can help")

// WaitForPhase waits until the tenant is in a phase. A Failed tenant is retried,
// so the wait goes on; one that is Stalled ends it with ErrStalled.
// A suspended tenant is Removed, and status.reason tells it from an offboarded one.
func WaitForPhase(ctx context.Context, tenants Tenants, name string, phase v1alpha1.Phase) (*v1alpha1.TenantNamespace, error) {
	tenant, err := Wait(ctx, tenants, name, func(tenant *v1alpha1.TenantNamespace) bool {
		return InPhase(tenant, phase) || Condition(tenant, v1alpha1.ConditionStalled).Status == metav1.ConditionTrue
	})
	if err == nil && !InPhase(tenant, phase) {
		err = waitError(name, tenant, ErrStalled)
	}
	return tenant, err
}

// WaitForDeletion waits until the TenantNamespace is gone, which is when its teardown has ended.
func WaitForDeletion(ctx context.Context, tenants Tenants, name string) error {
	_, err := Wait(ctx, tenants, name, func(tenant *v1alpha1.TenantNamespace) bool { return tenant == nil })
	return err
}

// Wait watches one TenantNamespace until done returns true. done gets nil while there is
// none of that name. The wait outlasts a restart of the API server, and needs the
// rights to list and watch. It returns the tenant as last seen, also with an
// error, whose text gives the tenant's reason and message.
func Wait(ctx context.Context, tenants Tenants, name string, done func(*v1alpha1.TenantNamespace) bool) (*v1alpha1.TenantNamespace, error) {
	var last *v1alpha1.TenantNamespace
	finished, err := until.Done(ctx, tenants, []string{name}, func(_ string, tenant *v1alpha1.TenantNamespace) bool {
		last = tenant
		return done(tenant)
	})
	switch {
	case finished:
		return last, nil
	case err != nil:
		return last, fmt.Errorf("waiting for tenant %q: %w", name, err)
	default:
		return last, waitError(name, last, ctx.Err())
	}
}

func waitError(name string, tenant *v1alpha1.TenantNamespace, cause error) error {
	state := "there is no such TenantNamespace"
	if observed(tenant) {
		state = fmt.Sprintf("it is %s (%s): %s", tenant.Status.Phase, tenant.Status.Reason, tenant.Status.Message)
	} else if tenant != nil {
		state = "the tenant controller has not seen its latest spec; check that the controller runs"
	}
	return fmt.Errorf("waiting for tenant %q: %w: %s", name, cause, state)
}
