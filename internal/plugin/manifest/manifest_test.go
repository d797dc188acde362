package manifest

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	"sigs.k8s.io/yaml"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

func TestRoutesAreProposedWhereTriggersNeedThem(t *testing.T) {
	var given struct {
		Profiles map[string]*v1alpha1.TenantProfile
		Tenants  []*v1alpha1.TenantNamespace
		Triggers []*fission.Trigger
	}
	if err := yaml.UnmarshalStrict([]byte(`
profiles: {routed: {spec: {routes: {pathPrefixes: [/$(NAMESPACE)]}}}}
tenants:
- {metadata: {name: bare}}
- {metadata: {name: own}, spec: {routes: {pathPrefixes: [/mine]}}}
- {metadata: {name: heir}, spec: {profile: routed}}
- {metadata: {name: tidy}}
- {metadata: {name: trusted}, spec: {routes: {anywhere: true}}}
triggers:
- {metadata: {namespace: tidy}, spec: {relativeurl: /tidy/x}}
- {metadata: {namespace: trusted}, spec: {relativeurl: /fourth}}
- {metadata: {namespace: bare}, spec: {relativeurl: /cart/items}}
- {metadata: {namespace: own}, spec: {relativeurl: /other}}
- {metadata: {namespace: heir}, spec: {relativeurl: /third}}`), &given); err != nil {
		t.Fatal(err)
	}
	(&survey{profiles: given.Profiles}).addRoutes(given.Tenants, given.Triggers)

	got := map[string][]string{}
	for _, tenant := range given.Tenants {
		if tenant.Spec.Routes != nil {
			got[tenant.Name] = tenant.Spec.Routes.PathPrefixes
		}
	}
	if diff := cmp.Diff(map[string][]string{"bare": {"/bare", "/cart"}, "own": {"/mine", "/other"}, "heir": {"/heir", "/third"}, "trusted": nil}, got); diff != "" {
		t.Error(diff)
	}
}
