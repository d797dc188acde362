package plugin

import (
	"testing"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/previews"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

func TestAPreviewWithADevelopersRights(t *testing.T) {
	t.Parallel()
	apply(t, `
		TenantTeam web {members: [{kind: User, name: ci, role: Developer}], previews: {max: 1, maxLifetime: 48h}}
		TenantNamespace web-dev {team: web}`)
	env.WaitPhase(t, "web-dev", v1alpha1.PhaseActive)
	env.WaitAllowed(t, testenv.Access{User: "ci", Verb: "create", Resource: "tenantclaims.tenancy.fission.io", Namespace: "web-dev"})
	const ci = " -n web-dev --as=ci"

	result := run(t, env, 0, "preview pr-7 --lifetime 24h"+ci)
	if result.Stdout != "web-pr-7\n" || env.Tenant(t, "web-pr-7").Status.Phase != v1alpha1.PhaseActive {
		t.Errorf("it printed %q", result.Stdout)
	}
	inOrder(t, result.Stderr, "pr-7: claim created in web-dev", "expires at")
	inOrder(t, run(t, env, 0, "preview pr-7"+ci).Stderr, "claim renewed")
	claim := decode[v1alpha1.TenantClaim](t, run(t, env, 0, "preview pr-7 --lifetime 36h -o json"+ci).Stdout)
	if life := claim.Status.ExpiresAt.Sub(claim.Spec.RenewTime.Time); claim.Kind != "TenantClaim" || life.Hours() != 36 {
		t.Errorf("the claim lives %s: %+v", life, claim)
	}

	// With no limit on the wait, these end only because a refusal ends it.
	inOrder(t, run(t, env, exitUnwell, "preview pr-8 --timeout=0"+ci).Stderr, v1alpha1.ReasonTooManyPreviews)
	inOrder(t, run(t, env, exitUnwell, "preview pr-8 --timeout=0 --lifetime 49h"+ci).Stderr, v1alpha1.ReasonLifetimeTooLong)
	inOrder(t, run(t, env, exitError, "preview pr-9 --as=ci").Stderr, `in the namespace "default"`)

	// A manifest of it would keep it for good, and so would the loss of its label.
	inOrder(t, run(t, env, 0, "import").Stderr, "web-pr-7 is left out: it is a preview")
	run(t, env, 0, "suspend web-pr-7")
	run(t, env, 0, "resume web-pr-7")
	if _, preview := previews.Of(env.Tenant(t, "web-pr-7")); !preview {
		t.Error("the plugin made the preview a lasting tenant")
	}
	inOrder(t, run(t, env, 0, "onboard web-pr-7").Stderr, "web-dev/pr-7, and now stays for good")
	if _, preview := previews.Of(env.Tenant(t, "web-pr-7")); preview {
		t.Error("onboarding left the preview to be deleted")
	}
}
