package boundary_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/routes"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

func waitPrefixes(t *testing.T, name string, want ...string) {
	t.Helper()
	env.WaitFor(t, name, fmt.Sprint("phase Active and the prefixes ", want), func(tenant *v1alpha1.TenantNamespace) bool {
		return tenant.Status.Phase == v1alpha1.PhaseActive && expect.Diff(want, ptr.Deref(tenant.Status.Routes, v1alpha1.Routes{}).PathPrefixes) == nil
	})
}

func awaitPath(t *testing.T, namespace, path, refusal string) {
	t.Helper()
	await(t, path+" in "+namespace, func() error { return admit(t, namespace, "{relativeurl: "+path+"}") }, refusal)
}

func TestTheHolderKeepsARouteUntilItsTenantNamespaceIsDeleted(t *testing.T) {
	const holder, rival = "route-holder", "route-rival"
	// The rival is the older, so that age cannot be what decides.
	onboard(t, rival, "routes: {pathPrefixes: [/rival]}")
	onboard(t, holder, "routes: {pathPrefixes: [/held]}")
	applyTenant(t, rival, "routes: {pathPrefixes: [/held/inner]}")
	stillHeld := func() {
		t.Helper()
		waitFailed(t, rival, v1alpha1.ReasonRouteConflict, "Route /held/inner overlaps the routes of another tenant")
		awaitPath(t, rival, "/held/inner", "the paths under /rival with")
		expect.Equal(t, &v1alpha1.Routes{PathPrefixes: []string{"/held"}}, env.Tenant(t, holder).Status.Routes)
	}
	stillHeld()
	awaitPath(t, holder, "/held/inner", "")
	if status := fmt.Sprint(env.Tenant(t, rival).Status); strings.Contains(status, holder) {
		t.Errorf("the status names the holder: %s", status)
	}
	whileStopped(stillHeld)
	for _, state := range []string{"Suspended, routes: {pathPrefixes: [/held]}", "Offboarded"} {
		applyTenant(t, holder, "state: "+state)
		env.WaitPhase(t, holder, v1alpha1.PhaseRemoved)
		stillHeld()
	}

	deleteTenant(t, holder)
	waitPrefixes(t, rival, "/held/inner")
	applyTenant(t, rival, "")
	waitPrefixes(t, rival, "/"+rival)
}

func TestANamespaceThatWasOnlyReleasedKeepsItsRoutes(t *testing.T) {
	t.Parallel()
	const released, rival = "route-released", "route-heir"
	onboard(t, released, "removalStrategy: TrackOnly")
	deleteTenant(t, released)
	awaitPath(t, released, "/route-released/x", "")

	t.Cleanup(func() { deleteTenant(t, rival) })
	applyTenant(t, rival, "routes: {pathPrefixes: [/route-released]}")
	waitFailed(t, rival, v1alpha1.ReasonRouteConflict, "")
	onboard(t, released, "")
	deleteTenant(t, released)
	waitPrefixes(t, rival, "/route-released")
}

func TestOneOfRacingTenantsGetsARoute(t *testing.T) {
	names := []string{"route-race-a", "route-race-b", "route-race-c"}
	// A namespace is stored with the route, and the controller never hears of that.
	defer proxy.InjectTimes(1, faultproxy.Match{Resource: "namespaces", Verb: "create"}, faultproxy.LoseReply())()
	for _, name := range names {
		t.Cleanup(func() { deleteTenant(t, name) })
		applyTenant(t, name, "routes: {hosts: [race.test]}")
	}

	winners := 0
	for _, name := range names {
		tenant := env.WaitFor(t, name, "its answer", func(tenant *v1alpha1.TenantNamespace) bool {
			return tenant.Status.Phase == v1alpha1.PhaseActive || tenant.Status.Reason == v1alpha1.ReasonRouteConflict
		})
		refusal := "holds none of the routes that it asks for"
		if tenant.Status.Phase == v1alpha1.PhaseActive {
			winners, refusal = winners+1, ""
		}
		await(t, name, func() error { return admit(t, name, "{host: race.test, relativeurl: /x}") }, refusal)
	}
	expect.Equal(t, 1, winners)
}

func TestARouteChangesHandsOnlyOnceItsHolderHasLostIt(t *testing.T) {
	const left, right = "route-left", "route-right"
	onboard(t, left, "")
	onboard(t, right, "")
	lift := proxy.Inject(faultproxy.Match{Resource: "namespaces", Name: left, Verb: "patch"}, faultproxy.Status(http.StatusServiceUnavailable, "no leader"))
	applyTenant(t, left, "routes: {pathPrefixes: [/route-right]}")
	applyTenant(t, right, "routes: {pathPrefixes: [/route-left]}")
	waitFailed(t, left, v1alpha1.ReasonAPIError, "no leader")
	env.WaitFor(t, right, "a wait for the route", func(tenant *v1alpha1.TenantNamespace) bool {
		return tenant.Status.Phase == v1alpha1.PhasePending && strings.Contains(tenant.Status.Message, "Route /route-left is being taken")
	})
	awaitPath(t, left, "/route-left/x", "")
	expectVerdict(t, "the next holder", admit(t, right, "{relativeurl: /route-left/x}"), outside)

	lift()
	waitPrefixes(t, right, "/route-left")
	// With no wait: by the time that the status says so, admission has long gone by the new marks.
	expectVerdict(t, "the former holder", admit(t, left, "{relativeurl: /route-left/x}"), outside)
	expectVerdict(t, "the next holder", admit(t, right, "{relativeurl: /route-left/x}"), "")
	waitPrefixes(t, left, "/route-right")
}

