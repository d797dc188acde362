package integration

import (
	"fmt"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

func withOwner(record *v1alpha1.TenantNamespace) {
	record.Spec.Members = []v1alpha1.Member{{Kind: "User", Name: "owner", Role: v1alpha1.RoleOwner}}
}

func takeOwnerOut(t *testing.T, name string) {
	t.Helper()
	access := testenv.Access{User: "owner", Verb: "get", Resource: "secrets", Namespace: name}
	env.WaitAllowed(t, access)
	testenv.Update(t, env.Tenants(), name, func(r *v1alpha1.TenantNamespace) { r.Spec.Members = nil })
	env.WaitDenied(t, access)
}

func TestAnEditDoesNotWaitForAWriteThatHangs(t *testing.T) {
	c := shared(t)
	name := unique("interrupted")
	hanging := faultproxy.Match{Verb: "create", Namespace: name, Name: "fission-router-dataplane"}
	defer c.Proxy.Inject(hanging, faultproxy.Hang())()
	env.CreateTenant(t, name, withOwner)
	takeOwnerOut(t, name)
	testenv.Eventually(t, "the write is tried again", func() error {
		if tries := c.Proxy.Requests(hanging); len(tries) < 2 {
			return fmt.Errorf("tries: %v", tries)
		}
		return nil
	})
	if timeouts := c.Logs.FilterMessage("A tenant failed, and will be retried").FilterField(zap.String("tenant", name)); timeouts.Len() > 0 {
		t.Errorf("the edit waited for the deadline: %v", timeouts.All())
	}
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
