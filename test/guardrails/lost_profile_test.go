package guardrails_test

import (
	"testing"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
)

// No running controller sees the CRD go here, so only the status can tell that the default profile went with it.
func TestADefaultProfileThatWentWithItsCRDIsHeldAcrossRestarts(t *testing.T) {
	const name = "crd-replaced"
	applyProfile(t, v1alpha1.DefaultProfile, "{quota: {pods: 4}, networkIsolation: Isolated}")
	applyActive(t, name, "{}")
	before := guardrailObjects(t, name)

	whileStopped(func() {
		env.Kubectl(t, "delete", "crd", "tenantprofiles.tenancy.fission.io")
		env.Install(t)
	})
	waitFailed(t, name, v1alpha1.ReasonProfileNotFound, "CRD")
	expect.Equal(t, before, guardrailObjects(t, name))

	applyProfile(t, v1alpha1.DefaultProfile, "{quota: {pods: 4}}")
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
	// A profile that is deleted by itself is meant to go, also while the controller is down.
	whileStopped(func() { deleteProfile(t, v1alpha1.DefaultProfile) })
	env.WaitFor(t, name, "no profile", func(tenant *v1alpha1.TenantNamespace) bool { return tenant.Status.Profile == "" })
	expect.Equal(t, nil, guardrailObjects(t, name))
}
