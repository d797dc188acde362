package guardrails_test

import (
	"fmt"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
)

func stopAsThePlugin(t *testing.T, name string, state v1alpha1.State) {
	t.Helper()
	env.Kubectl(t, "patch", "tns", name, "--type=merge", "--field-manager="+marks.PluginFieldManager, fmt.Sprintf(`--patch={"spec":{"state":%q}}`, state))
}

// Scenarios 67 and 68.
func previewDeclaredUnseen(t *testing.T, restartAfter func(func())) {
	p := newPipeline(t, "unseen", "previews: {}")
	p.preview("applied", "1h")
	p.preview("enrolled", "1h")
	restartAfter(func() {
		applyTenant(t, "unseen-applied", "{state: Onboarded}")
		env.SetState(t, "unseen-applied", v1alpha1.StateSuspended)
		env.LabelNamespace(t, "unseen-enrolled", v1alpha1.LabelManaged, "true")
		p.claim("applied", "1s")
		p.claim("enrolled", "1s")
	})
	for _, name := range []string{"applied", "enrolled"} {
		p.wait(name, v1alpha1.ReasonKept, "")
		p.drop(name)
		p.expectIntact("unseen-" + name)
	}
	env.WaitFor(t, "unseen-applied", "the fact stored", func(tenant *v1alpha1.TenantNamespace) bool {
		return tenant.Annotations[v1alpha1.AnnotationDeclared] == "true"
	})
	env.WaitFor(t, "unseen-enrolled", "been enrolled", func(tenant *v1alpha1.TenantNamespace) bool {
		return marks.Enrolled(tenant) && tenant.Status.Phase == v1alpha1.PhaseActive
	})
}

// Scenario 69.
func previewLabelled(t *testing.T) {
	p := newPipeline(t, "tagged", "previews: {}")
	p.preview("pr-1", "1h")
	env.ApplyYAML(t, "{apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: tagged-pr-1, labels: {cost: a}}}")
	p.claim("pr-1", "1s")
	p.waitDeleted("tagged-pr-1")
}
