package provision

import (
	"context"
	"sync"
	"time"

	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// settleTime is how long a dynamic Fission must stay as it is before it loses a binding. It comes
// and goes one object at a time, which for a moment looks like a Fission with fewer features.
const settleTime = 3 * time.Second

// prune deletes the bindings that another mode, or a feature that is now off, has left.
func (c *part) prune(ctx context.Context, access plan.Access) error {
	if workload, _ := c.p.Fission.Deployment(c.Name()); access.Static && workload.OldPods && c.p.Before.Served {
		// Pods of the mode before may still run on these.
		return nil
	}
	for _, name := range access.Unwanted {
		binding, found, err := c.Bindings.Cache.Get(ctx, c.p.Name, name)
		if err != nil {
			return err
		}
		if found && marks.OwnerOf(binding) == marks.Ours && c.p.Fission.Dynamic() {
			if left := c.settling.left(c.p.Fission); left > 0 {
				c.p.AgainIn(left)
				return nil
			}
		}
		if err := c.Bindings.Prune(ctx, c.p, name); err != nil {
			return err
		}
	}
	return nil
}

// settling knows since when an installation has been seen unchanged.
type settling struct {
	mu    sync.Mutex
	seen  *fission.Installation
	since time.Time
}

// left is how much of settleTime the installation has yet to last.
func (s *settling) left(installation *fission.Installation) time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.seen != installation {
		s.seen, s.since = installation, time.Now()
	}
	return settleTime - time.Since(s.since)
}

// reset is for a change that an Installation does not show.
func (s *settling) reset() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.seen = nil
}
