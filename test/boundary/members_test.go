package boundary_test

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

func reads(name, namespace string) testenv.Access {
	return testenv.Access{User: name, Verb: "list", Resource: "events", Namespace: namespace}
}

// Scenario 61.
func TestTheTenantDefaultTakesNoNewMember(t *testing.T) {
	t.Parallel()
	const tenant = metav1.NamespaceDefault
	// An earlier release made this.
	env.ApplyYAML(t, `{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding,
  metadata: {namespace: default, name: fission-tenancy-viewer, labels: {app.kubernetes.io/managed-by: fission-tenancy}},
  roleRef: {kind: ClusterRole, name: fission-tenancy-viewer}, subjects: [{kind: User, name: early}]}`)
	withMembers := func(members string) {
		env.ApplyYAML(t, manifest("TenantNamespace", tenant, "{members: ["+members+"]}"))
	}
	const early, late = "{kind: User, name: early, role: Viewer}", "{kind: User, name: late, role: Viewer}, {kind: User, name: late, role: Owner}"

	withMembers(early)
	waitWarning(t, tenant, v1alpha1.ConditionIsolationAtRisk, v1alpha1.ReasonMembersInDefault)
	withMembers(early + ", " + late)
	waitFailed(t, tenant, v1alpha1.ReasonMembersInDefault, "Give them a tenant of their own")
	env.WaitAllowed(t, reads("early", tenant))
	env.WaitDenied(t, reads("late", tenant))

	withMembers("")
	waitWarning(t, tenant, v1alpha1.ConditionIsolationAtRisk, "")
	env.WaitDenied(t, reads("early", tenant))
}

func TestAFissionThatSharesItsKeyGetsNoNewOwnerOrDeveloper(t *testing.T) {
	const tenant = "shared-key"
	withMembers := func(members string) {
		env.ApplyYAML(t, manifest("TenantNamespace", tenant, "{members: [{kind: User, name: member, role: Owner}, "+members+"]}"))
	}
	onboard(t, tenant, "")
	defer fission.Upgrade(t, func(o *standin.Options) { *o = standin.Options{} })

	for name, options := range map[string]standin.Options{
		"keyless": {NoInternalAuth: true},
		"static":  {Mode: v1alpha1.FissionModeStatic, Listed: []string{tenant}},
	} {
		fission.Upgrade(t, func(o *standin.Options) { *o = options })
		standin.FinishRollout(t, env)
		withMembers("{kind: User, name: viewer-" + name + ", role: Viewer}")
		waitWarning(t, tenant, v1alpha1.ConditionIsolationAtRisk, v1alpha1.ReasonSharedKey)
		env.WaitAllowed(t, reads("viewer-"+name, tenant))

		withMembers("{kind: User, name: owner, role: Owner}, {kind: User, name: developer, role: Developer}")
		waitFailed(t, tenant, v1alpha1.ReasonSharedKey, "fission.acceptSharedKey")
		env.WaitAllowed(t, reads("member", tenant))
		env.WaitDenied(t, reads("owner", tenant))
		env.WaitDenied(t, reads("developer", tenant))
	}

	stopController()
	startController(func(config *controllers.Config) { config.AcceptSharedKey = true })
	defer whileStopped(func() {})
	waitWarning(t, tenant, v1alpha1.ConditionIsolationAtRisk, "")
	env.WaitAllowed(t, reads("developer", tenant))
}
