package progress

import (
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

func TestWhenTheWaitForAClaimEnds(t *testing.T) {
	type verdict struct{ settled, ready bool }
	for status, want := range map[string]verdict{
		`{}`: {},
		`{observedGeneration: 1, conditions: [{type: Ready, status: "True"}]}`:                        {},
		`{observedGeneration: 2, conditions: [{type: Ready, status: "True"}]}`:                        {settled: true, ready: true},
		`{observedGeneration: 2, conditions: [{type: Ready, status: Unknown, reason: Provisioning}]}`: {},
		`{observedGeneration: 2, conditions: [{type: Ready, status: "False", reason: APIError}]}`:     {},
		`{observedGeneration: 2, conditions: [{type: Ready, status: "False", reason: Expired}]}`:      {settled: true},
	} {
		var claim v1alpha1.TenantClaim
		if err := yaml.UnmarshalStrict([]byte("{metadata: {generation: 2}, status: "+status+"}"), &claim); err != nil {
			t.Fatal(err)
		}
		if settled, missed := judge(&claim); (verdict{settled, missed == nil}) != want {
			t.Errorf("%s: settled %t, %v", status, settled, missed)
		}
	}
}
