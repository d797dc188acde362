package dispatch

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"pgregory.net/rapid"

	"github.com/fission-tenancy/fission-tenancy/controllers/component"
)

// The same cases run each time, unless -rapid.seed picks others.
func init() { _ = flag.Set("rapid.seed", "1") }

// TestAnyHistoryEndsAtItsLastGoal changes goals faster than a slow, flaky component follows them.
func TestAnyHistoryEndsAtItsLastGoal(t *testing.T) {
	type change struct {
		Goal  Goal
		Pause time.Duration
	}
	changes := rapid.Custom(func(t *rapid.T) change {
		return change{
			Goal:  Goal{Action: rapid.SampledFrom([]Action{Serve, Remove, Release}).Draw(t, "action"), UID: rapid.SampledFrom([]types.UID{"1", "2"}).Draw(t, "uid")},
			Pause: rapid.SampledFrom([]time.Duration{0, time.Millisecond, 30 * time.Millisecond, time.Second}).Draw(t, "pause"),
		}
	})
	rapid.Check(t, func(rt *rapid.T) {
		history, failures := rapid.SliceOfN(changes, 1, 30).Draw(rt, "history"), rapid.SliceOf(rapid.Bool()).Draw(rt, "failures")
		c := &contract{failures: failures}
		var states int
		synctest.Test(t, func(*testing.T) {
			f := start(c.behave)
			for _, change := range history {
				f.Set("team", change.Goal)
				time.Sleep(change.Pause)
			}
			time.Sleep(resyncInterval * 2)
			f.stop()
			states = len(f.states)
		})
		switch last := history[len(history)-1].Goal; {
		case len(c.breaches) > 0:
			rt.Fatal(c.breaches)
		case last.Action == Serve && (c.held != last.UID || !c.added):
			rt.Fatalf("the component holds %q, added %t", c.held, c.added)
		case last.Action == Remove && (c.held != "" || states > 0):
			rt.Fatalf("the component holds %q, and the subscriber %d states", c.held, states)
		case last.Action == Release && !slices.Contains([]types.UID{"", last.UID}, c.held):
			rt.Fatalf("the component holds %q, an earlier namespace", c.held)
		}
	})
}

// contract notes the calls that a component need not expect.
type contract struct {
	busy     atomic.Bool
	failures []bool
	held     types.UID
	added    bool
	breaches []string
}

func (c *contract) behave(_ context.Context, method string, tenant component.Tenant) error {
	overlaps := c.busy.Swap(true)
	defer c.busy.Store(false)
	time.Sleep(20 * time.Millisecond)
	if method == "add" && c.held == "" {
		c.held = tenant.UID
	}
	if overlaps || c.held != tenant.UID || (method == "resync" && !c.added) {
		c.breaches = append(c.breaches, fmt.Sprintf("%s %s while holding %q (added %t, overlapping %t)", method, tenant.UID, c.held, c.added, overlaps))
	}
	c.added = c.added && method != "remove"
	if len(c.failures) > 0 {
		fails := c.failures[0]
		if c.failures = c.failures[1:]; fails {
			return errors.New("flaky")
		}
	}
	if c.added = method != "remove"; !c.added {
		c.held = ""
	}
	return nil
}
