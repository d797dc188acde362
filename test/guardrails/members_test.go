package guardrails_test

import (
	"slices"
	"strings"
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

func readFunctions(user, namespace string) testenv.Access {
	return testenv.Access{User: user, Verb: "list", Resource: "functions.fission.io", Namespace: namespace}
}

func TestWhatEachRoleMayDo(t *testing.T) {
	t.Parallel()
	const name = "roles"
	applyActive(t, name, `
  members:
  - {kind: ServiceAccount, name: dashboard, namespace: tools, role: Viewer}
  - {kind: Group, name: devs, role: Developer}
  - {kind: User, name: "lead: of, the \"team\"", role: Owner}`)
	const viewer, developer, owner, nobody = 0, 1, 2, 3
	members := []testenv.Access{
		viewer:    {User: testenv.ServiceAccountUser("tools", "dashboard")},
		developer: {User: "someone", Groups: []string{"devs"}},
		owner:     {User: `lead: of, the "team"`},
	}
	const fission = "functions.fission.io packages.fission.io environments.fission.io httptriggers.fission.io timetriggers.fission.io " +
		"messagequeuetriggers.fission.io kuberneteswatchtriggers.fission.io canaryconfigs.fission.io"
	rights := []struct {
		from             int
		verbs, resources string
	}{
		{viewer, "get list watch", fission + " pods"},
		{viewer, "get", "pods/log"},
		{developer, "create update delete", fission},
		{developer, "update", "packages.fission.io/status canaryconfigs.fission.io/status"},
		{developer, "get", "secrets configmaps"},
		{owner, "list watch create update delete", "secrets configmaps"},
		{nobody, "create update patch delete", "resourcequotas limitranges networkpolicies.networking.k8s.io rolebindings.rbac.authorization.k8s.io " +
			"roles.rbac.authorization.k8s.io namespaces serviceaccounts pods deployments.apps fissiontenants.fission.io " +
			"tenantnamespaces.tenancy.fission.io tenantprofiles.tenancy.fission.io"},
		{nobody, "create", "pods/exec pods/attach pods/portforward serviceaccounts/token"},
		{nobody, "impersonate", "serviceaccounts"},
	}
	for role, access := range members {
		access.Verb, access.Resource, access.Namespace = "get", "pods", name
		env.WaitAllowed(t, access)
		for _, right := range rights {
			for _, access.Verb = range strings.Fields(right.verbs) {
				for _, access.Resource = range strings.Fields(right.resources) {
					for _, access.Namespace = range []string{name, "default"} {
						if want := role >= right.from && access.Namespace == name; env.Allowed(t, access) != want {
							t.Errorf("%+v: want allowed=%t", access, want)
						}
					}
				}
			}
		}
	}
}

func TestMembersLoseAccess(t *testing.T) {
	t.Parallel()
	const name = "leavers"
	applyActive(t, name, "{members: [{kind: User, name: a, role: Owner}, {kind: User, name: b, role: Owner}]}")
	env.WaitAllowed(t, readFunctions("a", name))

	applyActive(t, name, "{members: [{kind: User, name: b, role: Viewer}]}")
	env.WaitDenied(t, readFunctions("a", name))
	env.WaitDenied(t, testenv.Access{User: "b", Verb: "get", Resource: "secrets", Namespace: name})
	env.WaitAllowed(t, readFunctions("b", name))
	expect.Equal(t, []string{"viewer"}, guardrailObjects(t, name))

	bindings := env.Kube.RbacV1().RoleBindings(name)
	testenv.Update(t, bindings, "fission-tenancy-viewer", func(binding *rbacv1.RoleBinding) {
		binding.Subjects = append(binding.Subjects, rbacv1.Subject{Kind: rbacv1.UserKind, Name: "a"})
	})
	testenv.Eventually(t, "the subject added by hand to go", func() error {
		binding, err := bindings.Get(t.Context(), "fission-tenancy-viewer", get)
		testenv.Must(t, err)
		return expect.Diff(false, slices.ContainsFunc(binding.Subjects, func(s rbacv1.Subject) bool { return s.Name == "a" }))
	})
}

func TestMembersLoseAccessInANamespaceThatWasProtectedSince(t *testing.T) {
	const name = "protected-since"
	applyActive(t, name, "{members: [{kind: User, name: a, role: Owner}, {kind: User, name: b, role: Owner}, {kind: User, name: c, role: Viewer}]}")
	env.WaitAllowed(t, readFunctions("c", name))
	whileStopped(func() {
		controller := env.StartController(t, func(config *controllers.Config) { config.ProtectedNamespaces = []string{name} })
		defer controller.Stop()
		applyTenant(t, name, "{quota: {pods: 1}, members: [{kind: User, name: b, role: Owner}, {kind: User, name: d, role: Owner}]}")
		env.WaitReason(t, name, v1alpha1.PhaseFailed, v1alpha1.ReasonNamespaceRefused)
		env.WaitDenied(t, readFunctions("a", name))
		env.WaitDenied(t, readFunctions("c", name))
		expect.Equal(t, true, env.Allowed(t, readFunctions("b", name)))
		expect.Equal(t, false, env.Allowed(t, readFunctions("d", name)))
		expect.Equal(t, []string{"owner"}, guardrailObjects(t, name))
	})
}

func TestForeignBindingServesOnlyWithTheSameMembers(t *testing.T) {
	t.Parallel()
	const name = "foreign-members"
	env.CreateNamespace(t, name, nil)
	env.Kubectl(t, "create", "rolebinding", "fission-tenancy-owner", "-n", name, "--clusterrole=fission-tenancy-owner", "--user=b", "--user=a")
	applyActive(t, name, "{members: [{kind: User, name: a, role: Owner}, {kind: User, name: b, role: Owner}]}")

	applyTenant(t, name, "{members: [{kind: User, name: a, role: Owner}]}")
	waitFailed(t, name, v1alpha1.ReasonConflict, "RoleBinding foreign-members/fission-tenancy-owner")
	expect.Equal(t, nil, proxy.Requests(faultproxy.Match{Verb: faultproxy.Write, Namespace: name, Name: "fission-tenancy-owner"}))

	env.Kubectl(t, "delete", "rolebinding", "fission-tenancy-owner", "-n", name)
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
	env.WaitDenied(t, readFunctions("b", name))
}

func TestMissingMemberRoleFails(t *testing.T) {
	const name = "no-role"
	applyActive(t, name, "{members: [{kind: User, name: a, role: Viewer}]}")
	testenv.Must(t, env.Kube.RbacV1().ClusterRoles().Delete(t.Context(), "fission-tenancy-viewer", metav1.DeleteOptions{}))
	waitFailed(t, name, v1alpha1.ReasonClusterRoleMissing, "fission-tenancy-viewer")

	// Or the member would have access again as soon as the role is back.
	applyActive(t, name, "{}")
	expect.Equal(t, nil, guardrailObjects(t, name))
	env.Install(t)
}

// BenchmarkMemberRemoval times from applying a spec without a member until the API server refuses that member.
func BenchmarkMemberRemoval(b *testing.B) {
	const name = "bench-members"
	for b.Loop() {
		b.StopTimer()
		applyActive(b, name, "{members: [{kind: User, name: a, role: Owner}]}")
		env.WaitAllowed(b, readFunctions("a", name))
		b.StartTimer()
		applyTenant(b, name, "{}")
		env.WaitDenied(b, readFunctions("a", name))
	}
}
