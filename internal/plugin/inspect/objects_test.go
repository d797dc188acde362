package inspect

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/yaml"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
)

func TestGuardrailsThatAreGoneAreFaults(t *testing.T) {
	var stored v1alpha1.TenantNamespace
	if err := yaml.UnmarshalStrict([]byte(`
metadata: {name: a}
spec: {profile: closed, quota: {pods: 5}, members: [{kind: User, name: dev, role: Owner}]}
status: {phase: Active, namespaceUID: a}`), &stored); err != nil {
		t.Fatal(err)
	}
	stored.Status.Conditions = []metav1.Condition{{Type: v1alpha1.ConditionGuardrailsReady, Status: metav1.ConditionTrue}}
	var profile v1alpha1.TenantProfile
	profile.Spec.NetworkIsolation = "Isolated"
	around := Surroundings{
		Setup: &cluster.Setup{Fission: fission.Detect("fission", nil, nil)}, Inventory: &cluster.Inventory{},
		Sources: &cluster.Sources{Profiles: map[string]*v1alpha1.TenantProfile{"closed": &profile}},
	}

	tenant := Describe(&stored, around)
	want := []Object{
		{Kind: plan.KindRoleBinding, Name: "fission-tenancy-owner", State: Missing},
		{Kind: plan.KindResourceQuota, Name: "fission-tenancy", State: Missing},
		{Kind: plan.KindNetworkPolicy, Name: "fission-tenancy-functions", State: Missing},
		{Kind: plan.KindNetworkPolicy, Name: "fission-tenancy-builders", State: Missing},
		{Kind: plan.KindNetworkPolicy, Name: "fission-tenancy", State: Missing},
	}
	if diff := cmp.Diff(want, tenant.Faults()); diff != "" || tenant.Healthy {
		t.Errorf("healthy %t, faults (-want +got):\n%s", tenant.Healthy, diff)
	}
}

func TestOnlyKubewatchersBindingMayOutlastATenant(t *testing.T) {
	stored := &v1alpha1.TenantNamespace{
		ObjectMeta: metav1.ObjectMeta{Name: "a"},
		Spec:       v1alpha1.TenantNamespaceSpec{State: v1alpha1.StateOffboarded},
		Status:     v1alpha1.TenantNamespaceStatus{Phase: v1alpha1.PhaseRemoved, Reason: v1alpha1.ReasonOffboarded},
	}
	for name, healthy := range map[string]bool{plan.WatcherBinding: true, "fission-fetcher": false} {
		left := cluster.Object{Kind: plan.KindRoleBinding, Object: new(marks.Meta("a", name))}
		inventory := &cluster.Inventory{ByNamespace: map[string][]cluster.Object{"a": {left}}}
		if tenant := Describe(stored, Surroundings{Setup: &cluster.Setup{}, Inventory: inventory}); tenant.Healthy != healthy {
			t.Errorf("with RoleBinding %s: %+v", name, tenant)
		}
	}
}
