package tenant

import (
	"context"
	"sync"
	"time"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/queue"
)

// overtakenGrace is how long a sync may go on after an edit has made it obsolete.
const overtakenGrace = 400 * time.Millisecond

// interrupts ends a sync that an edit waits behind. A write that hangs would
// otherwise keep a member's access alive until its deadline.
type interrupts struct {
	mu      sync.Mutex
	running map[string]*interrupt
}

type interrupt struct {
	generation int64
	cancel     context.CancelCauseFunc
	timer      *time.Timer
}

// begin returns the context for a sync of one generation of a record.
func (s *interrupts) begin(ctx context.Context, name string, generation int64) (_ context.Context, end func()) {
	ctx, cancel := context.WithCancelCause(ctx)
	begun := &interrupt{generation: generation, cancel: cancel}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.running == nil {
		s.running = map[string]*interrupt{}
	}
	s.running[name] = begun
	return ctx, func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.running, name)
		if cancel(nil); begun.timer != nil {
			begun.timer.Stop()
		}
	}
}

// overtake interrupts the running sync of a tenant, if it is of an earlier generation.
func (s *interrupts) overtake(name string, generation int64) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if running := s.running[name]; running != nil && running.generation < generation && running.timer == nil {
		running.timer = time.AfterFunc(overtakenGrace, func() { running.cancel(queue.ErrOvertaken) })
	}
}
