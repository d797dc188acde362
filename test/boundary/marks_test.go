package boundary_test

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/boundary"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

func TestNobodyButTheControllerChangesTheMarks(t *testing.T) {
	t.Parallel()
	const tenant, refusal = "marked", "only the tenant controller may change"
	onboard(t, tenant, "")
	env.ApplyYAML(t, `
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRole, metadata: {name: namespaces},
  rules: [{apiGroups: [""], resources: [namespaces, namespaces/status], verbs: [create, patch]}]}
---
{apiVersion: rbac.authorization.k8s.io/v1, kind: ClusterRoleBinding, metadata: {name: namespaces},
  roleRef: {kind: ClusterRole, name: namespaces}, subjects: [{kind: User, name: labeller}]}`)
	env.WaitAllowed(t, testenv.Access{User: "labeller", Verb: "patch", Resource: "namespaces"})
	labeller, namespace := named(env, "labeller").trying(), object{kind: "Namespace", name: tenant}

	for _, metadata := range []string{
		`{"annotations": {"tenancy.fission.io/routes": "*"}}`, `{"annotations": {"tenancy.fission.io/routes": null}}`,
		`{"annotations": {"tenancy.fission.io/pod-security": "privileged"}}`, `{"annotations": {"tenancy.fission.io/stopped": "Suspended"}}`,
		`{"labels": {"tenancy.fission.io/tenant": null}}`, `{"annotations": null}`,
	} {
		for who, u := range map[string]user{"whoever may label": labeller, "an administrator": admin.trying()} {
			await(t, who+" to be refused "+metadata, func() error { return u.patch(t, namespace, `{"metadata": `+metadata+`}`) }, refusal)
			expectVerdict(t, who+" through the status", u.patch(t, namespace, `{"metadata": `+metadata+`}`, "status"), refusal)
		}
	}
	expectVerdict(t, "another label", labeller.patch(t, namespace, `{"metadata": {"labels": {"team": "a"}, "annotations": {"cost": "a"}}}`), "")

	born := object{kind: "Namespace", name: "forged", meta: `labels: {tenancy.fission.io/tenant: forged}, annotations: {tenancy.fission.io/routes: "*"}`}
	expectVerdict(t, "a new namespace with marks", labeller.apply(t, born), refusal)
	expectVerdict(t, "a restored namespace", admin.trying().apply(t, born), "")
}

func TestMarksCopiedToANamespaceOfAnotherNameGrantNothing(t *testing.T) {
	t.Parallel()
	const copied = "copied"
	testenv.Must(t, admin.apply(t, object{kind: "Namespace", name: copied, meta: `labels: {tenancy.fission.io/tenant: original}, annotations: {tenancy.fission.io/routes: /original}`}))
	grant(t, "member", "fission-tenancy-developer", copied, "create", "httptriggers.fission.io")
	await(t, "a trigger", func() error { return admit(t, copied, "{relativeurl: /original}") }, "is no tenant")
	onboard(t, "original", "")
	onboard(t, copied, "")
	await(t, "a trigger", func() error { return admit(t, copied, "{relativeurl: /original}") }, "the paths under /copied")
}

func TestATenantThatWasNeverServedLeavesNoMarks(t *testing.T) {
	t.Parallel()
	for tenant, state := range map[string]v1alpha1.State{"born-offboarded": v1alpha1.StateOffboarded, "born-suspended": v1alpha1.StateSuspended} {
		env.CreateNamespace(t, tenant, nil)
		env.CreateTenant(t, tenant, func(created *v1alpha1.TenantNamespace) { created.Spec.State = state })
		env.WaitPhase(t, tenant, v1alpha1.PhaseRemoved)
		deleteTenant(t, tenant)
		namespace, err := env.Kube.CoreV1().Namespaces().Get(t.Context(), tenant, metav1.GetOptions{})
		testenv.Must(t, err)
		if len(namespace.Annotations) > 0 || namespace.Labels[v1alpha1.LabelTenant] != "" {
			t.Errorf("namespace %s is left with %v and %v", tenant, namespace.Labels, namespace.Annotations)
		}
	}
}

func TestAnOffboardedTenantLeavesNoMarksUnderTrackOnly(t *testing.T) {
	const tenant = "let-go"
	onboard(t, tenant, "")
	env.SetState(t, tenant, v1alpha1.StateOffboarded)
	env.WaitPhase(t, tenant, v1alpha1.PhaseRemoved)
	whileStopped(func() {
		env.Kubectl(t, "patch", "tns", tenant, "--type=merge", `--patch={"spec":{"removalStrategy":"TrackOnly"}}`)
		env.DeleteTenant(t, tenant)
	})
	env.WaitTenantGone(t, tenant)
	expect.Equal(t, "", env.Kubectl(t, "get", "namespace", tenant, "--output=jsonpath={.metadata.annotations}"))
}

func TestTheBoundaryCostsANewTenantTwoWritesAndASettledOneNone(t *testing.T) {
	const tenant = "frugal"
	proxy.Reset()
	t.Cleanup(func() { deleteTenant(t, tenant) })
	env.CreateTenant(t, tenant)
	env.WaitPhase(t, tenant, v1alpha1.PhaseActive)
	expect.Equal(t, 2, len(proxy.Requests(faultproxy.Match{Verb: "create", Resource: "networkpolicies", Namespace: tenant})))
	expect.Equal(t, 0, len(proxy.Requests(faultproxy.Match{Verb: "patch", Resource: "namespaces", Name: tenant})))

	// A later tenant turns Active only after the new leader has been through the first.
	before := env.Tenant(t, tenant).ResourceVersion
	whileStopped(func() {})
	onboard(t, "frugal-later", "")
	expect.Equal(t, 0, len(proxy.Requests(faultproxy.Match{Namespace: tenant}))+len(proxy.Requests(faultproxy.Match{Name: tenant})))
	expect.Equal(t, before, env.Tenant(t, tenant).ResourceVersion)
}

func TestDoctorKnowsEveryPolicyOfTheBoundary(t *testing.T) {
	t.Parallel()
	for _, name := range boundary.Policies {
		policy, err := env.Kube.AdmissionregistrationV1().ValidatingAdmissionPolicies().Get(t.Context(), name, metav1.GetOptions{})
		testenv.Must(t, err)
		if policy.Spec.FailurePolicy == nil || *policy.Spec.FailurePolicy != "Fail" {
			t.Errorf("%s fails open", name)
		}
	}
}
