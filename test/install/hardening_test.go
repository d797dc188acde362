package install

import (
	"fmt"
	"strings"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// Steps of the lifecycle tests that need other values than the defaults.

// allow is the label that an administrator sets, as the refusals give it.
const allow = v1alpha1.LabelAllowed + "=true"

func executorIn(namespace string) testenv.Access {
	return testenv.Access{User: testenv.ServiceAccountUser("fission", "fission-executor"), Verb: "create", Resource: "deployments.apps", Namespace: namespace}
}

// checkRevoking turns security.memberBindings off under a tenant that has members, and protects the namespace of another.
func (c cluster) checkRevoking() {
	t := c.t
	setDevelopers := func(names ...string) {
		var members []string
		for _, name := range names {
			members = append(members, fmt.Sprintf("{kind: User, name: %s, role: Developer}", name))
		}
		c.ApplyYAML(t, "{apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: shop}, spec: {members: ["+strings.Join(members, ",")+"]}}")
	}
	access := func(user string) testenv.Access {
		return testenv.Access{User: user, Verb: "create", Resource: "functions.fission.io", Namespace: "shop"}
	}
	controller := c.StartController(t)
	defer controller.Stop()
	setDevelopers("stays", "leaves", "replaced")
	c.CreateTenant(t, "late-system")
	c.WaitPhase(t, "shop", v1alpha1.PhaseActive)
	c.WaitPhase(t, "late-system", v1alpha1.PhaseActive)

	c.Helm(t, "upgrade", "fission-tenancy", "deploy/chart", "--namespace=fission-tenancy", "--reuse-values",
		"--set=security.memberBindings=false,security.protectedNamespaces={platform,openshift-*,*-system}")
	asControllerOf(t, c.Env).refused("security.memberBindings=false",
		update("RoleBinding", "shop/fission-tenancy-developer", "subjects: [{kind: User, name: stays}, {kind: Group, name: stays}]"))

	setDevelopers("stays", "replaced")
	c.WaitDenied(t, access("leaves"))
	c.WaitPhase(t, "shop", v1alpha1.PhaseActive)

	setDevelopers("stays", "new")
	c.WaitDenied(t, access("replaced"))
	if message := c.WaitPhase(t, "shop", v1alpha1.PhaseFailed).Status.Message; !strings.Contains(message, "security.memberBindings") {
		t.Errorf("a tenant with a new member says %q", message)
	}
	if c.Allowed(t, access("new")) || !c.Allowed(t, access("stays")) {
		t.Error("the new member has access, or the one who stays has lost it")
	}
}

// checkHardened sees that the two security values stop what they should, and no plain tenant.
func (c cluster) checkHardened() {
	t := c.t
	c.CreateNamespace(t, "platform", nil)
	w := asControllerOf(t, c.Env)
	w.refused(protected, create("ServiceAccount", "platform/fission-fetcher", ""))
	w.refused(protected, create("Namespace", "openshift-monitoring", ""), create("Namespace", "flux-system", ""))
	w.allowed(create("Namespace", "platform-team", ""), create("Namespace", "my-openshift-app", ""), create("Namespace", "flux-systems", ""))
	w.refused("attempting to grant", bind("team/fission-tenancy-owner", "fission-tenancy-owner", "{kind: User, name: dev}"))

	controller := c.StartController(t, func(config *controllers.Config) { config.ProtectedNamespaces = []string{"openshift-*", "*-system"} })
	defer controller.Stop()
	c.CreateTenant(t, "openshift-logging")
	c.WaitReason(t, "openshift-logging", v1alpha1.PhaseFailed, v1alpha1.ReasonNamespaceRefused)
	c.DeleteTenant(t, "openshift-logging")
	c.DeleteTenant(t, "late-system")
	c.WaitTenantGone(t, "late-system")
	c.WaitDenied(t, executorIn("late-system"))

	// This controller was not told of the namespace platform, so only the policy stops it.
	c.CreateTenant(t, "later")
	c.CreateTenant(t, "platform")
	c.WaitPhase(t, "later", v1alpha1.PhaseActive)
	if message := c.WaitPhase(t, "platform", v1alpha1.PhaseFailed).Status.Message; !strings.Contains(message, protected) {
		t.Errorf("the tenant of a protected namespace says %q", message)
	}
	c.DeleteTenant(t, "platform")
	c.WaitTenantGone(t, "platform")
}

// checkConfined turns security.allowedNamespacesOnly on as the manual says.
func (c cluster) checkConfined() {
	t := c.t
	c.CreateNamespace(t, "payroll", nil)
	c.follow("Confine an existing installation")
	w := asControllerOf(t, c.Env)
	w.refused("kubectl label namespace payroll "+allow,
		create("ServiceAccount", "payroll/fission-fetcher", ""),
		create("ResourceQuota", "payroll/fission-tenancy", ""),
		bind("payroll/fission-fetcher", "fission-tenancy-fetcher", account("payroll", "fission-fetcher")),
		patch("Namespace", "payroll", newLabel),
	)
	w.refused("only on a namespace that it creates", patch("Namespace", "payroll", allowedLabel))
	w.allowed(create("ResourceQuota", "team/fission-tenancy", ""))

	controller := c.StartController(t)
	c.CreateTenant(t, "made")
	c.CreateTenant(t, "payroll")
	c.WaitPhase(t, "made", v1alpha1.PhaseActive)
	if message := c.WaitPhase(t, "payroll", v1alpha1.PhaseFailed).Status.Message; !strings.Contains(message, "kubectl label namespace payroll "+allow) {
		t.Errorf("the tenant of a namespace that is not allowed says %q", message)
	}
	c.Kubectl(t, "label", "namespace", "payroll", allow)
	c.WaitPhase(t, "payroll", v1alpha1.PhaseActive)

	// Access can still be taken away once the label is gone.
	c.Kubectl(t, "label", "namespace", "payroll", "tenancy.fission.io/allowed-")
	w.refused(allow, patch("Namespace", "payroll", newLabel), create("ResourceQuota", "payroll/fission-tenancy", ""))
	c.DeleteTenant(t, "payroll")
	c.WaitTenantGone(t, "payroll")
	c.WaitDenied(t, executorIn("payroll"))
	controller.Stop()

	c.ApplyFile(t, "test/install/testdata/crds.yaml")
	c.ApplyYAML(t, "{apiVersion: fission.io/v1, kind: FissionTenant, metadata: {name: theirs}, spec: {namespace: payroll}}")
	w.refused("kubectl label namespace payroll "+allow, create("FissionTenant", "new", "spec: {namespace: payroll}"), remove("FissionTenant", "theirs"))
	w.allowed(create("FissionTenant", "new", "spec: {namespace: made}"))
}

// checkPreviewPolicies sees what the chart value previews.enabled adds to the controller's writes, and no more.
func (c cluster) checkPreviewPolicies() {
	w := asControllerOf(c.t, c.Env)
	about := func(kind string) write {
		return create("Event", "kube-public/a", "involvedObject: {kind: "+kind+", namespace: kube-public, name: a}")
	}
	w.refused("only Events about TenantClaims", about("Pod"))
	w.refused("may set only state", create("TenantNamespace", "new", strings.Replace(preview, "team: pay", "podSecurity: privileged", 1)))
	w.allowed(about("TenantClaim"), create("TenantNamespace", "new", preview))
}
