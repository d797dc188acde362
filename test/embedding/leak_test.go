package embedding

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"runtime"
	"strconv"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/fission-tenancy/fission-tenancy/controllers/buildermgr"
	"github.com/fission-tenancy/fission-tenancy/controllers/component"
	"github.com/fission-tenancy/fission-tenancy/controllers/executor"
	"github.com/fission-tenancy/fission-tenancy/controllers/fissionapi"
	"github.com/fission-tenancy/fission-tenancy/controllers/informer"
	"github.com/fission-tenancy/fission-tenancy/controllers/resolver"
	"github.com/fission-tenancy/fission-tenancy/controllers/router"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

// footprint is what this process holds.
type footprint struct{ goroutines, files, heap, stacks int }

func measure(t testing.TB) footprint {
	t.Helper()
	files, err := os.Open("/dev/fd")
	testenv.Must(t, err)
	defer files.Close()
	names, err := files.Readdirnames(0)
	testenv.Must(t, err)
	runtime.GC()
	runtime.GC() // The second empties the sync.Pools.
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	return footprint{runtime.NumGoroutine(), len(names), int(memory.HeapAlloc), int(memory.StackInuse)}
}

// expectNoLeak adds and removes a tenant again and again. Half of the cycles are
// of one namespace that holds objects, and half of names that are never used again.
func expectNoLeak(t *testing.T, cycles int, namespace string, tenants *resolver.Resolver, components ...component.Component) {
	cycle := func(i int) {
		tenant := component.Tenant{Namespace: namespace}
		if i%2 == 1 {
			tenant.Namespace += strconv.Itoa(i)
		}
		tenants.Add(tenant.Namespace)
		for _, c := range components {
			testenv.Must(t, c.Add(t.Context(), tenant))
		}
		tenants.Remove(tenant.Namespace)
		for _, c := range components {
			testenv.Must(t, c.Remove(t.Context(), tenant))
		}
	}
	// The Env's own watch must be open before goroutines are counted.
	env.CreateTenant(t, namespace, offboarded)
	waitEqual(t, "the Env to see a TenantNamespace", true, func() bool { return len(env.History(namespace)) > 0 })
	// The first cycles open the connection, and fill the codecs' tables.
	for i := range 10 {
		cycle(i)
	}
	before := measure(t)
	for i := range cycles {
		cycle(i)
	}
	// One informer of an empty namespace is over 10 KiB.
	const heapNoise = 128 << 10
	testenv.Eventually(t, "the footprint to be as it was", func() error {
		after := measure(t)
		if after.goroutines > before.goroutines || after.files > before.files || after.heap > before.heap+heapNoise {
			return fmt.Errorf("it was %+v, and is %+v", before, after)
		}
		t.Logf("%d cycles: from %+v to %+v", cycles, before, after)
		return nil
	})
}

func TestAThousandCyclesLeakNothing(t *testing.T) {
	createNamespace(t, "cycles", nil)
	standin.CreateSpecialisedPod(t, env, "cycles", "web")
	events := map[informer.EventType]int{}
	pods := informer.NewSet("pods", informer.From[*corev1.Pod](env.Kube.CoreV1().Pods, ""), func(event informer.Event[*corev1.Pod]) { events[event.Type]++ })
	defer pods.Stop()
	expectNoLeak(t, 1000, "cycles", resolver.New(), pods)
	if events[informer.Added] != 505 || events[informer.Dropped] != 505 {
		t.Errorf("the events were %v, want an Added and a Dropped for each of 505 cycles", events)
	}
}

func TestTheThreeComponentsLeakNothing(t *testing.T) {
	createNamespace(t, "all-cycles", nil)
	standin.ApplyTrigger(t, env, "all-cycles", "hello", "hello")
	for _, kind := range []string{"Function", "Environment", "Package"} {
		create(t, kind, "all-cycles", "hello", "{}")
	}
	tenants := resolver.New()
	expectNoLeak(t, 100, "all-cycles", tenants, newExecutor(t, env.Plane.Config(), executor.Config{Resolver: tenants}), newRouter(t), newBuilderMgr(t))
}

func sources(t testing.TB) fissionapi.Sources {
	t.Helper()
	fission, err := fissionapi.NewSources(env.Plane.Config())
	testenv.Must(t, err)
	return fission
}

// newRouter returns a Router whose routes answer 200.
func newRouter(t testing.TB) *router.Router {
	t.Helper()
	routes, err := router.New(router.Config{Triggers: sources(t).HTTPTriggers, Handler: func(*fissionapi.HTTPTrigger) http.Handler {
		return http.HandlerFunc(func(http.ResponseWriter, *http.Request) {})
	}})
	testenv.Must(t, err)
	t.Cleanup(routes.Stop)
	return routes
}

func newBuilderMgr(t testing.TB) *buildermgr.Manager {
	t.Helper()
	fission := sources(t)
	manager, err := buildermgr.New(buildermgr.Config[*fissionapi.Environment, *fissionapi.Package]{
		Environments: fission.Environments, OnEnvironment: ignore[*fissionapi.Environment],
		Packages: fission.Packages, OnPackage: ignore[*fissionapi.Package],
	})
	testenv.Must(t, err)
	t.Cleanup(manager.Stop)
	return manager
}

func ignore[T informer.Object](context.Context, informer.Event[T]) error { return nil }
