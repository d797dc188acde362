package queue

import (
	"context"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/util/workqueue"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
)

// Lane says why a key is to be synced.
type Lane int

// The lanes.
const (
	// Urgent is for a key that somebody is waiting for.
	Urgent Lane = iota
	// Bulk is for changes that reach many keys at once, and for resyncs.
	Bulk
	// Retry is for a key whose last sync failed. Such syncs can hang, and must not take the workers of the other two.
	Retry
	lanes
)

// slowPerWorker bounds the slow syncs that run beside the workers. With the
// three lanes, at most six syncs per worker are under way.
const slowPerWorker = 3

// Lanes is a Queue for each Lane, so that a new tenant does not wait behind the edit of a profile with 1,000 others.
// It never runs two syncs of one key at a time.
type Lanes struct {
	options    Options
	backoff    workqueue.TypedRateLimiter[string]
	slow       chan struct{}
	inProgress inProgress

	mu     sync.Mutex
	queues []workqueue.TypedDelayingInterface[string]
	// running has the keys that are being synced, each with the lanes that have asked for it since.
	running map[string]sets.Set[Lane]
	// notBefore holds the end of each key's Retry-After.
	notBefore map[string]time.Time
}

// NewLanes makes Lanes.
func NewLanes(options Options) *Lanes {
	return &Lanes{
		options: options, slow: make(chan struct{}, slowPerWorker*options.Workers),
		backoff: workqueue.NewTypedItemExponentialFailureRateLimiter[string](timing.FirstRetry, options.MaxBackoff),
		running: map[string]sets.Set[Lane]{}, notBefore: map[string]time.Time{},
	}
}

// Add asks for a sync of key.
func (q *Lanes) Add(key string, lane Lane) { q.AddAfter(key, lane, 0) }

// AddAfter asks for a sync of key later.
func (q *Lanes) AddAfter(key string, lane Lane, delay time.Duration) {
	q.mu.Lock()
	defer q.mu.Unlock()
	switch {
	case q.queues == nil:
	case delay > 0:
		q.queues[lane].AddAfter(key, delay)
	default:
		q.queues[lane].Add(key)
	}
}

// Running says whether the Lanes take keys.
func (q *Lanes) Running() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.queues != nil
}

// Failures counts the syncs of key that have failed in a row.
func (q *Lanes) Failures(key string) int { return q.backoff.NumRequeues(key) }

// Run calls start, which adds the first keys, and then syncs keys until ctx ends. It
// returns when every sync has. A sync that returns an error is retried with backoff.
func (q *Lanes) Run(ctx context.Context, start func(), syncKey func(ctx context.Context, key string) error) {
	queues := make([]workqueue.TypedDelayingInterface[string], lanes)
	for lane := range queues {
		config := workqueue.TypedDelayingQueueConfig[string]{Name: q.options.Name, MetricsProvider: q.options.Metrics}
		if q.options.Metrics != nil {
			config.MetricsProvider = laneMetrics{q.options.Metrics, Lane(lane), &q.inProgress}
		}
		queues[lane] = workqueue.NewTypedDelayingQueueWithConfig(config)
	}
	q.mu.Lock()
	q.queues = queues
	q.mu.Unlock()
	start()

	var running sync.WaitGroup
	for lane := range lanes {
		for range q.options.Workers {
			running.Go(func() {
				for key, shutdown := queues[lane].Get(); !shutdown && ctx.Err() == nil; key, shutdown = queues[lane].Get() {
					done := make(chan struct{})
					running.Go(func() {
						defer close(done)
						defer queues[lane].Done(key)
						q.process(ctx, key, lane, syncKey)
					})
					q.attend(done, lane, &running)
				}
			})
		}
	}
	<-ctx.Done()
	q.mu.Lock()
	q.queues = nil
	q.mu.Unlock()
	for _, queue := range queues {
		queue.ShutDown()
	}
	running.Wait()
}

// attend waits for a sync. It leaves a slow one to run on by itself while there is room for
// that, so that a few tenants behind a hanging webhook do not hold up the rest.
func (q *Lanes) attend(done <-chan struct{}, lane Lane, running *sync.WaitGroup) {
	if lane == Retry {
		// Tenants that are known to fail would take all the room.
		<-done
		return
	}
	select {
	case <-done:
		return
	case <-time.After(timing.SlowSync):
	}
	select {
	case <-done:
	case q.slow <- struct{}{}:
		running.Go(func() {
			<-done
			<-q.slow
		})
	}
}

func (q *Lanes) process(ctx context.Context, key string, lane Lane, syncKey func(context.Context, string) error) {
	if !q.claim(key, lane) {
		return
	}
	err := syncKey(ctx, key)

	var delay time.Duration
	if err == nil {
		q.backoff.Forget(key)
	} else {
		// The jitter shortens the wait, so that the cap holds.
		delay = wait.Jitter(q.backoff.When(key)*3/4, 1.0/3)
	}
	q.mu.Lock()
	if seconds, told := apierrors.SuggestsClientDelay(err); told {
		q.notBefore[key] = time.Now().Add(min(time.Duration(seconds)*time.Second, timing.LongestRetryAfter))
	}
	askedSince := q.running[key]
	delete(q.running, key)
	q.mu.Unlock()

	for lane := range askedSince {
		q.Add(key, lane)
	}
	if err != nil {
		q.AddAfter(key, Retry, delay)
	}
}

// claim says whether key may be synced now. If not, it will be asked for again when it may.
func (q *Lanes) claim(key string, lane Lane) bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	if askedSince, busy := q.running[key]; busy {
		askedSince.Insert(lane)
		return false
	}
	if left := time.Until(q.notBefore[key]); left > 0 && q.queues != nil {
		q.queues[lane].AddAfter(key, left)
		return false
	}
	delete(q.notBefore, key)
	q.running[key] = sets.Set[Lane]{}
	return true
}
