package plugin

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/forecast"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

const (
	exitDiffers    = 1
	exitDiffFailed = 2
)

// diff gives the plugin manifests on standard input, and checks its exit code.
func diff(t *testing.T, exitCode int, lines string, flags ...string) testenv.Result {
	t.Helper()
	cmd := command(t, env, append([]string{"diff", "-f", "-"}, flags...)...)
	cmd.Stdin = strings.NewReader(manifests(lines))
	result := testenv.Run(t, cmd)
	if result.ExitCode != exitCode {
		t.Fatalf("diff of %s: exit code %d, want %d\n%s%s", lines, result.ExitCode, exitCode, result.Stdout, result.Stderr)
	}
	return result
}

func TestDiffForetellsWhatTheControllerDoes(t *testing.T) {
	t.Parallel()
	const sized = "quota: {requests.cpu: 2}, containerDefaults: {requests: {cpu: 100m}}"
	env.CreateNamespace(t, "df-strict", map[string]string{"pod-security.kubernetes.io/enforce": "restricted"})
	blockExecutor(t, "df-h")
	for _, step := range []struct {
		lines string
		// want holds, for each tenant that is affected, the reason that it ends with.
		want map[string]string
	}{
		{`TenantProfile df {` + sized + `}
			TenantTeam df {budget: {requests.cpu: 5}}
			TenantNamespace df-a {profile: df, team: df, routes: {pathPrefixes: [/df]}}
			TenantNamespace df-b {profile: df, team: df, containerDefaults: {requests: {cpu: 50m}}}
			TenantNamespace df-strict {}`,
			map[string]string{"df-a": v1alpha1.ReasonProvisioned, "df-b": v1alpha1.ReasonProvisioned, "df-strict": v1alpha1.ReasonPodSecurityTooStrict}},
		{`TenantProfile df {quota: {requests.cpu: 2}}`, map[string]string{"df-a": v1alpha1.ReasonQuotaNeedsDefaults}},
		{`TenantProfile df {` + sized + `}`, map[string]string{"df-a": v1alpha1.ReasonProvisioned}},
		{`TenantNamespace df-c {profile: df, team: df}
			TenantNamespace df-d {routes: {pathPrefixes: [/df/v2]}}
			TenantNamespace df-e {profile: none}
			TenantNamespace df-f {team: none}
			TenantNamespace df-g {pullSecretFrom: none}
			TenantNamespace df-h {}`,
			map[string]string{
				"df-c": v1alpha1.ReasonOverBudget, "df-d": v1alpha1.ReasonRouteConflict, "df-e": v1alpha1.ReasonProfileNotFound,
				"df-f": v1alpha1.ReasonTeamNotFound, "df-g": v1alpha1.ReasonPullSecretNotShared, "df-h": v1alpha1.ReasonConflict,
			}},
		{`TenantTeam df {budget: {requests.cpu: 6}}`, map[string]string{"df-c": v1alpha1.ReasonProvisioned}},
	} {
		stored := func() string {
			return env.Kubectl(t, "get", "tenantprofile/df", "tenantteam/df", "--ignore-not-found", "-o", "jsonpath={.items[*].spec}")
		}
		before := stored()
		result := decode[forecast.Forecast](t, diff(t, exitDiffers, step.lines, "-o", "json").Stdout)
		if stored() != before {
			t.Fatalf("diff stored %s", step.lines)
		}
		foretold := map[string]string{}
		for _, effect := range result.Tenants {
			if foretold[effect.Name] = v1alpha1.ReasonProvisioned; effect.Failure != nil {
				foretold[effect.Name] = effect.Failure.Reason
			}
		}
		if fmt.Sprint(foretold) != fmt.Sprint(step.want) {
			t.Fatalf("for %s\nit foretold %v, want %v", step.lines, foretold, step.want)
		}
		apply(t, step.lines)
		for name, reason := range foretold {
			env.WaitFor(t, name, "reason "+reason, func(r *v1alpha1.TenantNamespace) bool { return r.Status.Reason == reason })
		}
		if again := diff(t, 0, step.lines); again.Stdout+again.Stderr != "" {
			t.Errorf("with no difference, it printed\n%s%s", again.Stdout, again.Stderr)
		}
	}

	sameWords(t, diff(t, exitDiffers, `TenantProfile df {networkIsolation: Isolated, `+sized+`}`).Stdout, `
		TenantProfile/df would be updated
		  + networkIsolation: Isolated

		3 tenants would change: df-a, df-b, df-c
		  + networkIsolation: Isolated

		3 tenants affected, 0 would fail.`)
	applyTrigger(t, "df-a", "old", `{relativeurl: /df/old, methods: [GET]}`)
	inOrder(t, diff(t, exitDiffers, `TenantNamespace df-a {profile: df, team: df, routes: {pathPrefixes: [/df/new]}}`).Stderr, "HTTPTrigger df-a/old", "/df/old")
}

