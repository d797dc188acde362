package fission

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

// crash changes the state of every tenant, and stops the controller with each after a different
// number of writes. The last of those is stored, but the controller never hears so.
func crash(t *testing.T, tenants []string, stride int, state v1alpha1.State) {
	t.Helper()
	c := env.StartController(t)
	refuse := faultproxy.Status(http.StatusServiceUnavailable, "crashed")
	for i, tenant := range tenants {
		match := faultproxy.Match{Verb: faultproxy.Write, Tenant: tenant}
		c.Proxy.InjectTimes(1+i*stride, match, faultproxy.Delay(0))
		c.Proxy.InjectTimes(1, match, faultproxy.LoseReply())
		c.Proxy.Inject(match, refuse)
		env.SetState(t, tenant, state)
	}
	for _, tenant := range tenants {
		testenv.Eventually(t, tenant+" to be cut off or done", func() error {
			stored := env.Tenant(t, tenant)
			done := stored.Status.ObservedGeneration == stored.Generation && stored.Status.Phase != v1alpha1.PhasePending
			refused := func(r faultproxy.Request) bool { return r.Code == http.StatusServiceUnavailable }
			if !done && len(c.Proxy.Requests(faultproxy.Match{Tenant: tenant, If: refused})) == 0 {
				return fmt.Errorf("got %q", writes(c, tenant))
			}
			return nil
		})
	}
	c.Stop()
}

func TestEditsAreUndoneAfterACrash(t *testing.T) {
	install(t, standin.Options{})
	var tenants []string
	for i := range 6 {
		tenants = append(tenants, fmt.Sprintf("crash-%d", i))
	}
	// settle lets a new controller finish.
	settle := func(state v1alpha1.State, phase v1alpha1.Phase, check func(*testing.T, string)) {
		for _, tenant := range tenants {
			env.SetState(t, tenant, state)
		}
		c := env.StartController(t)
		for _, tenant := range tenants {
			env.WaitPhase(t, tenant, phase)
			check(t, tenant)
		}
		c.Stop()
	}
	for _, tenant := range tenants {
		env.CreateTenant(t, tenant)
	}
	settle(v1alpha1.StateOnboarded, v1alpha1.PhaseActive, populate)

	// Half offboarded, then onboarded; half offboarded, then finished; half onboarded, then finished.
	crash(t, tenants, 4, v1alpha1.StateOffboarded)
	settle(v1alpha1.StateOnboarded, v1alpha1.PhaseActive, expectRestored)
	crash(t, tenants, 2, v1alpha1.StateOffboarded)
	settle(v1alpha1.StateOffboarded, v1alpha1.PhaseRemoved, expectOffboarded)
	crash(t, tenants, 2, v1alpha1.StateOnboarded)
	settle(v1alpha1.StateOnboarded, v1alpha1.PhaseActive, expectRestored)
}
