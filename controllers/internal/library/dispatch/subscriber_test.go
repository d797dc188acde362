package dispatch

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fission-tenancy/fission-tenancy/controllers/component"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/library/fakesource"
)

const (
	deadline       = 10 * time.Second
	retryInterval  = time.Second
	resyncInterval = time.Hour
)

type behaviour func(ctx context.Context, method string, tenant component.Tenant) error

// fixture is a Subscriber and the component that it calls.
type fixture struct {
	*Subscriber
	calls        fakesource.Journal
	behave       behaviour
	uninstalling atomic.Bool
	stop         func()
}

// start must be called in a bubble. behave may be nil.
func start(behave behaviour) *fixture {
	f := &fixture{behave: behave}
	f.Subscriber = New(f, Options{
		Logger: zap.NewNop(), Deadline: deadline, RetryInterval: retryInterval, ResyncInterval: resyncInterval,
		Uninstalling: func(context.Context) (bool, error) { return f.uninstalling.Load(), nil },
		Changed:      func(string) {},
	})
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { f.Run(ctx) })
	f.stop = func() { cancel(); running.Wait() }
	return f
}

func (f *fixture) Name() string { return "test" }

func (f *fixture) Add(ctx context.Context, tenant component.Tenant) error {
	return f.called(ctx, "add", tenant)
}

func (f *fixture) Resync(ctx context.Context, tenant component.Tenant) error {
	return f.called(ctx, "resync", tenant)
}

func (f *fixture) Remove(ctx context.Context, tenant component.Tenant) error {
	return f.called(ctx, "remove", tenant)
}

func (f *fixture) called(ctx context.Context, method string, tenant component.Tenant) error {
	f.calls.Notef("%s %s", method, tenant.UID)
	if f.behave == nil {
		return nil
	}
	return f.behave(ctx, method, tenant)
}

// expectResult takes "undecided", "ok" or a part of an error.
func (f *fixture) expectResult(t *testing.T, namespace, want string) {
	t.Helper()
	synctest.Wait()
	got := "undecided"
	if settled, err := f.Result(namespace); settled {
		got = strings.Replace(fmt.Sprint(err), "<nil>", "ok", 1)
	}
	if !strings.Contains(got, want) {
		t.Fatalf("the result for %s is %q, want %q", namespace, got, want)
	}
}

func serve(uid types.UID) Goal { return Goal{Action: Serve, UID: uid} }

func TestCallsForEachChangeOfGoal(t *testing.T) {
	type step struct {
		goal  Goal
		calls []string
	}
	added := step{serve("1"), []string{"add 1"}}
	released := step{Goal{Action: Release, UID: "1"}, nil}
	removed := step{Goal{UID: "1"}, []string{"remove 1"}}
	for name, steps := range map[string][]step{
		"added again":                 {added, {serve("1"), nil}, removed, added},
		"name reused":                 {added, {serve("2"), []string{"remove 1", "add 2"}}},
		"never added":                 {{Goal{UID: "1"}, nil}, released},
		"released and taken back":     {added, released, added},
		"released and then removed":   {added, released, removed},
		"released and name reused":    {added, released, {Goal{Action: Release, UID: "2"}, []string{"remove 1"}}},
		"an earlier process's":        {{Goal{UID: "1", Unfinished: true}, []string{"remove 1"}}, {Goal{UID: "1"}, nil}},
		"static, with its UID unread": {{serve(""), []string{"add "}}, {serve("1"), []string{"resync "}}, {serve("2"), []string{"remove ", "add 2"}}},
		"TenantNamespace deleted":     {added, {Goal{UID: "1", TenantNamespaceDeleted: true}, []string{"remove 1"}}},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				f := start(nil)
				defer f.stop()
				for _, step := range steps {
					f.Set("team", step.goal)
					f.calls.Expect(t, step.calls...)
					f.expectResult(t, "team", "ok")
				}
			})
		})
	}
}

