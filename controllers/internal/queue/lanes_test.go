package queue

import (
	"context"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
)

// start runs Lanes with one worker in each lane, until the test ends. The tests run on synctest's clock, so none really waits.
func start(t *testing.T, syncKey func(ctx context.Context, key string) error) *Lanes {
	q := NewLanes(Options{Workers: 1, MaxBackoff: time.Second})
	var running sync.WaitGroup
	running.Go(func() { q.Run(t.Context(), func() {}, syncKey) })
	t.Cleanup(running.Wait)
	synctest.Wait()
	return q
}

func TestAnUrgentKeyPassesABacklog(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var synced atomic.Bool
		q := start(t, func(ctx context.Context, key string) error {
			if key == "new" {
				synced.Store(true)
			} else {
				<-ctx.Done()
			}
			return nil
		})
		for i := range 100 {
			q.Add(strconv.Itoa(i), Lane(1+i%2))
		}
		synctest.Wait()
		q.Add("new", Urgent)
		if synctest.Wait(); !synced.Load() {
			t.Error("the urgent key waits")
		}
	})
}

func TestSlowSyncsAreBounded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var underWay atomic.Int32
		q := start(t, func(ctx context.Context, _ string) error {
			underWay.Add(1)
			<-ctx.Done()
			return nil
		})
		for i := range 100 {
			q.Add(strconv.Itoa(i), Lane(i)%lanes)
		}
		time.Sleep(time.Hour)
		if got := underWay.Load(); got != 6 {
			t.Errorf("%d syncs are under way for one worker, want 6", got)
		}
	})
}

func TestAKeyIsNeverSyncedTwiceAtOnceAndNoRequestIsLost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var syncs atomic.Int32
		proceed := make(chan struct{})
		q := start(t, func(context.Context, string) error {
			syncs.Add(1)
			<-proceed
			return nil
		})
		q.Add("key", Bulk)
		synctest.Wait()
		q.Add("key", Urgent)
		synctest.Wait()
		during := syncs.Load()
		close(proceed)
		if synctest.Wait(); during != 1 || syncs.Load() != 2 {
			t.Errorf("%d syncs at once and %d in all, want 1 and 2", during, syncs.Load())
		}
	})
}

func TestARetryAfterHoldsBackEveryLane(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		tries := make(chan time.Time, 10)
		var failed atomic.Bool
		q := start(t, func(context.Context, string) error {
			if tries <- time.Now(); failed.Swap(true) {
				return nil
			}
			return apierrors.NewTooManyRequests("busy", 5)
		})
		q.Add("key", Bulk)
		first := <-tries
		synctest.Wait()
		q.Add("key", Urgent)
		if waited := (<-tries).Sub(first); waited != 5*time.Second {
			t.Errorf("the second try came after %s", waited)
		}
		if synctest.Wait(); q.Failures("key") != 0 {
			t.Error("a success did not end the failures")
		}
	})
}
