package e2e

import (
	"fmt"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// previewTeam takes the name of the team and of its profile for previews.
const previewTeam = `
apiVersion: tenancy.fission.io/v1alpha1
kind: TenantProfile
metadata: {name: %[1]s}
spec: {quota: {pods: 10}, routes: {pathPrefixes: ["/$(NAMESPACE)"]}}
---
apiVersion: tenancy.fission.io/v1alpha1
kind: TenantTeam
metadata: {name: %[1]s}
spec:
  members: [{kind: User, name: e2e-ci, role: Developer}]
  budget: {pods: 20}
  previews: {profile: %[1]s, max: 1, maxLifetime: 2h}
`

func TestAPreviewsWholeLife(t *testing.T) {
	team := "e2e-team-" + rand.String(4)
	admin.apply(t, fmt.Sprintf(previewTeam, team))
	t.Cleanup(func() { admin.kubectl(t, "delete", "tenantteam/"+team, "tenantprofile/"+team) })
	ci := impersonate(t, "e2e-ci")
	home := newTenant(t, "home", fmt.Sprintf("{team: %s, quota: {pods: 10}}", team)).as(ci)
	if home.static(t) {
		t.Skip("A static Fission serves a preview only after a Helm upgrade.")
	}
	claim := func(lifetime string) {
		ci.apply(t, fmt.Sprintf("{apiVersion: %s, kind: TenantClaim, metadata: {name: pr-7, namespace: %s}, spec: {lifetime: %s}}",
			v1alpha1.SchemeGroupVersion, home.name, lifetime))
	}

	claim("1h")
	home.kubectl(t, "wait", "tenantclaim/pr-7", "--for=jsonpath={.status.observedGeneration}=1", "--timeout="+patience.String())
	status := get[v1alpha1.TenantClaim](t, "tenantclaim", "pr-7", "--namespace", home.name).Status
	if meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionReady).Reason == v1alpha1.ReasonPreviewsDisabled {
		t.Skip("The controller was installed without previews.enabled=true.")
	}
	home.kubectl(t, "wait", "tenantclaim/pr-7", "--for=condition=Ready", "--timeout="+patience.String())

	preview := tenant{name: team + "-pr-7", user: ci}
	preview.createEnvironment(t)
	path := preview.createFunction(t, "hello", "echo preview")
	awaitAnswer(t, path, "preview")

	claim("1s")
	awaitNoRoute(t, path)
	admin.kubectl(t, "wait", "namespace/"+preview.name, "tenantnamespace/"+preview.name, "--for=delete", "--timeout="+patience.String())
	if events := home.kubectl(t, "get", "events", "--field-selector=involvedObject.kind=TenantClaim"); !strings.Contains(events, v1alpha1.ReasonExpiring) {
		t.Errorf("The expiry was not announced:\n%s", events)
	}
	home.kubectl(t, "delete", "tenantclaim", "pr-7", "--timeout="+patience.String())
}
