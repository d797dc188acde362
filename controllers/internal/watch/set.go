package watch

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"sync"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
)

// listsAtOnce saves memory at a start: an informer holds its whole list untrimmed until it has it all.
const listsAtOnce = 2

// ErrFilling means that nothing has failed, but a first list is still under way.
var ErrFilling = errors.New("the caches are still filling")

// Set runs the informers of many Caches. The zero value is ready to use.
type Set struct {
	mu      sync.Mutex
	members []*health
	ctx     context.Context // A Cache can start at any time during Run.
	running sync.WaitGroup
	listing chan struct{}
}

// Run runs every Cache that was or will be started, and returns once ctx has ended and all have stopped.
func (s *Set) Run(ctx context.Context) {
	s.mu.Lock()
	s.ctx, s.listing = ctx, make(chan struct{}, listsAtOnce)
	for _, member := range s.members {
		s.running.Go(func() { member.run(ctx) })
	}
	s.mu.Unlock()

	<-ctx.Done()
	s.mu.Lock()
	s.ctx = nil
	s.mu.Unlock()
	s.running.Wait()
}

// Err is nil while every informer works. Otherwise it tells of the first that does not, in the order of starting.
func (s *Set) Err() error {
	s.mu.Lock()
	members := slices.Clone(s.members)
	s.mu.Unlock()
	for _, member := range members {
		if listed, err := member.state(); err != nil {
			return err
		} else if !listed {
			return ErrFilling
		}
	}
	return nil
}

// turnToList waits until few enough lists are under way. A turn ends by itself in time, in case its list hangs.
func (s *Set) turnToList(ctx context.Context) (end func()) {
	select {
	case s.listing <- struct{}{}:
		end = sync.OnceFunc(func() { <-s.listing })
		time.AfterFunc(timing.ListTurn, end)
		return end
	case <-ctx.Done():
		return func() {}
	}
}

// health is the part of a Cache that says whether it can be read.
type health struct {
	set      *Set
	resource string
	run      func(context.Context)
	start    sync.Once
	// begun is closed when the first list gets its turn, and tried when it has succeeded or failed.
	begun, tried chan struct{}
	begin        sync.Once

	stateMu sync.Mutex
	listed  bool
	err     error
}

// Start starts the informer, and makes it count toward Set.Err.
func (h *health) Start() {
	h.start.Do(func() {
		h.set.mu.Lock()
		defer h.set.mu.Unlock()
		h.set.members = append(h.set.members, h)
		if ctx := h.set.ctx; ctx != nil {
			h.set.running.Go(func() { h.run(ctx) })
		}
	})
}

// Sync starts the informer and waits for its first list. It fails while no list has succeeded.
func (h *health) Sync(ctx context.Context) error {
	if !h.wasTried() {
		h.Start()
		// Waiting for other lists to finish is no failure, so the clock starts with this one's turn.
		select {
		case <-h.begun:
		case <-h.tried:
		case <-ctx.Done():
		}
		ctx, cancel := context.WithTimeout(ctx, timing.Request)
		defer cancel()
		select {
		case <-h.tried:
		case <-ctx.Done():
			return fmt.Errorf("cannot list %s: %w", h.resource, ctx.Err())
		}
	}
	if listed, err := h.state(); !listed && err != nil {
		return unlisted{err}
	}
	return nil
}

type unlisted struct{ error }

func (u unlisted) Unwrap() error { return u.error }

// IsUnlisted says whether an error is that of a watch which has yet to list. The controller's readiness reports those.
func IsUnlisted(err error) bool {
	_, is := errors.AsType[unlisted](err)
	return is
}

func (h *health) wasTried() bool {
	listed, err := h.state()
	return listed || err != nil
}

func (h *health) hasListed() bool {
	listed, _ := h.state()
	return listed
}

func (h *health) state() (listed bool, err error) {
	h.stateMu.Lock()
	defer h.stateMu.Unlock()
	return h.listed, h.err
}

// report takes the result of a list, or the failure of a watch.
func (h *health) report(err error) {
	h.stateMu.Lock()
	defer h.stateMu.Unlock()
	if !h.listed && h.err == nil {
		close(h.tried)
	}
	h.listed, h.err = h.listed || err == nil, explain(h.resource, err)
}

// explain turns a failed list or watch into its cause and its fix.
func explain(resource string, err error) error {
	if request, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("the API server is unreachable: %w", request.Err)
	}
	if answer, ok := errors.AsType[*apierrors.StatusError](err); ok {
		// What client-go wraps around it names Go types.
		err = answer
	}
	switch {
	case err == nil:
		return nil
	case apierrors.IsNotFound(err):
		return fmt.Errorf("the CRD of %s is not installed; apply deploy/install.yaml or install the chart", resource)
	case apierrors.IsUnauthorized(err):
		return fmt.Errorf("the API server refuses the controller's credentials: %w", err)
	case apierrors.IsForbidden(err):
		return fmt.Errorf("the controller lacks a right; apply deploy/install.yaml or upgrade the chart: %w", err)
	default:
		return fmt.Errorf("cannot watch %s: %w", resource, err)
	}
}
