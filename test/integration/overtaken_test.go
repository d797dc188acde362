package integration

import (
	"testing"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
)

func TestADeletionThatOvertakesTheFinalizerLeavesNothing(t *testing.T) {
	c := env.StartController(t)
	name := unique("overtaken")
	lift := c.Proxy.Inject(faultproxy.Match{Verb: "patch", Tenant: name}, faultproxy.Hang())
	env.CreateTenant(t, name)
	env.DeleteSlowly(t, "tenantnamespaces", "", name, func() {
		lift()
		env.WaitPhase(t, name, v1alpha1.PhaseActive)
	})
	waitEvent(t, "TenantNamespace", name, v1alpha1.ReasonOffboarded)
	waitRevoked(t, name)
	wantNoRecord(t, name)
	if patches := c.Proxy.Requests(faultproxy.Match{Verb: "patch", Resource: "tenantnamespaces", Name: name}); len(patches) != 1 {
		t.Errorf("the finalizer held the TenantNamespace after all: %v", patches)
	}
}