func TestOnlyServedTenantsAreResynced(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := start(nil)
		defer f.stop()
		for _, name := range []string{"served", "released", "removed"} {
			f.Set(name, serve(types.UID(name)))
		}
		synctest.Wait()
		f.Set("released", Goal{Action: Release, UID: "released"})
		f.Set("removed", Goal{})
		f.calls.Take()
		time.Sleep(resyncInterval - time.Second)
		f.calls.Expect(t)
		time.Sleep(resyncInterval * 3 / 2)
		f.calls.Expect(t, "resync served", "resync served")
	})
}

func TestAnUninstallRemovesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := start(nil)
		defer f.stop()
		f.uninstalling.Store(true)
		f.Set("team", serve("1"))
		f.calls.Take()
		f.Set("team", Goal{UID: "1", TenantNamespaceDeleted: true})
		time.Sleep(2 * resyncInterval)
		f.calls.Expect(t)
		f.Set("team", Goal{})
		f.calls.Expect(t, "remove 1")
	})
}

func TestFailuresAreRetriedUntilTheyPass(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var failing atomic.Bool
		f := start(func(context.Context, string, component.Tenant) error {
			if failing.Load() {
				return errors.New("broken")
			}
			return nil
		})
		defer f.stop()
		for _, step := range []struct {
			method string
			cause  func()
		}{
			{"add", func() { f.Set("team", serve("1")) }},
			{"resync", func() { time.Sleep(resyncInterval * 11 / 10) }},
			{"remove", func() { f.Set("team", Goal{}) }},
		} {
			failing.Store(true)
			step.cause()
			time.Sleep(time.Minute)
			f.expectResult(t, "team", step.method+": broken")
			f.calls.Take()

			failing.Store(false)
			time.Sleep(retryInterval)
			f.calls.Expect(t, step.method+" 1")
			f.expectResult(t, "team", "ok")
		}
	})
}

func TestPanicsAndHangsFailOnlyTheirTenant(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		unhang := make(chan struct{})
		f := start(func(_ context.Context, _ string, tenant component.Tenant) error {
			switch tenant.UID {
			case "panics":
				panic("bad tenant")
			case "hangs":
				<-unhang
			}
			return nil
		})
		defer f.stop()
		for i := range 2 * turns {
			f.Set(strconv.Itoa(i), serve("hangs"))
		}
		synctest.Wait()
		f.Set("panics", serve("panics"))
		f.Set("healthy", serve("healthy"))
		time.Sleep(time.Second)
		f.expectResult(t, "healthy", "ok")
		f.expectResult(t, "panics", "panicked: bad tenant")
		f.expectResult(t, "0", "undecided")
		if !f.Adding() {
			t.Error("Adding is false while calls are under way")
		}

		time.Sleep(2 * deadline)
		f.expectResult(t, "0", "did not return")
		if f.Adding() {
			t.Error("Adding is true although every tenant has a result")
		}
		close(unhang)
		time.Sleep(retryInterval)
		f.expectResult(t, "0", "ok")
	})
}

func TestRemovalInterruptsAnAdd(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := start(func(ctx context.Context, method string, _ component.Tenant) error {
			if method == "add" {
				<-ctx.Done()
			}
			return ctx.Err()
		})
		defer f.stop()
		f.Set("team", serve("1"))
		f.calls.Expect(t, "add 1")
		f.Set("team", Goal{})
		f.calls.Expect(t, "remove 1")
		f.expectResult(t, "team", "ok")
	})
}

func TestARefusalFailsOnlyOnceAccessIsDue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := start(func(context.Context, string, component.Tenant) error {
			return apierrors.NewForbidden(schema.GroupResource{Resource: "pods"}, "", errors.New("no RoleBinding"))
		})
		defer f.stop()
		f.Set("team", serve("1"))
		time.Sleep(time.Minute)
		f.expectResult(t, "team", "undecided")

		f.Set("team", Goal{Action: Serve, UID: "1", Granted: true})
		time.Sleep(accessPatience - time.Second)
		f.expectResult(t, "team", "undecided")
		time.Sleep(time.Second)
		f.expectResult(t, "team", "no RoleBinding")
	})
}
