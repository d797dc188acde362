package queue

import (
	"context"
	"time"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pulse"
)

const (
	// patience is how long a pool may hear nothing from the API server before its syncs count as stuck.
	patience = 250 * time.Millisecond
	// maxHold is the longest that a sync keeps its worker.
	maxHold = 5 * time.Second
	// stuckPerWorker bounds the stuck syncs that run beside the workers.
	stuckPerWorker = 64
)

// slots bounds how many syncs run at once.
type slots chan struct{}

func (s slots) take(cancel <-chan struct{}) bool {
	select {
	case s <- struct{}{}:
		return true
	case <-cancel:
		return false
	}
}

func (s slots) give() { <-s }

// pool is a set of workers.
type pool struct {
	slots
	stuck slots
	pulse *pulse.Pulse
	pace  time.Duration
}

// newPool also returns the context for its syncs.
func newPool(ctx context.Context, options Options) (context.Context, *pool) {
	ctx, heard := pulse.New(ctx)
	return ctx, &pool{slots: make(slots, options.Workers), stuck: make(slots, stuckPerWorker*options.Workers), pulse: heard, pace: options.Pace}
}

// work runs a sync on a worker that was taken. One that is stuck goes on without its
// worker, so that tenants behind a hanging webhook do not hold up the rest.
func (p *pool) work(syncKey func()) {
	held, ended := p.slots, make(chan struct{})
	stop := p.pulse.OnSilence(patience+p.pace, maxHold+p.pace, func() {
		if p.stuck.take(ended) {
			p.give()
			held = p.stuck
		}
	})
	syncKey()
	close(ended)
	stop()
	held.give()
}
