package plugin

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/inspect"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

type statusOutput struct{ Tenants []inspect.Tenant }

func TestStatusTree(t *testing.T) {
	t.Parallel()
	active(t, "tree", func(r *v1alpha1.TenantNamespace) { r.Spec.NetworkIsolation = "Isolated" })
	const want = `✔ tree: Active (Provisioned)
├─ ✔ executor
│  ├─ ✔ ServiceAccount/fission-fetcher
│  ├─ ✔ RoleBinding/fission-fetcher
│  ├─ ✔ RoleBinding/fission-fetcher-websocket
│  ├─ ✔ RoleBinding/fission-executor-workload
│  └─ ✔ Secret/fission-internal-auth-keys
├─ ✔ router
├─ ✔ buildermgr
│  ├─ ✔ ServiceAccount/fission-builder
│  ├─ ✔ RoleBinding/fission-builder
│  ├─ ✔ RoleBinding/fission-buildermgr-workload
│  └─ ✔ Secret/fission-internal-auth-keys
├─ ✔ guardrails
│  ├─ ✔ NetworkPolicy/fission-tenancy-functions
│  ├─ ✔ NetworkPolicy/fission-tenancy-builders
│  └─ ✔ NetworkPolicy/fission-tenancy
└─ ✔ FissionTenant/tree
Routes: /tree
URL: http://router.fission/tree
Guardrails in force:
  networkIsolation   Isolated   from tenant
`
	if diff := cmp.Diff(want, run(t, env, 0, "status tree").Stdout); diff != "" {
		t.Error(diff)
	}
	inOrder(t, run(t, env, exitError, "status tree nobody").Stderr, `"nobody" is not a tenant`)
}

func TestStatusNamesTheObjectAndTheCause(t *testing.T) {
	t.Parallel()
	active(t, "sound")
	blockExecutor(t, "broken")
	env.CreateTenant(t, "broken")
	tenant := env.WaitReason(t, "broken", v1alpha1.PhaseFailed, v1alpha1.ReasonConflict)

	out := run(t, env, exitUnwell, "status").Stdout
	inOrder(t, out, "✘ broken: Failed (Conflict)", "✘ executor: Conflict", tenant.Status.Message,
		`✘ RoleBinding/fission-executor-workload: Wrong (binds ClusterRole "view", not ClusterRole "fission-executor-tenant-workload")`,
		"✔ sound: Active (Provisioned)\n")
	if strings.Contains(out, "FissionTenant/broken") {
		t.Errorf("an object that is held back on purpose shows as a fault:\n%s", out)
	}
	if strings.Contains(out, "FissionTenant/sound") {
		t.Errorf("a healthy tenant takes more than a line:\n%s", out)
	}

	for _, format := range []string{"json", "yaml"} {
		tenants := decode[statusOutput](t, run(t, env, exitUnwell, "status broken sound -o "+format).Stdout).Tenants
		faulty := slices.ContainsFunc(tenants[0].Faults(), func(o inspect.Object) bool { return o.Name == "fission-executor-workload" })
		if tenants[0].Healthy || !faulty || !tenants[1].Healthy {
			t.Errorf("%s: %+v", format, tenants)
		}
	}
}

func TestAUserWhoMayReadOneRecord(t *testing.T) {
	t.Parallel()
	active(t, "mine")
	env.Kubectl(t, "create", "clusterrole", "read-mine", "--verb=get", "--resource=tenantnamespaces", "--resource-name=mine")
	env.Kubectl(t, "create", "clusterrolebinding", "read-mine", "--clusterrole=read-mine", "--user=reader")
	env.WaitAllowed(t, testenv.Access{User: "reader", Verb: "get", Resource: "tenantnamespaces.tenancy.fission.io", Name: "mine"})

	result := run(t, env, 0, "status mine --as=reader")
	inOrder(t, result.Stdout, "✔ mine: Active", "✔ executor")
	inOrder(t, result.Stderr, "objects are not shown, since you may not read them")
	for _, line := range []string{"offboard mine", "doctor", "import"} {
		inOrder(t, run(t, env, exitError, line+" --as=reader").Stderr, "error: ", `User "reader" cannot`)
	}
}

func TestAMemberSeesTheTenantOfTheirContext(t *testing.T) {
	t.Parallel()
	env.ApplyYAML(t, "{apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: ours}, spec: {members: [{kind: User, name: grace, role: Viewer}]}}")
	env.WaitPhase(t, "ours", v1alpha1.PhaseActive)
	inContext := func(namespace string) string {
		path := testenv.Kubeconfig(t, env.Plane.Config())
		env.Kubectl(t, "config", "set-context", "--current", "--namespace="+namespace, "--kubeconfig="+path)
		return " --as=grace --kubeconfig=" + path
	}
	ours := inContext("ours")
	testenv.Eventually(t, "the member's status", func() error {
		return outputHas(testenv.Run(t, command(t, env, strings.Fields("status"+ours)...)), "✔ ours: Active", "Routes: /ours")
	})
	inOrder(t, run(t, env, 0, "status -n ours"+inContext("default")).Stdout, "✔ ours: Active")

	for line, want := range map[string]string{
		"status" + inContext(""):            "not a member of default, or there is no such tenant. Name your tenant",
		"status" + inContext("kube-system"): "your context has the namespace kube-system",
		"status theirs" + ours:              "not a member of theirs",
	} {
		if said := run(t, env, exitError, line).Stderr; !strings.Contains(said, want) || strings.Contains(strings.ToLower(said), "forbidden") {
			t.Errorf("%s says %q, want %q", line, said, want)
		}
	}
}
