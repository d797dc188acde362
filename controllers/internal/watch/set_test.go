package watch

import (
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
)

func TestSlowListsLetTheOthersInFewAtATime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const rounds = 5
		set := &Set{listing: make(chan struct{}, listsAtOnce)}
		var begun atomic.Int32
		var waiting sync.WaitGroup
		for range rounds * listsAtOnce {
			waiting.Go(func() {
				set.turnToList(t.Context())
				begun.Add(1)
			})
		}
		for round := int32(1); round <= rounds; round++ {
			if synctest.Wait(); begun.Load() != round*listsAtOnce {
				t.Errorf("%d lists have begun in round %d", begun.Load(), round)
			}
			time.Sleep(timing.ListTurn)
		}
		waiting.Wait()
	})
}
