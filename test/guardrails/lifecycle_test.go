package guardrails_test

import (
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

func hasGuardrails(tenant *v1alpha1.TenantNamespace) bool {
	return meta.FindStatusCondition(tenant.Status.Conditions, v1alpha1.ConditionGuardrailsReady) != nil
}

// writes counts the controller's writes for a tenant, by verb and resource. It leaves
// out the status, which a sync on a loaded machine writes more than once.
func writes(tenant string) map[string]int {
	counts := map[string]int{}
	for _, request := range proxy.Requests(faultproxy.Match{Tenant: tenant, Verb: faultproxy.Write}) {
		counts[request.Verb+" "+request.Resource]++
	}
	delete(counts, "patch tenantnamespaces/status")
	return counts
}

func TestNoGuardrailsCostNoRequests(t *testing.T) {
	t.Parallel()
	const name = "plain"
	env.CreateNamespace(t, name, nil)
	expect.Equal(t, false, hasGuardrails(applyActive(t, name, "{quota: {}, members: []}")))
	env.DeleteTenant(t, name)
	env.WaitTenantGone(t, name)

	expect.Equal(t, nil, proxy.Requests(faultproxy.Match{Tenant: name, If: func(r faultproxy.Request) bool {
		return slices.Contains([]string{"resourcequotas", "limitranges"}, r.Resource) ||
			slices.Contains([]string{"fission-tenancy-owner", "fission-tenancy-developer", "fission-tenancy-viewer"}, r.Name) ||
			r.Resource == "networkpolicies" && r.Name == "fission-tenancy" && r.Verb != "get" || r.Resource == "serviceaccounts" && r.Verb == "update"
	}}))
}

func TestRestartWritesNothingAndRemembersWhatToUndo(t *testing.T) {
	before := env.CreateNamespace(t, "restart-edited", map[string]string{enforce: "privileged"})
	expect.Equal(t, true, hasGuardrails(applyActive(t, "restart-idle", everything)))
	applyActive(t, "restart-edited", everything)
	whileStopped(func() { applyTenant(t, "restart-edited", "{}") })

	expect.Equal(t, false, hasGuardrails(env.WaitPhase(t, "restart-edited", v1alpha1.PhaseActive)))
	expect.Equal(t, nil, guardrailObjects(t, "restart-edited"))
	expect.Equal(t, before.Labels, namespace(t, "restart-edited").Labels)
	expect.Equal(t, nil, account(t, "restart-edited", fetcher).ImagePullSecrets)

	// The status of a new generation shows that the tenant was checked since the restart.
	applyActive(t, "restart-idle", everything+"\n  removalStrategy: TrackOnly")
	expect.Equal(t, nil, writes("restart-idle"))
}

// The CRD without its guardrail fields is the one that such TenantNamespaces were stored under.
func TestRecordsFromBeforeGuardrails(t *testing.T) {
	const served, waiting = "old-served", "old-waiting"
	var removals []string
	for _, field := range strings.Fields("members quota containerDefaults networkIsolation podSecurity serviceAccounts namespaceMetadata deletionProtection profile") {
		removals = append(removals, `{"op":"remove","path":"`+specSchema+`/properties/`+field+`"}`)
	}
	before := applyActive(t, served, "{}")
	var stored *v1alpha1.TenantNamespace
	whileStopped(func() {
		editRecordCRD(t, append(removals, `{"op":"remove","path":"`+specSchema+`/x-kubernetes-validations"}`)...)
		defer restoreRecordCRD(t)
		testenv.Eventually(t, "the older schema", func() error { return refused(dryRun(t, "TenantNamespace", "{quota: {}}"), "unknown field") })
		stored = env.CreateTenant(t, waiting)
	})

	after := env.WaitPhase(t, waiting, v1alpha1.PhaseActive)
	expect.Equal(t, stored.Spec, after.Spec)
	expect.Equal(t, 1, after.Generation)
	expect.Equal(t, false, hasGuardrails(after))
	expect.Equal(t, nil, guardrailObjects(t, waiting))
	expect.Equal(t, before, env.Tenant(t, served))
	expect.Equal(t, nil, writes(served))
}

func TestEachGuardrailCostsOneWrite(t *testing.T) {
	t.Parallel()
	applyActive(t, "budget-plain", "{}")
	applyActive(t, "budget-full", everything)
	plain, full := writes("budget-plain"), writes("budget-full")
	for write, count := range map[string]int{
		"create rolebindings": 3, "create resourcequotas": 1, "create limitranges": 1, "create networkpolicies": 1,
	} {
		plain[write] += count
	}
	delete(full, "patch namespaces") // The members' copy of the status follows in its own time.
	expect.Equal(t, plain, full)
}

func TestOffboardingUndoesEverything(t *testing.T) {
	t.Parallel()
	const name = "offboard"
	before := env.CreateNamespace(t, name, map[string]string{enforce: "privileged"})
	applyActive(t, name, everything)
	expect.Equal(t, allObjects, guardrailObjects(t, name))

	applyTenant(t, name, everything+"\n  state: Offboarded\n  profile: missing")
	env.WaitPhase(t, name, v1alpha1.PhaseRemoved)
	expect.Equal(t, nil, guardrailObjects(t, name))
	expect.Equal(t, before.Labels, namespace(t, name).Labels)
	expect.Equal(t, nil, namespace(t, name).Annotations)

	applyActive(t, name, everything)
	expect.Equal(t, allObjects, guardrailObjects(t, name))
	env.DeleteTenant(t, name)
	env.WaitTenantGone(t, name)
	expect.Equal(t, nil, guardrailObjects(t, name))
	expect.Equal(t, before.Labels, namespace(t, name).Labels)
}

func TestTrackOnlyLeavesEverythingForANewRecord(t *testing.T) {
	t.Parallel()
	const name = "track-only"
	applyActive(t, name, everything+"\n  removalStrategy: TrackOnly")
	env.DeleteTenant(t, name)
	env.WaitTenantGone(t, name)
	expect.Equal(t, allObjects, guardrailObjects(t, name))
	expect.Equal(t, "baseline", namespace(t, name).Labels[enforce])

	applyActive(t, name, "{networkIsolation: Isolated}")
	expect.Equal(t, []string{"policy"}, guardrailObjects(t, name))
	expect.Equal(t, "", namespace(t, name).Labels[enforce])
}

func TestNamespaceDeletedAndMadeAgain(t *testing.T) {
	t.Parallel()
	const name = "reused"
	applyActive(t, name, everything)
	env.DeleteNamespace(t, name)
	env.WaitNamespaceGone(t, name)
	env.WaitReason(t, name, v1alpha1.PhaseRemoved, v1alpha1.ReasonNamespaceDeleted)

	env.CreateNamespace(t, name, nil)
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
	expect.Equal(t, allObjects, guardrailObjects(t, name))
	expect.Equal(t, []corev1.LocalObjectReference{{Name: "registry"}}, account(t, name, fetcher).ImagePullSecrets)
}

func TestExample(t *testing.T) {
	env.Kubectl(t, "apply", "-f", "examples/guardrails")
	for name, pods := range map[string]int64{"search": 30, "payments": 300, "analytics": 200} {
		waitQuotaOfPods(t, name, pods)
		env.WaitPhase(t, name, v1alpha1.PhaseActive)
		waitPodAdmitted(t, name)
		access := readFunctions("operator", name)
		access.Groups = []string{"platform"}
		env.WaitAllowed(t, access)
	}

	// Nothing names the default profile, so deleting it lifts it.
	deleteProfile(t, v1alpha1.DefaultProfile)
	testenv.Eventually(t, "only the team's own members to remain", func() error {
		return expect.Diff([]string{"owner", "developer"}, guardrailObjects(t, "search"))
	})
	env.WaitPhase(t, "search", v1alpha1.PhaseActive)
}
