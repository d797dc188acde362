package fission

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

func applyTriggers(t *testing.T, tenant string, count int) {
	t.Helper()
	var documents []string
	for i := range count {
		documents = append(documents, fmt.Sprintf(`{apiVersion: fission.io/v1, kind: HTTPTrigger, metadata: {namespace: %s, name: many-%d},
  spec: {relativeurl: /%[1]s/%[2]d, functionref: {type: name, name: hello}}}`, tenant, i))
	}
	env.ApplyYAML(t, strings.Join(documents, "\n---\n"))
}

func countParked(t *testing.T, tenant string) int {
	return len(slices.DeleteFunc(routes(t, tenant), func(route string) bool { return !strings.Contains(route, "fission-tenancy-parked") }))
}

func TestOffboardingUnderFaults(t *testing.T) {
	install(t, standin.Options{})
	c := env.StartController(t, func(c *controllers.Config) { c.RetryInterval = time.Second })
	patches := func(tenant, name string) faultproxy.Match {
		return faultproxy.Match{Verb: "patch", Resource: "httptriggers", Namespace: tenant, Name: name}
	}

	parallel(t, "two-faults", "a trigger that cannot be parked hides no failure that a retry mends", func(t *testing.T, tenant string) {
		onboard(t, tenant)
		applyTriggers(t, tenant, 2)
		defer c.Proxy.Inject(patches(tenant, "many-0"), faultproxy.Invalid("HTTPTrigger", "many-0", "no root path"))()
		lift := c.Proxy.Inject(patches(tenant, "many-1"), faultproxy.Status(http.StatusServiceUnavailable, "not now"))
		env.DeleteTenant(t, tenant)
		waitMessage(t, tenant, v1alpha1.PhaseFailed, v1alpha1.ReasonAPIError, "not now")
		// The FissionTenant waits for the route, but the access does not.
		if left := slices.DeleteFunc(access(t, tenant), func(object string) bool { return object == "FissionTenant" }); len(left) > 0 {
			t.Errorf("not revoked: %v", left)
		}
		lift()
		env.WaitTenantGone(t, tenant)
		if got := countParked(t, tenant); got != 1 {
			t.Errorf("%d triggers are parked, want 1", got)
		}
		expect(t, access(t, tenant))
	})

	parallel(t, "outage", "Fission stays told of the namespace until a passing fault lets its triggers be parked", func(t *testing.T, tenant string) {
		onboard(t, tenant)
		applyTriggers(t, tenant, 1)
		lift := c.Proxy.Inject(patches(tenant, ""), faultproxy.Status(http.StatusInternalServerError, "the webhook is down"))
		env.SetState(t, tenant, v1alpha1.StateOffboarded)
		waitMessage(t, tenant, v1alpha1.PhaseFailed, v1alpha1.ReasonAPIError, "the webhook is down")
		_, err := env.Tenants().Patch(ctx, tenant, types.MergePatchType, []byte(`{"status":{"removalStartTime":"2020-01-01T00:00:00Z"}}`), metav1.PatchOptions{}, "status")
		testenv.Must(t, err)
		c.AwaitLook(t, tenant)
		expect(t, access(t, tenant), "FissionTenant")
		lift()
		env.WaitPhase(t, tenant, v1alpha1.PhaseRemoved)
		expect(t, access(t, tenant))
	})

	parallel(t, "hoarder", "members lose write access first, and many slow triggers delay no revocation and fail nothing", func(t *testing.T, tenant string) {
		applyTenantSpec(t, tenant, developers)
		env.WaitPhase(t, tenant, v1alpha1.PhaseActive)
		const triggers = 32
		applyTriggers(t, tenant, triggers)
		defer c.Proxy.Inject(patches(tenant, ""), faultproxy.Delay(750*time.Millisecond))()
		before := len(writes(c, tenant))
		offboard(t, tenant)
		made := writes(c, tenant)[before:]
		lastPatch := len(made) - 1
		for !strings.HasPrefix(made[lastPatch], "patch httptriggers") {
			lastPatch--
		}
		if revoked := slices.Index(made, "delete rolebindings fission-executor-workload"); made[0] != "delete rolebindings fission-tenancy-developer" || revoked > lastPatch {
			t.Errorf("the writes came in the order %q", made)
		}
		if got := countParked(t, tenant); got != triggers {
			t.Errorf("%d of %d triggers are parked", got, triggers)
		}

		env.SetState(t, tenant, v1alpha1.StateOnboarded)
		env.WaitPhase(t, tenant, v1alpha1.PhaseActive)
		if slices.ContainsFunc(env.History(tenant), func(status v1alpha1.TenantNamespaceStatus) bool { return status.Phase == v1alpha1.PhaseFailed }) {
			t.Errorf("the tenant failed on the way: %v", env.History(tenant))
		}
	})
}

