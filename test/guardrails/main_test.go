// Package guardrails_test tests guardrails on a real API server, with the controller under its own account.
//
// Tests that restart the controller, or that touch every tenant, do not call t.Parallel.
package guardrails_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

const (
	objectName = "fission-tenancy"
	fetcher    = "fission-fetcher"
	builder    = "fission-builder"
	enforce    = "pod-security.kubernetes.io/enforce"

	// everything sets each guardrail.
	everything = `
  members: [{kind: User, name: owner, role: Owner}, {kind: Group, name: devs, role: Developer}, {kind: ServiceAccount, name: ci, role: Viewer}]
  quota: {pods: 10, requests.cpu: 1000m, limits.memory: 1.0001Gi}
  containerDefaults: {requests: {cpu: 100u}, limits: {memory: 128Mi}}
  networkIsolation: Isolated
  podSecurity: baseline
  serviceAccounts: {annotations: {example.com/role: a}, imagePullSecrets: [{name: registry}]}
  namespaceMetadata: {labels: {mesh: enabled}, annotations: {cost: a}}`
)

var (
	env *testenv.Env
	// proxy carries the controller's requests.
	proxy                           *faultproxy.Proxy
	startController, stopController func()

	get = metav1.GetOptions{}
)

func TestMain(m *testing.M) {
	testenv.Main(m, &env, testenv.Options{Install: true, Setup: func(t testing.TB, e *testenv.Env) {
		standin.Install(t, e, standin.Options{})
		startController = func() {
			controller := e.StartController(t)
			proxy, stopController = controller.Proxy, controller.Stop
		}
		startController()
	}})
}

// whileStopped leaves a new controller running, whose proxy has seen no earlier request.
func whileStopped(do func()) {
	stopController()
	defer startController()
	do()
}

func manifest(kind, name, spec string) string {
	return fmt.Sprintf("apiVersion: tenancy.fission.io/v1alpha1\nkind: %s\nmetadata: {name: %s}\nspec: %s\n", kind, name, spec)
}

func applyTenant(t testing.TB, name, spec string) {
	t.Helper()
	env.ApplyYAML(t, manifest("TenantNamespace", name, spec))
}

func applyActive(t testing.TB, name, spec string) *v1alpha1.TenantNamespace {
	t.Helper()
	applyTenant(t, name, spec)
	return env.WaitPhase(t, name, v1alpha1.PhaseActive)
}

func applyProfile(t testing.TB, name, spec string) {
	t.Helper()
	env.ApplyYAML(t, manifest("TenantProfile", name, spec))
}

func deleteProfile(t testing.TB, name string) {
	t.Helper()
	testenv.Must(t, env.Tenancy.TenancyV1alpha1().TenantProfiles().Delete(context.Background(), name, metav1.DeleteOptions{}))
}

// waitFailed waits for guardrails to fail a tenant, with a message that holds some text.
func waitFailed(t *testing.T, name, reason, text string) {
	t.Helper()
	env.WaitFor(t, name, fmt.Sprintf("reason %s and the message %q", reason, text), func(tenant *v1alpha1.TenantNamespace) bool {
		return tenant.Status.Phase == v1alpha1.PhaseFailed && tenant.Status.Reason == reason && strings.Contains(tenant.Status.Message, text)
	})
	env.WaitCondition(t, name, v1alpha1.ConditionGuardrailsReady, metav1.ConditionFalse)
}

func quotaOfPods(t testing.TB, name string, want int64) func() error {
	return func() error {
		quota, err := env.Kube.CoreV1().ResourceQuotas(name).Get(t.Context(), objectName, get)
		if err != nil {
			return err
		}
		return expect.Diff(want, quota.Spec.Hard.Pods().Value())
	}
}

func waitQuotaOfPods(t testing.TB, name string, want int64) {
	t.Helper()
	testenv.Eventually(t, "the quota of "+name, quotaOfPods(t, name, want))
}

// namespace leaves out the marks, which every tenant has.
func namespace(t *testing.T, name string) *corev1.Namespace {
	t.Helper()
	found, err := env.Kube.CoreV1().Namespaces().Get(t.Context(), name, get)
	testenv.Must(t, err)
	return marks.WithoutGrant(found)
}

func account(t *testing.T, namespace, name string) *corev1.ServiceAccount {
	t.Helper()
	found, err := env.Kube.CoreV1().ServiceAccounts(namespace).Get(t.Context(), name, get)
	testenv.Must(t, err)
	return found
}

// guardrailObjects lists which of the objects that guardrails make are in a namespace.
func guardrailObjects(t *testing.T, namespace string) (found []string) {
	t.Helper()
	note := func(what string, err error) {
		if err != nil {
			found = append(found, what)
		}
	}
	note("quota", testenv.Gone(env.Kube.CoreV1().ResourceQuotas(namespace).Get(t.Context(), objectName, get)))
	note("defaults", testenv.Gone(env.Kube.CoreV1().LimitRanges(namespace).Get(t.Context(), objectName, get)))
	note("policy", testenv.Gone(env.Kube.NetworkingV1().NetworkPolicies(namespace).Get(t.Context(), objectName, get)))
	for _, role := range []string{"owner", "developer", "viewer"} {
		note(role, testenv.Gone(env.Kube.RbacV1().RoleBindings(namespace).Get(t.Context(), objectName+"-"+role, get)))
	}
	return found
}

var allObjects = []string{"quota", "defaults", "policy", "owner", "developer", "viewer"}

// refused turns an error that holds some text into nil, and anything else into an error.
func refused(err error, text string) error {
	switch {
	case err == nil:
		return fmt.Errorf("accepted; want a refusal with %q", text)
	case !strings.Contains(err.Error(), text):
		return fmt.Errorf("want a refusal with %q: %w", text, err)
	}
	return nil
}
