package plugin

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/subprocess"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

func TestOnboardWaitsForEveryComponent(t *testing.T) {
	t.Parallel()
	out := run(t, env, 0, "onboard on-b,on-a namespace/on-a").Stdout
	for _, name := range []string{"on-a", "on-b"} {
		for _, component := range []string{"executor", "router", "buildermgr"} {
			inOrder(t, out, name+": TenantNamespace created", name+": ✔ "+component, name+": Active")
		}
		if phase := env.Tenant(t, name).Status.Phase; phase != v1alpha1.PhaseActive {
			t.Errorf("%s is %s", name, phase)
		}
	}

	again := run(t, env, 0, "onboard on-a -o json")
	inOrder(t, again.Stderr, "on-a: TenantNamespace unchanged", "on-a: Active")
	if tenant := decode[v1alpha1.TenantNamespace](t, again.Stdout); tenant.Kind != "TenantNamespace" || tenant.Generation != 1 || tenant.Status.Phase != v1alpha1.PhaseActive {
		t.Errorf("printed %+v", tenant)
	}
}

func waitOutput(t *testing.T, process *subprocess.Process, text string) {
	t.Helper()
	testenv.Eventually(t, fmt.Sprintf("the plugin to print %q", text), func() error {
		if !strings.Contains(process.Output(), text) {
			return errors.New(process.Output())
		}
		return nil
	})
}

func TestOnboardShowsAFailureLiveAndOutlastsAnOutage(t *testing.T) {
	t.Parallel()
	unblock := blockExecutor(t, "live")
	proxy := env.Proxy(t)
	process := testenv.StartProcess(t, command(t, env, "onboard", "live", "--kubeconfig", testenv.Kubeconfig(t, proxy.Config(env.Plane.Config()))))
	waitOutput(t, process, "live: ✘ executor (Conflict): ")

	proxy.InjectTimes(2, faultproxy.Match{Verb: "list"}, faultproxy.Status(http.StatusServiceUnavailable, "restarting"))
	testenv.Eventually(t, "a watch to cut", func() error {
		if proxy.CutWatches(faultproxy.Match{}) == 0 {
			return errors.New("none is open")
		}
		return nil
	})
	unblock()
	if code := process.Wait().ExitCode(); code != 0 {
		t.Errorf("exit code %d", code)
	}
	inOrder(t, process.Output(), "✘ executor", "fission-executor-workload", "live: ✔ executor", "live: Active")
}

func TestOnboardWait(t *testing.T) {
	t.Parallel()
	if out := run(t, env, 0, "onboard slow --namespace-policy=existing --wait=false").Stdout; out != "slow: TenantNamespace created\n" {
		t.Errorf("printed %q", out)
	}
	env.WaitReason(t, "slow", v1alpha1.PhasePending, v1alpha1.ReasonWaitingForNamespace)
	inOrder(t, run(t, env, exitUnwell, "onboard slow --timeout=100ms").Stderr, "timed out", "slow is Pending (WaitingForNamespace)")

	process := testenv.StartProcess(t, command(t, env, "onboard", "slow", "--timeout=0"))
	waitOutput(t, process, "WaitingForNamespace")
	env.DeleteTenant(t, "slow")
	if code := process.Wait().ExitCode(); code != exitUnwell {
		t.Errorf("exit code %d", code)
	}
	inOrder(t, process.Output(), "somebody")
}

func TestOnboardDoesNotWaitForWhatNoRetryCanFix(t *testing.T) {
	t.Parallel()
	env.CreateTenant(t, "stalled", func(r *v1alpha1.TenantNamespace) { r.Spec.PodSecurity = "restricted" })
	inOrder(t, run(t, env, exitUnwell, "onboard stalled --timeout=0").Stderr, "stalled is Failed (PodSecurityTooStrict)")
}

func TestOnboardDryRun(t *testing.T) {
	t.Parallel()
	inOrder(t, run(t, env, 0, "onboard dry --dry-run").Stdout, "dry: TenantNamespace created (dry run)")
	inOrder(t, run(t, env, exitError, "onboard dry --dry-run --profile=Not_Valid").Stderr, "spec.profile")
	for flags, want := range map[string]string{
		"--dry-run --profile=nowhere":        "dry would fail (ProfileNotFound)",
		"--dry-run=client --profile=nowhere": "dry would fail (ProfileNotFound)",
		"--dry-run --team=nobody":            "dry would fail (TeamNotFound)",
	} {
		inOrder(t, run(t, env, exitUnwell, "onboard dry "+flags).Stderr, want)
	}
	manifest := run(t, env, 0, "onboard dry --dry-run=client --namespace-policy=Existing -o yaml").Stdout
	noRecord(t, "dry")

	if applied := env.TryKubectl(t, manifest, "apply", "-f", "-"); applied.ExitCode != 0 {
		t.Fatal(applied.Stderr)
	}
	if policy := env.Tenant(t, "dry").Spec.NamespacePolicy; policy != v1alpha1.NamespacePolicyExisting {
		t.Errorf("the manifest gave namespacePolicy %s", policy)
	}
}

func TestOneRefusedNameChangesNothing(t *testing.T) {
	t.Parallel()
	for _, refused := range []string{"kube-system", "fission", "fission-tenancy"} {
		inOrder(t, run(t, env, exitError, "onboard a-bystander "+refused).Stderr, `"`+refused+`"`, "never onboarded", "Nothing was changed")
	}
	noRecord(t, "a-bystander")
}

func TestARefusedWriteDoesNotHoldUpTheOthers(t *testing.T) {
	t.Parallel()
	proxy := env.Proxy(t)
	proxy.Inject(faultproxy.Match{Verb: "create", Name: "partial-a"}, faultproxy.Status(http.StatusForbidden, "a policy says no"))
	result := run(t, env, exitError, "onboard partial-a partial-b --kubeconfig "+testenv.Kubeconfig(t, proxy.Config(env.Plane.Config())))
	inOrder(t, result.Stderr, "partial-a: a policy says no")
	inOrder(t, result.Stdout, "partial-b: Active")
}

func TestOnboardKeepsTheRestOfARecord(t *testing.T) {
	t.Parallel()
	env.CreateTenant(t, "from-git", func(r *v1alpha1.TenantNamespace) {
		metav1.SetMetaDataLabel(&r.ObjectMeta, "kustomize.toolkit.fluxcd.io/name", "tenants")
		r.Spec.State, r.Spec.RemovalStrategy, r.Spec.PodSecurity = v1alpha1.StateOffboarded, v1alpha1.RemovalStrategyTrackOnly, "baseline"
	})
	result := run(t, env, 0, "onboard from-git")
	inOrder(t, result.Stdout, "TenantNamespace updated", "✔ guardrails", "from-git: Active")
	inOrder(t, result.Stderr, "Flux manages this TenantNamespace")
	if spec := env.Tenant(t, "from-git").Spec; spec.RemovalStrategy != v1alpha1.RemovalStrategyTrackOnly || spec.PodSecurity != "baseline" {
		t.Errorf("the spec became %+v", spec)
	}
}
