package compatibility

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

// Release 2c18efb kept routes in a TenantRouteTable and in each status. The statuses are all that the controller needs of that.

func TestRecordRoutes(t *testing.T) {
	record(t, "routes.yaml", func(env *testenv.Env) {
		standin.Install(t, env, standin.Options{})
		env.ApplyYAML(t, "{apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: pay}, spec: {members: [{kind: Group, name: pay, role: Developer}], budget: {pods: 9}}}")
		applyProfile(t, env, "routed", `{routes: {pathPrefixes: ["/$(NAMESPACE)", "/teams/$(NAMESPACE)"]}}`)
		for name, spec := range map[string]string{
			"loose": "{}", "heir": "{profile: routed}", "suspended": "{}", "offboarded": "{routes: {pathPrefixes: [/offboarded, /kept]}}",
			"z-holder": "{team: pay, quota: {pods: 5}, routes: {hosts: [pay.test], pathPrefixes: [/z-holder, /pay]}}",
		} {
			applyTenant(t, env, name, spec)
			env.WaitPhase(t, name, v1alpha1.PhaseActive)
			populate(t, env, name)
		}
		env.ApplyYAML(t, legacyTrigger)
		for name, state := range map[string]v1alpha1.State{"suspended": v1alpha1.StateSuspended, "offboarded": v1alpha1.StateOffboarded} {
			env.SetState(t, name, state)
			env.WaitPhase(t, name, v1alpha1.PhaseRemoved)
		}
		// These are restored first, and so are the older.
		for name, prefix := range map[string]string{"a-rival": "/pay/cards", "a-second-rival": "/kept"} {
			applyTenant(t, env, name, "{routes: {pathPrefixes: ["+prefix+"]}}")
			env.WaitReason(t, name, v1alpha1.PhaseFailed, v1alpha1.ReasonRouteConflict)
		}
	})
}

const legacyTrigger = `{apiVersion: fission.io/v1, kind: HTTPTrigger, metadata: {namespace: loose, name: legacy},
  spec: {relativeurl: /anywhere, methods: [GET], functionref: {type: name, name: hello}}}`

func TestWhoHoldsWhichRoutesCarriesOver(t *testing.T) {
	t.Parallel()
	env := testenv.Start(t, testenv.Options{Install: true})
	before := restore(t, env, "routes.yaml", func() { standin.Install(t, env, standin.Options{}) })
	env.StartController(t, withStaticList)

	for name, want := range map[string]marks.Grant{
		"loose": {Routes: []string{"/loose"}}, "heir": {Routes: []string{"/heir", "/teams/heir"}}, "z-holder": {Routes: []string{"/pay", "/z-holder", "pay.test"}, Team: "pay"},
		"a-rival": {}, "a-second-rival": {},
		"suspended":  {Routes: []string{"/suspended"}, Stopped: v1alpha1.StateSuspended},
		"offboarded": {Routes: []string{"/kept", "/offboarded"}, Stopped: v1alpha1.StateOffboarded},
	} {
		testenv.Eventually(t, "the marks of "+name, func() error {
			namespace, err := env.Kube.CoreV1().Namespaces().Get(t.Context(), name, metav1.GetOptions{})
			if got, marked := marks.GrantOf(namespace); err == nil && (!marked || !cmp.Equal(want, got)) {
				return fmt.Errorf("marked %t, with %+v", marked, got)
			}
			return err
		})
	}
	if risk := env.WaitCondition(t, "loose", v1alpha1.ConditionRoutesAtRisk, metav1.ConditionTrue); !strings.Contains(risk.Message, "legacy") {
		t.Errorf("the old trigger is not named: %s", risk.Message)
	}
	expectNothingLost(t, env, before)

	env.ApplyYAML(t, legacyTrigger)
	env.SetState(t, "suspended", v1alpha1.StateOnboarded)
	env.WaitPhase(t, "suspended", v1alpha1.PhaseActive)
	expectOutput(t, env, "hello", "get", "httptrigger/hello", "--namespace=suspended", "--output=jsonpath={.spec.functionref.name}")
}