func TestDiffAppliesAsTheLastApplyDid(t *testing.T) {
	t.Parallel()
	for name, flags := range map[string][]string{"by-client": nil, "by-server": {"--server-side", "--field-manager=flux"}} {
		apply(t, "TenantNamespace "+name+" {podSecurity: baseline}", flags...)
		env.Kubectl(t, "patch", "tns", name, "--type=merge", `--patch={"spec":{"networkIsolation":"Isolated"}}`)
		diff(t, 0, "TenantNamespace "+name+" {podSecurity: baseline}")
		// What the manifest set goes. What somebody else set stays.
		result := decode[forecast.Forecast](t, diff(t, exitDiffers, "TenantNamespace "+name+" {}", "-o", "yaml").Stdout)
		if got := fmt.Sprint(result.Tenants[0].Changes); got != "[- podSecurity: baseline]" {
			t.Errorf("%s: %s", name, got)
		}
	}

	apply(t, "TenantProfile df-picked {allowLabelSelection: true, podSecurity: baseline}")
	env.CreateNamespace(t, "df-enrolled", map[string]string{v1alpha1.LabelManaged: "true", v1alpha1.LabelProfile: "df-picked"})
	env.WaitPhase(t, "df-enrolled", v1alpha1.PhaseActive)
	inOrder(t, diff(t, exitDiffers, "TenantNamespace df-enrolled {}").Stdout, "- enrolled by: label", "would fail: df-enrolled", v1alpha1.ReasonProfileNotSelectable)
}

func TestDiffFailsAsKubectlDiffDoes(t *testing.T) {
	t.Parallel()
	for lines, want := range map[string]string{
		"TenantProfile df-bad {quotas: {pods: 1}}":     `unknown field "spec.quotas"`,
		"TenantProfile df-bad {podSecurity: Baseline}": "spec.podSecurity",
		"TenantNamespace kube-bad {}":                  "reserved",
		"TenantProfile df-bad {quota: {memory: 4GB}}":  "4GB",
		"TenantProfile df-bad {members: {kind: User}}": "members",
		"TenantProfile df-bad {quota: {pods: 1}":       "line 5",
	} {
		inOrder(t, diff(t, exitDiffFailed, lines).Stderr, "STDIN", want)
	}
	inOrder(t, run(t, env, exitDiffFailed, "diff -f no-such.yaml").Stderr, "no-such.yaml")
	inOrder(t, diff(t, exitDiffFailed, "TenantProfile df-bad {}", "--as=nobody").Stderr, "forbidden")
}

func TestDiffNeedsNoRightToWrite(t *testing.T) {
	t.Parallel()
	env.Kubectl(t, "create", "clusterrole", "read-all", "--verb=get,list", "--resource=*.*")
	env.Kubectl(t, "create", "clusterrolebinding", "read-all", "--clusterrole=read-all", "--user=reviewer")
	env.WaitAllowed(t, testenv.Access{User: "reviewer", Verb: "list", Resource: "namespaces"})

	result := diff(t, exitDiffers, "TenantNamespace df-reviewed {podSecurity: restricted}", "--as=reviewer")
	inOrder(t, result.Stdout, "1 tenant would fail: df-reviewed", v1alpha1.ReasonPodSecurityTooStrict)
	inOrder(t, result.Stderr, "the API server has not checked them")
	inOrder(t, diff(t, exitDiffFailed, "TenantProfile df-reviewed {quotas: {}}", "--as=reviewer").Stderr, `unknown field "spec.quotas"`)
}
