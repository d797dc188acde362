package client_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/client"
	"github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned"
	"github.com/fission-tenancy/fission-tenancy/test/framework/controlplane"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

var env *testenv.Env

func TestMain(m *testing.M) {
	testenv.Main(m, &env, testenv.Options{Plane: controlplane.Options{Controllers: []string{}}, Install: true, Setup: func(t testing.TB, env *testenv.Env) {
		env.StartController(t)
	}})
}

func within(t *testing.T, timeout time.Duration) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), timeout)
	t.Cleanup(cancel)
	return ctx
}

func proxied(t *testing.T) (*faultproxy.Proxy, client.Tenants) {
	proxy := env.Proxy(t)
	return proxy, versioned.NewForConfigOrDie(proxy.Config(env.Plane.Config())).TenancyV1alpha1().TenantNamespaces()
}

func TestTheExampleProgram(t *testing.T) {
	t.Parallel()
	for range 2 {
		output := testenv.Output(t, env.Command(testenv.Build(t, "examples/client")))
		if !strings.Contains(output, "ExecutorReady=True") || !strings.Contains(output, "\nReady=True") {
			t.Errorf("it printed:\n%s", output)
		}
	}
}

func TestWaitsFollowATenantsLife(t *testing.T) {
	t.Parallel()
	ctx := within(t, testenv.Timeout)
	env.CreateNamespace(t, "life", map[string]string{v1alpha1.LabelManaged: "true"})
	_, err := client.WaitForPhase(ctx, env.Tenants(), "life", v1alpha1.PhaseActive)
	testenv.Must(t, err)

	env.LabelNamespace(t, "life", v1alpha1.LabelManaged, "")
	tenant, err := client.WaitForPhase(ctx, env.Tenants(), "life", v1alpha1.PhaseRemoved)
	testenv.Must(t, err)
	if tenant.Status.Reason != v1alpha1.ReasonOffboarded {
		t.Error(testenv.Describe(tenant))
	}

	env.DeleteTenant(t, "life")
	testenv.Must(t, client.WaitForDeletion(ctx, env.Tenants(), "life"))
	testenv.Must(t, testenv.Gone(env.Tenants().Get(ctx, "life", metav1.GetOptions{})))
}

func TestAStalledTenantEndsTheWait(t *testing.T) {
	t.Parallel()
	env.CreateTenant(t, testenv.ControllerNamespace)
	_, err := client.WaitForPhase(within(t, testenv.Timeout), env.Tenants(), testenv.ControllerNamespace, v1alpha1.PhaseActive)
	if !errors.Is(err, client.ErrStalled) || !strings.Contains(err.Error(), v1alpha1.ReasonNamespaceRefused) {
		t.Errorf("got %v", err)
	}
}

func TestAWaitOutlastsFaults(t *testing.T) {
	t.Parallel()
	proxy, tenants := proxied(t)
	proxy.InjectTimes(1, faultproxy.Match{Verb: "list"}, faultproxy.Status(http.StatusServiceUnavailable, "restarting"))
	result := make(chan error, 1)
	go func() {
		_, err := client.WaitForPhase(within(t, testenv.Timeout), tenants, "faults", v1alpha1.PhaseActive)
		result <- err
	}()
	testenv.Eventually(t, "a watch to cut", func() error {
		if proxy.CutWatches(faultproxy.Match{}) == 0 {
			return errors.New("there is none")
		}
		return nil
	})
	env.CreateTenant(t, "faults")
	testenv.Must(t, <-result)
}

func TestAWaitNamesWhatStoppedIt(t *testing.T) {
	t.Parallel()
	proxy, tenants := proxied(t)
	lift := proxy.Inject(faultproxy.Match{}, faultproxy.Status(http.StatusForbidden, "not allowed"))
	if err := client.WaitForDeletion(within(t, testenv.Timeout), tenants, "any"); !apierrors.IsForbidden(err) {
		t.Errorf("without the rights: %v", err)
	}
	lift()

	proxy.Inject(faultproxy.Match{}, faultproxy.Status(http.StatusServiceUnavailable, "no leader"))
	err := client.WaitForDeletion(within(t, 2*time.Second), tenants, "any")
	if !errors.Is(err, context.DeadlineExceeded) || !strings.Contains(err.Error(), "no leader") {
		t.Errorf("with the server down: %v", err)
	}
}
