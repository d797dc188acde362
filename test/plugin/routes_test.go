package plugin

import (
	"testing"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// This test judges the whole cluster, and so does not run in parallel.
func TestDoctorNamesWhatTakesATenantsRequests(t *testing.T) {
	const owner, other = "routed-owner", "routed-other"
	route := func(name, routes string) {
		env.Kubectl(t, "patch", "tns", name, "--type=merge", `--patch={"spec":{"routes":`+routes+`}}`)
	}
	for _, name := range []string{owner, other} {
		active(t, name)
		trust(t, name)
		t.Cleanup(func() {
			env.Kubectl(t, "delete", "httptriggers", "--all", "--namespace", name)
			env.DeleteTenant(t, name)
			env.WaitTenantGone(t, name)
		})
	}
	applyTrigger(t, owner, "cards", `{prefix: /owned, methods: [GET]}`)
	applyTrigger(t, other, "thief", `{host: router.example, relativeurl: /owned/cards, methods: [GET]}`)
	applyTrigger(t, "default", "anywhere", `{relativeurl: /anywhere, methods: [GET]}`)
	defer env.Kubectl(t, "delete", "httptrigger", "anywhere", "--namespace=default")
	route(owner, `{"anywhere":null,"hosts":["owned.example"],"pathPrefixes":["/owned"]}`)
	env.WaitPhase(t, owner, v1alpha1.PhaseActive)
	route(other, `{"anywhere":null,"pathPrefixes":["/owned/cards"]}`)
	env.WaitReason(t, other, v1alpha1.PhaseFailed, v1alpha1.ReasonRouteConflict)

	inOrder(t, run(t, env, exitUnwell, "doctor").Stdout,
		"Tenant routed-other asks for route /owned/cards, which overlaps the routes of tenant routed-owner.",
		`HTTPTrigger routed-other/thief lies inside the routes of routed-owner: relativeurl "router.example/owned/cards".`,
		"Namespaces whose routes are not checked have HTTPTriggers that name no host: default.",
		`HTTPTrigger routed-other/thief shadows routed-owner/cards, and takes requests such as "GET router.example/owned/cards".`)
}
