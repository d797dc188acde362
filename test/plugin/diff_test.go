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
	return diffYAML(t, exitCode, manifests(lines), flags...)
}

func diffYAML(t *testing.T, exitCode int, text string, flags ...string) testenv.Result {
	t.Helper()
	result := tryDiff(t, text, flags...)
	if result.ExitCode != exitCode {
		t.Fatalf("diff of %s: exit code %d, want %d\n%s%s", text, result.ExitCode, exitCode, result.Stdout, result.Stderr)
	}
	return result
}

func tryDiff(t *testing.T, text string, flags ...string) testenv.Result {
	t.Helper()
	cmd := command(t, env, append([]string{"diff", "-f", "-"}, flags...)...)
	cmd.Stdin = strings.NewReader(text)
	return testenv.Run(t, cmd)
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
			foretold[effect.Name] = reasonOf(effect)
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

// TestDiffSeesWhatHelmWouldRemove is scenario 90. Without server-side apply, Helm works as version 3 does.
func TestDiffSeesWhatHelmWouldRemove(t *testing.T) {
	t.Parallel()
	const tenant = "\nTenantNamespace df-helm {profile: df-helm, pullSecretFrom: df-helm}"
	const secret = `{apiVersion: v1, kind: Secret, metadata: {name: df-helm, namespace: fission-tenancy, labels: {tenancy.fission.io/shared: "true"}},
  type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: "{}"}}` + "\n"
	released := manifests("TenantProfile df-helm {quota: {requests.cpu: 2}, containerDefaults: {requests: {cpu: 100m}}}"+tenant) + "---\n" + secret
	helmUpgrade(t, "df-helm", released, false)
	env.WaitPhase(t, "df-helm", v1alpha1.PhaseActive)
	diffYAML(t, 0, released)

	const lacking = "TenantProfile df-helm {quota: {requests.cpu: 2}}" + tenant
	inOrder(t, diff(t, exitDiffers, lacking).Stdout, "- containerDefaults.requests.cpu", "would fail: df-helm", v1alpha1.ReasonQuotaNeedsDefaults)
	helmUpgrade(t, "df-helm", manifests(lacking)+"---\n"+secret, false)
	env.WaitReason(t, "df-helm", v1alpha1.PhaseFailed, v1alpha1.ReasonQuotaNeedsDefaults)
}

// TestDiffCountsTheOtherObjectsOfAFile is scenario 91.
func TestDiffCountsTheOtherObjectsOfAFile(t *testing.T) {
	t.Parallel()
	const shared = `namespace: fission-tenancy, labels: {tenancy.fission.io/shared: "true"}`
	for name, c := range map[string]struct{ spec, other, reason string }{
		"df-secret": {"{pullSecretFrom: df-secret}",
			`{apiVersion: v1, kind: Secret, metadata: {name: df-secret, ` + shared + `}, type: kubernetes.io/dockerconfigjson, stringData: {.dockerconfigjson: "{}"}}`, v1alpha1.ReasonProvisioned},
		"df-opaque": {"{pullSecretFrom: df-opaque}", `{apiVersion: v1, kind: Secret, metadata: {name: df-opaque, ` + shared + `}}`, v1alpha1.ReasonPullSecretNotShared},
		"df-env": {"{environmentsFrom: [df-env]}",
			`{apiVersion: fission.io/v1, kind: Environment, metadata: {name: df-env, ` + shared + `}, spec: {version: 3, runtime: {image: node}}}`, v1alpha1.ReasonProvisioned},
		"df-own": {"{namespacePolicy: Existing}",
			`{apiVersion: v1, kind: Namespace, metadata: {name: df-own, labels: {pod-security.kubernetes.io/enforce: restricted}}}`, v1alpha1.ReasonPodSecurityTooStrict},
	} {
		text := c.other + "\n" + manifests("TenantNamespace "+name+" "+c.spec)
		if got := reasonOf(decode[forecast.Forecast](t, diffYAML(t, exitDiffers, text, "-o", "json").Stdout).Tenants[0]); got != c.reason {
			t.Errorf("%s: it foretold %s, want %s", name, got, c.reason)
		}
		env.ApplyYAML(t, text)
		env.WaitFor(t, name, "reason "+c.reason, func(tenant *v1alpha1.TenantNamespace) bool { return tenant.Status.Reason == c.reason })
	}
}

func TestDiffSaysWhatItCannotKnow(t *testing.T) {
	t.Parallel()
	result := diff(t, exitDiffFailed, `
		TenantNamespace df-rival-a {routes: {pathPrefixes: [/df-rival]}}
		TenantNamespace df-rival-b {routes: {pathPrefixes: [/df-rival]}}`)
	inOrder(t, result.Stdout, "perhaps fail: df-rival-a", "whichever comes second")
	inOrder(t, result.Stderr, "df-rival-a", "df-rival-b", "cannot be known")

	env.CreateNamespace(t, "df-unseen", nil)
	env.Kubectl(t, "create", "clusterrole", "read-most", "--verb=get,list",
		"--resource=tenantnamespaces,tenantprofiles,tenantteams,namespaces,resourcequotas,limitranges,rolebindings,clusterroles,deployments,daemonsets,fissiontenants,httptriggers")
	env.Kubectl(t, "create", "clusterrolebinding", "read-most", "--clusterrole=read-most", "--user=pipeline")
	env.WaitAllowed(t, testenv.Access{User: "pipeline", Verb: "list", Resource: "namespaces"})
	inOrder(t, diff(t, exitDiffFailed, "TenantNamespace df-unseen {}", "--as=pipeline").Stdout, "perhaps fail: df-unseen", "cannot be read")

	apply(t, "TenantProfile df-twice {networkIsolation: Isolated}", "--server-side", "--field-manager=flux")
	apply(t, "TenantProfile df-twice {podSecurity: baseline}")
	inOrder(t, diff(t, exitDiffFailed, "TenantProfile df-twice {}").Stderr, "--field-manager")
	inOrder(t, diff(t, exitDiffers, "TenantProfile df-twice {}", "--field-manager=flux").Stdout, "- networkIsolation")
}

func TestDiffPrunes(t *testing.T) {
	t.Parallel()
	const profile, tenant = "TenantProfile df-gone {}\n", "TenantNamespace df-gone {profile: df-gone, deletionProtection: true}"
	kubectlWith(t, inSet("gone", profile+tenant), "apply")
	env.WaitPhase(t, "df-gone", v1alpha1.PhaseActive)

	inOrder(t, diffYAML(t, exitDiffers, inSet("gone", tenant), "--prune", "-l", "set=gone").Stdout,
		"TenantProfile/df-gone would be deleted", "would fail: df-gone", v1alpha1.ReasonProfileNotFound)
	inOrder(t, diffYAML(t, exitDiffFailed, inSet("gone", profile), "--prune", "-l", "set=gone").Stderr, "TenantNamespace/df-gone cannot be pruned", "deletionProtection")
	inOrder(t, diffYAML(t, exitDiffFailed, inSet("gone", profile), "--prune").Stderr, "--prune needs -l")

	kubectlWith(t, "{apiVersion: v1, kind: Namespace, metadata: {name: df-gone, labels: {set: gone}}}", "apply")
	inOrder(t, diffYAML(t, exitDiffFailed, inSet("gone", profile+tenant), "--prune", "-l", "set=gone").Stderr, "Namespace df-gone would be pruned too")
}

func reasonOf(effect forecast.Effect) string {
	if effect.Failure == nil {
		return v1alpha1.ReasonProvisioned
	}
	return effect.Failure.Reason
}