func TestARouteThatCouldNotBeWrittenIsNotKeptFromOthers(t *testing.T) {
	for name, c := range map[string]struct {
		verb   string
		giveUp func(t *testing.T, name string)
	}{
		"unmade":   {"create", func(t *testing.T, name string) { applyTenant(t, name, "") }},
		"unmarked": {"patch", func(t *testing.T, name string) { applyTenant(t, name, "routes: {pathPrefixes: [/other]}") }},
		"unhoused": {"patch", func(t *testing.T, name string) {
			env.Kubectl(t, "delete", "namespace", name, "--wait=false")
			applyTenant(t, name, "")
		}},
	} {
		t.Run(name, func(t *testing.T) {
			first, next, routes := "route-"+name, "route-after-"+name, "routes: {pathPrefixes: [/"+name+"]}"
			t.Cleanup(func() { deleteTenant(t, first); deleteTenant(t, next) })
			if c.verb == "patch" {
				onboard(t, first, "")
			}
			defer proxy.Inject(faultproxy.Match{Resource: "namespaces", Name: first, Verb: c.verb}, faultproxy.Status(http.StatusServiceUnavailable, "no leader"))()
			applyTenant(t, first, routes)
			waitFailed(t, first, v1alpha1.ReasonAPIError, "no leader")
			c.giveUp(t, first)
			applyTenant(t, next, routes)
			waitPrefixes(t, next, "/"+name)
		})
	}
}

func TestAProfileGivesEachTenantItsRoutes(t *testing.T) {
	t.Parallel()
	const profile, heir, doubted = "route-each", "route-each-a", "route-each-b"
	env.ApplyYAML(t, manifest("TenantProfile", profile, "{}"))
	onboard(t, heir, "profile: route-each")
	onboard(t, doubted, "profile: route-each, routes: {anywhere: false}")
	env.ApplyYAML(t, manifest("TenantProfile", profile, `{routes: {pathPrefixes: ["/teams/$(NAMESPACE)"], anywhere: true}}`))
	waitPrefixes(t, heir, "/teams/"+heir)
	waitPrefixes(t, doubted, "/teams/"+doubted)
	awaitPath(t, heir, "/elsewhere", "")
	awaitPath(t, doubted, "/teams/"+heir, "the paths under /teams/route-each-b with")
	applyTenant(t, heir, "profile: route-each, unset: [routes.anywhere]")
	awaitPath(t, heir, "/elsewhere", outside)

	t.Run("a missing profile takes no route away", func(t *testing.T) {
		testenv.Must(t, env.Tenancy.TenancyV1alpha1().TenantProfiles().Delete(t.Context(), profile, metav1.DeleteOptions{}))
		waitFailed(t, heir, v1alpha1.ReasonProfileNotFound, "")
		expect.Equal(t, &v1alpha1.Routes{PathPrefixes: []string{"/teams/" + heir}}, env.Tenant(t, heir).Status.Routes)
		awaitPath(t, heir, "/teams/"+heir, "")
	})
}

func TestTheStatusTellsWhatPutsRoutesAtRisk(t *testing.T) {
	const owner, squatter = "route-owner", "route-squatter"
	waitRisk := func(name, reason string) string {
		t.Helper()
		return waitWarning(t, name, v1alpha1.ConditionRoutesAtRisk, reason)
	}
	env.CreateNamespace(t, squatter, nil)
	old := httpTrigger(squatter, "old", "{host: router, relativeurl: /owned/x, methods: [GET], functionref: {type: name, name: a}}")
	testenv.Must(t, admin.apply(t, old))
	made, err := admin.resource(t, old).Get(t.Context(), old.name, get)
	testenv.Must(t, err)
	onboard(t, squatter, "")
	onboard(t, owner, "routes: {pathPrefixes: [/owned]}")

	if message := waitRisk(squatter, v1alpha1.ReasonTriggerOutsideRoutes); !strings.Contains(message, `old (relativeurl "router/owned/x")`) || strings.Contains(message, owner) {
		t.Errorf("the squatter is told: %s", message)
	}
	if message := waitRisk(owner, v1alpha1.ReasonForeignTrigger); strings.Contains(message, squatter) {
		t.Errorf("the owner is told: %s", message)
	}
	now, err := admin.resource(t, old).Get(t.Context(), old.name, get)
	testenv.Must(t, err)
	expect.Equal(t, made.GetResourceVersion(), now.GetResourceVersion())

	// The trigger is parked like any other, and comes back once it takes nothing from anybody.
	env.SetState(t, squatter, v1alpha1.StateOffboarded)
	env.WaitPhase(t, squatter, v1alpha1.PhaseRemoved)
	waitRisk(owner, "")
	env.SetState(t, squatter, v1alpha1.StateOnboarded)
	waitFailed(t, squatter, v1alpha1.ReasonRouteConflict, "stays parked")
	applyTenant(t, owner, "routes: {pathPrefixes: [/moved]}")
	waitRisk(squatter, v1alpha1.ReasonTriggerOutsideRoutes)
	now, err = admin.resource(t, old).Get(t.Context(), old.name, get)
	testenv.Must(t, err)
	expect.Equal(t, made.Object["spec"], now.Object["spec"])

	testenv.Must(t, admin.delete(t, old))
	waitRisk(squatter, "")

	withoutPolicy(t, routes.PolicyName, func() { waitRisk(owner, v1alpha1.ReasonRoutesNotEnforced) })
	waitRisk(owner, "")
	awaitPath(t, squatter, "/owned", outside)
}
