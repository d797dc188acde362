package fission

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

// restored is what workloads lists after onboarding again, when no Fission runs to make the rest.
var restored = []string{"Deployment pool=3", "Deployment mine=1", "Service mine"}

func expectOffboarded(t *testing.T, tenant string) {
	t.Helper()
	expect(t, access(t, tenant))
	expect(t, routes(t, tenant), parked)
	expect(t, workloads(t, tenant), stopped...)
	expect(t, functions(t, tenant), "hello []")
}

func expectRestored(t *testing.T, tenant string) {
	t.Helper()
	expect(t, access(t, tenant), dynamicAccess...)
	expect(t, routes(t, tenant), routed)
	pool, err := env.Kube.AppsV1().Deployments(tenant).Get(ctx, "pool", metav1.GetOptions{})
	testenv.Must(t, err)
	if *pool.Spec.Replicas != 3 || metav1.HasAnnotation(pool.ObjectMeta, v1alpha1.AnnotationParkedReplicas) {
		t.Errorf("the pool has %d replicas and the annotations %v", *pool.Spec.Replicas, pool.Annotations)
	}
}

func patchTrigger(t *testing.T, tenant, patch string, subresources ...string) {
	t.Helper()
	_, err := client.Triggers(tenant).Patch(ctx, "hello", types.MergePatchType, []byte(patch), metav1.PatchOptions{}, subresources...)
	testenv.Must(t, err)
}

