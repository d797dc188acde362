package queue

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"
)

func TestAQueueRetriesAndTakesNoKeyBeforeItRuns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := New(Options{Workers: 1, MaxBackoff: time.Second, Log: zap.NewNop()})
		q.Add("early")
		ctx, stop := context.WithTimeout(t.Context(), time.Hour)
		defer stop()
		var synced []string
		var running sync.WaitGroup
		running.Go(func() {
			q.Run(ctx, func() { q.Add("key") }, func(_ context.Context, key string) error {
				if synced = append(synced, key); len(synced) < 3 {
					return errors.New("not yet")
				}
				return nil
			})
		})
		running.Wait()
		if want := []string{"key", "key", "key"}; !slices.Equal(synced, want) || q.backoff.NumRequeues("key") != 0 || q.Running() {
			t.Errorf("synced %q with %d failures left, want %q and none", synced, q.backoff.NumRequeues("key"), want)
		}
	})
}
