package integration

import (
	"net/http"
	"testing"
	"time"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

func withOwner(tenant *v1alpha1.TenantNamespace) {
	tenant.Spec.Members = []v1alpha1.Member{{Kind: "User", Name: "owner", Role: v1alpha1.RoleOwner}}
}

func takeOwnerOut(t *testing.T, name string) {
	t.Helper()
	access := testenv.Access{User: "owner", Verb: "get", Resource: "secrets", Namespace: name}
	env.WaitAllowed(t, access)
	testenv.Update(t, env.Tenants(), name, func(r *v1alpha1.TenantNamespace) { r.Spec.Members = nil })
	env.WaitDenied(t, access)
}

func TestAMemberCanBeTakenOutWhileARemovalIsHeldUp(t *testing.T) {
	env.StartController(t, func(c *controllers.Config) {
		c.ExternalComponents, c.ExternalRemovalTimeout = []string{v1alpha1.ComponentRouter}, time.Hour
	})
	name := unique("heldup")
	env.CreateTenant(t, name, withOwner)
	env.WaitReason(t, name, v1alpha1.PhasePending, v1alpha1.ReasonWaitingForReport)
	setState(t, name, v1alpha1.StateOffboarded)
	env.WaitReason(t, name, v1alpha1.PhasePending, v1alpha1.ReasonRemoving)
	takeOwnerOut(t, name)
	testenv.Must(t, provisioned(t, name))
}

// Scenario 72. For an object that is too large for etcd, the API server answers with an internal error.
func TestAMemberIsTakenOutOfARoleBindingThatCannotBeStored(t *testing.T) {
	c := shared(t)
	name := unique("oversize")
	env.CreateTenant(t, name, withOwner)
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
	access := testenv.Access{User: "owner", Verb: "get", Resource: "secrets", Namespace: name}
	env.WaitAllowed(t, access)

	// Of the updates, the one that adds a member fails, and the next, which only takes one out, passes.
	updates := 0
	defer c.Proxy.Inject(faultproxy.Match{Verb: "update", Namespace: name, Name: "fission-tenancy-owner", If: func(faultproxy.Request) bool {
		updates++
		return updates != 2
	}}, faultproxy.Status(http.StatusInternalServerError, "etcdserver: request is too large"))()
	testenv.Update(t, env.Tenants(), name, func(tenant *v1alpha1.TenantNamespace) { tenant.Spec.Members[0].Name = "successor" })
	env.WaitDenied(t, access)
	wantText(t, env.WaitPhase(t, name, v1alpha1.PhaseFailed).Status.Message, "too large")
}