func TestOffboarding(t *testing.T) {
	install(t, standin.Options{})
	c := env.StartController(t)
	populated := func(tenant, what string, test func(*testing.T, string)) {
		parallel(t, tenant, what, func(t *testing.T, tenant string) {
			onboard(t, tenant)
			populate(t, tenant)
			test(t, tenant)
		})
	}

	populated("leaver", "everything stops in order, and comes back", func(t *testing.T, tenant string) {
		neighbour := tenant + "-a"
		onboard(t, neighbour)
		populate(t, neighbour)
		before := len(writes(c, tenant))
		offboard(t, tenant)
		expectOffboarded(t, tenant)
		env.WaitDenied(t, fissionMay("fission-executor", "create", "deployments.apps", tenant))
		expectOrder(t, writes(c, tenant)[before:], "patch httptriggers", "delete fissiontenants", "delete rolebindings", "patch deployments")
		expectQuiet(t, c, tenant)

		before = len(writes(c, tenant))
		onboardAgain(t, tenant)
		expectRestored(t, tenant)
		expect(t, workloads(t, tenant), restored...)
		expectOrder(t, writes(c, tenant)[before:], "create rolebindings", "create fissiontenants", "patch httptriggers")

		expect(t, access(t, neighbour), dynamicAccess...)
		expect(t, routes(t, neighbour), routed)
		expect(t, workloads(t, neighbour), running...)
	})

	populated("forgotten", "a new TenantNamespace undoes what a deleted one did", func(t *testing.T, tenant string) {
		env.DeleteTenant(t, tenant)
		env.WaitTenantGone(t, tenant)
		expectOffboarded(t, tenant)
		onboard(t, tenant)
		expectRestored(t, tenant)
	})

	populated("tracked", "TrackOnly touches nothing", func(t *testing.T, tenant string) {
		testenv.Update(t, env.Tenants(), tenant, func(tenantNamespace *v1alpha1.TenantNamespace) {
			tenantNamespace.Spec.RemovalStrategy = v1alpha1.RemovalStrategyTrackOnly
		})
		before := writes(c, tenant)
		offboard(t, tenant)
		expectQuiet(t, c, tenant)
		expect(t, writes(c, tenant), before...)
	})

	populated("exact", "a trigger comes back exactly, and its owner can apply it without force", func(t *testing.T, tenant string) {
		apply := func(function string) {
			manifest := fmt.Sprintf(`{apiVersion: fission.io/v1, kind: HTTPTrigger, metadata: {namespace: %[1]s, name: canary, annotations: {note: "a/b~c <&>"}},
  spec: {relativeurl: /%[1]s/canary, later: field, functionref: {type: function-weights, name: "", functionweights: {%[2]s: 90, b: 10}, later: "é<&>"}}}`, tenant, function)
			if result := env.TryKubectl(t, "---\n"+manifest, "apply", "--server-side", "-f", "-"); result.ExitCode != 0 {
				t.Fatal(result.Stderr)
			}
		}
		stored := func() string {
			return env.Kubectl(t, "get", "--namespace", tenant, "httptrigger/canary", "-o", "jsonpath={.metadata.annotations}{.metadata.labels}{.spec}")
		}
		apply("a")
		before := stored()
		offboard(t, tenant)
		onboardAgain(t, tenant)
		expect(t, []string{stored()}, before)
		apply("c")
		expect(t, []string{stored()}, strings.Replace(before, `{"a":90,"b":10}`, `{"b":10,"c":90}`, 1))
	})

	populated("legacy", "a trigger that its CRD refuses holds up nothing else", func(t *testing.T, tenant string) {
		defer c.Proxy.Inject(faultproxy.Match{Verb: "patch", Resource: "httptriggers", Namespace: tenant}, faultproxy.Invalid("HTTPTrigger", "hello", "no root path"))()
		env.SetState(t, tenant, v1alpha1.StateOffboarded)
		waitMessage(t, tenant, v1alpha1.PhaseFailed, v1alpha1.ReasonAPIError, "HTTPTrigger hello", "no root path")
		expect(t, access(t, tenant))
		expect(t, workloads(t, tenant), stopped...)
		env.DeleteTenant(t, tenant)
		env.WaitTenantGone(t, tenant)
	})

	populated("edited", "what is changed meanwhile is stopped again, and wins", func(t *testing.T, tenant string) {
		offboard(t, tenant)
		slipPastAdmission(t, tenant, "newer")
		await(t, func() []string { return routes(t, tenant) }, strings.Replace(parked, `"hello"`, `"newer"`, 1))
		testenv.Update(t, env.Kube.AppsV1().Deployments(tenant), "pool", func(pool *appsv1.Deployment) { pool.Spec.Replicas = new(int32(5)) })
		await(t, func() []string { return workloads(t, tenant) }, stopped...)

		onboardAgain(t, tenant)
		expect(t, routes(t, tenant), strings.Replace(routed, `"hello"`, `"newer"`, 1))
		expect(t, workloads(t, tenant), "Deployment pool=5", "Deployment mine=1", "Service mine")
	})

	for tenant, note := range map[string]string{"garbled": `"{oops"`, "mistyped": `"17"`, "erased": "null"} {
		populated(tenant, "a note that is "+tenant+" is reported, and the rest comes back", func(t *testing.T, tenant string) {
			offboard(t, tenant)
			patchTrigger(t, tenant, `{"metadata":{"annotations":{"`+v1alpha1.AnnotationParkedFunctionRef+`":`+note+`}}}`)
			env.SetState(t, tenant, v1alpha1.StateOnboarded)
			waitMessage(t, tenant, v1alpha1.PhaseFailed, v1alpha1.ReasonConflict, "HTTPTrigger "+tenant+"/hello", "spec.functionref")
			expect(t, workloads(t, tenant), restored...)
			standin.ApplyTrigger(t, env, tenant, "hello", "hello")
			env.WaitPhase(t, tenant, v1alpha1.PhaseActive)
			expect(t, routes(t, tenant), routed)
		})
	}

	populated("refusing", "not Removed while a route cannot be parked", func(t *testing.T, tenant string) {
		lift := c.Proxy.Inject(faultproxy.Match{Verb: "patch", Resource: "httptriggers", Namespace: tenant}, faultproxy.Status(http.StatusForbidden, "not today"))
		env.SetState(t, tenant, v1alpha1.StateOffboarded)
		waitMessage(t, tenant, v1alpha1.PhaseFailed, v1alpha1.ReasonAPIError, "HTTPTrigger hello", "not today")
		lift()
		env.WaitPhase(t, tenant, v1alpha1.PhaseRemoved)
		expectOffboarded(t, tenant)
	})
}

// slipPastAdmission has the parked trigger hello call a function, as a write would that was admitted just before the tenant stopped.
func slipPastAdmission(t *testing.T, tenant, function string) {
	t.Helper()
	env.Kubectl(t, "patch", "httptrigger/hello", "--namespace", tenant, "--type=merge", "--field-manager="+marks.FieldManager,
		`--patch={"spec":{"functionref":{"type":"name","name":"`+function+`"}}}`)
}

// expectOrder checks that the last write of each kind comes before the first of the next.
func expectOrder(t *testing.T, made []string, kinds ...string) {
	t.Helper()
	var order []string
	for _, write := range made {
		if at := slices.IndexFunc(kinds, func(kind string) bool { return strings.HasPrefix(write, kind) }); at >= 0 {
			order = append(order, kinds[at])
		}
	}
	if !slices.Equal(slices.Compact(order), kinds) {
		t.Errorf("want the order %q, got %q", kinds, made)
	}
}
