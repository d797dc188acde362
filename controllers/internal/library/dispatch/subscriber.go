package dispatch

import (
	"context"
	"sync"
	"time"

	"go.uber.org/zap"
	"k8s.io/client-go/util/workqueue"

	"github.com/fission-tenancy/fission-tenancy/controllers/component"
)

const (
	firstRetry = 50 * time.Millisecond
	jitter     = 0.1
	// accessPatience is how long after the controller's turn a refusal is not yet a failure.
	accessPatience = 5 * time.Second

	// A start with many tenants would flood the API server, so first tries take
	// turns. A slow one gives its turn up and goes on, which starves nobody.
	turns      = 16
	turnLength = 250 * time.Millisecond
)

// Options configure a Subscriber. Every field is required.
type Options struct {
	Logger                                  *zap.Logger
	Deadline, RetryInterval, ResyncInterval time.Duration
	// Uninstalling says whether TenantNamespaces are being deleted because their CRD is.
	Uninstalling func(context.Context) (bool, error)
	// Changed is called when the Result for a namespace may have changed.
	Changed func(namespace string)
}

// Subscriber calls one component.
type Subscriber struct {
	component component.Component
	options   Options
	runner    runner
	queue     workqueue.TypedDelayingInterface[string]
	backoff   workqueue.TypedRateLimiter[string]
	turns     chan struct{}

	mu     sync.Mutex
	states map[string]*state
}

// New returns a Subscriber, which must be Run.
func New(c component.Component, options Options) *Subscriber {
	options.Logger = options.Logger.With(zap.String("component", c.Name()))
	return &Subscriber{
		component: c,
		options:   options,
		runner:    runner{deadline: options.Deadline},
		queue:     workqueue.NewTypedDelayingQueue[string](),
		backoff:   workqueue.NewTypedItemExponentialFailureRateLimiter[string](firstRetry, options.RetryInterval),
		turns:     make(chan struct{}, turns),
		states:    map[string]*state{},
	}
}

// Name is the component's.
func (s *Subscriber) Name() string { return s.component.Name() }

// Set gives a namespace its goal. It never waits for the component.
func (s *Subscriber) Set(namespace string, goal Goal) {
	s.mu.Lock()
	defer s.mu.Unlock()
	st, known := s.states[namespace]
	if !known {
		if goal.Action != Serve && !goal.Unfinished {
			return
		}
		st = &state{}
		if goal.Unfinished {
			st.held, st.life = &component.Tenant{Namespace: namespace, UID: goal.UID}, goal.UID
		}
		s.states[namespace] = st
	} else if st.goal == goal {
		return
	}
	if !st.goal.sameAs(goal) {
		st.epoch++
		st.settled, st.err = false, nil
		if st.interrupt != nil {
			st.interrupt()
		}
	}
	if !st.settled || st.awaitsAccess() {
		st.since = time.Now()
	}
	st.goal = goal
	s.backoff.Forget(namespace)
	s.queue.Add(namespace)
}

// Result says whether the subscriber has an outcome for the namespace's goal, and which.
func (s *Subscriber) Result(namespace string) (settled bool, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	st, known := s.states[namespace]
	if !known {
		return true, nil
	}
	return st.settled && !st.awaitsAccess(), st.err
}

// Adding reports whether some tenant has yet to have its first try.
func (s *Subscriber) Adding() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, st := range s.states {
		if st.goal.Action == Serve && !st.settled {
			return true
		}
	}
	return false
}

// Run makes the calls until ctx ends, and waits for those under way.
func (s *Subscriber) Run(ctx context.Context) {
	context.AfterFunc(ctx, s.queue.ShutDown)
	var calls sync.WaitGroup
	defer calls.Wait()
	for {
		namespace, shutDown := s.queue.Get()
		if shutDown || ctx.Err() != nil {
			return
		}
		calls.Go(func() {
			defer s.queue.Done(namespace)
			s.sync(ctx, namespace)
			s.options.Changed(namespace)
		})
	}
}
