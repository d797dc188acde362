package embedding

import (
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/fission-tenancy/fission-tenancy/controllers/executor"
	"github.com/fission-tenancy/fission-tenancy/controllers/fissionapi"
	"github.com/fission-tenancy/fission-tenancy/controllers/resolver"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// newExecutor fills in the rest of a config. The instance is named current.
func newExecutor(t testing.TB, client *rest.Config, config executor.Config) *executor.Executor {
	t.Helper()
	fission, err := fissionapi.NewSources(client)
	testenv.Must(t, err)
	config.Kube, config.Functions, config.Environments, config.InstanceID = kubernetes.NewForConfigOrDie(client), fission.Functions, fission.Environments, "current"
	workloads, err := executor.New(config)
	testenv.Must(t, err)
	t.Cleanup(workloads.Stop)
	return workloads
}

func TestNothingIsCleanedUpUntilAllIsAdopted(t *testing.T) {
	t.Parallel()
	tenant, outsider := createNamespace(t, "adopt", nil), createNamespace(t, "adopt-outsider", nil)
	leaveWorkloads(t, tenant.Namespace, "previous")
	leaveWorkloads(t, outsider.Namespace, "previous")
	before := workloadsIn(t, tenant.Namespace)
	proxy := env.Proxy(t)
	workloads := newExecutor(t, proxy.Config(env.Plane.Config()), executor.Config{Resolver: resolver.New(tenant.Namespace)})

	lift := proxy.Inject(faultproxy.Match{Verb: "patch", Resource: "pods", Name: "poolmgr"}, faultproxy.Status(http.StatusInternalServerError, "webhook is down"))
	if err := workloads.Add(t.Context(), tenant); err == nil || !strings.Contains(err.Error(), "adopting Pod poolmgr: webhook is down") {
		t.Errorf("Add: %v", err)
	}
	if deletes := proxy.Requests(faultproxy.Match{Verb: "delete"}); len(deletes) > 0 {
		t.Errorf("deletes followed a failed adoption: %v", deletes)
	}

	lift()
	testenv.Must(t, workloads.Add(t.Context(), tenant))
	waitTakenOver(t, tenant.Namespace, before, "current")

	if err := workloads.Add(t.Context(), outsider); err == nil {
		t.Error("Add took a namespace outside the resolver")
	}
	if strays := proxy.Requests(faultproxy.Match{If: func(r faultproxy.Request) bool { return r.Namespace != tenant.Namespace }}); len(strays) > 0 {
		t.Errorf("requests left the tenant set: %v", strays)
	}
}

func TestOnlyTheConfiguredTypesAreTouched(t *testing.T) {
	t.Parallel()
	tenant := createNamespace(t, "one-type", nil)
	leaveWorkloads(t, tenant.Namespace, "previous")
	want := workloadsIn(t, tenant.Namespace)
	for name, w := range want {
		if w.Owner == "stale-container" {
			delete(want, name)
		} else if w.Owner == "container" && w.Instance != "" {
			want[name] = workload{w.UID, w.Owner, "current"}
		}
	}
	workloads := newExecutor(t, env.Plane.Config(), executor.Config{Resolver: resolver.New(tenant.Namespace), Types: []executor.Type{executor.Container}})
	testenv.Must(t, workloads.Add(t.Context(), tenant))
	waitEqual(t, "the container workloads alone to change", "", func() string { return cmp.Diff(want, workloadsIn(t, tenant.Namespace)) })
}

func TestIdleWorkloadsAreReapedInEveryTenant(t *testing.T) {
	t.Parallel()
	workloads := newExecutor(t, env.Plane.Config(), executor.Config{
		Resolver: resolver.New("idle-a", "idle-b"), IdleTimeout: 100 * time.Millisecond, ReapInterval: 20 * time.Millisecond,
	})
	for _, namespace := range []string{"idle-a", "idle-b"} {
		tenant := createNamespace(t, namespace, nil)
		leaveWorkloads(t, namespace, "previous")
		testenv.Must(t, workloads.Add(t.Context(), tenant))
	}
	for _, namespace := range []string{"idle-a", "idle-b"} {
		testenv.Eventually(t, "the specialised pod to go", func() error {
			return testenv.Gone(env.Kube.CoreV1().Pods(namespace).Get(t.Context(), "poolmgr", metav1.GetOptions{}))
		})
		for name, want := range map[string]int32{"newdeploy": 0, "container": 0, "pool": 1} {
			waitEqual(t, "the replicas of "+name, want, func() int32 {
				deployment, err := env.Kube.AppsV1().Deployments(namespace).Get(t.Context(), name, metav1.GetOptions{})
				testenv.Must(t, err)
				return *deployment.Spec.Replicas
			})
		}
	}
}
