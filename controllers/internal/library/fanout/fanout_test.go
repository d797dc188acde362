package fanout

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestAPanicOrAHangFailsOneComponentOfOneTenant(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		runner, release := &Runner{Deadline: time.Second}, make(chan struct{})
		works := Call{"router", func(context.Context) error { return nil }}
		hangs := Call{"router", func(context.Context) error { <-release; return nil }}

		err := runner.One(t.Context(), "a", Call{"router", func(context.Context) error { panic("boom") }})
		if panicked, ok := errors.AsType[*PanicError](err); !ok || panicked.Value != "boom" {
			t.Errorf("a panic gave %v", err)
		}
		for _, call := range []Call{hangs, works} {
			if err := runner.One(t.Context(), "a", call); !errors.Is(err, ErrHung) {
				t.Errorf("during a hang: %v", err)
			}
		}
		if err := errors.Join(runner.One(t.Context(), "b", works), runner.One(t.Context(), "a", Call{"executor", works.Do})); err != nil {
			t.Errorf("another tenant or component: %v", err)
		}
		close(release)
		synctest.Wait()
		if err := runner.One(t.Context(), "a", works); err != nil {
			t.Errorf("after the hang: %v", err)
		}
	})
}
