package plan

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

func TestWhichMissingDefaultProfilesAreHeld(t *testing.T) {
	const withDefault = "The guardrails are in place, with those of TenantProfile default."
	for name, test := range map[string]struct {
		message   string
		then, now types.UID
		held      bool
	}{
		"deleted by itself":                 {withDefault, "crd", "crd", false},
		"CRD gone":                          {withDefault, "crd", "", true},
		"CRD installed again":               {withDefault, "crd", "other", true},
		"first release: deleted by itself":  {withDefault, "", "crd", false},
		"first release: CRD gone":           {withDefault, "", "", true},
		"first release: was held":           {"The CRD x was deleted, and every profile with it: install it.", "", "crd", true},
		"first release: a failure hides it": {"cannot create ResourceQuota", "", "", true},
		"first release: had no profile":     {"The guardrails are in place.", "", "", false},
	} {
		stored := v1alpha1.TenantNamespaceStatus{Conditions: []metav1.Condition{{Type: v1alpha1.ConditionGuardrailsReady, Message: test.message}}}
		if test.then != "" {
			stored.Profile, stored.ProfileSource, stored.ProfileDefinitionUID = v1alpha1.DefaultProfile, v1alpha1.ProfileFromDefault, test.then
		}
		facts := ProfileFacts{Tenant: &v1alpha1.TenantNamespace{}, Before: Carried(stored), Definition: test.now}
		resolved := Resolve(facts)
		if (resolved.Unresolved != nil) != test.held {
			t.Errorf("%s: the hold is %v", name, resolved.Unresolved)
		}

		// The status alone must keep the answer when a CRD is there again.
		stored.Profile, stored.ProfileSource, stored.ProfileDefinitionUID = resolved.Profile, resolved.Source, resolved.Definition
		facts.Before, facts.Definition = Carried(stored), "new"
		if again := Resolve(facts); (again.Unresolved != nil) != test.held {
			t.Errorf("%s: with a new CRD the hold is %v", name, again.Unresolved)
		}
	}
}
