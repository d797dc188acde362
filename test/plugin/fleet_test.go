package plugin

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/access"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/usage"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// manifests turns each line, such as "TenantProfile small {quota: {pods: 5}}", into a YAML document.
func manifests(lines string) string {
	var text strings.Builder
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		words := strings.SplitN(strings.TrimSpace(line), " ", 3)
		text.WriteString("---\napiVersion: tenancy.fission.io/v1alpha1\nkind: " + words[0] + "\nmetadata: {name: " + words[1] + "}\nspec: " + words[2] + "\n")
	}
	return text.String()
}

// apply runs kubectl apply, as a user would.
func apply(t *testing.T, lines string, flags ...string) {
	t.Helper()
	kubectlWith(t, manifests(lines), append([]string{"apply"}, flags...)...)
}

// kubectlWith gives kubectl manifests on standard input.
func kubectlWith(t *testing.T, text string, args ...string) {
	t.Helper()
	if result := env.TryKubectl(t, text, append(args, "-f", "-")...); result.ExitCode != 0 {
		t.Fatal(result.Stderr)
	}
}

// sameWords compares two texts, whatever their columns' widths.
func sameWords(t *testing.T, got, want string) {
	t.Helper()
	words := func(text string) (lines []string) {
		for line := range strings.Lines(strings.TrimSpace(text)) {
			lines = append(lines, strings.Join(strings.Fields(line), " "))
		}
		return lines
	}
	if diff := cmp.Diff(words(want), words(got)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

// usePods plays the quota controller.
func usePods(t *testing.T, namespace, pods string) {
	t.Helper()
	quotas := env.Kube.CoreV1().ResourceQuotas(namespace)
	quota, err := quotas.Get(t.Context(), "fission-tenancy", metav1.GetOptions{})
	testenv.Must(t, err)
	quota.Status = corev1.ResourceQuotaStatus{Hard: quota.Spec.Hard, Used: corev1.ResourceList{corev1.ResourcePods: resource.MustParse(pods)}}
	_, err = quotas.UpdateStatus(t.Context(), quota, metav1.UpdateOptions{})
	testenv.Must(t, err)
}

func TestAskingTheFleet(t *testing.T) {
	t.Parallel()
	blockExecutor(t, "pay-ill")
	apply(t, `
		TenantProfile paying {quota: {pods: 10}, networkIsolation: Isolated, podSecurity: baseline, members: [{kind: Group, name: "cn=audit,o=x", role: Viewer}]}
		TenantTeam pay {budget: {pods: 50}, members: [{kind: Group, name: payers, role: Developer}, {kind: User, name: ada, role: Owner}]}
		TenantNamespace pay-dev {team: pay, profile: paying}
		TenantNamespace pay-ill {team: pay, profile: paying}
		TenantNamespace pay-prod {team: pay, profile: paying, quota: {pods: 20}, unset: [podSecurity], routes: {hosts: [pay.example.com]}, members: [{kind: User, name: ada, role: Owner}]}`)
	env.Kubectl(t, "label", "tns", "pay-prod", "stage=pay-live")
	env.WaitPhase(t, "pay-dev", v1alpha1.PhaseActive)
	env.WaitPhase(t, "pay-prod", v1alpha1.PhaseActive)
	ill := env.WaitReason(t, "pay-ill", v1alpha1.PhaseFailed, v1alpha1.ReasonConflict)
	usePods(t, "pay-dev", "9")
	usePods(t, "pay-prod", "5")

	t.Run("status selects", func(t *testing.T) {
		sameWords(t, run(t, env, 0, "status -l stage=pay-live").Stdout, "✔ pay-prod: Active (Provisioned)")
		sameWords(t, run(t, env, exitUnwell, "status --team pay --unhealthy").Stdout, `
			✘ pay-ill: Failed (Conflict)
			└─ ✘ executor: Conflict
			   │ `+ill.Status.Message+`
			   └─ ✘ RoleBinding/fission-executor-workload: Wrong (binds ClusterRole "view", not ClusterRole "fission-executor-tenant-workload")`)
		inOrder(t, run(t, env, 0, "status -l stage=pay-live --unhealthy").Stderr, "No tenant needs attention (1 in all)")
		inOrder(t, run(t, env, 0, "status --team pya").Stderr, "No tenant matches")
		sameWords(t, run(t, env, 0, "status --team pya -o yaml").Stdout, "tenants: []")
	})

	t.Run("status NAME", func(t *testing.T) {
		_, details, _ := strings.Cut(run(t, env, 0, "status pay-prod").Stdout, "FissionTenant/pay-prod\n")
		sameWords(t, details, `
			Team: pay
			Profile: paying
			Routes: pay.example.com
			URL: http://pay.example.com
			Quota in use:
			  pods 5/20
			Guardrails in force:
			  members.ada                    Owner (User)       from tenant
			  members.cn=audit,o=x           Viewer (Group)     from profile paying
			  members.payers                 Developer (Group)  from team pay
			  networkIsolation               Isolated           from profile paying
			  quota.pods                     20                 from tenant
			  routes.hosts.pay.example.com   pay.example.com    from tenant
			  unset                          podSecurity        from tenant`)
	})

	t.Run("status as a Viewer", func(t *testing.T) {
		const viewer = " --as=eve --as-group=cn=audit,o=x"
		testenv.Eventually(t, "the members' view", func() error {
			return outputHas(testenv.Run(t, command(t, env, strings.Fields("status pay-prod pay-ill"+viewer)...)), "pay-ill: Failed", "pay-prod: Active")
		})
		result := run(t, env, 0, "status pay-prod"+viewer)
		inOrder(t, result.Stdout, "✔ pay-prod: Active", "Routes: pay.example.com", "pods", "5/20")
		if result.Stderr != "" {
			t.Errorf("a Viewer is warned: %s", result.Stderr)
		}
		inOrder(t, run(t, env, exitUnwell, "status pay-ill"+viewer).Stdout, "Failed (Conflict)", "fission-executor-workload")

		active(t, "not-hers")
		other, none := run(t, env, exitError, "status not-hers"+viewer).Stderr, run(t, env, exitError, "status not-there"+viewer).Stderr
		if strings.ReplaceAll(other, "not-hers", "not-there") != none {
			t.Errorf("a Viewer can tell which tenants exist:\n%s%s", other, none)
		}
	})

	t.Run("usage", func(t *testing.T) {
		sameWords(t, run(t, env, 0, "usage --team pay").Stdout, `
			TENANT    TEAM  FULLEST  USED/LIMIT
			pay-dev   pay   90%      pods 9/10
			pay-ill   pay   -        pods ?/10
			pay-prod  pay   25%      pods 5/20

			TEAM  TENANTS  RESOURCE  USED  LIMIT  BUDGET
			pay   3        pods      14    40     50`)
		for _, format := range []string{"json", "yaml"} {
			report := decode[usage.Report](t, run(t, env, 0, "usage -l stage=pay-live -o "+format).Stdout)
			if len(report.Tenants) != 1 || report.Tenants[0].Resources[0].Used.Value() != 5 || report.Teams[0].Resources[0].Used.Value() != 14 {
				t.Errorf("%s: %+v", format, report)
			}
		}
	})

	t.Run("access", func(t *testing.T) {
		env.Kubectl(t, "-n", "pay-prod", "create", "rolebinding", "oncall", "--clusterrole=fission-tenancy-owner", "--serviceaccount=ops:pager")
		sameWords(t, run(t, env, 0, "access pay-prod").Stdout, `
			TENANT    ROLE       KIND            NAME                             FROM
			pay-prod  Owner      ServiceAccount  system:serviceaccount:ops:pager  RoleBinding oncall
			pay-prod  Owner      User            ada                              tenant, team pay
			pay-prod  Developer  Group           payers                           team pay
			pay-prod  Viewer     Group           cn=audit,o=x                     profile paying`)
		for flags, want := range map[string]int{
			"--user ada": 3, "--group ada": 0, "--user ada --group cn=audit,o=x": 6, "--user system:serviceaccount:ops:pager": 1, "--group payers -l stage=pay-live": 1,
		} {
			if grants := decode[struct{ Grants []access.Grant }](t, run(t, env, 0, "access -o json "+flags).Stdout).Grants; len(grants) != want {
				t.Errorf("%s gave %+v", flags, grants)
			}
		}
	})

	t.Run("access shows any role (scenario 94)", func(t *testing.T) {
		env.Kubectl(t, "-n", "pay-dev", "create", "rolebinding", "legacy", "--clusterrole=edit", "--user=bob")
		env.Kubectl(t, "-n", "pay-ill", "create", "rolebinding", "robots", "--role=deployer", "--group=system:serviceaccounts:ci")
		sameWords(t, run(t, env, 0, "access --team pay --user bob --user system:serviceaccount:ci:runner").Stdout, `
			TENANT   ROLE              KIND   NAME                       FROM
			pay-dev  ClusterRole/edit  User   bob                        RoleBinding legacy
			pay-ill  Role/deployer     Group  system:serviceaccounts:ci  RoleBinding robots`)
	})

	t.Run("no request is about one tenant", func(t *testing.T) {
		proxy := env.Proxy(t)
		kubeconfig := " --kubeconfig " + testenv.Kubeconfig(t, proxy.Config(env.Plane.Config()))
		for _, line := range []string{"status --expand", "usage", "access", "import", "doctor", "diff -f examples/guardrails/profiles.yaml"} {
			proxy.Reset()
			testenv.Run(t, command(t, env, strings.Fields(line+kubeconfig)...))
			reads := proxy.Requests(faultproxy.Match{Verb: faultproxy.Read})
			if len(reads) == 0 || slices.ContainsFunc(reads, func(r faultproxy.Request) bool { return strings.Contains(r.Namespace+r.Name, "pay-") }) {
				t.Errorf("%s read %v", line, reads)
			}
		}
	})
}

func TestStatusShowsAnEmbeddedComponentsFailure(t *testing.T) {
	t.Parallel()
	active(t, "reported")
	env.ApplyYAML(t, `
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  namespace: fission-tenancy
  name: billing-0
  labels: {tenancy.fission.io/reporter: "true"}
  annotations: {tenancy.fission.io/components: billing}
spec: {holderIdentity: billing-0, leaseDurationSeconds: 3600, renewTime: "`+metav1.NowMicro().UTC().Format(metav1.RFC3339Micro)+`"}`)
	env.Kubectl(t, "patch", "tns", "reported", "--subresource=status", "--type=merge",
		`--patch={"status":{"reports":[{"component":"billing","instance":"billing-0","state":"Failed","message":"no ledger","observedGeneration":1}]}}`)

	inOrder(t, run(t, env, exitUnwell, "status reported").Stdout, "reported: Active", "✘ billing report of billing-0: Failed (no ledger)")
}

func TestANamespaceThatItsLabelEnrolledMayGo(t *testing.T) {
	t.Parallel()
	env.CreateNamespace(t, "passing", map[string]string{v1alpha1.LabelManaged: "true"})
	env.WaitPhase(t, "passing", v1alpha1.PhaseActive)
	active(t, "lasting")
	for _, name := range []string{"passing", "lasting"} {
		env.DeleteNamespace(t, name)
		env.WaitReason(t, name, v1alpha1.PhasePending, v1alpha1.ReasonNamespaceTerminating)
		// This control plane has no namespace controller.
		namespace, err := env.Kube.CoreV1().Namespaces().Get(t.Context(), name, metav1.GetOptions{})
		testenv.Must(t, err)
		namespace.Spec.Finalizers = nil
		_, err = env.Kube.CoreV1().Namespaces().Finalize(t.Context(), namespace, metav1.UpdateOptions{})
		testenv.Must(t, err)
		env.WaitReason(t, name, v1alpha1.PhaseRemoved, v1alpha1.ReasonNamespaceDeleted)
	}
	run(t, env, 0, "status passing")
	run(t, env, exitUnwell, "status lasting")
	if out := run(t, env, exitUnwell, "doctor").Stdout; strings.Contains(out, "passing is") || !strings.Contains(out, "✘ lasting is") {
		t.Errorf("doctor printed\n%s", out)
	}
}
