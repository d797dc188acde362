package integration

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"time"

	"go.uber.org/zap"
	reviewv1 "k8s.io/api/admission/v1"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// failsUntilLifted onboards a tenant under a fault, which must show in a condition, spare a neighbour, and pass.
func failsUntilLifted(t *testing.T, name, condition, cause string, lift func()) {
	t.Helper()
	env.CreateTenant(t, name)
	wantText(t, env.WaitCondition(t, name, condition, metav1.ConditionFalse).Message, cause)
	wantText(t, env.WaitReason(t, name, v1alpha1.PhaseFailed, v1alpha1.ReasonAPIError).Status.Message, cause)
	if event := waitEvent(t, "TenantNamespace", name, v1alpha1.ReasonAPIError); event.Type != corev1.EventTypeWarning {
		t.Errorf("the Event is of type %s", event.Type)
	}
	activeTenant(t, "neighbour")
	wantNeverActive(t, name)
	lift()
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
	testenv.Must(t, provisioned(t, name))
}

func TestAPIErrorsReachTheStatus(t *testing.T) {
	t.Parallel()
	for title, tc := range map[string]struct {
		verb, resource, name, condition string
		code                            int
	}{
		"503 on an account":    {"create", "serviceaccounts", "fission-fetcher", v1alpha1.ConditionExecutorReady, 503},
		"429 on an account":    {"create", "serviceaccounts", "fission-builder", v1alpha1.ConditionBuilderMgrReady, 429},
		"500 on a binding":     {"create", "rolebindings", "fission-router-dataplane", v1alpha1.ConditionRouterReady, 500},
		"403 on the namespace": {"create", "namespaces", "", v1alpha1.ConditionExecutorReady, 403},
		"422 on the finalizer": {"patch", "tenantnamespaces", "", v1alpha1.ConditionExecutorReady, 422},
	} {
		t.Run(title, func(t *testing.T) {
			c := shared(t)
			name := unique("fault")
			match := faultproxy.Match{Verb: tc.verb, Resource: tc.resource, Name: tc.name, Tenant: name}
			failsUntilLifted(t, name, tc.condition, "the server says no", c.Proxy.Inject(match, faultproxy.Status(tc.code, "the server says no")))
		})
	}
}

func waitAccountsRefused(t *testing.T, namespace string) {
	t.Helper()
	testenv.Eventually(t, "admission refuses ServiceAccounts", func() error {
		if _, err := env.Kube.CoreV1().ServiceAccounts(namespace).Create(t.Context(), &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: "probe"}},
			metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}}); err == nil {
			return fmt.Errorf("one was admitted in %s", namespace)
		}
		return nil
	})
}

func TestAnAdmissionPolicyRefuses(t *testing.T) {
	shared(t)
	name := unique("policy")
	env.CreateNamespace(t, name, nil)
	env.ApplyYAML(t, fmt.Sprintf(`
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata: {name: %[1]s}
spec:
  matchConstraints:
    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %[1]s}}
    resourceRules: [{apiGroups: [""], apiVersions: [v1], resources: [serviceaccounts], operations: [CREATE]}]
  validations: [{expression: "false", message: "ask security for accounts"}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata: {name: %[1]s}
spec: {policyName: %[1]s, validationActions: [Deny]}
`, name))
	waitAccountsRefused(t, name)
	failsUntilLifted(t, name, v1alpha1.ConditionExecutorReady, "ask security for accounts", func() {
		testenv.Must(t, env.Kube.AdmissionregistrationV1().ValidatingAdmissionPolicyBindings().Delete(t.Context(), name, metav1.DeleteOptions{}))
	})
}

func TestAWebhookTimesOut(t *testing.T) {
	shared(t)
	name := unique("webhook")
	env.CreateNamespace(t, name, nil)
	remove := env.Webhook(t, admissionv1.ValidatingWebhook{
		Name: "silent.example.com", TimeoutSeconds: new(int32(1)),
		NamespaceSelector: &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: name}},
		Rules:             testenv.Rule(admissionv1.Create, "", "serviceaccounts"),
	}, func(*reviewv1.AdmissionRequest) { <-t.Context().Done() })
	waitAccountsRefused(t, name)
	failsUntilLifted(t, name, v1alpha1.ConditionExecutorReady, "silent.example.com", remove)
}

func TestRetryAfterIsObeyed(t *testing.T) {
	c := shared(t)
	name := unique("throttled")
	match := faultproxy.Match{Verb: "create", Resource: "serviceaccounts", Namespace: name, Name: "fission-fetcher"}
	c.Proxy.InjectTimes(1, match, faultproxy.Throttle(2))
	env.CreateTenant(t, name)
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
	if tries := c.Proxy.Requests(match); len(tries) != 2 || tries[1].Time.Sub(tries[0].Time) < 2*time.Second {
		t.Errorf("tries: %v", tries)
	}
}

