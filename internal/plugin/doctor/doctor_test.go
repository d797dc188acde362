package doctor

import (
	"fmt"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
)

func TestWhichStatusIsAFinding(t *testing.T) {
	for status, want := range map[string]string{
		`{phase: Active}`:                                "",
		`{phase: Active, observedGeneration: -1}`:        "Warning a: the controller has not seen",
		`{phase: Pending, reason: Provisioning}`:         "Warning a is Pending",
		`{phase: Pending, reason: NamespaceTerminating}`: "Problem a is Pending",
		`{phase: Removed, reason: NamespaceDeleted}`:     "Problem a is Removed",
		`{phase: Removed, reason: Suspended}`:            "",
		`{phase: Active, conditions: [{type: WorkloadsRefused, status: "True", message: no room}]}`:          "Warning a has WorkloadsRefused: no room",
		`{phase: Active, conditions: [{type: KeyRotationPending, status: "True", message: restart it}]}`:     "Warning The rotation of Fission's master key has not reached a (KeyRotationPending). restart it",
		`{phase: Active, reports: [{component: billing, instance: b-0, state: Failed, message: no ledger}]}`: "Warning a: the billing in process b-0 reports a failure: no ledger",
	} {
		tenant := &v1alpha1.TenantNamespace{}
		if err := yaml.UnmarshalStrict([]byte("{metadata: {name: a}, status: "+status+"}"), tenant); err != nil {
			t.Fatal(err)
		}
		e := &exam{tenants: []*v1alpha1.TenantNamespace{tenant}, setup: &cluster.Setup{Fission: fission.Detect("fission", nil, nil)}, inventory: &cluster.Inventory{}}
		e.checkRotation()
		e.checkTenant(tenant)
		var got []string
		for _, finding := range e.report.Findings {
			got = append(got, fmt.Sprint(finding.Severity, " ", finding.Message, " ", finding.Fix))
		}
		if len(got) != min(len(want), 1) || !strings.HasPrefix(strings.Join(got, ""), want) {
			t.Errorf("%s: got %q, want %q", status, got, want)
		}
	}
}
