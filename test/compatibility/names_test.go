package compatibility

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/test/framework/programs"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// The lists in this file are the release's. Never take a name out.

func TestTheReleasedFlagsAreAccepted(t *testing.T) {
	// Every flag is parsed before --version ends the program.
	testenv.Output(t, exec.Command(testenv.Build(t, "cmd/tenant-controller"), strings.Fields(`
		--kubeconfig=file --http-address=127.0.0.1:8080 --leader-elect --namespace=own --fission-namespace=theirs --require-fission
		--accept-archive-pruning --static-namespaces=a,b --enrollment-removal-strategy=TrackOnly --removed-retention=1h
		--external-components=router --external-removal-timeout=1s --retry-interval=1s --resync-interval=1s --workers=1
		--kube-api-qps=1.5 --kube-api-burst=2 --log-level=warn --log-format=console --version`)...))
}

func TestTheChartAcceptsEveryReleasedValue(t *testing.T) {
	manifests := testenv.Output(t, exec.Command(testenv.Program(t, programs.Helm), "template", "fission-tenancy", testenv.Path("deploy/chart"),
		"--namespace=fission-tenancy", "--values=testdata/values.yaml"))
	for _, kind := range []string{"CustomResourceDefinition", "Deployment", "ValidatingAdmissionPolicy"} {
		if !strings.Contains(manifests, "\nkind: "+kind+"\n") {
			t.Errorf("the chart has no %s", kind)
		}
	}
}

func expectReleasedMetrics(t *testing.T, controller *testenv.Controller) {
	t.Helper()
	scrape, err := controller.Get(t.Context(), "/metrics")
	testenv.Must(t, err)
	for _, series := range []string{
		`fission_tenancy_tenants{phase="Active"}`, "fission_tenancy_tenants_archives_at_risk ", "fission_tenancy_listed_namespaces_missing ",
		"fission_tenancy_time_to_active_seconds_bucket{", `fission_tenancy_component_duration_seconds_count{component="executor",operation=`,
		`fission_tenancy_component_errors_total{component="router",reason="APIError"}`, `fission_tenancy_drift_repairs_total{kind="RoleBinding"}`,
		"fission_tenancy_leader ", "fission_tenancy_ready ", "fission_tenancy_build_info{", `workqueue_depth{name="tenants"}`, "rest_client_requests_total{",
	} {
		if !strings.Contains(scrape, "\n"+series) {
			t.Errorf("the metrics lack %s", series)
		}
	}
}
