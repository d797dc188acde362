package compatibility

import (
	"testing"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

// Fission's own objects are not recorded. These functions make them, for the recording and for the test alike.

// installDynamic installs a dynamic Fission whose own tenant controller runs,
// and which keeps the pods of namespace default in served-pods.
func installDynamic(t *testing.T, env *testenv.Env) {
	standin.Install(t, env, standin.Options{OwnController: true})
	env.Kubectl(t, "set", "env", "--namespace", standin.Namespace, "deployment/executor", "FISSION_FUNCTION_NAMESPACE=served-pods")
	standin.FinishRollout(t, env)
}

var staticTenants = []string{"held-crd", "listed", "served-list", "served-old-pods"}

// installStatic installs a static Fission that lists staticTenants. Their namespaces must exist.
// unlist takes served-old-pods off the list, and leaves that rollout unfinished.
func installStatic(t *testing.T, env *testenv.Env) (unlist func()) {
	release := standin.Install(t, env, standin.Options{Mode: v1alpha1.FissionModeStatic, Listed: staticTenants})
	standin.FinishRollout(t, env)
	return func() { release.Upgrade(t, func(o *standin.Options) { o.Listed = staticTenants[:3] }) }
}

// applyTenant declares a tenant as kubectl apply --server-side does.
func applyTenant(t *testing.T, env *testenv.Env, name, spec string) {
	t.Helper()
	env.ApplyYAML(t, "{apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: "+name+"}, spec: "+spec+"}")
}

func applyProfile(t *testing.T, env *testenv.Env, name, spec string) {
	t.Helper()
	env.ApplyYAML(t, "{apiVersion: tenancy.fission.io/v1alpha1, kind: TenantProfile, metadata: {name: "+name+"}, spec: "+spec+"}")
}
