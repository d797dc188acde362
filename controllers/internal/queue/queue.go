// Package queue runs a sync function over keys, on client-go's work queues. Tenants have Lanes, and every other controller a Queue.
package queue

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"
	"k8s.io/client-go/util/workqueue"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
)

// Options configures a Queue or Lanes.
type Options struct {
	Name string
	// Workers is the number of workers of a Queue, or of each Lane.
	Workers int
	// MaxBackoff caps the wait before a retry.
	MaxBackoff time.Duration
	Metrics    workqueue.MetricsProvider
	Log        *zap.Logger
}

// Queue is a rate-limited work queue with its workers. It takes keys only while it runs, so a standby collects none.
type Queue struct {
	options Options
	backoff workqueue.TypedRateLimiter[string]
	running atomic.Pointer[workqueue.TypedRateLimitingInterface[string]]
}

// New makes a Queue.
func New(options Options) *Queue {
	return &Queue{options: options, backoff: workqueue.NewTypedItemExponentialFailureRateLimiter[string](timing.FirstRetry, options.MaxBackoff)}
}

// Add asks for a sync of key.
func (q *Queue) Add(key string) { q.AddAfter(key, 0) }

// AddAfter asks for a sync of key later.
func (q *Queue) AddAfter(key string, delay time.Duration) {
	if keys := q.running.Load(); keys != nil {
		(*keys).AddAfter(key, delay)
	}
}

// Running says whether the Queue takes keys.
func (q *Queue) Running() bool { return q.running.Load() != nil }

// Run calls start, which adds the first keys, and then syncs keys until ctx ends. It
// returns when every sync has. A sync that returns an error is retried with backoff, and logged the first time.
func (q *Queue) Run(ctx context.Context, start func(), syncKey func(ctx context.Context, key string) error) {
	name, metrics := q.options.Name, q.options.Metrics
	ready := workqueue.NewTypedWithConfig(workqueue.TypedQueueConfig[string]{Name: name, MetricsProvider: metrics, Queue: &fair{keys: map[string][]string{}}})
	delayed := workqueue.NewTypedDelayingQueueWithConfig(workqueue.TypedDelayingQueueConfig[string]{Name: name, MetricsProvider: metrics, Queue: ready})
	keys := workqueue.NewTypedRateLimitingQueueWithConfig(q.backoff, workqueue.TypedRateLimitingQueueConfig[string]{DelayingQueue: delayed})
	q.running.Store(&keys)
	start()

	var workers sync.WaitGroup
	for range q.options.Workers {
		workers.Go(func() {
			for key, shutdown := keys.Get(); !shutdown && ctx.Err() == nil; key, shutdown = keys.Get() {
				began := time.Now()
				err := syncKey(ctx, key)
				q.options.Log.Debug("Synced", zap.String("controller", q.options.Name), zap.String("key", key), zap.Time("began", began), zap.Error(err))
				switch {
				case err == nil:
					keys.Forget(key)
				case errors.Is(err, watch.ErrStale):
					keys.Add(key)
				default:
					if ctx.Err() == nil && keys.NumRequeues(key) == 0 && !watch.IsUnlisted(err) {
						q.options.Log.Warn("A sync failed, and will be retried", zap.String("controller", q.options.Name), zap.String("key", key), zap.Error(err))
					}
					keys.AddRateLimited(key)
				}
				keys.Done(key)
			}
		})
	}
	<-ctx.Done()
	q.running.Store(nil)
	keys.ShutDown()
	workers.Wait()
}
