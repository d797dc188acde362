package plan

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

func TestQuotaReadsAnyStoredValue(t *testing.T) {
	const invalid = ""
	for stored, want := range map[string]string{
		`10`: "10", `0`: "0", `0.5`: "500m", `"1000m"`: "1", `"20Gi"`: "20Gi", `"1e3"`: "1e3", `"7Ei"`: "7Ei", `"1n"`: "1m",
		`"20gi"`: invalid, `-1`: invalid, `"-1"`: invalid, `""`: invalid, `null`: invalid, `true`: invalid, `{"a":[1]}`: invalid,
		`"1e999999999"`: invalid, `1e999999999`: invalid, `"1e-999999999"`: invalid, `"1000E"`: invalid, `"8Ei"`: invalid,
		strings.Repeat("9", 1000): invalid,
	} {
		var g v1alpha1.Guardrails
		if err := json.Unmarshal([]byte(`{"quota":{"memory":`+stored+`}}`), &g); err != nil {
			t.Fatalf("%s does not decode: %v", stored, err)
		}
		quota, problem := Quota("team", g)
		switch {
		case want != invalid && (problem != nil || quota.Spec.Hard.Memory().String() != want):
			t.Errorf("%s gives %v, %v; want %s", stored, quota, problem, want)
		case want == invalid && (problem == nil || !strings.Contains(problem.Message, "quota[memory]") || len(problem.Message) > 200):
			t.Errorf("%s gives %v; want a short problem that names the field", stored, problem)
		}
	}
}

func TestQuantityPatternIsTheSchemas(t *testing.T) {
	crd, err := os.ReadFile("../../crds/tenancy.fission.io_tenantprofiles.yaml")
	if err != nil {
		t.Fatal(err)
	}
	if !strings.Contains(string(crd), "pattern: "+quantityPattern.String()+"\n") {
		t.Errorf("the CRD does not have the pattern %s", quantityPattern)
	}
}

func TestLimitRange(t *testing.T) {
	for name, test := range map[string]struct{ defaults, want, reason string }{
		"none":          {defaults: "{}"},
		"requests only": {defaults: "{requests: {cpu: 1}}", want: "[{type: Container, defaultRequest: {cpu: 1}}]"},
		"a limit is the missing request": {
			defaults: "{requests: {cpu: 100m}, limits: {cpu: 1, memory: 1Gi}}",
			want:     "[{type: Container, defaultRequest: {cpu: 100m, memory: 1Gi}, default: {cpu: 1, memory: 1Gi}}]",
		},
		"request above limit": {defaults: "{requests: {cpu: 2}, limits: {cpu: 1}}", reason: v1alpha1.ReasonInvalidGuardrails},
		"bad request":         {defaults: "{requests: {cpu: x}}", reason: v1alpha1.ReasonInvalidGuardrails},
		"bad limit":           {defaults: "{limits: {cpu: x}}", reason: v1alpha1.ReasonInvalidGuardrails},
	} {
		t.Run(name, func(t *testing.T) {
			got, problem := LimitRange("team", spec(t, "containerDefaults: "+test.defaults))
			expectEqual(t, test.reason, reasonOf(problem))
			expectEqual(t, decode[[]corev1.LimitRangeItem](t, test.want), orZero(got).Spec.Limits)
		})
	}
}

func TestRecordOverHeldDefaults(t *testing.T) {
	held, _ := LimitRange("team", spec(t, "containerDefaults: {requests: {cpu: 100m}, limits: {cpu: 1, memory: 1Gi, ephemeral-storage: 1Gi}}"))
	got, _ := LimitRange("team", Merge(spec(t, "containerDefaults: {limits: {cpu: 500m, memory: 64Mi}}"), HeldByLimitRange(held)))
	want, _ := LimitRange("team", spec(t, "containerDefaults: {requests: {cpu: 100m}, limits: {cpu: 500m, memory: 64Mi, ephemeral-storage: 1Gi}}"))
	expectEqual(t, want, got)
}
