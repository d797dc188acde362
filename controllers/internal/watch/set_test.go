package watch

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	corev1 "k8s.io/api/core/v1"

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

func TestAListIsNotLateWhileItWaitsForItsTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		set, hanging, healthy := &Set{}, &server{listing: make(chan struct{})}, &server{}
		healthy.store(10)
		var running sync.WaitGroup
		running.Go(func() { set.Run(t.Context()) })
		t.Cleanup(running.Wait)
		defer close(hanging.listing)
		cacheOf := func(s *server) *Cache[*corev1.ConfigMap] {
			return New(set, Source[*corev1.ConfigMap]{Lister: s})
		}

		var ahead *Cache[*corev1.ConfigMap]
		for range 2 * listsAtOnce * int(timing.Request/timing.ListTurn) {
			ahead = cacheOf(hanging)
			ahead.Start()
		}
		synctest.Wait()
		if err := cacheOf(healthy).Sync(t.Context()); err != nil {
			t.Errorf("the last list failed: %v", err)
		}
		if err := ahead.Sync(t.Context()); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("a list that hangs gave %v", err)
		}
	})
}
