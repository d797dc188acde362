package metrics

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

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

func TestScrapeShowsWhatWasRecorded(t *testing.T) {
	m := New()
	m.SetCensus(func() Census {
		return Census{Phases: map[v1alpha1.Phase]int{v1alpha1.PhaseActive: 3}, ArchivesAtRisk: 2, ListedNamespacesMissing: 1}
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
