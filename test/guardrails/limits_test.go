package guardrails_test

import (
	"errors"
	"net/http"
	"testing"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

// createFunctionPod creates a pod shaped like those of Fission's pools: a runtime
// with no resources, a fetcher with requests only, and no security context.
func createFunctionPod(t *testing.T, namespace string, dryRun ...string) error {
	requests := corev1.ResourceList{corev1.ResourceCPU: resource.MustParse("10m"), corev1.ResourceMemory: resource.MustParse("16Mi")}
	return createPod(t, namespace, fetcher, corev1.ResourceRequirements{Requests: requests}, dryRun...)
}

func createPod(t *testing.T, namespace, account string, fetcher corev1.ResourceRequirements, dryRun ...string) error {
	_, err := env.Kube.CoreV1().Pods(namespace).Create(t.Context(), &corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{GenerateName: "pool-"},
		Spec: corev1.PodSpec{
			ServiceAccountName: account,
			Containers: []corev1.Container{
				{Name: "runtime", Image: "runtime"},
				{Name: "fetcher", Image: "fetcher", Resources: fetcher},
			},
			Volumes: []corev1.Volume{{Name: "userfunc"}},
		},
	}, metav1.CreateOptions{DryRun: dryRun})
	return err
}

// Admission reads from caches, so it trails a change by a moment.
func waitPodAdmitted(t *testing.T, namespace string) {
	t.Helper()
	testenv.Eventually(t, "a function pod to be admitted", func() error { return createFunctionPod(t, namespace, metav1.DryRunAll) })
}

func waitPodRefused(t *testing.T, namespace, text string) {
	t.Helper()
	testenv.Eventually(t, "a function pod to be refused", func() error { return refused(createFunctionPod(t, namespace, metav1.DryRunAll), text) })
}

func TestQuotaUnderRealAdmission(t *testing.T) {
	t.Parallel()
	const name = "quota"
	const quota = "quota: {requests.cpu: 1, limits.memory: 600Mi}"
	applyTenant(t, name, "{"+quota+"}")
	waitFailed(t, name, v1alpha1.ReasonQuotaNeedsDefaults, "set containerDefaults.requests.cpu and containerDefaults.limits.memory")
	waitPodRefused(t, name, "must specify limits.memory")

	env.ApplyYAML(t, `
apiVersion: v1
kind: LimitRange
metadata: {name: platform, namespace: quota}
spec: {limits: [{type: Container, default: {cpu: 100m, memory: 64Mi}}]}`)
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
	waitPodAdmitted(t, name)
	testenv.Must(t, env.Kube.CoreV1().LimitRanges(name).Delete(t.Context(), "platform", metav1.DeleteOptions{}))
	waitFailed(t, name, v1alpha1.ReasonQuotaNeedsDefaults, "containerDefaults")

	applyTenant(t, name, "{"+quota+", containerDefaults: {limits: {cpu: 5m, memory: 256Mi}}}")
	waitFailed(t, name, v1alpha1.ReasonPodsDoNotFit, "at least 10m")
	waitPodRefused(t, name, "less than or equal to cpu limit")
	applyTenant(t, name, "{"+quota+", containerDefaults: {requests: {cpu: 50m}, limits: {memory: 512Mi}}}")
	waitFailed(t, name, v1alpha1.ReasonPodsDoNotFit, "take 1Gi")
	waitPodRefused(t, name, "limits.memory=1Gi")

	applyActive(t, name, "{"+quota+", containerDefaults: {requests: {cpu: 50m}, limits: {memory: 256Mi}}}")
	testenv.Eventually(t, "the first pod to be admitted", func() error { return createFunctionPod(t, name) })
	waitPodRefused(t, name, "exceeded quota")

	applyActive(t, name, "{}")
	expect.Equal(t, nil, guardrailObjects(t, name))
	waitPodAdmitted(t, name)
}

func TestFetchersResourcesAreFissions(t *testing.T) {
	const name = "fetcher-resources"
	env.Kubectl(t, "set", "env", "--namespace=fission", "deployment/executor", "FETCHER_MINCPU=20m")
	defer env.Kubectl(t, "set", "env", "--namespace=fission", "deployment/executor", "FETCHER_MINCPU-")
	// Nothing wakes a tenant for this, so it must not come before the watch has told.
	whileStopped(func() { applyTenant(t, name, "{containerDefaults: {limits: {cpu: 15m}}}") })
	waitFailed(t, name, v1alpha1.ReasonPodsDoNotFit, "at least 20m")
}

