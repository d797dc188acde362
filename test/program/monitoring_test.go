package program

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/yaml"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

const unhealthyMetric = "fission_tenancy_tenant_unhealthy"

// checkDeletedNamespaces sees that the series behind the alerts tell a loss from an ordinary end. It needs two unhealthy tenants.
func checkDeletedNamespaces(t *testing.T, env *testenv.Env, r *replica) {
	env.ApplyYAML(t, "{apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: pay}, spec: {}}")
	env.CreateTenant(t, "production", func(tenant *v1alpha1.TenantNamespace) { tenant.Spec.DeletionProtection, tenant.Spec.Team = true, "pay" })
	env.CreateTenant(t, "suspended", func(tenant *v1alpha1.TenantNamespace) { tenant.Spec.DeletionProtection = true })
	env.CreateNamespace(t, "labelled", map[string]string{v1alpha1.LabelManaged: "true"})
	names := []string{"production", "suspended", "labelled"}
	for _, name := range names {
		env.WaitPhase(t, name, v1alpha1.PhaseActive)
	}
	env.SetState(t, "suspended", v1alpha1.StateSuspended)
	env.WaitPhase(t, "suspended", v1alpha1.PhaseRemoved)
	r.waitMetric(t, "fission_tenancy_tenants_unhealthy 2")

	for _, name := range names {
		removeNamespace(t, env, name)
		env.WaitReason(t, name, v1alpha1.PhaseRemoved, v1alpha1.ReasonNamespaceDeleted)
	}
	// A GitOps tool would make it again before any scrape.
	env.CreateNamespace(t, "production", nil)
	env.WaitPhase(t, "production", v1alpha1.PhaseActive)
	r.waitMetric(t, unhealthyMetric+`{phase="Removed",protected="true",reason="NamespaceDeleted",team="pay",tenant="production"} 1`)
	r.waitMetric(t, unhealthyMetric+`{phase="Removed",protected="true",reason="NamespaceDeleted",team="",tenant="suspended"} 1`)
	r.waitMetric(t, "fission_tenancy_tenants_unhealthy 4")
}

// checkMetrics needs one tenant in each phase.
func checkMetrics(t *testing.T, env *testenv.Env, r *replica) {
	env.Kubectl(t, "-n", "active", "delete", "rolebinding", "fission-builder")
	r.waitMetric(t, `fission_tenancy_drift_repairs_total{kind="RoleBinding"} 1`)
	for _, phase := range []v1alpha1.Phase{v1alpha1.PhasePending, v1alpha1.PhaseActive, v1alpha1.PhaseFailed, v1alpha1.PhaseRemoved} {
		r.waitMetric(t, `fission_tenancy_tenants{phase="`+string(phase)+`"} 1`)
	}
	r.waitMetric(t, "fission_tenancy_time_to_active_seconds_count 2")
	r.waitMetric(t, unhealthyMetric+`{phase="Failed",protected="false",reason="Conflict",team="",tenant="failed"} 1`)

	labels := scrape(t, r)
	for _, query := range queries(t) {
		metrics, used := namesIn(query)
		// Prometheus adds these.
		known := sets.New("job", "instance")
		for _, metric := range metrics {
			if labels[metric] == nil {
				t.Errorf("%s is not exported, but is in %s", metric, query)
			}
			known = known.Union(labels[metric])
		}
		if len(metrics) == 0 || !known.HasAll(used...) {
			t.Errorf("the labels %v are not all on the metrics %v, in %s", used, metrics, query)
		}
	}
	page := read(t, "docs/operators/monitor.md")
	for metric := range labels {
		family := regexp.MustCompile(`_(bucket|sum|count)$`).ReplaceAllString(metric, "")
		if strings.HasPrefix(metric, "fission_tenancy_") && !strings.Contains(page, "`"+family+"`") {
			t.Errorf("docs/operators/monitor.md does not list %s", family)
		}
	}
}

