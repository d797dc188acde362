package upstream

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

// routerResync is a little more than the period at which the router reads every trigger again.
const routerResync = 65 * time.Second

const application = `
apiVersion: fission.io/v1
kind: Environment
metadata: {namespace: NAMESPACE, name: runtime}
spec: {version: 3, poolsize: 2, runtime: {image: registry.invalid/runtime}, builder: {image: registry.invalid/builder}}
---
apiVersion: fission.io/v1
kind: Package
metadata: {namespace: NAMESPACE, name: code}
spec: {environment: {namespace: NAMESPACE, name: runtime}, deployment: {type: literal, literal: aGVsbG8=}}
---
apiVersion: fission.io/v1
kind: Function
metadata: {namespace: NAMESPACE, name: hello}
spec:
  environment: {namespace: NAMESPACE, name: runtime}
  package: {packageref: {namespace: NAMESPACE, name: code}}
  InvokeStrategy: {StrategyType: execution, ExecutionStrategy: {ExecutorType: poolmgr}}
---
apiVersion: fission.io/v1
kind: Function
metadata: {namespace: NAMESPACE, name: warm}
spec:
  environment: {namespace: NAMESPACE, name: runtime}
  package: {packageref: {namespace: NAMESPACE, name: code}}
  InvokeStrategy: {StrategyType: execution, ExecutionStrategy: {ExecutorType: newdeploy, MinScale: 1, MaxScale: 2}}
`

// app is a tenant's application, as Fission's real processes serve it.
type app struct {
	env       *testenv.Env
	namespace string
}

func deploy(t *testing.T, env *testenv.Env, namespace string) app {
	t.Helper()
	env.ApplyYAML(t, strings.ReplaceAll(application, "NAMESPACE", namespace))
	standin.ApplyTrigger(t, env, namespace, "hello", "hello")
	return app{env, namespace}
}

// route checks a route without a pod: a known one refuses the wrong method, an unknown one is not found.
func (a app) route(name string, want int) error {
	return answers(http.MethodPut, routerURL+"/"+a.namespace+"/"+name, want)()
}

// workloads checks the kind and the replicas of every Deployment.
func (a app) workloads(want ...string) error {
	list, err := a.env.Kube.AppsV1().Deployments(a.namespace).List(ctx, metav1.ListOptions{})
	if err != nil {
		return err
	}
	var got []string
	for _, d := range list.Items {
		got = append(got, fmt.Sprintf("%s%s=%d", d.Labels["executorType"], d.Labels["owner"], *d.Spec.Replicas))
		// The executor waits for a function's pods before it looks at that function again.
		if err := standin.StartPods(a.env, &d); err != nil {
			return err
		}
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		return fmt.Errorf("the Deployments are %v, want %v", got, want)
	}
	return nil
}

func (a app) served() error {
	return errors.Join(a.route("hello", http.StatusMethodNotAllowed), a.workloads("buildermgr=1", "newdeploy=1", "poolmgr=2"))
}

func (a app) stopped() error {
	return errors.Join(a.route("hello", http.StatusNotFound), a.workloads("poolmgr=0"))
}

// within waits for a check, and logs how long that took.
func within(t *testing.T, what string, check func() error) {
	t.Helper()
	start := time.Now()
	// Less than routerResync, which would put a route right in any case.
	testenv.EventuallyWithin(t, 30*time.Second, what, check)
	t.Logf("%s after %s", what, time.Since(start).Round(10*time.Millisecond))
}

func startFission(t *testing.T, bundle string, ownControllers int32) *testenv.Env {
	t.Helper()
	env := testenv.Start(t, testenv.Options{Install: true})
	installDynamic(t, env, ownControllers)
	for _, name := range []string{"executor", "router", "buildermgr", "kubewatcher"} {
		run(t, env, bundle, name)
	}
	if ownControllers > 0 {
		run(t, env, bundle, fission.TenantController)
	}
	testenv.Eventually(t, "the router", answers(http.MethodGet, routerURL+"/readyz", http.StatusOK))
	testenv.Eventually(t, "the executor", answers(http.MethodGet, executorURL+"/readyz", http.StatusOK))
	return env
}

