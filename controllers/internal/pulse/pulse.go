// Package pulse tells work that is stuck from work that is slow.
//
// A busy API server keeps answering, and more requests would only make it
// slower. A hanging webhook gives no answer at all, and others should go ahead.
package pulse

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// Pulse knows when a request under its context was last answered.
type Pulse struct {
	parent *Pulse
	born   time.Time
	last   atomic.Pointer[time.Time]
}

type key struct{}

// New returns a Pulse and its context. A Pulse that ctx has already goes on hearing too.
func New(ctx context.Context) (context.Context, *Pulse) {
	parent, _ := ctx.Value(key{}).(*Pulse)
	p := &Pulse{parent: parent, born: time.Now()}
	return context.WithValue(ctx, key{}, p), p
}

// Age is the time since the innermost Pulse of ctx was made. It is false where there is none.
func Age(ctx context.Context) (time.Duration, bool) {
	if p, found := ctx.Value(key{}).(*Pulse); found {
		return time.Since(p.born), true
	}
	return 0, false
}

// Beat notes that a request under ctx was answered.
func Beat(ctx context.Context) {
	now := time.Now()
	for p, _ := ctx.Value(key{}).(*Pulse); p != nil; p = p.parent {
		p.last.Store(&now)
	}
}

// OnSilence calls do once nothing was answered for the time of silence, or at the
// latest after limit. stop cancels that, or waits for do to return.
func (p *Pulse) OnSilence(silence, limit time.Duration, do func()) (stop func()) {
	var mu sync.Mutex
	var timer *time.Timer
	stopped, deadline := false, time.Now().Add(limit)
	mu.Lock()
	defer mu.Unlock()
	timer = time.AfterFunc(silence, func() {
		mu.Lock()
		defer mu.Unlock()
		var left time.Duration
		if last := p.last.Load(); last != nil {
			left = min(silence-time.Since(*last), time.Until(deadline))
		}
		switch {
		case stopped:
		case left > 0:
			timer.Reset(left)
		default:
			do()
		}
	})
	return func() {
		mu.Lock()
		defer mu.Unlock()
		stopped = true
		timer.Stop()
	}
}