func TestLastingThrottlingIsAFailureAndIsStillObeyed(t *testing.T) {
	c := shared(t)
	name := unique("throttled")
	match := faultproxy.Match{Verb: "create", Resource: "serviceaccounts", Namespace: name, Name: "fission-fetcher"}
	failsUntilLifted(t, name, v1alpha1.ConditionExecutorReady, "any requests", c.Proxy.Inject(match, faultproxy.Throttle(3)))
	tries := c.Proxy.Requests(match)
	for i := 1; i < len(tries); i++ {
		if tries[i].Time.Sub(tries[i-1].Time) < 3*time.Second {
			t.Errorf("try %d came too soon: %v", i, tries)
		}
	}
}

func TestARemovalThatFailsIsShownAndRetried(t *testing.T) {
	c := shared(t)
	name := activeTenant(t, "stubborn")
	lift := c.Proxy.Inject(faultproxy.Match{Verb: "delete", Namespace: name, Name: "fission-router-dataplane"}, faultproxy.Status(503, "not now"))
	env.DeleteTenant(t, name)
	wantText(t, env.WaitCondition(t, name, v1alpha1.ConditionRouterReady, metav1.ConditionFalse).Message, "not now")
	lift()
	env.WaitTenantGone(t, name)
	waitRevoked(t, name)
}

func TestAWriteWhoseReplyWasLostIsStillRemoved(t *testing.T) {
	c := env.StartController(t)
	name := unique("lost")
	defer c.Proxy.StallWatches(faultproxy.Match{Resource: "rolebindings"})()
	defer c.Proxy.Inject(faultproxy.Match{Verb: "create", Resource: "rolebindings", Namespace: name}, faultproxy.LoseReply())()
	env.CreateTenant(t, name)
	env.WaitPhase(t, name, v1alpha1.PhaseFailed)
	env.DeleteTenant(t, name)
	env.WaitTenantGone(t, name)
	wantObjects(t, name, nil)
}

func TestComponentsRunInParallel(t *testing.T) {
	c := shared(t)
	name := unique("parallel")
	creates := faultproxy.Match{Verb: "create", Namespace: name}
	lift := c.Proxy.Inject(creates, faultproxy.Hang())
	env.CreateTenant(t, name)
	testenv.Eventually(t, "every object is asked for before any is answered", func() error {
		if open := c.Proxy.Open(creates); len(open) != len(tenantObjects)+2 { // With the NetworkPolicies.
			return fmt.Errorf("under way: %v", open)
		}
		return nil
	})
	lift()
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
}

func TestHangingTenantsStarveNobody(t *testing.T) {
	c := env.StartController(t, func(c *controllers.Config) { c.Workers = 1 })
	var hanging []string
	for range 3 {
		name := unique("hanging")
		defer c.Proxy.Inject(faultproxy.Match{Verb: "create", Namespace: name}, faultproxy.Hang())()
		env.CreateTenant(t, name)
		hanging = append(hanging, name)
	}
	activeTenant(t, "healthy")
	for _, name := range hanging {
		if tenant := env.Tenant(t, name); tenant.Status.Phase == v1alpha1.PhaseFailed {
			t.Errorf("the healthy tenant had to wait for a deadline: %s", testenv.Describe(tenant))
		}
	}
}

func TestRetriesAreLoggedAndRewriteNothing(t *testing.T) {
	c := env.StartController(t, func(c *controllers.Config) { c.RetryInterval = 200 * time.Millisecond })
	name := unique("logged")
	logged := func(message string, times int) {
		t.Helper()
		testenv.Eventually(t, "the log says: "+message, func() error {
			if lines := c.Logs.FilterMessage(message).FilterField(zap.String("tenant", name)).Len(); lines < times {
				return fmt.Errorf("%d times", lines)
			}
			return nil
		})
	}
	changing := func(w http.ResponseWriter, r *http.Request, server http.Handler, lifted <-chan struct{}) {
		faultproxy.Status(503, fmt.Sprintf("dial tcp 10.0.0.1:%d: refused", 40000+time.Now().Nanosecond()%9999))(w, r, server, lifted)
	}
	lift := c.Proxy.Inject(faultproxy.Match{Verb: "create", Resource: "serviceaccounts", Namespace: name, Name: "fission-fetcher"}, changing)
	env.CreateTenant(t, name)
	failed := env.WaitPhase(t, name, v1alpha1.PhaseFailed)
	logged("Retried a tenant, and it still fails", 4)
	if now := env.Tenant(t, name); now.ResourceVersion != failed.ResourceVersion {
		t.Errorf("a retry rewrote the status:\n%s\n%s", failed.Status.Message, now.Status.Message)
	}
	testenv.Eventually(t, "the log lists the failing tenants", func() error {
		for _, line := range c.Logs.FilterMessage("Tenants are failing").All() {
			if slices.Equal([]string{"1", "[" + name + "]"}, []string{fmt.Sprint(line.ContextMap()["count"]), fmt.Sprint(line.ContextMap()["tenants"])}) {
				return nil
			}
		}
		return fmt.Errorf("no line counts only %s", name)
	})

	lift()
	logged("Retried a tenant, and it succeeded in every step", 1)
	testenv.Eventually(t, "the log falls silent", func() error {
		if lines := c.Logs.All(); time.Since(lines[len(lines)-1].Time) < time.Second {
			return fmt.Errorf("the last line is %q", lines[len(lines)-1].Message)
		}
		return nil
	})
}