func TestANamespaceThatIsUnreadIsNotGone(t *testing.T) {
	install(t, standin.Options{})
	c := env.StartController(t, func(c *controllers.Config) { c.RetryInterval = time.Second })
	const tenant = metav1.NamespaceDefault
	for _, resource := range []string{"customresourcedefinitions", "namespaces"} {
		onboard(t, tenant)
		lift := c.Proxy.Inject(faultproxy.Match{Verb: "get", Resource: resource}, faultproxy.Status(http.StatusServiceUnavailable, "not now"))
		env.DeleteTenant(t, tenant)
		failed := waitMessage(t, tenant, v1alpha1.PhaseFailed, v1alpha1.ReasonAPIError, "not now")
		if meta.FindStatusCondition(failed.Status.Conditions, v1alpha1.ConditionFissionRestartBlocked) != nil {
			t.Errorf("unread %s raised an alarm: %s", resource, testenv.Describe(failed))
		}
		lift()
		env.WaitTenantGone(t, tenant)
	}
}

// Scenario 65.
func TestGuardrailsStayWhileAnythingMayServe(t *testing.T) {
	install(t, standin.Options{})
	c := env.StartController(t)
	for tenant, refused := range map[string]faultproxy.Match{
		"live-route":  {Verb: "patch", Resource: "httptriggers"},
		"live-pool":   {Verb: "patch", Resource: "deployments"},
		"live-access": {Verb: "delete", Resource: "rolebindings", Name: "fission-executor-workload"},
	} {
		parallel(t, tenant, tenant, func(t *testing.T, tenant string) {
			guardrails := func() []string {
				return strings.Fields(env.Kubectl(t, "get", "resourcequotas,networkpolicies", "--namespace", tenant, "--output=name") +
					env.Kubectl(t, "get", "namespace", tenant, `--output=jsonpath={.metadata.labels.pod-security\.kubernetes\.io/enforce}`))
			}
			applyTenantSpec(t, tenant, "quota: {pods: 50}, networkIsolation: Isolated, podSecurity: baseline")
			env.WaitPhase(t, tenant, v1alpha1.PhaseActive)
			populate(t, tenant)
			before := guardrails()

			refused.Namespace = tenant
			lift := c.Proxy.Inject(refused, faultproxy.Status(http.StatusForbidden, "not today"))
			env.SetState(t, tenant, v1alpha1.StateOffboarded)
			waitMessage(t, tenant, v1alpha1.PhaseFailed, v1alpha1.ReasonAPIError, "not today")
			if expect(t, guardrails(), before...); len(before) != 5 {
				t.Errorf("the guardrails were %q", before)
			}
			lift()
			env.WaitPhase(t, tenant, v1alpha1.PhaseRemoved)
			expect(t, guardrails())
		})
	}
}

// Scenario 71.
func TestDeletingATenantThatIsStillServedRevokesItsMembers(t *testing.T) {
	const tenant = "listed-members"
	env.CreateNamespace(t, tenant, nil)
	install(t, standin.Options{Mode: v1alpha1.FissionModeStatic, Listed: []string{tenant}})
	env.StartController(t, func(c *controllers.Config) { c.AcceptSharedKey = true })
	applyTenantSpec(t, tenant, developers+", quota: {pods: 50}")
	env.WaitCondition(t, tenant, v1alpha1.ConditionGuardrailsReady, metav1.ConditionTrue)
	members := func() []string {
		return slices.DeleteFunc(access(t, tenant), func(object string) bool { return !slices.Contains(memberAccess, object) })
	}
	expect(t, members(), memberAccess...)

	env.DeleteTenant(t, tenant)
	env.WaitTenantGone(t, tenant)
	expect(t, members())
	// Fission goes on running its functions, so the quota stays.
	env.Kubectl(t, "get", "resourcequota/fission-tenancy", "--namespace", tenant)
}