func TestQuotaCountsFunctions(t *testing.T) {
	t.Parallel()
	const name = "counted"
	applyActive(t, name, "{}")
	standin.ApplyFunction(t, env, name, "first")
	applyActive(t, name, "{quota: {count/functions.fission.io: 1}}")
	second, err := standin.Functions(env, name).Get(t.Context(), "first", get)
	testenv.Must(t, err)
	second.SetName("second")
	second.SetResourceVersion("")
	testenv.Eventually(t, "a second function to be refused", func() error {
		_, err := standin.Functions(env, name).Create(t.Context(), second, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		return refused(err, "exceeded quota")
	})
}

func TestValuesThatCannotBeAppliedLoosenNothing(t *testing.T) {
	t.Parallel()
	const name = "invalid"
	applyActive(t, name, "{quota: {pods: 3}, containerDefaults: {limits: {cpu: 1}}, members: [{kind: User, name: a, role: Owner}]}")
	applyTenant(t, name, "{quota: {pods: 1000E}, containerDefaults: {requests: {cpu: 2}, limits: {cpu: 1}}}")
	waitFailed(t, name, v1alpha1.ReasonInvalidGuardrails, "above its limit")
	expect.Equal(t, []string{"quota", "defaults"}, guardrailObjects(t, name))
	testenv.Must(t, quotaOfPods(t, name, 3)())
}

func TestDriftIsRepaired(t *testing.T) {
	t.Parallel()
	const name = "drift"
	applyActive(t, name, everything)
	quotas, ranges, policies := env.Kube.CoreV1().ResourceQuotas(name), env.Kube.CoreV1().LimitRanges(name), env.Kube.NetworkingV1().NetworkPolicies(name)

	testenv.Update(t, quotas, objectName, func(quota *corev1.ResourceQuota) { quota.Spec.Hard[corev1.ResourcePods] = resource.MustParse("99") })
	waitQuotaOfPods(t, name, 10)

	testenv.Update(t, ranges, objectName, func(limits *corev1.LimitRange) { limits.Spec.Limits[0].Default = nil })
	testenv.Eventually(t, "the default limit to be back", func() error {
		limits, err := ranges.Get(t.Context(), objectName, get)
		testenv.Must(t, err)
		return expect.Diff("128Mi", limits.Spec.Limits[0].Default.Memory().String())
	})

	before, err := policies.Get(t.Context(), objectName, get)
	testenv.Must(t, err)
	testenv.Update(t, policies, objectName, func(policy *networkingv1.NetworkPolicy) { policy.Spec.Ingress[0].From = nil })
	testenv.Eventually(t, "the policy to be closed again", func() error {
		after, err := policies.Get(t.Context(), objectName, get)
		testenv.Must(t, err)
		return expect.Diff(before.Spec, after.Spec)
	})

	env.LabelNamespace(t, name, enforce, "privileged")
	testenv.Eventually(t, "the level to be back", func() error { return expect.Diff("baseline", namespace(t, name).Labels[enforce]) })

	now := metav1.DeleteOptions{}
	testenv.Must(t, errors.Join(
		quotas.Delete(t.Context(), objectName, now), ranges.Delete(t.Context(), objectName, now), policies.Delete(t.Context(), objectName, now),
		env.Kube.RbacV1().RoleBindings(name).Delete(t.Context(), "fission-tenancy-owner", now),
		env.Kube.CoreV1().ServiceAccounts(name).Delete(t.Context(), fetcher, now),
	))
	testenv.Eventually(t, "the deleted objects to be back", func() error {
		remade, err := env.Kube.CoreV1().ServiceAccounts(name).Get(t.Context(), fetcher, get)
		return errors.Join(err, expect.Diff("a", remade.Annotations["example.com/role"]), expect.Diff(allObjects, guardrailObjects(t, name)))
	})
}

// A quota's scopes cannot be edited, and one with a scope does not count every pod.
func TestScopedQuotaOfOursIsReplaced(t *testing.T) {
	t.Parallel()
	const name = "scoped"
	env.CreateNamespace(t, name, nil)
	env.ApplyYAML(t, `
apiVersion: v1
kind: ResourceQuota
metadata: {name: fission-tenancy, namespace: scoped, labels: {tenancy.fission.io/tenant: scoped}}
spec: {hard: {pods: 3}, scopes: [Terminating]}`)
	applyActive(t, name, "{quota: {pods: 3}}")
	quota, err := env.Kube.CoreV1().ResourceQuotas(name).Get(t.Context(), objectName, get)
	testenv.Must(t, err)
	expect.Equal(t, nil, quota.Spec.Scopes)
}

func TestForeignQuotaIsLeftAlone(t *testing.T) {
	t.Parallel()
	const name = "foreign"
	env.CreateNamespace(t, name, nil)
	env.ApplyYAML(t, "apiVersion: v1\nkind: ResourceQuota\nmetadata: {name: fission-tenancy, namespace: foreign}\nspec: {hard: {pods: 7}}")

	applyActive(t, name, "{quota: {pods: 7}}")
	applyTenant(t, name, "{quota: {pods: 3}}")
	waitFailed(t, name, v1alpha1.ReasonConflict, "ResourceQuota")
	applyActive(t, name, "{}")
	testenv.Must(t, quotaOfPods(t, name, 7)())
	expect.Equal(t, nil, proxy.Requests(faultproxy.Match{Verb: faultproxy.Write, Resource: "resourcequotas", Namespace: name}))
}

func TestAPIErrorReachesTheStatusAndStopsNoRevocation(t *testing.T) {
	t.Parallel()
	const name = "faulty"
	applyActive(t, name, "{networkIsolation: Isolated, members: [{kind: User, name: a, role: Owner}]}")
	lift := proxy.Inject(faultproxy.Match{Verb: faultproxy.Write, Resource: "networkpolicies", Namespace: name},
		faultproxy.Status(http.StatusServiceUnavailable, "storage is away"))
	defer lift()

	applyTenant(t, name, "{}")
	waitFailed(t, name, v1alpha1.ReasonAPIError, "storage is away")
	expect.Equal(t, []string{"policy"}, guardrailObjects(t, name))

	lift()
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
	expect.Equal(t, nil, guardrailObjects(t, name))
}
