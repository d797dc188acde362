package fission

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

// No executor runs here, so only the controller can take Fission's finalizer off a Function.
func TestNamespacesFinishDeleting(t *testing.T) {
	install(t, standin.Options{})
	env.StartController(t)
	cases := map[string]func(tenant string){
		"doomed-active": func(tenant string) { env.DeleteNamespace(t, tenant) },
		"doomed-with-record": func(tenant string) {
			env.DeleteNamespace(t, tenant)
			env.DeleteTenant(t, tenant)
		},
		"doomed-after-record": func(tenant string) {
			env.DeleteTenant(t, tenant)
			env.DeleteNamespace(t, tenant)
		},
		"doomed-offboarded": func(tenant string) {
			offboard(t, tenant)
			// As a restore from a backup would.
			standin.ApplyFunction(t, env, tenant, "late")
			env.DeleteNamespace(t, tenant)
		},
	}
	for tenant, doom := range cases {
		onboard(t, tenant)
		standin.ApplyFunction(t, env, tenant, "hello")
		doom(tenant)
	}
	for tenant := range cases {
		env.WaitNamespaceGone(t, tenant)
		awaitAccess(t, tenant)
	}
	env.WaitReason(t, "doomed-active", v1alpha1.PhaseRemoved, v1alpha1.ReasonNamespaceDeleted)
	env.WaitTenantGone(t, "doomed-with-record")
	env.WaitTenantGone(t, "doomed-after-record")
}

func TestOnlyFissionsFinalizerComesOffAFunction(t *testing.T) {
	const tenant = "backed-up"
	install(t, standin.Options{})
	env.StartController(t)
	onboard(t, tenant)
	for _, name := range []string{"kept", "deleted"} {
		standin.ApplyFunction(t, env, tenant, name)
	}
	patch := `{"metadata":{"finalizers":["example.com/backup","fission.io/function-cleanup"]}}`
	_, err := standin.Functions(env, tenant).Patch(ctx, "kept", types.MergePatchType, []byte(patch), metav1.PatchOptions{})
	testenv.Must(t, err)
	testenv.Must(t, standin.Functions(env, tenant).Delete(ctx, "deleted", metav1.DeleteOptions{}))

	offboard(t, tenant)
	expect(t, functions(t, tenant), "kept [example.com/backup]")
}
