package program

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	lua "github.com/yuin/gopher-lua"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kstatus "sigs.k8s.io/cli-utils/pkg/kstatus/status"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

func stored(t *testing.T, env *testenv.Env, name string) *unstructured.Unstructured {
	t.Helper()
	object, err := env.Dynamic.Resource(v1alpha1.SchemeGroupVersion.WithResource("tenantnamespaces")).Get(t.Context(), name, metav1.GetOptions{})
	testenv.Must(t, err)
	return object
}

// argoHealth runs the health check on an object, in the interpreter that Argo CD uses, and like it without Lua's string library.
func argoHealth(t *testing.T, object *unstructured.Unstructured) (status, message string) {
	t.Helper()
	kind := object.GroupVersionKind()
	script := parse[corev1.ConfigMap](t, "deploy/gitops/argocd-cm.yaml").Data["resource.customizations.health."+kind.Group+"_"+kind.Kind]

	state := lua.NewState(lua.Options{SkipOpenLibs: true})
	defer state.Close()
	state.Push(state.NewFunction(lua.OpenBase))
	state.Call(0, 0)
	state.SetGlobal("obj", toLua(state, object.Object))
	testenv.Must(t, state.DoString(script))
	health := state.CheckTable(-1)
	return health.RawGetString("status").String(), health.RawGetString("message").String()
}

func checkArgoHealth(t *testing.T, env *testenv.Env, name, want string) {
	t.Helper()
	status, message := argoHealth(t, stored(t, env, name))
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

// TestEveryKindIsWaitedFor is scenario 92. Helm's --wait and Flux both go by kstatus.
func TestEveryKindIsWaitedFor(t *testing.T) {
	t.Parallel()
	env := startCluster(t)
	const objects = `
{apiVersion: tenancy.fission.io/v1alpha1, kind: TenantProfile, metadata: {name: small}, spec: {quota: {pods: %[1]d}}}
---
{apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: pay}, spec: {budget: {pods: %[1]d}}}
---
{apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: pay-dev}, spec: {quota: {pods: %[1]d}}}
---
{apiVersion: tenancy.fission.io/v1alpha1, kind: TenantClaim, metadata: {name: pr-1, namespace: default}, spec: {lifetime: %[1]dh}}`
	healths := func() string {
		var all []string
		for _, object := range testenv.ParseManifests(t, fmt.Sprintf(objects, 0)) {
			live, err := env.Resource(t, object.GroupVersionKind(), object.GetNamespace()).Get(t.Context(), object.GetName(), metav1.GetOptions{})
			testenv.Must(t, err)
			result, err := kstatus.Compute(live)
			testenv.Must(t, err)
			argo, _ := argoHealth(t, live)
			all = append(all, result.Status.String()+"/"+argo)
		}
		return strings.Join(all, " ")
	}

	// The first round makes the objects, and the second edits them.
	for _, amount := range []int{5, 6} {
		env.ApplyYAML(t, fmt.Sprintf(objects, amount))
		expect.Equal(t, strings.TrimSpace(strings.Repeat("InProgress/Progressing ", 4)), healths())
		r := startReplica(t, env, "--leader-elect=false")
		// The claim is refused, as previews are off.
		const settled = "Current/Healthy Current/Healthy Current/Healthy InProgress/Degraded"
		testenv.Eventually(t, "each to be judged", func() error { return expect.Diff(settled, healths()) })
		env.ApplyYAML(t, fmt.Sprintf(objects, amount+10))
		testenv.Eventually(t, "an edit to be judged", func() error { return expect.Diff(settled, healths()) })
		r.Kill()
	}
}

// TestNoToolPrunesADefinition is scenario 98. Argo CD and Flux go by the annotations of the live object.
func TestNoToolPrunesADefinition(t *testing.T) {
	t.Parallel()
	files, err := filepath.Glob(testenv.Path("crds", "*.yaml"))
	testenv.Must(t, err)
	objects := testenv.ReadManifests(t, "deploy/install.yaml")
	for _, file := range files {
		objects = append(objects, testenv.ReadManifests(t, filepath.Join("crds", filepath.Base(file)))...)
	}
	var definitions int
	for _, object := range objects {
		notes, isDefinition := object.GetAnnotations(), object.GetKind() == "CustomResourceDefinition"
		if isDefinition {
			definitions++
		}
		if kept := notes["argocd.argoproj.io/sync-options"] == "Prune=false,Delete=false" && notes["kustomize.toolkit.fluxcd.io/prune"] == "disabled"; !kept &&
			(isDefinition || notes["helm.sh/resource-policy"] == "keep") {
			t.Errorf("%s %s could be pruned: it has the annotations %v", object.GetKind(), object.GetName(), notes)
		}
	}
	expect.Equal(t, 8, definitions)
}
