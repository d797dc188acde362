package teams

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"

	"go.uber.org/zap"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/server/metrics"
)

// newTeams returns Teams whose watches never run, with the team pay and its tenants pay-0 and up.
func newTeams(t *testing.T, pods v1alpha1.Quantity, count int) (*Teams, []*v1alpha1.TenantNamespace) {
	t.Helper()
	clients, err := cluster.NewClients(&rest.Config{Host: "unused.invalid"})
	if err != nil {
		t.Fatal(err)
	}
	c := cluster.New(cluster.Settings{Workers: 1}, clients, zap.NewNop(), metrics.New())
	teams := New(c, apply.NewKinds(c))
	teams.Cache.Observe(&v1alpha1.TenantTeam{
		ObjectMeta: metav1.ObjectMeta{Name: "pay", ResourceVersion: "1"}, Spec: v1alpha1.TenantTeamSpec{Budget: v1alpha1.ResourceList{"pods": pods}},
	})
	tenants := make([]*v1alpha1.TenantNamespace, count)
	for i := range tenants {
		tenants[i] = &v1alpha1.TenantNamespace{
			ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprint("pay-", i), ResourceVersion: "1"}, Spec: v1alpha1.TenantNamespaceSpec{Team: "pay"},
		}
		c.Tenants.Observe(tenants[i])
	}
	return teams, tenants
}

func TestTenantsThatRaceGetNoMoreThanTheBudget(t *testing.T) {
	teams, tenants := newTeams(t, "10", 50)
	var admitted atomic.Int32
	var racing sync.WaitGroup
	for _, tenant := range tenants {
		racing.Go(func() {
			if teams.Admit(tenant, v1alpha1.ResourceList{"pods": "3"}) == nil {
				admitted.Add(1)
			}
		})
	}
	if racing.Wait(); admitted.Load() != 3 {
		t.Errorf("%d tenants were admitted, want 3", admitted.Load())
	}
}

func TestRoomIsKeptFromAdmitUntilTheTenantIsGone(t *testing.T) {
	teams, tenants := newTeams(t, "5", 2)
	all := v1alpha1.ResourceList{"pods": "5"}
	if teams.Fits(tenants[1], all) != nil || teams.Admit(tenants[0], all) != nil {
		t.Fatal("asking took the room")
	}
	if teams.Fits(tenants[1], all) == nil {
		t.Error("the room was not kept")
	}
	teams.cluster.Tenants.Forget(tenants[0])
	if problem := teams.Fits(tenants[1], all); problem != nil || len(teams.reserved) > 0 || len(teams.groupsOf) != 1 {
		t.Errorf("something is left of the tenant: %v, %v, %v", problem, teams.reserved, teams.groupsOf)
	}
}

func TestTenantsWhoseNamespacesComeBackShareTheBudget(t *testing.T) {
	teams, tenants := newTeams(t, "5", 2)
	for i, tenant := range tenants {
		tenant = tenant.DeepCopy()
		tenant.ResourceVersion = "2"
		tenant.Status = v1alpha1.TenantNamespaceStatus{Phase: v1alpha1.PhaseRemoved, Reason: v1alpha1.ReasonNamespaceDeleted, NamespaceUID: "old"}
		teams.cluster.Tenants.Observe(tenant)
		teams.cluster.Namespaces.Observe(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: tenant.Name, UID: "new", ResourceVersion: "1"}})
		if problem := teams.Admit(tenant, v1alpha1.ResourceList{"pods": "5"}); (problem == nil) != (i == 0) {
			t.Errorf("%s: %v", tenant.Name, problem)
		}
	}
}

// Scenario 76. The quota that a tenant asks for may come from its profile, so only its own sync can tell it.
func TestTenantsTradeTeamsOnlyIfBothFit(t *testing.T) {
	for asked, trade := range map[v1alpha1.Quantity]bool{"6": true, "12": false} {
		teams, tenants := newTeams(t, "10", 2)
		six := v1alpha1.ResourceList{"pods": "6"}
		teams.Cache.Observe(&v1alpha1.TenantTeam{
			ObjectMeta: metav1.ObjectMeta{Name: "shop", ResourceVersion: "1"}, Spec: v1alpha1.TenantTeamSpec{Budget: v1alpha1.ResourceList{"pods": "10"}},
		})
		for i, move := range [][2]string{{"pay", "shop"}, {"shop", "pay"}} {
			tenants[i] = tenants[i].DeepCopy()
			tenants[i].ResourceVersion, tenants[i].Status.Team, tenants[i].Spec.Team, tenants[i].Status.Allotted = "2", move[0], move[1], six
			teams.cluster.Tenants.Observe(tenants[i])
		}
		if teams.Admit(tenants[0], v1alpha1.ResourceList{"pods": asked}) == nil {
			t.Errorf("the first got %s pods before the other had asked", asked)
		}
		if problem := teams.Admit(tenants[1], six); (problem == nil) != trade {
			t.Errorf("while the first asks for %s pods, the other gets %v", asked, problem)
		}
	}
}
