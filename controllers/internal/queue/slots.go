package queue

import (
	"sync/atomic"
	"time"
)

// slots bounds how many syncs run at once.
type slots chan struct{}

func newSlots(count int) slots { return make(slots, count) }

func (s slots) take(cancel <-chan struct{}) bool {
	select {
	case s <- struct{}{}:
		return true
	case <-cancel:
		return false
	}
}

func (s slots) give() { <-s }

// yieldWhenSlow trades a held slot for one of slow once patience runs out, so that
// tenants stuck on a webhook do not use up the workers. Call release when the sync ends.
func (s slots) yieldWhenSlow(slow slots, patience time.Duration) (release func()) {
	ended, holding := make(chan struct{}), make(chan slots, 1)
	timer := time.AfterFunc(patience, func() {
		if slow.take(ended) {
			s.give()
			holding <- slow
		} else {
			holding <- s
		}
	})
	return func() {
		if timer.Stop() {
			s.give()
			return
		}
		close(ended)
		(<-holding).give()
	}
}

// typicalTime is a moving average of how long a sync takes that succeeds.
type typicalTime struct{ nanoseconds atomic.Int64 }

func (t *typicalTime) observe(took time.Duration) {
	t.nanoseconds.Add((int64(took) - t.nanoseconds.Load()) / 8)
}

// patience is how long a sync keeps its worker before it counts as slow. Where
// all are slow the API server is busy, and more at once would only make that worse.
func (t *typicalTime) patience() time.Duration {
	return min(max(4*time.Duration(t.nanoseconds.Load()), 500*time.Millisecond), 2*time.Second)
}
