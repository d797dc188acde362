package dispatch

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/fission-tenancy/fission-tenancy/internal/panics"
)

// grace is how long a call may take to return once its context has ended. A
// call that does so gives its own error, which names what it was waiting for.
const grace = 500 * time.Millisecond

var errHung = errors.New("did not return by its deadline")

// runner contains the panics and hangs of one component.
type runner struct {
	deadline time.Duration
	// running holds the tenants with a call under way.
	running sync.Map
}

// run makes one call. A call that hangs is abandoned, and every other for
// that tenant fails until it has returned, so that two calls never overlap.
func (r *runner) run(ctx context.Context, tenant string, call func(context.Context) error) error {
	if _, busy := r.running.LoadOrStore(tenant, struct{}{}); busy {
		return errHung
	}
	ctx, cancel := context.WithTimeout(ctx, r.deadline)
	defer cancel()

	result := make(chan error, 1)
	go func() {
		err := panics.Contain(func() error { return call(ctx) })
		r.running.Delete(tenant)
		result <- err
	}()
	select {
	case err := <-result:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-result:
		return err
	case <-time.After(grace):
		return errHung
	}
}
