package plugin

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/doctor"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

// waitProblems waits until doctor's problems are these, each given as its check, a colon and part of its message.
func waitProblems(t *testing.T, env *testenv.Env, want ...string) (report doctor.Report) {
	t.Helper()
	testenv.Eventually(t, fmt.Sprintf("doctor to find %q", want), func() error {
		result := testenv.Run(t, command(t, env, "doctor", "-o", "json"))
		report = decode[doctor.Report](t, result.Stdout)
		problems := slices.DeleteFunc(slices.Clone(report.Findings), func(f doctor.Finding) bool { return f.Severity != doctor.Problem })
		same := slices.EqualFunc(problems, want, func(finding doctor.Finding, want string) bool {
			check, text, _ := strings.Cut(want, ": ")
			return finding.Check == check && strings.Contains(finding.Message, text)
		})
		if !same || result.ExitCode != min(len(want), 1)*exitUnwell {
			return fmt.Errorf("exit code %d, problems %+v %s", result.ExitCode, problems, result.Stderr)
		}
		return nil
	})
	return report
}

func TestDoctor(t *testing.T) {
	env.ApplyYAML(t, `
apiVersion: tenancy.fission.io/v1alpha1
kind: TenantProfile
metadata: {name: audited}
spec: {members: [{kind: Group, name: auditors, role: Viewer}]}`)
	active(t, "well-a", func(r *v1alpha1.TenantNamespace) { r.Spec.Profile = "audited" })
	active(t, "well-b")

	t.Run("a sound cluster", func(t *testing.T) {
		waitProblems(t, env)
		inOrder(t, run(t, env, 0, "doctor").Stdout, "✔ The controller runs", "✔ Fission runs in namespace fission, in dynamic mode",
			"every Active tenant its access (2 in all)", "No problems, 0 warnings.")
	})

	t.Run("roles that no longer grant", func(t *testing.T) {
		for _, name := range []string{"fission-builder-tenant-workload", "fission-tenancy-viewer"} {
			roles := env.Kube.RbacV1().ClusterRoles()
			var before *rbacv1.ClusterRole
			testenv.Update(t, roles, name, func(role *rbacv1.ClusterRole) {
				before = role.DeepCopy()
				role.AggregationRule = nil
				role.Rules = []rbacv1.PolicyRule{{APIGroups: []string{""}, Resources: []string{"configmaps"}, Verbs: []string{"get"}}}
			})
			defer testenv.Update(t, roles, name, func(role *rbacv1.ClusterRole) {
				role.Rules, role.AggregationRule = before.Rules, before.AggregationRule
			})
		}
		waitProblems(t, env,
			"access: well-a is Active, but ServiceAccount fission-builder cannot get packages.fission.io, Group auditors cannot list functions.fission.io.",
			"access: well-b is Active, but ServiceAccount fission-builder cannot get packages.fission.io.")
	})

	t.Run("clashes", func(t *testing.T) {
		for _, name := range []string{"well-a", "well-b"} {
			trust(t, name)
		}
		defer env.Kubectl(t, "delete", "httptriggers", "--all", "--all-namespaces")
		applyTrigger(t, "well-a", "item", `{relativeurl: "/items/{id}", methods: [GET, PUT]}`)
		applyTrigger(t, "well-b", "thing", `{relativeurl: "/items/{name}", method: GET}`)
		applyTrigger(t, "well-a", "web", `{relativeurl: /a, methods: [GET], createingress: true}`)
		applyTrigger(t, "well-b", "web", `{relativeurl: /b, methods: [GET], createingress: true}`)
		// Another method, or one name with no Ingress, is no clash. A host shadows a trigger that names none.
		applyTrigger(t, "well-b", "item", `{relativeurl: "/items/{id}", methods: [POST]}`)
		applyTrigger(t, "well-b", "hosted", `{host: b.example, relativeurl: /a, methods: [GET]}`)
		waitProblems(t, env, "routes: well-a/item, well-b/thing all claim GET /items/{}", "routes: well-b/hosted shadows well-a/web",
			"routes: well-a/web, well-b/web share the Ingress name web")
	})

	t.Run("objects with no TenantNamespace", func(t *testing.T) {
		env.Kubectl(t, "patch", "tns", "well-b", "--type=merge", `--patch={"spec":{"removalStrategy":"TrackOnly"}}`)
		env.DeleteTenant(t, "well-b")
		waitProblems(t, env, "orphans: well-b has no TenantNamespace, but has objects that the controller made: FissionTenant/well-b, NetworkPolicy/")
		run(t, env, 0, "onboard well-b")
		run(t, env, 0, "offboard well-b")
		waitProblems(t, env)
	})

	t.Run("the RoleBindings by which members upload, which belong to no tenant", func(t *testing.T) {
		env.Kubectl(t, "patch", "tns", "well-a", "--type=merge", `--patch={"spec":{"members":[{"kind":"User","name":"uploader","role":"Developer"}]}}`)
		defer env.Kubectl(t, "patch", "tns", "well-a", "--type=merge", `--patch={"spec":{"members":null}}`)
		env.WaitAllowed(t, testenv.Access{User: "uploader", Verb: "create", Resource: "services/proxy", Name: "storagesvc:80", Namespace: standin.Namespace})
		waitProblems(t, env)
	})

	t.Run("a pull Secret that is not there", func(t *testing.T) {
		active(t, "private", func(r *v1alpha1.TenantNamespace) {
			r.Spec.ServiceAccounts = &v1alpha1.ServiceAccounts{ImagePullSecrets: []v1alpha1.SecretReference{{Name: "opaque"}, {Name: "registry"}}}
		})
		env.Kubectl(t, "-n", "private", "create", "secret", "generic", "opaque")
		waitProblems(t, env, "secrets: Secret opaque, which does not exist or is no pull Secret in private", "secrets: Secret registry")
		env.Kubectl(t, "-n", "private", "delete", "secret", "opaque")
		for _, name := range []string{"opaque", "registry"} {
			env.Kubectl(t, "-n", "private", "create", "secret", "docker-registry", name, "--docker-username=u", "--docker-password=p")
		}
		waitProblems(t, env)
	})

	t.Run("a failed tenant", func(t *testing.T) {
		blockExecutor(t, "ill")
		env.CreateTenant(t, "ill")
		waitProblems(t, env, "tenants: ill is Failed (Conflict)")
	})

	t.Run("a fleet that has outgrown Fission's settings", func(t *testing.T) {
		for i := range 11 {
			active(t, fmt.Sprint("many-", i))
		}
		pollEvery := func(seconds string) string {
			env.Kubectl(t, "set", "env", "deployment/executor", "--namespace=fission", "OBJECT_REAPER_INTERVAL="+seconds)
			standin.MakeAvailable(t, env)
			return run(t, env, exitUnwell, "doctor").Stdout
		}
		inOrder(t, pollEvery("1"), "outgrown Fission's objectReaperInterval", "--set executor.objectReaperInterval=120")
		if report := pollEvery("120"); strings.Contains(report, "objectReaperInterval") {
			t.Errorf("the advice stays once it is followed:\n%s", report)
		}
	})
}
