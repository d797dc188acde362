// Package queue runs a sync function over keys: urgent ones first, failed ones
// again with backoff, and stuck ones out of the way of the rest.
package queue

import (
	"context"
	"errors"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/workqueue"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/library/fanout"
)

const (
	firstRetry = 200 * time.Millisecond
	// maxRetryAfter bounds how long a Retry-After keeps a key from being synced.
	maxRetryAfter = time.Minute
)

// ErrOvertaken is the result of a sync whose key changed faster than it could follow.
// The key goes to the back of its lane, and that counts neither as success nor as failure.
var ErrOvertaken = errors.New("overtaken by a change")

// SyncFunc works on one key. An error has the key retried.
type SyncFunc func(ctx context.Context, key string, lane Lane) error

// Options configures a Queue.
type Options struct {
	Name    string
	Workers int
	// MaxBackoff caps the wait before a retry.
	MaxBackoff time.Duration
	// Pace is how long a cap on requests can make a healthy sync take.
	Pace time.Duration
	// Metrics may be nil.
	Metrics workqueue.MetricsProvider
	// Done hears the result of every sync that was not cut short by shutdown.
	Done func(key string, err error)
}

// Queue never runs two syncs of one key at a time.
type Queue struct {
	options Options
	lanes   *lanes
	keys    workqueue.TypedInterface[string]
	backoff workqueue.TypedRateLimiter[string]
	retried func()
	// notBefore holds the end of each key's Retry-After.
	notBefore sync.Map

	mu     sync.Mutex
	timers map[string]delayed
}

type delayed struct {
	timer *time.Timer
	due   time.Time
}

// New makes a Queue. It must be Run, which frees it.
func New(options Options) *Queue {
	q := &Queue{
		options: options,
		lanes:   newLanes(),
		backoff: workqueue.NewTypedItemExponentialFailureRateLimiter[string](firstRetry, options.MaxBackoff),
		retried: func() {},
		timers:  map[string]delayed{},
	}
	config := workqueue.TypedQueueConfig[string]{Queue: q.lanes}
	if options.Metrics != nil {
		config.Name, config.MetricsProvider = options.Name, options.Metrics
		q.retried = options.Metrics.NewRetriesMetric(options.Name).Inc
	}
	q.keys = workqueue.NewTypedWithConfig(config)
	return q
}

// Add asks for a sync of key.
func (q *Queue) Add(key string, lane Lane) {
	q.lanes.ask(key, lane)
	q.keys.Add(key)
}

// AddAfter asks for a sync of key later. The earliest request wins, and any sync cancels it.
func (q *Queue) AddAfter(key string, lane Lane, delay time.Duration) {
	due := time.Now().Add(delay)
	q.mu.Lock()
	defer q.mu.Unlock()
	if pending, found := q.timers[key]; found {
		if pending.due.Before(due) {
			return
		}
		pending.timer.Stop()
	}
	q.timers[key] = delayed{time.AfterFunc(delay, func() { q.Add(key, lane) }), due}
}

func (q *Queue) cancelDelayed(key string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if pending, found := q.timers[key]; found {
		pending.timer.Stop()
		delete(q.timers, key)
	}
}

// Run syncs keys until ctx ends, and returns when every sync has.
func (q *Queue) Run(ctx context.Context, syncKey SyncFunc) {
	var running sync.WaitGroup
	defer q.stopTimers()
	defer running.Wait()
	running.Go(func() {
		<-ctx.Done()
		q.keys.ShutDown()
	})

	workersCtx, workers := newPool(ctx, q.options)
	retriersCtx, retriers := newPool(ctx, q.options)
	// A key is taken only once a worker is free, so that a more urgent one can still overtake it.
	for workers.take(ctx.Done()) {
		key, shutdown := q.keys.Get()
		if shutdown || ctx.Err() != nil {
			return
		}
		lane := q.lanes.lastPopped()
		running.Go(func() {
			defer q.keys.Done(key)
			if lane != Retry {
				workers.work(func() { q.process(workersCtx, key, lane, syncKey) })
			} else if workers.give(); retriers.take(ctx.Done()) {
				retriers.work(func() { q.process(retriersCtx, key, lane, syncKey) })
			}
		})
	}
}

func (q *Queue) process(ctx context.Context, key string, lane Lane, syncKey SyncFunc) {
	q.cancelDelayed(key)
	if until, told := q.notBefore.Load(key); told && time.Until(until.(time.Time)) > 0 {
		q.AddAfter(key, lane, time.Until(until.(time.Time)))
		return
	}
	q.notBefore.Delete(key)
	err := fanout.Contain(func() error { return syncKey(ctx, key, lane) })
	if ctx.Err() != nil {
		return
	}
	if errors.Is(err, ErrOvertaken) {
		q.Add(key, lane)
		return
	}
	q.options.Done(key, err)
	if err == nil {
		q.backoff.Forget(key)
		return
	}
	// The jitter shortens the wait, so that the cap holds.
	delay := wait.Jitter(q.backoff.When(key)*3/4, 1.0/3)
	if seconds, told := apierrors.SuggestsClientDelay(err); told {
		asked := min(time.Duration(seconds)*time.Second, maxRetryAfter)
		q.notBefore.Store(key, time.Now().Add(asked))
		delay = max(delay, asked)
	}
	q.retried()
	q.AddAfter(key, Retry, delay)
}

func (q *Queue) stopTimers() {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, pending := range q.timers {
		pending.timer.Stop()
	}
}
