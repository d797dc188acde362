package apply

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

func TestEachGoesOnAfterAFailureAndStopsAfterATimeout(t *testing.T) {
	for failure, all := range map[error]bool{errors.New("refused"): true, context.DeadlineExceeded: false} {
		var calls atomic.Int32
		err := Each(make([]int, 100), func(int) error {
			calls.Add(1)
			return failure
		})
		if !errors.Is(err, failure) || (calls.Load() == 100) != all {
			t.Errorf("%v: %d calls, and the result %v", failure, calls.Load(), err)
		}
	}
}

func TestAStaleCacheOutranksEveryOtherResult(t *testing.T) {
	if err := Each([]error{errors.New("refused"), watch.ErrStale}, func(err error) error { return err }); !errors.Is(err, watch.ErrStale) {
		t.Errorf("got %v", err)
	}
}

func TestAPanicFailsOnlyItsOwnStep(t *testing.T) {
	var ran atomic.Bool
	err := All(func() error { panic("boom") }, func() error { ran.Store(true); return nil })
	if !status.Is(err, v1alpha1.ReasonInternalError) || !ran.Load() {
		t.Errorf("got %v, and the other step ran: %t", err, ran.Load())
	}
}
