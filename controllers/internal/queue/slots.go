package queue

import "time"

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
func (s slots) yieldWhenSlow(slow slots) (release func()) {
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
