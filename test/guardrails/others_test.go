package guardrails_test

import (
	"fmt"
	"maps"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// These tests are about namespaces that other people and tools have shaped.

func applyTheirs(t testing.TB, namespace, kind, spec string) {
	t.Helper()
	env.ApplyYAML(t, fmt.Sprintf("{apiVersion: v1, kind: %s, metadata: {name: theirs, namespace: %s}, spec: %s}", kind, namespace, spec))
}

// waitSays waits for a tenant to be Active with some text in the message of a condition.
func waitSays(t *testing.T, name, condition, text string) {
	t.Helper()
	env.WaitFor(t, name, fmt.Sprintf("%s to say %q", condition, text), func(tenant *v1alpha1.TenantNamespace) bool {
		found := meta.FindStatusCondition(tenant.Status.Conditions, condition)
		return tenant.Status.Phase == v1alpha1.PhaseActive && found != nil && found.Status == metav1.ConditionTrue && strings.Contains(found.Message, text)
	})
}

// refuseWhere installs a policy of somebody else's. It lasts as long as the control plane.
func refuseWhere(t *testing.T, name, rule, allowed, message string) {
	t.Helper()
	env.ApplyYAML(t, fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: %[1]s}
spec:
  matchConstraints:
    resourceRules: [{apiVersions: [v1], %[2]s}]
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}
  validations: [{expression: %[3]q, message: %[4]q}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: %[1]s}
spec: {policyName: %[1]s, validationActions: [Deny]}`, name, rule, allowed, message))
}

func TestLevelOfTheNamespaceIsJudged(t *testing.T) {
	t.Parallel()
	const name = "their-level"
	env.CreateNamespace(t, name, map[string]string{enforce: "restricted"})
	applyTenant(t, name, "{}")
	waitFailed(t, name, v1alpha1.ReasonPodSecurityTooStrict, "the namespace's label")
	expect.Equal(t, false, env.Tenant(t, name).Status.Served)

	env.LabelNamespace(t, name, enforce, "baseline")
	expect.Equal(t, false, hasGuardrails(env.WaitPhase(t, name, v1alpha1.PhaseActive)))
	waitPodAdmitted(t, name)
}

func TestLimitsOfOthersAreJudged(t *testing.T) {
	t.Parallel()
	const name = "their-limits"
	env.CreateNamespace(t, name, nil)
	applyTheirs(t, name, "ResourceQuota", "{hard: {limits.cpu: 4, pods: 9}}")
	applyTenant(t, name, "{}")
	waitFailed(t, name, v1alpha1.ReasonQuotaNeedsDefaults, "ResourceQuota theirs")

	applyTheirs(t, name, "LimitRange", "{limits: [{type: Container, default: {cpu: 1}, min: {cpu: 50m}}]}")
	waitFailed(t, name, v1alpha1.ReasonPodsDoNotFit, "a minimum of 50m for cpu")
	applyTheirs(t, name, "LimitRange", "{limits: [{type: Container, default: {cpu: 1}}]}")
	env.WaitPhase(t, name, v1alpha1.PhaseActive)

	// The use of a quota changes with every pod, and is no reason to ask anything.
	asked := func() int {
		return len(proxy.Requests(faultproxy.Match{Namespace: name, Resource: "resourcequotas"}))
	}
	before := asked()
	testenv.Eventually(t, "a pod to be admitted", func() error { return createFunctionPod(t, name) })
	applyTheirs(t, name, "ResourceQuota", "{hard: {count/serviceaccounts: 2}}")
	waitFailed(t, name, v1alpha1.ReasonQuotaTooSmall, "count/serviceaccounts in ResourceQuota theirs is 2, and the tenant itself needs 3")
	testenv.Must(t, env.Kube.CoreV1().ResourceQuotas(name).Delete(t.Context(), "theirs", metav1.DeleteOptions{}))
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
	expect.Equal(t, before, asked())
}

func TestRefusedWorkloadsAreReported(t *testing.T) {
	t.Parallel()
	const name = "refusing"
	refuseWhere(t, name, "apiGroups: [''], resources: [pods], operations: [CREATE]", "object.spec.containers[0].image != 'unsigned'", "images must be signed")
	applyActive(t, name, "{podSecurity: baseline, namespaceMetadata: {labels: {istio-injection: enabled}}}")
	waitSays(t, name, v1alpha1.ConditionGuardrailsReady, "refuses Istio's init container")
	testenv.Eventually(t, "the policy to take effect", func() error {
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "probe"}, Spec: corev1.PodSpec{Containers: []corev1.Container{{Name: "a", Image: "unsigned"}}}}
		_, err := env.Kube.CoreV1().Pods(name).Create(t.Context(), pod, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		return refused(err, "must be signed")
	})

	deploy := func(workload, labels, pod string) {
		env.ApplyYAML(t, fmt.Sprintf(`
apiVersion: apps/v1
kind: Deployment
metadata: {name: %[1]s, namespace: refusing, labels: {%[2]s}}
spec:
  strategy: {type: Recreate}
  selector: {matchLabels: {app: %[1]s}}
  template: {metadata: {labels: {app: %[1]s}}, spec: {%[3]s}}`, workload, labels, pod))
	}
	deploy("other", "app: other", "containers: [{name: a, image: unsigned}]")
	deploy("pool", "executorType: poolmgr, environmentName: node", "containers: [{name: a, image: unsigned}]")
	waitSays(t, name, v1alpha1.ConditionWorkloadsRefused, "Environment node: ")
	waitSays(t, name, v1alpha1.ConditionWorkloadsRefused, "images must be signed")
	deploy("builder", "owner: buildermgr, envName: go",
		"containers: [{name: a, image: signed}], initContainers: [{name: istio-init, image: proxy, securityContext: {capabilities: {add: [NET_ADMIN, NET_RAW]}}}]")
	waitSays(t, name, v1alpha1.ConditionWorkloadsRefused, "the builder of Environment go")
	waitSays(t, name, v1alpha1.ConditionWorkloadsRefused, "install the mesh's CNI plugin")

	deployments := env.Kube.AppsV1().Deployments(name)
	testenv.Must(t, deployments.Delete(t.Context(), "builder", metav1.DeleteOptions{}))
	testenv.Update(t, deployments, "pool", func(pool *appsv1.Deployment) { pool.Spec.Template.Spec.Containers[0].Image = "signed" })
	env.WaitFor(t, name, "the warning to clear", func(tenant *v1alpha1.TenantNamespace) bool {
		return meta.FindStatusCondition(tenant.Status.Conditions, v1alpha1.ConditionWorkloadsRefused) == nil
	})
	// The ReplicaSet would otherwise go on trying for as long as the other tests run.
	testenv.Must(t, deployments.Delete(t.Context(), "other", metav1.DeleteOptions{}))
}

func TestNamespaceIsBornWithWhatAPolicyDemands(t *testing.T) {
	t.Parallel()
	const name = "born"
	refuseWhere(t, name, "apiGroups: [''], resources: [namespaces], operations: [CREATE]",
		"'cost' in object.metadata.labels && '"+enforce+"' in object.metadata.labels && 'owner' in object.metadata.?annotations.orValue({})", "say who pays")
	testenv.Eventually(t, "the policy to take effect", func() error {
		_, err := env.Kube.CoreV1().Namespaces().Create(t.Context(), &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name}}, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		return refused(err, "say who pays")
	})
	applyProfile(t, name, "{podSecurity: baseline, namespaceMetadata: {annotations: {owner: a}}}")
	applyActive(t, name, "{profile: born, namespaceMetadata: {labels: {cost: a}}}")

	applyActive(t, name, "{}")
	expect.Equal(t, map[string]string{corev1.LabelMetadataName: name}, labelsOf(t, name))
}

// The Hierarchical Namespace Controller copies a parent's RoleBindings into its children, with all their labels but managed-by.
func TestCopyOfAnotherTenantsBindingStays(t *testing.T) {
	t.Parallel()
	const parent, child, binding = "hnc-parent", "hnc-child", "fission-tenancy-viewer"
	applyActive(t, parent, "{members: [{kind: User, name: a, role: Viewer}]}")
	applyActive(t, child, "{quota: {pods: 1}}")
	original, err := env.Kube.RbacV1().RoleBindings(parent).Get(t.Context(), binding, get)
	testenv.Must(t, err)
	original.Labels[v1alpha1.LabelManagedBy] = "hnc.x-k8s.io"
	original.ObjectMeta = metav1.ObjectMeta{Name: binding, Labels: original.Labels, Annotations: original.Annotations}
	copied, err := env.Kube.RbacV1().RoleBindings(child).Create(t.Context(), original, metav1.CreateOptions{})
	testenv.Must(t, err)

	applyTenant(t, child, "{members: [{kind: User, name: b, role: Viewer}]}")
	waitFailed(t, child, v1alpha1.ReasonConflict, "somebody else's")
	applyActive(t, child, "{}")
	env.DeleteTenant(t, child)
	env.WaitTenantGone(t, child)
	after, err := env.Kube.RbacV1().RoleBindings(child).Get(t.Context(), binding, get)
	testenv.Must(t, err)
	expect.Equal(t, copied, after)
}

func TestNobodyButTheControllerDecidesWhatIsPutBack(t *testing.T) {
	t.Parallel()
	const name = "forgetful"
	env.CreateNamespace(t, name, map[string]string{"same": "theirs"})
	applyActive(t, name, "{podSecurity: baseline, namespaceMetadata: {labels: {same: theirs}}, serviceAccounts: {annotations: {role: admin}, imagePullSecrets: [{name: a}]}}")
	env.CreateNamespace(t, "not-yet-a-tenant", nil)
	forged := `"{\"labels\":{\"` + enforce + `\":\"privileged\"}}"`
	patch := func(value string) []byte {
		return []byte(`{"metadata":{"annotations":{"` + v1alpha1.AnnotationGuardrails + `":` + value + `}}}`)
	}
	core := env.Kube.CoreV1()
	for _, value := range []string{forged, `"oops"`, "null"} {
		_, err := core.Namespaces().Patch(t.Context(), name, types.MergePatchType, patch(value), metav1.PatchOptions{})
		testenv.Must(t, refused(err, "only the tenant controller may change the annotation"))
		_, err = core.ServiceAccounts(name).Patch(t.Context(), fetcher, types.MergePatchType, patch(value), metav1.PatchOptions{})
		testenv.Must(t, refused(err, "only the tenant controller may change the annotation"))
	}
	_, err := core.Namespaces().Patch(t.Context(), "not-yet-a-tenant", types.MergePatchType, patch(forged), metav1.PatchOptions{})
	testenv.Must(t, refused(err, "only the tenant controller may change the annotation"))

	applyActive(t, name, "{}")
	expect.Equal(t, map[string]string{corev1.LabelMetadataName: name, "same": "theirs"}, labelsOf(t, name))
	expect.Equal(t, "", account(t, name, fetcher).Annotations["role"])
	expect.Equal(t, nil, account(t, name, fetcher).ImagePullSecrets)
}

func TestRevokingGetsPastWhatHoldsABinding(t *testing.T) {
	t.Parallel()
	const binding = "fission-tenancy-developer"
	members := func(names ...string) string {
		for i, name := range names {
			names[i] = "{kind: User, name: " + name + ", role: Developer}"
		}
		return "{members: [" + strings.Join(names, ", ") + "]}"
	}
	refuseWrites := func(code int, message string) func(*testing.T, string) {
		return func(t *testing.T, name string) {
			for _, verb := range []string{"update", "create"} {
				t.Cleanup(proxy.Inject(faultproxy.Match{Verb: verb, Resource: "rolebindings", Namespace: name}, faultproxy.Status(code, message)))
			}
		}
	}
	for name, test := range map[string]struct {
		obstacle func(t *testing.T, name string)
		bStays   bool
	}{
		"no-new-members": {bStays: true, obstacle: func(t *testing.T, name string) {
			refuseWhere(t, name, "apiGroups: [rbac.authorization.k8s.io], resources: [rolebindings], operations: [UPDATE]",
				"object.?subjects.orValue([]).all(s, s in oldObject.subjects)", "nobody joins")
			testenv.Eventually(t, "the policy to take effect", func() error {
				have, err := env.Kube.RbacV1().RoleBindings(name).Get(t.Context(), binding, get)
				testenv.Must(t, err)
				have.Subjects[0].Name = "probe"
				_, err = env.Kube.RbacV1().RoleBindings(name).Update(t.Context(), have, metav1.UpdateOptions{DryRun: []string{metav1.DryRunAll}})
				return refused(err, "nobody joins")
			})
		}},
		"no-right-to-bind": {obstacle: refuseWrites(http.StatusForbidden, "not currently held")},
		"too-large":        {obstacle: refuseWrites(http.StatusRequestEntityTooLarge, "request entity too large")},
		"finalizer": {bStays: true, obstacle: func(t *testing.T, name string) {
			testenv.Update(t, env.Kube.RbacV1().RoleBindings(name), binding, func(held *rbacv1.RoleBinding) { held.Finalizers = []string{"example.com/audit"} })
			testenv.Must(t, env.Kube.RbacV1().RoleBindings(name).Delete(t.Context(), binding, metav1.DeleteOptions{}))
			env.WaitReason(t, name, v1alpha1.PhasePending, v1alpha1.ReasonWaitingForDeletion)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			applyActive(t, name, members("a", "b"))
			env.WaitAllowed(t, readFunctions("a", name))
			test.obstacle(t, name)

			applyTenant(t, name, members("b", "c"))
			env.WaitDenied(t, readFunctions("a", name))
			expect.Equal(t, test.bStays, env.Allowed(t, readFunctions("b", name)))
			expect.Equal(t, false, env.Allowed(t, readFunctions("c", name)))

			applyTenant(t, name, "{}")
			env.WaitDenied(t, readFunctions("b", name))
		})
	}
}

func TestKeysThatLimitNothingAreNamed(t *testing.T) {
	t.Parallel()
	const name = "idle-keys"
	applyActive(t, name, "{quota: {pods: 5, count/functions.fission.io: 5}}")
	applyTenant(t, name, "{quota: {pods: 4, count/functions: 1, count/nodes: 1, count/cronjob: 1}}")
	for _, text := range []string{"quota[count/functions] limits nothing: write count/functions.fission.io", "quota[count/nodes] limits nothing", "write count/cronjobs.batch"} {
		waitFailed(t, name, v1alpha1.ReasonInvalidGuardrails, text)
	}
	quota, err := env.Kube.CoreV1().ResourceQuotas(name).Get(t.Context(), objectName, get)
	testenv.Must(t, err)
	expect.Equal(t, "4 5", quota.Spec.Hard.Pods().String()+" "+quota.Spec.Hard.Name("count/functions.fission.io", "").String())

	applyTenant(t, name, "{quota: {count/rolebindings.rbac.authorization.k8s.io: 2}}")
	bindings, err := env.Kube.RbacV1().RoleBindings(name).List(t.Context(), metav1.ListOptions{})
	testenv.Must(t, err)
	waitFailed(t, name, v1alpha1.ReasonQuotaTooSmall, fmt.Sprintf("the tenant itself needs %d", len(bindings.Items)))

	applyTenant(t, name, "{quota: {count/widgets.example.com: 1, count/cronjobs.batch: 1}}")
	waitSays(t, name, v1alpha1.ConditionGuardrailsReady, "limit nothing yet: count/widgets.example.com.")
}

func TestEditThatWouldStopEveryPodIsHeldBack(t *testing.T) {
	t.Parallel()
	const name = "last-good"
	applyProfile(t, name, "{quota: {pods: 5, limits.cpu: 2}, containerDefaults: {limits: {cpu: 100m}}}")
	applyActive(t, name, "{profile: last-good}")

	applyProfile(t, name, "{quota: {pods: 6, limits.cpu: 2}, podSecurity: baseline}")
	waitFailed(t, name, v1alpha1.ReasonQuotaNeedsDefaults, "keeps the quota and defaults that it had")
	expect.Equal(t, []string{"quota", "defaults"}, guardrailObjects(t, name))
	testenv.Must(t, quotaOfPods(t, name, 5)())
	expect.Equal(t, "baseline", namespace(t, name).Labels[enforce])
	waitPodAdmitted(t, name)
	testenv.Must(t, env.Kube.CoreV1().ResourceQuotas(name).Delete(t.Context(), objectName, metav1.DeleteOptions{}))
	waitQuotaOfPods(t, name, 6)

	applyProfile(t, name, "{quota: {pods: 0, limits.cpu: 2}}")
	waitSays(t, name, v1alpha1.ConditionGuardrailsReady, "A quota of zero")
	expect.Equal(t, []string{"quota"}, guardrailObjects(t, name))
	testenv.Must(t, quotaOfPods(t, name, 0)())
}

func TestQuotaWaitsForTheDefaultsThatItNeeds(t *testing.T) {
	t.Parallel()
	const name = "in-order"
	applyActive(t, name, "{}")
	lift := proxy.Inject(faultproxy.Match{Verb: "create", Resource: "limitranges", Namespace: name}, faultproxy.Status(http.StatusServiceUnavailable, "away"))
	defer lift()
	applyTenant(t, name, "{quota: {limits.cpu: 2}, containerDefaults: {limits: {cpu: 100m}}}")
	waitFailed(t, name, v1alpha1.ReasonAPIError, "away")
	expect.Equal(t, nil, guardrailObjects(t, name))
	lift()
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
	expect.Equal(t, []string{"quota", "defaults"}, guardrailObjects(t, name))
}

func TestUnset(t *testing.T) {
	t.Parallel()
	const name = "unset"
	applyProfile(t, name, everything)
	applyActive(t, name, "{profile: unset}")
	applyActive(t, name, "{profile: unset, unset: [quota.pods, networkIsolation, members.devs, namespaceMetadata.labels.mesh, quota.pod]}")
	expect.Equal(t, []string{"quota", "defaults", "owner", "viewer"}, guardrailObjects(t, name))
	quota, err := env.Kube.CoreV1().ResourceQuotas(name).Get(t.Context(), objectName, get)
	testenv.Must(t, err)
	expect.Equal(t, []corev1.ResourceName{"limits.memory", "requests.cpu"}, slices.Sorted(maps.Keys(quota.Spec.Hard)))
	expect.Equal(t, map[string]string{corev1.LabelMetadataName: name, enforce: "baseline"}, labelsOf(t, name))
	waitSays(t, name, v1alpha1.ConditionGuardrailsReady, "name nothing in the profile: quota.pod.")

	applyActive(t, name, "{profile: unset}")
	expect.Equal(t, allObjects, guardrailObjects(t, name))
}

// BenchmarkMemoryForOthersQuotas reports how much the heap grows with each ResourceQuota in a namespace that is no tenant.
func BenchmarkMemoryForOthersQuotas(b *testing.B) {
	const tenant, elsewhere = "bench-tenant", "bench-elsewhere"
	env.CreateNamespace(b, elsewhere, nil)
	applyActive(b, tenant, "{}")
	// One watch carries all quotas, so the tenant's shows that the earlier ones have arrived.
	heap := func(hard string, phase v1alpha1.Phase) float64 {
		applyTheirs(b, tenant, "ResourceQuota", "{hard: {"+hard+"}}")
		env.WaitPhase(b, tenant, phase)
		var memory runtime.MemStats
		runtime.GC()
		runtime.GC() // The first only empties the pools.
		runtime.ReadMemStats(&memory)
		return float64(memory.HeapAlloc)
	}
	before := heap("pods: 0", v1alpha1.PhaseFailed)
	for b.Loop() {
		quota := &corev1.ResourceQuota{ObjectMeta: metav1.ObjectMeta{GenerateName: "other-"}}
		quota.Spec.Hard = corev1.ResourceList{corev1.ResourcePods: resource.MustParse("1")}
		_, err := env.Kube.CoreV1().ResourceQuotas(elsewhere).Create(b.Context(), quota, metav1.CreateOptions{})
		testenv.Must(b, err)
	}
	b.ReportMetric((heap("pods: 1", v1alpha1.PhaseActive)-before)/float64(b.N), "heap-B/quota")
}
