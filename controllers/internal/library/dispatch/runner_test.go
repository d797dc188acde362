package dispatch

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"github.com/fission-tenancy/fission-tenancy/internal/panics"
)

func TestAPanicOrAHangFailsOneTenant(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r, release := &runner{deadline: time.Second}, make(chan struct{})
		works := func(context.Context) error { return nil }
		hangs := func(context.Context) error { <-release; return nil }

		err := r.run(t.Context(), "a", func(context.Context) error { panic("boom") })
		if panicked, ok := errors.AsType[*panics.Error](err); !ok || panicked.Value != "boom" {
			t.Errorf("a panic gave %v", err)
		}
		for _, call := range []func(context.Context) error{hangs, works} {
			if err := r.run(t.Context(), "a", call); !errors.Is(err, errHung) {
				t.Errorf("during a hang: %v", err)
			}
		}
		if err := r.run(t.Context(), "b", works); err != nil {
			t.Errorf("another tenant: %v", err)
		}
		close(release)
		synctest.Wait()
		if err := r.run(t.Context(), "a", works); err != nil {
			t.Errorf("after the hang: %v", err)
		}
	})
}
