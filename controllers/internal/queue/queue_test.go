package queue

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pulse"
)

// These tests run on synctest's clock, so their sleeps take no time.

type call struct {
	key string
	at  time.Duration
}

// runFor runs a Queue of one worker, and returns the syncs that began.
func runFor(period time.Duration, fill func(*Queue), syncKey func(context.Context, string) error) (calls []call) {
	q := New(Options{Workers: 1, MaxBackoff: 5 * time.Second, Done: func(string, error) {}})
	fill(q)
	ctx, cancel := context.WithTimeout(context.Background(), period)
	defer cancel()
	var mu sync.Mutex
	start := time.Now()
	q.Run(ctx, func(ctx context.Context, key string, _ Lane) error {
		mu.Lock()
		calls = append(calls, call{key, time.Since(start)})
		mu.Unlock()
		return syncKey(ctx, key)
	})
	return calls
}

func TestUrgentKeysGoFirst(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var order []string
		for _, each := range runFor(time.Second, func(q *Queue) {
			q.Add("resync", Resync)
			q.Add("bulk", Bulk)
			q.Add("promoted", Bulk)
			q.Add("new", Urgent)
			q.Add("promoted", Repair)
			q.Add("new", Resync)
		}, func(context.Context, string) error { return nil }) {
			order = append(order, each.key)
		}
		if want := []string{"promoted", "new", "bulk", "resync"}; !slices.Equal(order, want) {
			t.Errorf("got %v, want %v", order, want)
		}
	})
}

func TestBackoffStartsBelowASecondAndIsCapped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		calls := runFor(time.Minute, func(q *Queue) { q.Add("a", Urgent) }, func(context.Context, string) error { panic("always") })
		var waits []time.Duration
		for i := 1; i < len(calls); i++ {
			waits = append(waits, calls[i].at-calls[i-1].at)
		}
		last := waits[len(waits)-3:]
		if waits[0] >= time.Second || slices.Max(waits) > 5*time.Second || slices.Min(last) < 3*time.Second || slices.Min(last) == slices.Max(last) {
			t.Errorf("waits %v", waits)
		}
	})
}

func TestRetryAfterOutranksTheBackoff(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		calls := runFor(10*time.Second, func(q *Queue) {
			q.Add("a", Urgent)
			time.AfterFunc(time.Second, func() { q.Add("a", Repair) })
		}, func(context.Context, string) error { return apierrors.NewTooManyRequests("busy", 7) })
		if want := []call{{"a", 0}, {"a", 7 * time.Second}}; !slices.Equal(calls, want) {
			t.Errorf("got %v", calls)
		}
	})
}

func TestAnOvertakenKeyIsSyncedAgainAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		results := []error{ErrOvertaken, nil}
		calls := runFor(time.Second, func(q *Queue) { q.Add("a", Urgent) }, func(context.Context, string) (err error) {
			err, results = results[0], results[1:]
			return err
		})
		if !slices.Equal(calls, []call{{"a", 0}, {"a", 0}}) {
			t.Errorf("got %v", calls)
		}
	})
}

func TestAHangingKeyGivesUpItsWorkerAndNeverOverlapsItself(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		calls := runFor(time.Minute, func(q *Queue) {
			q.Add("hangs", Urgent)
			q.Add("healthy", Urgent)
			time.AfterFunc(time.Second, func() { q.Add("hangs", Repair) })
		}, func(ctx context.Context, key string) error {
			if key == "hangs" {
				<-ctx.Done()
				return errors.New("cut short")
			}
			return nil
		})
		if want := []call{{"hangs", 0}, {"healthy", patience}}; !slices.Equal(calls, want) {
			t.Errorf("got %v", calls)
		}
	})
}

func TestASlowKeyThatGetsAnswersKeepsItsWorker(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		calls := runFor(time.Minute, func(q *Queue) {
			q.Add("slow", Urgent)
			q.Add("next", Urgent)
		}, func(ctx context.Context, _ string) error {
			for range 30 {
				time.Sleep(100 * time.Millisecond)
				pulse.Beat(ctx)
			}
			return nil
		})
		if want := []call{{"slow", 0}, {"next", 3 * time.Second}}; !slices.Equal(calls, want) {
			t.Errorf("got %v", calls)
		}
	})
}