// lifecycle takes a tenant that is served through offboarding, onboarding again and deletion.
func lifecycle(t *testing.T, a app) {
	t.Helper()
	env := a.env
	env.SetState(t, a.namespace, v1alpha1.StateOffboarded)
	env.WaitPhase(t, a.namespace, v1alpha1.PhaseRemoved)
	within(t, "Removed, and stopped", a.stopped)

	standin.ApplyTrigger(t, env, a.namespace, "late", "hello")
	testenv.Consistently(t, routerResync, "nothing to come back", a.stopped)
	testenv.Must(t, a.route("late", http.StatusNotFound))

	env.SetState(t, a.namespace, v1alpha1.StateOnboarded)
	env.WaitPhase(t, a.namespace, v1alpha1.PhaseActive)
	within(t, "Active again, and served", func() error { return errors.Join(a.served(), a.route("late", http.StatusMethodNotAllowed)) })

	env.DeleteNamespace(t, a.namespace)
	env.WaitNamespaceGone(t, a.namespace)
	env.WaitReason(t, a.namespace, v1alpha1.PhaseRemoved, v1alpha1.ReasonNamespaceDeleted)
}

func TestProcesses(t *testing.T) {
	env := startFission(t, needBundle(t), 0)
	env.StartController(t)
	env.CreateTenant(t, "team")
	env.WaitPhase(t, "team", v1alpha1.PhaseActive)
	team := deploy(t, env, "team")
	within(t, "Active, and served", team.served)

	env.ApplyYAML(t, `{apiVersion: fission.io/v1, kind: KubernetesWatchTrigger, metadata: {namespace: team, name: jobs},
  spec: {namespace: team, type: JOB, functionref: {type: name, name: hello}}}`)
	env.Kubectl(t, "wait", "-n", "team", "kuberneteswatchtrigger/jobs", "--for=condition=Ready", "--timeout=30s")

	lifecycle(t, team)
}

func TestProcessesBesideFissionsOwnController(t *testing.T) {
	env := startFission(t, needBundle(t), 1)
	env.CreateNamespace(t, "team", nil)
	env.ApplyYAML(t, "{apiVersion: fission.io/v1, kind: FissionTenant, metadata: {name: older}, spec: {namespace: team}}")
	env.Kubectl(t, "wait", "fissiontenant/older", "--for=condition=Ready", "--timeout=30s")
	team := deploy(t, env, "team")
	within(t, "served by Fission alone", team.served)
	standin.CreateSpecialisedPod(t, env, "team", "busy")

	// Taking the tenant over replaces nothing, changes no key, and leaves its FissionTenant alone.
	state := func() string {
		return env.Kubectl(t, "get", "-n", "team", "serviceaccounts,secrets,pods", "-o", "jsonpath={range .items[*]}{.metadata.name} {.metadata.uid} {.data}{'\\n'}{end}") +
			env.Kubectl(t, "get", "fissiontenants", "-o", "jsonpath={.items[*].metadata.resourceVersion}")
	}
	before := state()
	controller := env.StartController(t)
	env.CreateTenant(t, "team")
	env.WaitPhase(t, "team", v1alpha1.PhaseActive)
	testenv.Consistently(t, 3*time.Second, "the tenant to be served", team.served)
	if diff := cmp.Diff(before, state()); diff != "" {
		t.Error(diff)
	}

	// A tenant of ours settles although Fission's controller works on it too.
	env.CreateTenant(t, "fresh")
	env.WaitPhase(t, "fresh", v1alpha1.PhaseActive)
	env.Kubectl(t, "wait", "fissiontenant/fresh", "--for=condition=Ready", "--timeout=30s")
	within(t, "Active, and served", deploy(t, env, "fresh").served)
	controller.Proxy.Reset()
	testenv.Consistently(t, 3*time.Second, "no write", func() error {
		if writes := controller.Proxy.Requests(faultproxy.Match{Verb: faultproxy.Write}); len(writes) > 0 {
			return fmt.Errorf("got %v", writes)
		}
		return nil
	})

	lifecycle(t, team)
}
