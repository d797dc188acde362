package podadmission

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
)

func TestAdmission(t *testing.T) {
	const tight = "{quota: {limits.memory: 512Mi}, containerDefaults: {limits: {memory: 512Mi}}}"
	const slow = "containerDefaults: {limits: {cpu: 5m}}"
	for _, test := range []struct{ guardrails, other, variables, want string }{
		{guardrails: "quota: {pods: 5, requests.ephemeral-storage: 1Gi}"},
		{guardrails: "quota: {requests.memory: 1Gi}", want: "set containerDefaults.requests.memory"},
		{guardrails: "quota: {cpu: 1, memory: 1Gi, limits.memory: 1Gi}", want: "set containerDefaults.requests.cpu and containerDefaults.limits.memory"},
		{guardrails: "{quota: {limits.cpu: 1}, containerDefaults: {requests: {cpu: 1}}}", want: "set containerDefaults.limits.cpu"},
		{guardrails: "{quota: {requests.cpu: 1010m}, containerDefaults: {limits: {cpu: 1}}}"},
		{guardrails: "{quota: {cpu: 1}, containerDefaults: {requests: {cpu: 1}}}", want: "take 1010m"},
		{guardrails: "{quota: {ephemeral-storage: 1Gi}, containerDefaults: {limits: {ephemeral-storage: 1Gi}}}", want: "take 2Gi"},
		{guardrails: tight, want: "quota[limits.memory] is 512Mi, and the two containers of one function pod take 1Gi"},
		{guardrails: tight, variables: "[{name: FETCHER_MAXMEM, value: 64Mi}]", want: "take 576Mi"},
		{guardrails: tight, other: "{type: Container, default: {memory: 128Mi}, defaultRequest: {memory: 128Mi}}"},
		{guardrails: slow, want: "set containerDefaults.limits.cpu to at least 10m"},
		{guardrails: slow, variables: "[{name: FETCHER_MINCPU, value: 5m}]"},
		{guardrails: slow, variables: "[{name: FETCHER_MINCPU}]"},
		{guardrails: slow, variables: "[{name: FETCHER_MAXCPU, value: '1'}]"},
		{guardrails: "containerDefaults: {limits: {memory: 64Mi}}", variables: "[{name: FETCHER_MINMEM, value: 1Gi}]", want: "at least 1Gi"},
		{guardrails: "quota: {requests.cpu: 0}"},
		{guardrails: "quota: {pods: 0, limits.cpu: 1}"},
		{guardrails: "quota: {secrets: 0, limits.cpu: 1}", want: "set containerDefaults.limits.cpu"},
		{guardrails: "quota: {limits.cpu: 1}", other: "{type: Container, default: {cpu: 500m}}"},
		{guardrails: "quota: {limits.cpu: 1}", other: "{type: Container, default: {cpu: 1}}", want: "take 2"},
		{guardrails: "quota: {limits.cpu: 1}", other: "{type: Container, default: {memory: 1Gi}}", want: "set containerDefaults.limits.cpu"},
	} {
		admission := admission{Fetcher: Fetcher(expect.YAML[[]corev1.EnvVar](t, test.variables))}
		admission.Quota, _ = plan.Quota("team", expect.YAML[v1alpha1.Guardrails](t, test.guardrails))
		admission.Defaults, _ = plan.LimitRange("team", expect.YAML[v1alpha1.Guardrails](t, test.guardrails))
		if test.other != "" {
			admission.Others = expect.YAML[[]*corev1.LimitRange](t, "[{spec: {limits: ["+test.other+"]}}]")
		}
		if got := ptr.Deref(admission.refusal(), status.Problem{}).Message; (got == "") != (test.want == "") || !strings.Contains(got, test.want) {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}
