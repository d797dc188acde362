package program

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

func stored(t *testing.T, env *testenv.Env, name string) *unstructured.Unstructured {
	t.Helper()
	object, err := env.Dynamic.Resource(v1alpha1.SchemeGroupVersion.WithResource("tenantnamespaces")).Get(t.Context(), name, metav1.GetOptions{})
	testenv.Must(t, err)
	return object
}

// checkArgoHealth runs the health check on a stored TenantNamespace, in the interpreter that
// Argo CD uses, and like it without Lua's string library.
func checkArgoHealth(t *testing.T, env *testenv.Env, name, want string) {
	t.Helper()
	object := stored(t, env, name)
	kind := object.GroupVersionKind()
	script := parse[corev1.ConfigMap](t, "deploy/gitops/argocd-cm.yaml").Data["resource.customizations.health."+kind.Group+"_"+kind.Kind]

	state := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer state.Close()
	state.Push(state.NewFunction(lua.OpenBase))
	state.Call(0, 0)
	state.SetGlobal("obj", toLua(state, object.Object))
	testenv.Must(t, state.DoString(script))
	health := state.CheckTable(-1)

	status, message := health.RawGetString("status").String(), health.RawGetString("message").String()
	tenant := env.Tenant(t, name)
	wantMessage := tenant.Status.Message
	if tenant.Status.ObservedGeneration != tenant.Generation {
		wantMessage = "Waiting for the tenant controller"
	}
	if status != want || !strings.Contains(message, wantMessage) {
		t.Errorf("%s is %s (%s), want %s (%s)", name, status, message, want, wantMessage)
	}
}

func toLua(state *lua.LState, value any) lua.LValue {
	table := state.NewTable()
	switch value := value.(type) {
	case string:
		return lua.LString(value)
	case int64:
		return lua.LNumber(value)
	case bool:
		return lua.LBool(value)
	case []any:
		for _, item := range value {
			table.Append(toLua(state, item))
		}
	case map[string]any:
		for key, item := range value {
			table.RawSetString(key, toLua(state, item))
		}
	default:
		return lua.LNil
	}
	return table
}

// checkFlux does what the example tells Flux to: apply on the server side, wait by
// kstatus, apply what depends on that, and prune.
func checkFlux(t *testing.T, env *testenv.Env) {
	example := testenv.ReadManifests(t, "deploy/gitops/flux.yaml")
	tenants, functions := example[0], example[1]
	wait, _, _ := unstructured.NestedBool(tenants.Object, "spec", "wait")
	needs, _, _ := unstructured.NestedSlice(functions.Object, "spec", "dependsOn")
	if !wait || len(needs) != 1 || needs[0].(map[string]any)["name"] != tenants.GetName() {
		t.Fatalf("the functions do not wait for the tenants: wait is %t, dependsOn %v", wait, needs)
	}
	health := func(name string, want kstatus.Status) error {
		result, err := kstatus.Compute(stored(t, env, name))
		if err == nil && result.Status != want {
			return fmt.Errorf("%s is %s (%s), want %s", name, result.Status, result.Message, want)
		}
		return err
	}
	testenv.Must(t, errors.Join(health("pending", kstatus.InProgressStatus), health("failed", kstatus.InProgressStatus),
		health("vanished", kstatus.FailedStatus), health("offboarded", kstatus.CurrentStatus)))

	standin.InstallCRDs(t, env, "Function")
	env.ApplyFile(t, "examples/team-a.yaml")
	testenv.Eventually(t, "the Kustomization to be healthy", func() error { return health("team-a", kstatus.CurrentStatus) })
	// With no further wait: Current must mean that the namespace is there.
	standin.ApplyFunction(t, env, "team-a", "hello")

	env.ApplyFile(t, "examples/team-a.yaml")
	if tenant := env.Tenant(t, "team-a"); tenant.Generation != 1 {
		t.Errorf("a second apply found drift, and made generation %d", tenant.Generation)
	}
	env.DeleteTenant(t, "team-a")
	env.WaitTenantGone(t, "team-a")
	if left := env.Kubectl(t, "-n", "team-a", "get", "functions,rolebindings", "-o", "name"); left != "function.fission.io/hello\n" {
		t.Errorf("pruning the TenantNamespace left\n%s", left)
	}
}
