package integration

import (
	"flag"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

var (
	env *testenv.Env
	// sharedController starts with the first parallel test, by when the others have stopped their own.
	sharedController func() *testenv.Controller
	serial           atomic.Int64
)

func TestMain(m *testing.M) {
	// These tests mostly wait, for the namespace controller above all.
	if err := flag.Set("test.parallel", "12"); err != nil {
		panic(err)
	}
	testenv.Main(m, &env, testenv.Options{Install: true, Setup: func(t testing.TB, env *testenv.Env) {
		sharedController = sync.OnceValue(func() *testenv.Controller {
			return env.StartController(t, func(c *controllers.Config) { c.RetryInterval = time.Second })
		})
	}})
}

// shared runs a test beside the others, on the controller that they share. Its
// resync is a minute away, so whatever happens sooner comes from a watch.
func shared(t *testing.T) *testenv.Controller {
	t.Parallel()
	return sharedController()
}

// unique gives a namespace name that no other test has.
func unique(prefix string) string { return fmt.Sprintf("%s-%d", prefix, serial.Add(1)) }

func activeTenant(t *testing.T, prefix string, edits ...func(*v1alpha1.TenantNamespace)) string {
	t.Helper()
	name := unique(prefix)
	env.CreateTenant(t, name, edits...)
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
	return name
}

func enrolledTenant(t *testing.T, prefix string) string {
	t.Helper()
	name := unique(prefix)
	env.CreateNamespace(t, name, map[string]string{v1alpha1.LabelManaged: "true"})
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
	return name
}

func existing(tenant *v1alpha1.TenantNamespace) {
	tenant.Spec.NamespacePolicy = v1alpha1.NamespacePolicyExisting
}

func trackOnly(tenant *v1alpha1.TenantNamespace) {
	tenant.Spec.RemovalStrategy = v1alpha1.RemovalStrategyTrackOnly
}

func setState(t *testing.T, name string, state v1alpha1.State) {
	t.Helper()
	testenv.Update(t, env.Tenants(), name, func(tenant *v1alpha1.TenantNamespace) { tenant.Spec.State = state })
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from: %s", part, text)
		}
	}
}
