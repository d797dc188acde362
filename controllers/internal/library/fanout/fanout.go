package fanout

import (
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"time"
)

// grace is how long a call may take to return once its context has ended. A
// call that does so gives its own error, which names what it was waiting for.
const grace = 500 * time.Millisecond

// ErrHung is the result of a call that ignored its deadline.
var ErrHung = errors.New("did not return by its deadline")

// PanicError is the result of a call that panicked.
type PanicError struct {
	Value string
	Stack []byte
}

func (e *PanicError) Error() string { return "panicked: " + e.Value }

// Call is one component's work on one tenant.
type Call struct {
	Component string
	Do        func(ctx context.Context) error
}

// Runner runs Calls. It must not be copied after first use.
type Runner struct {
	// Deadline bounds each call.
	Deadline time.Duration

	running sync.Map // of slot
}

type slot struct{ tenant, component string }

// One makes one call. A call that hangs is abandoned, and its component fails
// for that tenant until it has returned, so that two calls never overlap.
func (r *Runner) One(ctx context.Context, tenant string, call Call) error {
	key := slot{tenant, call.Component}
	if _, busy := r.running.LoadOrStore(key, struct{}{}); busy {
		return ErrHung
	}
	ctx, cancel := context.WithTimeout(ctx, r.Deadline)
	defer cancel()

	result := make(chan error, 1)
	go func() {
		err := Contain(func() error { return call.Do(ctx) })
		r.running.Delete(key)
		result <- err
	}()
	select {
	case err := <-result:
		return err
	case <-ctx.Done():
	}
	select {
	case err := <-result:
		return err
	case <-time.After(grace):
		return ErrHung
	}
}

// Contain calls do, and turns a panic into a *PanicError.
func Contain(do func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = &PanicError{Value: fmt.Sprint(value), Stack: debug.Stack()}
		}
	}()
	return do()
}
