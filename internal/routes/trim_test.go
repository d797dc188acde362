package routes

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
)

// Scenario 75.
func TestLittleIsKeptOfATriggerHoweverLargeItIs(t *testing.T) {
	huge := strings.Repeat("x", 1<<20)
	for spec, keepsItsClaims := range map[string]bool{
		`relativeurl: /a, ingressconfig: {annotations: {note: HUGE, a/server-alias: HUGE}}`:                                          true,
		`relativeurl: /a, createingress: true, ingressconfig: {tls: HUGE, annotations: {note: HUGE, a/server-alias: b.test}}`:        true,
		`relativeurl: /a, routeConfig: {provider: ingress, annotations: {a/snippet: HUGE}}, ingressconfig: {annotations: {a: HUGE}}`: true,
		`relativeurl: /a, method: HUGE, methods: [HUGE], functionref: {name: HUGE}`:                                                  true,
		`relativeurl: /a, functionref: {type: name, name: fission-tenancy-parked, functionweights: {a: HUGE}}`:                       true,
		`relativeurl: /a/HUGE`:        false,
		`relativeurl: /a, host: HUGE`: false,
		`prefix: /a, routeConfig: {provider: gateway, hostnames: [HUGE]}`:                       false,
		`prefix: /a, createingress: true, ingressconfig: {annotations: {a/server-alias: HUGE}}`: false,
	} {
		whole := expect.YAML[*fission.Trigger](t, "spec: {"+strings.ReplaceAll(spec, "HUGE", huge)+"}")
		trimmed := whole.DeepCopyObject().(*fission.Trigger)
		Trim(trimmed)
		Trim(trimmed)
		if kept, _ := json.Marshal(trimmed); len(kept) > 1000 {
			t.Errorf("%s: %d bytes are kept", spec, len(kept))
		}
		expect.Equal(t, standing.Parked(whole), standing.Parked(trimmed))
		if keepsItsClaims {
			expect.Equal(t, fmt.Sprint(claimsOf(whole.Spec)), fmt.Sprint(claimsOf(trimmed.Spec)))
		} else if claims := claimsOf(trimmed.Spec); trimmed.Spec.Provider() != whole.Spec.Provider() || claims[0].host != anyHost || claims[0].path != "" || !claims[0].open {
			t.Errorf("%s claims only %v", spec, claims)
		}
	}
}

func TestADeepPathOrHostHasFewAndShortKeys(t *testing.T) {
	claim := newClaim(byURL, strings.Repeat("a.", 2000)+"pay.test", "/pay"+strings.Repeat("/a", 2000))
	if size := len(strings.Join(claim.keys(), "")) + len(claim.text); size > 2000 || !claim.inside([]string{"*.pay.test"}) || claim.inside([]string{"a.pay.test"}) {
		t.Errorf("%+v takes %d bytes", claim, size)
	}
}

func TestAnAnnotationThatAdmissionAllowsClaimsNothing(t *testing.T) {
	trigger := expect.YAML[*fission.Trigger](t, "spec: {prefix: /a, createingress: true, ingressconfig: {annotations: {a-snippet: b}}}")
	expect.Equal(t, 0, len(Outside(trigger, []string{"/a"})))
}
