package plan

import (
	"encoding/json"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
)

func TestQuotaReadsAnyStoredValue(t *testing.T) {
	const invalid = ""
	for stored, want := range map[string]string{
		`1048576`: "1048576", `0`: "0", `"20Gi"`: "20Gi", `"1e9"`: "1e9", `"7Ei"`: "7Ei", `"1n"`: "1m",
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

func TestMistakesNameTheEntryAndWhatToWrite(t *testing.T) {
	kinds := KindsOf(expect.YAML[[]*metav1.APIResourceList](t, `
- {groupVersion: v1, resources: [{name: nodes, verbs: [watch]}, {name: events, kind: Event, namespaced: true, verbs: [watch]}]}
- {groupVersion: autoscaling/v2, resources: [{name: horizontalpodautoscalers, shortNames: [hpa], namespaced: true, verbs: [watch]}]}`))
	for entry, want := range map[string]string{
		"pod: 10":                                "write a resource that a ResourceQuota knows, such as pods",
		"memory: 4GB":                            `is "4GB": write 4Gi`,
		"memory: 1.5 gb":                         "write 1.5Gi",
		"limits.memory: 512m":                    "write 512Mi",
		"requests.storage: 100":                  "write 100Mi or 100Gi",
		"memory: -1Gi":                           "such as 512Mi",
		"cpu: 500M":                              "such as 500m",
		"cpu: '0,5'":                             "such as 2 or 0.5",
		"pods: '1.5'":                            "a whole number",
		"requests.nvidia.com/gpu: 500m":          "a whole number",
		"nvidia.com/gpu: 1":                      "write requests.nvidia.com/gpu",
		"limits.nvidia.com/gpu: 1":               "write requests.nvidia.com/gpu",
		"fission.io/functions: 1":                "count/functions.fission.io",
		"hugepages-2mi: 1Gi":                     "limits nothing",
		"gold.storageclass.storage.k8s.io/x: 1":  "limits nothing",
		"requests.count/functions.fission.io: 1": "limits nothing",
		"count/functions: 1":                     "write count/functions.fission.io",
		"count/Function.fission.io: 1":           "write count/functions.fission.io",
		"count/functions.fision.io: 1":           "write count/functions.fission.io",
		"count/fucntions.fission.io: 1":          "write count/functions.fission.io",
		"count/functions.v1.fission.io: 1":       "write count/functions.fission.io",
		"count/deployments: 1":                   "write count/deployments.apps",
		"count/hpa: 1":                           "write count/horizontalpodautoscalers.autoscaling",
		"count/nodes: 1":                         "cannot count",
		"count/events: 1":                        "cannot count",
		"count/widgets: 1":                       "RESOURCE.GROUP",

		"cpu: 0.5": "", "memory: 0": "", "memory: 1.0001Gi": "", "pods: 2000m": "", "requests.nvidia.com/gpu: 1": "", "hugepages-2Mi: 1Gi": "",
		"count/widgets.example.com: 1": "", "count/horizontalpodautoscalers.autoscaling: 1": "", "gold.storageclass.storage.k8s.io/requests.storage: 1Gi": "",
	} {
		key, _, _ := strings.Cut(entry, ": ")
		_, problems := parseList("quota", spec(t, "quota: {"+entry+"}").Quota, kinds.quotaKeyMistake)
		got := orZero(status.Join(problems...)).Message
		if (got == "") != (want == "") || (want != "" && (!strings.HasPrefix(got, "quota["+key+"] ") || !strings.Contains(got, want))) {
			t.Errorf("%s: got %q, want %q", entry, got, want)
		}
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
		"request above limit":  {defaults: "{requests: {cpu: 2}, limits: {cpu: 1}}", reason: v1alpha1.ReasonInvalidGuardrails},
		"bad request":          {defaults: "{requests: {cpu: x}}", reason: v1alpha1.ReasonInvalidGuardrails},
		"key of a quota":       {defaults: "{limits: {limits.nvidia.com/gpu: 1}}", reason: v1alpha1.ReasonInvalidGuardrails},
		"device without limit": {defaults: "{requests: {nvidia.com/gpu: 1}}", reason: v1alpha1.ReasonInvalidGuardrails},
		"bad limit":            {defaults: "{limits: {cpu: x}}", reason: v1alpha1.ReasonInvalidGuardrails},
	} {
		t.Run(name, func(t *testing.T) {
			got, problem := LimitRange("team", spec(t, "containerDefaults: "+test.defaults))
			expect.Equal(t, test.reason, reasonOf(problem))
			expect.Equal(t, expect.YAML[[]corev1.LimitRangeItem](t, test.want), orZero(got).Spec.Limits)
		})
	}
}
