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
