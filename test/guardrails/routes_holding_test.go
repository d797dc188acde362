package guardrails_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/routes"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

const routeTables = "tenantroutetables"

func waitPrefixes(t *testing.T, name string, want ...string) {
	t.Helper()
	env.WaitFor(t, name, fmt.Sprint("phase Active and the prefixes ", want), func(tenant *v1alpha1.TenantNamespace) bool {
		held := tenant.Status.Routes
		if held == nil {
			held = &v1alpha1.Routes{}
		}
		return tenant.Status.Phase == v1alpha1.PhaseActive && differ(want, held.PathPrefixes) == nil
	})
}

// waitRisk waits for the reason of RoutesAtRisk, which is empty where that is absent, and returns its message.
func waitRisk(t *testing.T, name, reason string) (message string) {
	t.Helper()
	env.WaitFor(t, name, fmt.Sprintf("phase Active and the risk %q", reason), func(tenant *v1alpha1.TenantNamespace) bool {
		var risk metav1.Condition
		if found := meta.FindStatusCondition(tenant.Status.Conditions, v1alpha1.ConditionRoutesAtRisk); found != nil {
			risk = *found
		}
		message = risk.Message
		return tenant.Status.Phase == v1alpha1.PhaseActive && risk.Reason == reason
	})
	return message
}

func TestTheHolderKeepsARouteUntilItsTenantNamespaceIsDeleted(t *testing.T) {
	const holder, rival, asked = "route-holder", "route-rival", "{routes: {pathPrefixes: [/held/inner]}}"
	// The rival is the older, so that age cannot be what decides.
	applyRoutes(t, rival, "{pathPrefixes: [/rival]}")
	applyRoutes(t, holder, "{pathPrefixes: [/held]}")
	applyTenant(t, rival, asked)
	stillHeld := func() {
		t.Helper()
		waitFailed(t, rival, v1alpha1.ReasonRouteConflict, "Route /held/inner overlaps the routes of another tenant")
		waitRefused(t, rival, "{relativeurl: /held/inner}", "the paths under /rival on")
		waitAdmitted(t, holder, "{relativeurl: /held/inner}")
		expectEqual(t, &v1alpha1.Routes{PathPrefixes: []string{"/held"}}, env.Tenant(t, holder).Status.Routes)
	}
	stillHeld()
	if status := fmt.Sprint(env.Tenant(t, rival).Status); strings.Contains(status, holder) {
		t.Errorf("the status names the holder: %s", status)
	}

	whileStopped(func() {
		stillHeld()
		testenv.Must(t, env.Tenancy.TenancyV1alpha1().TenantRouteTables().Delete(t.Context(), v1alpha1.RouteTableName, metav1.DeleteOptions{}))
		waitAdmitted(t, rival, "{relativeurl: /held/inner}")
	})
	stillHeld()

	for _, state := range []string{"Suspended, routes: {pathPrefixes: [/held]}", "Offboarded"} {
		applyTenant(t, holder, "{state: "+state+"}")
		env.WaitPhase(t, holder, v1alpha1.PhaseRemoved)
		stillHeld()
	}

	deleteTenant(t, holder)
	waitPrefixes(t, rival, "/held/inner")
	waitRefused(t, holder, "{relativeurl: /held/inner}", "that a tenant holds")
	applyTenant(t, rival, "{}")
	waitPrefixes(t, rival)
	waitAdmitted(t, holder, "{relativeurl: /held/inner}")
}

func TestOneOfRacingTenantsGetsARoute(t *testing.T) {
	// The first write is stored, and the controller never hears of that.
	defer proxy.InjectTimes(1, faultproxy.Match{Resource: routeTables, Verb: "update"}, faultproxy.LoseReply())()
	var manifests []string
	names := []string{"route-race-a", "route-race-b", "route-race-c"}
	for _, name := range names {
		t.Cleanup(func() { deleteTenant(t, name) })
		manifests = append(manifests, manifest("TenantNamespace", name, "{routes: {hosts: [race.test]}}"))
	}
	env.ApplyYAML(t, strings.Join(manifests, "---\n"))

	winners := 0
	for _, name := range names {
		tenant := env.WaitFor(t, name, "its answer", func(tenant *v1alpha1.TenantNamespace) bool {
			return tenant.Status.Phase == v1alpha1.PhaseActive || tenant.Status.Reason == v1alpha1.ReasonRouteConflict
		})
		if tenant.Status.Phase == v1alpha1.PhaseActive {
			winners++
			waitAdmitted(t, name, "{host: race.test, relativeurl: /x}")
		} else {
			waitRefused(t, name, "{relativeurl: /x}", "holds none of the routes that it asks for")
		}
	}
	expectEqual(t, 1, winners)
}

