package fission

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

var (
	ctx     = context.Background()
	env     *testenv.Env
	release *standin.Fission
	client  *fission.Client
)

func TestMain(m *testing.M) {
	testenv.Main(m, &env, testenv.Options{Install: true, Setup: func(t testing.TB, env *testenv.Env) {
		release = standin.Install(t, env, standin.Options{})
		client = standin.Client(t, env)
	}})
}

// install gives a test the one Fission to itself. Call it before starting a
// controller: its TenantNamespaces and FissionTenants are dropped once that has stopped.
func install(t *testing.T, options standin.Options) {
	t.Helper()
	release.Upgrade(t, func(o *standin.Options) { *o = options })
	t.Cleanup(func() {
		dropAll(t, v1alpha1.SchemeGroupVersion.WithResource("tenantnamespaces"))
		dropAll(t, fission.GroupVersion.WithResource(fission.ResourceTenants))
	})
}

func dropAll(t *testing.T, resource schema.GroupVersionResource) {
	t.Helper()
	objects := env.Dynamic.Resource(resource)
	list, err := objects.List(ctx, metav1.ListOptions{})
	testenv.Must(t, err)
	for _, object := range list.Items {
		if len(object.GetFinalizers()) > 0 {
			_, err := objects.Patch(ctx, object.GetName(), types.MergePatchType, []byte(`{"metadata":{"finalizers":null}}`), metav1.PatchOptions{})
			testenv.Must(t, err)
		}
	}
	testenv.Must(t, objects.DeleteCollection(ctx, metav1.DeleteOptions{}, metav1.ListOptions{}))
}

// parallel runs a subtest beside its siblings, on a tenant of its own.
func parallel(t *testing.T, tenant, what string, test func(t *testing.T, tenant string)) {
	t.Run(what, func(t *testing.T) {
		t.Parallel()
		test(t, tenant)
	})
}

func onboard(t *testing.T, tenant string) {
	t.Helper()
	env.CreateTenant(t, tenant)
	env.WaitPhase(t, tenant, v1alpha1.PhaseActive)
}

func offboard(t *testing.T, tenant string) *v1alpha1.TenantNamespace {
	t.Helper()
	env.SetState(t, tenant, v1alpha1.StateOffboarded)
	return env.WaitPhase(t, tenant, v1alpha1.PhaseRemoved)
}

func onboardAgain(t *testing.T, tenant string) {
	t.Helper()
	env.SetState(t, tenant, v1alpha1.StateOnboarded)
	env.WaitPhase(t, tenant, v1alpha1.PhaseActive)
}

// waitMessage waits for a phase and a reason, with a message that has all of the texts.
func waitMessage(t *testing.T, tenant string, phase v1alpha1.Phase, reason string, texts ...string) *v1alpha1.TenantNamespace {
	t.Helper()
	return env.WaitFor(t, tenant, fmt.Sprintf("%s (%s) %q", phase, reason, texts), func(stored *v1alpha1.TenantNamespace) bool {
		return stored.Status.Phase == phase && stored.Status.Reason == reason && hasAll(stored.Status.Message, texts...)
	})
}

func hasAll(message string, texts ...string) bool {
	return !slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(message, text) })
}

func waitWarning(t *testing.T, tenant, reason string, texts ...string) {
	t.Helper()
	testenv.Eventually(t, fmt.Sprintf("a warning %s %q", reason, texts), func() error {
		events, err := env.Kube.CoreV1().Events(metav1.NamespaceDefault).List(ctx, metav1.ListOptions{FieldSelector: "involvedObject.name=" + tenant})
		if err != nil {
			return err
		}
		var seen []string
		for _, event := range events.Items {
			if event.Type == corev1.EventTypeWarning && event.Reason == reason && hasAll(event.Message, texts...) {
				return nil
			}
			seen = append(seen, event.Type+" "+event.Reason+": "+event.Message)
		}
		return fmt.Errorf("got %q", seen)
	})
}

// expect compares lists in any order.
func expect(t *testing.T, got []string, want ...string) {
	t.Helper()
	testenv.Must(t, differ(got, want))
}

// await is expect for what no status announces.
func await(t *testing.T, get func() []string, want ...string) {
	t.Helper()
	testenv.Eventually(t, fmt.Sprint(want), func() error { return differ(get(), want) })
}

func differ(got, want []string) error {
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(got))); diff != "" {
		return fmt.Errorf("(-want +got):\n%s", diff)
	}
	return nil
}

// writes lists, in order, the controller's writes for a tenant other than to its TenantNamespace.
func writes(c *testenv.Controller, tenant string) (made []string) {
	for _, request := range c.Proxy.Requests(faultproxy.Match{Verb: faultproxy.Write, Tenant: tenant}) {
		if !strings.HasPrefix(request.Resource, "tenantnamespaces") {
			made = append(made, request.Verb+" "+request.Resource+" "+request.Name)
		}
	}
	return made
}

// expectQuiet fails if the controller writes to a tenant's objects when it looks at the tenant again.
func expectQuiet(t *testing.T, c *testenv.Controller, tenant string) {
	t.Helper()
	before := writes(c, tenant)
	c.AwaitLook(t, tenant)
	expect(t, writes(c, tenant), before...)
}
