package buildermgr_test

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"

	"github.com/fission-tenancy/fission-tenancy/controllers/buildermgr"
	"github.com/fission-tenancy/fission-tenancy/controllers/fissionapi"
	"github.com/fission-tenancy/fission-tenancy/controllers/informer"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/library/fakesource"
)

type config = buildermgr.Config[*fissionapi.Environment, *fissionapi.Package]

type fixture struct {
	*buildermgr.Manager
	environments, packages *fakesource.Cluster
	events                 fakesource.Journal
	// failures is how many of the next Package events fail.
	failures atomic.Int32
}

func withManager(t *testing.T, test func(*testing.T, *fixture)) {
	klog.SetLogger(logr.Discard())
	synctest.Test(t, func(t *testing.T) {
		f := &fixture{environments: fakesource.New(t), packages: fakesource.New(t)}
		var err error
		f.Manager, err = buildermgr.New(config{
			Environments: f.environments.Source,
			OnEnvironment: func(_ context.Context, event informer.Event[*fissionapi.Environment]) error {
				f.events.Notef("%s environment %s", event.Type, event.Object.Name)
				return nil
			},
			Packages:  f.packages.Source,
			OnPackage: f.onPackage,
		})
		if err != nil {
			t.Fatal(err)
		}
		defer f.Stop()
		test(t, f)
	})
}

// onPackage takes an hour over a package that is running.
func (f *fixture) onPackage(ctx context.Context, event informer.Event[*fissionapi.Package]) error {
	status := event.Object.Status.BuildStatus
	if event.Old != nil {
		status = event.Old.Status.BuildStatus + " to " + status
	}
	f.events.Notef("%s %s %s", event.Type, event.Object.UID, status)
	switch left := f.failures.Add(-1); {
	case left == 0:
		return errors.New("no builder")
	case left > 0:
		panic("no builder")
	case status == "running" && event.Type == informer.Added:
		select {
		case <-time.After(time.Hour):
		case <-ctx.Done():
			f.events.Notef("cancelled")
		}
	}
	return nil
}

func pkg(namespace, name, status string) *fissionapi.Package {
	return &fissionapi.Package{ObjectMeta: fakesource.Meta(namespace, name), Status: fissionapi.PackageStatus{BuildStatus: status}}
}

func TestEventsThroughATenantsLife(t *testing.T) {
	withManager(t, func(t *testing.T, f *fixture) {
		f.environments.In("team").Add(&fissionapi.Environment{ObjectMeta: fakesource.Meta("team", "go")})
		f.packages.In("other").Add(pkg("other", "foreign", "pending"))
		fakesource.Must(t, f.Add, "team")
		fakesource.Must(t, f.Resync, "team")
		f.events.Expect(t, "Added environment go")

		team := f.packages.In("team")
		team.Add(pkg("team", "hello", "pending"))
		f.events.Expect(t, "Added hello pending")
		team.Modify(pkg("team", "hello", "failed"))
		f.events.Expect(t, "Updated hello pending to failed")
		team.Delete(pkg("team", "hello", "failed"))
		f.events.Expect(t, "Deleted hello failed")

		fakesource.Must(t, f.Remove, "team", "team")
		f.events.Expect(t, "Dropped environment go")
		fakesource.Must(t, f.Add, "team")
		f.events.Expect(t, "Added environment go")

		f.Stop()
		f.events.Expect(t)
		if err := f.Add(t.Context(), fakesource.Tenant("other")); err == nil {
			t.Error("Add worked after Stop")
		}
	})
}

func TestALongBuildHoldsUpNothingElse(t *testing.T) {
	withManager(t, func(t *testing.T, f *fixture) {
		team := f.packages.In("team")
		team.Add(pkg("team", "hello", "running"))
		fakesource.Must(t, f.Add, "team", "other")
		f.events.Expect(t, "Added hello running")

		f.packages.In("other").Add(pkg("other", "quick", "none"))
		f.events.Expect(t, "Added quick none")
		f.environments.In("team").Add(&fissionapi.Environment{ObjectMeta: fakesource.Meta("team", "go")})
		f.events.Expect(t, "Added environment go")

		team.Modify(pkg("team", "hello", "failed"))
		team.Modify(pkg("team", "hello", "succeeded"))
		f.events.Expect(t)
		time.Sleep(time.Hour)
		f.events.Expect(t, "Updated hello running to succeeded")
	})
}

func TestAnObjectReplacedDuringABuildIsDeletedAndAdded(t *testing.T) {
	withManager(t, func(t *testing.T, f *fixture) {
		team := f.packages.In("team")
		team.Add(pkg("team", "hello", "running"))
		fakesource.Must(t, f.Add, "team")
		f.events.Take()

		team.Delete(pkg("team", "hello", "running"))
		successor := pkg("team", "hello", "pending")
		successor.UID = "successor"
		team.Add(successor)
		time.Sleep(time.Hour)
		f.events.Expect(t, "Deleted hello running", "Added successor pending")
	})
}

func TestRemovalCancelsABuild(t *testing.T) {
	withManager(t, func(t *testing.T, f *fixture) {
		f.packages.In("team").Add(pkg("team", "hello", "running"))
		fakesource.Must(t, f.Add, "team")
		f.events.Take()
		fakesource.Must(t, f.Remove, "team")
		f.events.Expect(t, "cancelled", "Dropped hello running")
	})
}

func TestFailuresAndPanicsAreRetried(t *testing.T) {
	withManager(t, func(t *testing.T, f *fixture) {
		f.failures.Store(2)
		f.packages.In("team").Add(pkg("team", "hello", "none"))
		fakesource.Must(t, f.Add, "team")
		time.Sleep(time.Minute)
		f.events.Expect(t, "Added hello none", "Added hello none", "Added hello none")

		f.failures.Store(1)
		if err := f.Remove(t.Context(), fakesource.Tenant("team")); err == nil || err.Error() != "dropping hello: no builder" {
			t.Errorf("Remove: %v", err)
		}
		fakesource.Must(t, f.Remove, "team")
		f.events.Expect(t, "Dropped hello none", "Dropped hello none")
	})
}

func TestAFailedAddIsMadeGoodByTheNext(t *testing.T) {
	withManager(t, func(t *testing.T, f *fixture) {
		team := f.packages.In("team")
		team.Add(pkg("team", "hello", "none"))
		team.ListError = errors.New("refused")
		if err := f.Add(t.Context(), fakesource.Tenant("team")); !errors.Is(err, team.ListError) {
			t.Errorf("Add: %v", err)
		}
		f.events.Expect(t)

		team.ListError = nil
		fakesource.Must(t, f.Add, "team")
		f.events.Expect(t, "Added hello none")
	})
}

func TestNewNeedsItsConfig(t *testing.T) {
	if _, err := buildermgr.New(config{}); err == nil || !strings.Contains(err.Error(), "required") {
		t.Errorf("New: %v", err)
	}
}
