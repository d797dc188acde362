package client

import (
	"context"
	"errors"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

const reconnectPause = 500 * time.Millisecond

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
	w := &waiter{tenants: tenants, name: name, done: done}
	for {
		finished, err := w.follow(ctx)
		switch {
		case finished:
			return w.last, nil
		case apierrors.IsForbidden(err), apierrors.IsUnauthorized(err), apierrors.IsNotFound(err), apierrors.IsBadRequest(err):
			return w.last, fmt.Errorf("waiting for tenant %q: %w", name, err)
		case ctx.Err() == nil:
			w.trouble = err
		}
		select {
		case <-ctx.Done():
			if w.trouble != nil {
				return w.last, fmt.Errorf("waiting for tenant %q: %w, after: %w", name, ctx.Err(), w.trouble)
			}
			return w.last, waitError(name, w.last, ctx.Err())
		case <-time.After(reconnectPause):
		}
	}
}

type waiter struct {
	tenants Tenants
	name    string
	done    func(*v1alpha1.TenantNamespace) bool

	last *v1alpha1.TenantNamespace
	// trouble is why last may be out of date.
	trouble error
}

// follow lists the TenantNamespace and watches it, until done is satisfied or the watch ends.
func (w *waiter) follow(ctx context.Context) (finished bool, err error) {
	options := metav1.ListOptions{FieldSelector: fields.OneTermEqualSelector("metadata.name", w.name).String()}
	list, err := w.tenants.List(ctx, options)
	if err != nil {
		return false, err
	}
	w.last, w.trouble = nil, nil
	for i := range list.Items {
		if list.Items[i].Name == w.name { // A fake client ignores the selector.
			w.last = &list.Items[i]
		}
	}
	if w.done(w.last) {
		return true, nil
	}
	options.ResourceVersion = list.ResourceVersion
	events, err := w.tenants.Watch(ctx, options)
	if err != nil {
		return false, err
	}
	defer events.Stop()
	return w.consume(ctx, events.ResultChan()), nil
}

func (w *waiter) consume(ctx context.Context, events <-chan watch.Event) (finished bool) {
	for {
		select {
		case <-ctx.Done():
			return false
		case event := <-events:
			tenant, ok := event.Object.(*v1alpha1.TenantNamespace)
			if !ok {
				return false
			}
			if tenant.Name != w.name {
				continue
			}
			if w.last = tenant; event.Type == watch.Deleted {
				w.last = nil
			}
			if w.done(w.last) {
				return true
			}
		}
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