func TestOneProfileGivesEachTenantItsPrefixInOneWrite(t *testing.T) {
	names := []string{"route-each-a", "route-each-b", "route-each-c"}
	applyProfile(t, "route-each", "{}")
	for _, name := range names {
		t.Cleanup(func() { deleteTenant(t, name) })
		applyActive(t, name, "{profile: route-each}")
	}
	proxy.Reset()
	applyProfile(t, "route-each", `{routes: {pathPrefixes: ["/teams/$(NAMESPACE)"]}}`)
	for _, name := range names {
		waitPrefixes(t, name, "/teams/"+name)
	}
	writes := func() int {
		return len(proxy.Requests(faultproxy.Match{Resource: routeTables, Verb: "create"})) + len(proxy.Requests(faultproxy.Match{Resource: routeTables, Verb: "update"}))
	}
	expectEqual(t, 1, writes())
	waitRefused(t, names[0], "{relativeurl: /teams/route-each-b}", "the paths under /teams/route-each-a on")

	t.Run("a missing profile takes no route away", func(t *testing.T) {
		deleteProfile(t, "route-each")
		waitFailed(t, names[0], v1alpha1.ReasonProfileNotFound, "")
		expectEqual(t, &v1alpha1.Routes{PathPrefixes: []string{"/teams/route-each-a"}}, env.Tenant(t, names[0]).Status.Routes)
		expectEqual(t, 1, writes())
	})

	t.Run("a table that cannot be written fails only those who need it", func(t *testing.T) {
		whileStopped(func() {})
		lift := proxy.Inject(faultproxy.Match{Resource: routeTables, Verb: "update"}, faultproxy.Status(http.StatusServiceUnavailable, "no leader"))
		applyActive(t, "route-none", "{}")
		expectEqual(t, 0, writes())
		applyTenant(t, names[0], "{routes: {pathPrefixes: [/moved]}}")
		waitFailed(t, names[0], v1alpha1.ReasonAPIError, "no leader")
		applyActive(t, "route-none", "{quota: {pods: 9}}")
		lift()
		waitPrefixes(t, names[0], "/moved")
	})
}

func TestTheStatusTellsWhatPutsRoutesAtRisk(t *testing.T) {
	const owner, squatter = "route-owner", "route-squatter"
	applyActive(t, squatter, "{}")
	made, err := triggers(squatter).Create(t.Context(), triggerObject(t, "HTTPTrigger", "old",
		"{host: router, relativeurl: /owned/x, methods: [GET], functionref: {type: name, name: a}}"), metav1.CreateOptions{})
	testenv.Must(t, err)
	applyRoutes(t, owner, "{pathPrefixes: [/owned]}")

	if message := waitRisk(t, squatter, v1alpha1.ReasonTriggerOutsideRoutes); !strings.Contains(message, `old (relativeurl "router/owned/x")`) || strings.Contains(message, owner) {
		t.Errorf("the squatter is told: %s", message)
	}
	if message := waitRisk(t, owner, v1alpha1.ReasonForeignTrigger); strings.Contains(message, squatter) {
		t.Errorf("the owner is told: %s", message)
	}
	now, err := triggers(squatter).Get(t.Context(), "old", get)
	testenv.Must(t, err)
	expectEqual(t, made.GetResourceVersion(), now.GetResourceVersion())

	// The trigger is parked and restored like any other.
	env.SetState(t, squatter, v1alpha1.StateOffboarded)
	env.WaitPhase(t, squatter, v1alpha1.PhaseRemoved)
	waitRisk(t, owner, "")
	env.SetState(t, squatter, v1alpha1.StateOnboarded)
	waitRisk(t, squatter, v1alpha1.ReasonTriggerOutsideRoutes)
	waitRisk(t, owner, v1alpha1.ReasonForeignTrigger)
	now, err = triggers(squatter).Get(t.Context(), "old", get)
	testenv.Must(t, err)
	expectEqual(t, made.Object["spec"], now.Object["spec"])

	testenv.Must(t, triggers(squatter).Delete(t.Context(), "old", metav1.DeleteOptions{}))
	waitRisk(t, squatter, "")
	waitRisk(t, owner, "")

	bindings := env.Kube.AdmissionregistrationV1().ValidatingAdmissionPolicyBindings()
	binding, err := bindings.Get(t.Context(), routes.PolicyName, get)
	testenv.Must(t, err)
	testenv.Must(t, bindings.Delete(t.Context(), binding.Name, metav1.DeleteOptions{}))
	waitRisk(t, owner, v1alpha1.ReasonRoutesNotEnforced)
	binding.ResourceVersion = ""
	_, err = bindings.Create(t.Context(), binding, metav1.CreateOptions{})
	testenv.Must(t, err)
	waitRisk(t, owner, "")
	waitRefused(t, squatter, "{relativeurl: /owned}", "that a tenant holds")
}
