package metrics

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/workqueue"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

func scrape(t *testing.T, m *Metrics) string {
	t.Helper()
	response := httptest.NewRecorder()
	m.Handler().ServeHTTP(response, httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/metrics", nil))
	if response.Code != http.StatusOK {
		t.Fatalf("scrape: %d %s", response.Code, response.Body)
	}
	return response.Body.String()
}

func tenantOf(team, name string, phase v1alpha1.Phase, reason string) *v1alpha1.TenantNamespace {
	return &v1alpha1.TenantNamespace{
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec:       v1alpha1.TenantNamespaceSpec{Team: team},
		Status:     v1alpha1.TenantNamespaceStatus{Phase: phase, Reason: reason},
	}
}

func TestTheCapHidesNoTeamAndNoProtectedNamespace(t *testing.T) {
	for reason, phase := range map[string]v1alpha1.Phase{v1alpha1.ReasonAPIError: v1alpha1.PhaseFailed, v1alpha1.ReasonNamespaceDeleted: v1alpha1.PhaseRemoved} {
		protected := tenantOf("loud", "z-protected", v1alpha1.PhaseRemoved, v1alpha1.ReasonNamespaceDeleted)
		protected.Spec.DeletionProtection = true
		tenants := []*v1alpha1.TenantNamespace{protected, tenantOf("quiet", "z-quiet", v1alpha1.PhaseFailed, v1alpha1.ReasonConflict)}
		for i := range 2 * maxUnhealthySeries {
			tenants = append(tenants, tenantOf("loud", fmt.Sprint("loud-", i), phase, reason))
		}
		m := New()
		m.SetCensus(func() Census { return Census{Tenants: tenants} })

		text := scrape(t, m)
		if series := strings.Count(text, "\nfission_tenancy_tenant_unhealthy{"); series != maxUnhealthySeries {
			t.Errorf("%s: there are %d series", reason, series)
		}
		for _, want := range []string{`tenant="z-protected"`, `tenant="z-quiet"`, fmt.Sprintln("fission_tenancy_tenants_unhealthy", len(tenants))} {
			if !strings.Contains(text, want) {
				t.Errorf("%s: the scrape lacks %s", reason, want)
			}
		}
	}
}

func TestTheLossOfAProtectedNamespaceOutlastsItsReturn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		m := New()
		for _, protected := range []bool{true, false} {
			lost := tenantOf("pay", fmt.Sprint("protected-", protected), v1alpha1.PhaseRemoved, v1alpha1.ReasonNamespaceDeleted)
			lost.Spec.DeletionProtection = protected
			m.TenantSeen(lost)
		}
		m.SetCensus(func() Census {
			return Census{Tenants: []*v1alpha1.TenantNamespace{tenantOf("pay", "protected-true", v1alpha1.PhaseActive, v1alpha1.ReasonProvisioned)}}
		})

		time.Sleep(lossMemory - time.Second)
		if text := scrape(t, m); !strings.Contains(text, `reason="NamespaceDeleted",team="pay",tenant="protected-true"`) || strings.Contains(text, "protected-false") {
			t.Errorf("the scrape is:\n%s", text)
		}
		time.Sleep(2 * time.Second)
		if strings.Contains(scrape(t, m), "protected-true") {
			t.Error("the loss is still shown")
		}
	})
}

func TestScrapeShowsWhatWasRecorded(t *testing.T) {
	m := New()
	m.SetCensus(func() Census {
		tenants := []*v1alpha1.TenantNamespace{}
		for _, name := range []string{"a", "b", "c"} {
			tenants = append(tenants, tenantOf("pay", name, v1alpha1.PhaseActive, v1alpha1.ReasonProvisioned))
		}
		for _, tenant := range tenants[1:] {
			tenant.Status.Conditions = []metav1.Condition{{Type: v1alpha1.ConditionArchivesAtRisk, Status: metav1.ConditionTrue}}
		}
		return Census{Tenants: tenants, ListedNamespacesMissing: 1}
	})
	m.TimeToActive(2 * time.Second)
	m.TimeToActive(-time.Second)
	m.ComponentDone("router", "add", time.Second, "")
	m.ComponentDone("router", "add", time.Second, v1alpha1.ReasonAPIError)
	m.DriftRepaired("RoleBinding")
	m.SetLeader(true)
	queue := workqueue.NewTypedWithConfig(workqueue.TypedQueueConfig[string]{Name: "tenants", MetricsProvider: m.Workqueues()})
	defer queue.ShutDown()
	queue.Add("team-a")

	text := scrape(t, m)
	for _, want := range []string{
		`fission_tenancy_tenants{phase="Active"} 3`,
		`fission_tenancy_tenants{phase="Failed"} 0`,
		`fission_tenancy_tenants_archives_at_risk 2`,
		`fission_tenancy_tenants_unhealthy 2`,
		`fission_tenancy_tenant_unhealthy{phase="Active",protected="false",reason="ArchivesAtRisk",team="pay",tenant="b"} 1`,
		`fission_tenancy_listed_namespaces_missing 1`,
		`fission_tenancy_time_to_active_seconds_sum 2`,
		`fission_tenancy_component_duration_seconds_count{component="router",operation="add"} 2`,
		`fission_tenancy_component_errors_total{component="router",reason="APIError"} 1`,
		`fission_tenancy_component_errors_total{component="executor",reason="APIError"} 0`,
		`fission_tenancy_drift_repairs_total{kind="RoleBinding"} 1`,
		`fission_tenancy_leader 1`,
		`fission_tenancy_ready 0`,
		`workqueue_depth{name="tenants"} 1`,
	} {
		if !strings.Contains(text, "\n"+want+"\n") {
			t.Errorf("the scrape lacks %s", want)
		}
	}
}

func TestControllersInOneProcessDoNotShareMetrics(t *testing.T) {
	first, second := New(), New()
	first.DriftRepaired("Secret")
	if !strings.Contains(scrape(t, second), `fission_tenancy_drift_repairs_total{kind="Secret"} 0`) {
		t.Error("the second controller counts a repair of the first")
	}
}
