package usage

import (
	"fmt"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

func resources(t *testing.T, quotas string) []Resource {
	t.Helper()
	var parsed []*corev1.ResourceQuota
	if err := yaml.UnmarshalStrict([]byte(quotas), &parsed); err != nil {
		t.Fatal(err)
	}
	return Of(parsed)
}

func TestFullest(t *testing.T) {
	const unknown = -1
	for quotas, want := range map[string]int{
		`[{spec: {hard: {cpu: 1}}, status: {used: {cpu: 290m}}}]`:                                                  29,
		`[{spec: {hard: {cpu: 1, memory: 1Gi}}, status: {used: {cpu: 100m, memory: 1023Mi}}}]`:                     99,
		`[{spec: {hard: {pods: 10}}, status: {used: {pods: 2}}}, {spec: {hard: {pods: 4}}}]`:                       50,
		`[{spec: {hard: {pods: 2}}, status: {used: {pods: 3}}}]`:                                                   150,
		`[{spec: {hard: {pods: 10}}, status: {used: {pods: 1}}}, {spec: {scopes: [BestEffort], hard: {pods: 1}}}]`: 10,
		`[{spec: {hard: {services.nodeports: 0}}, status: {used: {services.nodeports: 0}}}]`:                       unknown,
		`[{spec: {hard: {pods: 2}}}]`: unknown,
	} {
		if got, known := Fullest(resources(t, quotas)); known != (want != unknown) || (known && got != want) {
			t.Errorf("%s is %d%% full (known: %t), want %d", quotas, got, known, want)
		}
	}
}

func TestATeamCountsTheTenantsThatAreNotSelected(t *testing.T) {
	all := []Tenant{
		{"dev", "pay", resources(t, `[{spec: {hard: {memory: 1Gi}}, status: {used: {memory: 512Mi}}}]`)},
		{"prod", "pay", resources(t, `[{spec: {hard: {memory: 2Gi}}, status: {used: {memory: 1Gi}}}]`)},
		{"new", "pay", resources(t, `[{spec: {hard: {memory: 1Gi}}}]`)},
		{"other", "shop", nil},
		{"alone", "", nil},
	}
	teams := map[string]*v1alpha1.TenantTeam{"pay": {Spec: v1alpha1.TenantTeamSpec{Budget: v1alpha1.ResourceList{"memory": "8Gi"}}}}
	got, _ := yaml.Marshal(ByTeam([]Tenant{all[0], all[4]}, all, teams))
	const want = `- name: pay
  resources:
  - budget: 8Gi
    limit: 4Gi
    name: memory
    used: 1536Mi
  tenants: 3
`
	if string(got) != want {
		t.Errorf("got\n%s", got)
	}
}

// TestBothSpellingsOfAResourceAddUp is scenario 93.
func TestBothSpellingsOfAResourceAddUp(t *testing.T) {
	for _, names := range [][3]string{{"cpu", "requests.cpu", "8"}, {"requests.memory", "memory", "8Gi"}, {"pods", "count/pods", "8"}} {
		quota := func(name string) []Resource {
			return resources(t, fmt.Sprintf(`[{spec: {hard: {%[1]s: 4}}, status: {used: {%[1]s: 1}}}]`, name))
		}
		all := []Tenant{{"dev", "pay", quota(names[0])}, {"prod", "pay", quota(names[1])}}
		teams := map[string]*v1alpha1.TenantTeam{"pay": {Spec: v1alpha1.TenantTeamSpec{Budget: v1alpha1.ResourceList{names[1]: v1alpha1.Quantity(names[2])}}}}
		if got := ByTeam(all, all, teams)[0].Resources; len(got) != 1 || got[0].Name != names[1] || got[0].Used.Value() != 2 || got[0].Limit.Value() != 8 {
			t.Errorf("%v: got %+v", names, got)
		}
	}
}