// scrape returns the label names of each series.
func scrape(t *testing.T, r *replica) map[string]sets.Set[string] {
	t.Helper()
	_, text, err := r.get("/metrics")
	testenv.Must(t, err)
	parser := expfmt.NewTextParser(model.LegacyValidation)
	families, err := parser.TextToMetricFamilies(strings.NewReader(text))
	testenv.Must(t, err)
	labels := map[string]sets.Set[string]{}
	for _, family := range families {
		samples, err := expfmt.ExtractSamples(&expfmt.DecodeOptions{}, family)
		testenv.Must(t, err)
		for _, sample := range samples {
			metric := string(sample.Metric[model.MetricNameLabel])
			labels[metric] = sets.New[string]().Union(labels[metric])
			for name, value := range sample.Metric {
				labels[metric].Insert(string(name))
				if value == "active" || value == "offboarded" || (value == "failed" && metric != unhealthyMetric) {
					t.Errorf("%s has a tenant's name in a label", sample.Metric)
				}
			}
		}
	}
	return labels
}

type rules struct {
	Groups []struct {
		Rules []struct{ Alert, Expr string }
	}
}

func queries(t *testing.T) (all []string) {
	t.Helper()
	for _, group := range parse[rules](t, "deploy/monitoring/alerts.yaml").Groups {
		for _, rule := range group.Rules {
			all = append(all, rule.Expr)
		}
	}
	dashboard := parse[struct {
		Panels []struct{ Targets []struct{ Expr string } }
	}](t, "deploy/monitoring/dashboard.json")
	for _, panel := range dashboard.Panels {
		for _, target := range panel.Targets {
			all = append(all, target.Expr)
		}
	}
	if want := strings.Count(read(t, "deploy/monitoring/alerts.yaml"), "expr:") + strings.Count(read(t, "deploy/monitoring/dashboard.json"), `"expr"`); len(all) != want {
		t.Fatalf("found %d of %d queries", len(all), want)
	}
	return all
}

var (
	literal   = regexp.MustCompile(`"[^"]*"|\[[^\]]*\]`)
	labelList = regexp.MustCompile(`\{[^}]*\}|\b(?:by|on) \([^)]*\)`)
	word      = regexp.MustCompile(`\b[a-zA-Z_]\w*\(?`)
)

// namesIn picks the metrics and the labels out of PromQL. Prometheus's own parser would cost minutes to build.
func namesIn(query string) (metrics, labels []string) {
	syntax := func(name string) bool {
		return strings.HasSuffix(name, "(") || slices.Contains([]string{"by", "on", "and", "or", "sum", "max"}, name)
	}
	query = literal.ReplaceAllString(query, "")
	labels = word.FindAllString(strings.Join(labelList.FindAllString(query, -1), " "), -1)
	metrics = word.FindAllString(labelList.ReplaceAllString(query, " "), -1)
	return slices.DeleteFunc(metrics, syntax), slices.DeleteFunc(labels, syntax)
}

func TestTheManualListsEveryFlagAndAlert(t *testing.T) {
	t.Parallel()
	page := read(t, "docs/operators/monitor.md")
	help := testenv.Output(t, exec.Command(testenv.Build(t, "cmd/tenant-controller"), "--help"))
	names := regexp.MustCompile(`--[a-z-]+`).FindAllString(help, -1)
	for _, group := range parse[rules](t, "deploy/monitoring/alerts.yaml").Groups {
		for _, rule := range group.Rules {
			names = append(names, rule.Alert)
		}
	}
	var listed []string
	for _, row := range regexp.MustCompile("(?m)^\\| `(--[a-z-]+|FissionTenancy\\w+)` ").FindAllStringSubmatch(page, -1) {
		listed = append(listed, row[1])
	}
	if differ := sets.New(names...).SymmetricDifference(sets.New(listed...)); differ.Len() > 0 {
		t.Errorf("docs/operators/monitor.md lacks these, or lists them though they do not exist: %v", sets.List(differ))
	}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(testenv.Path(path))
	testenv.Must(t, err)
	return string(text)
}

func parse[T any](t *testing.T, path string) (value T) {
	t.Helper()
	testenv.Must(t, yaml.Unmarshal([]byte(read(t, path)), &value))
	return value
}
