package plugin

import (
	"testing"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

func TestSuspendAndResume(t *testing.T) {
	t.Parallel()
	apply(t, "TenantProfile unpaid {allowLabelSelection: true, members: [{kind: User, name: debtor, role: Developer}]}")
	env.CreateNamespace(t, "unpaid", map[string]string{v1alpha1.LabelManaged: "true", v1alpha1.LabelProfile: "unpaid"})
	env.WaitPhase(t, "unpaid", v1alpha1.PhaseActive)
	standin.ApplyFunction(t, env, "unpaid", "cart")
	standin.ApplyTrigger(t, env, "unpaid", "cart", "cart")
	target := func() string {
		return env.Kubectl(t, "-n", "unpaid", "get", "httptrigger", "cart", "-o", "jsonpath={.spec.functionref.name}")
	}

	inOrder(t, run(t, env, 0, "suspend unpaid").Stdout, "unpaid: TenantNamespace updated", "unpaid: Suspended")
	if target() == "cart" {
		t.Error("suspend returned while the route was served")
	}
	inOrder(t, run(t, env, 0, "status unpaid").Stdout, "⏸ unpaid: Suspended\n", "✔ RoleBinding/fission-tenancy-developer", "Guardrails in force")
	inOrder(t, run(t, env, 0, "onboard unpaid --dry-run").Stderr, "unpaid is suspended, and this resumes it")

	inOrder(t, run(t, env, 0, "resume unpaid").Stdout, "unpaid: TenantNamespace updated", "unpaid: Active")
	if tenant := env.Tenant(t, "unpaid"); target() != "cart" || !marks.Enrolled(tenant) || tenant.Spec.Profile != "" {
		t.Errorf("the route leads to %s, and the tenant came back as %+v", target(), tenant)
	}
	inOrder(t, run(t, env, 0, "resume unpaid").Stdout, "unpaid: TenantNamespace unchanged")

	run(t, env, 0, "offboard unpaid --wait=false")
	for _, verb := range []string{"suspend", "resume"} {
		inOrder(t, run(t, env, exitError, verb+" unpaid unpiad").Stderr, "unpaid is offboarded", `"unpiad" is not a tenant`, "Nothing was changed")
	}
}
