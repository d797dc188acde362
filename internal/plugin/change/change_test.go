package change

import (
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

func TestWhichChangeDeclaresATenant(t *testing.T) {
	const (
		enrolled = `{metadata: {labels: {tenancy.fission.io/source: label}}, spec: {state: Onboarded, profile: small}}`
		preview  = `{metadata: {labels: {tenancy.fission.io/source: claim}}, spec: {state: Onboarded, profile: small}}`
	)
	for _, c := range []struct {
		tenant   string
		change   Change
		declared bool
	}{
		{enrolled, Change{State: v1alpha1.StateOffboarded}, true},
		{enrolled, Change{State: v1alpha1.StateOnboarded, Team: "pay"}, true},
		{enrolled, Change{State: v1alpha1.StateOnboarded, Profile: "small"}, false},
		{enrolled, Change{State: v1alpha1.StateSuspended, Suspension: true}, false},
		{preview, Change{State: v1alpha1.StateOffboarded}, false},
		{preview, Change{State: v1alpha1.StateOnboarded, Suspension: true}, false},
		{preview, Change{State: v1alpha1.StateOnboarded}, true},
	} {
		var old v1alpha1.TenantNamespace
		if err := yaml.UnmarshalStrict([]byte(c.tenant), &old); err != nil {
			t.Fatal(err)
		}
		c.change.DryRun = DryRunClient
		written, _, err := c.change.Write(t.Context(), nil, "a", &old)
		if err != nil {
			t.Fatal(err)
		}
		if declared, warned := written.Labels[v1alpha1.LabelSource] == "", c.change.Caveat(&old) != ""; declared != c.declared || warned != c.declared {
			t.Errorf("%+v on %s: declared %t, warned %t", c.change, c.tenant, declared, warned)
		}
	}
}
