package fission

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

const (
	timer = `{apiVersion: fission.io/v1, kind: TimeTrigger, metadata: {name: tick}, spec: {cron: "@every 1s", functionref: {type: name, name: hello}}}`
	// restingTimer is turned off the way that users do it.
	restingTimer = `{apiVersion: fission.io/v1, kind: TimeTrigger, metadata: {name: resting}, spec: {cron: "0 0 31 2 *", functionref: {type: name, name: hello}}}`
	watchTrigger = `{apiVersion: fission.io/v1, kind: KubernetesWatchTrigger, metadata: {name: pods}, spec: {type: pod, functionref: {type: name, name: hello}}}`
	watcher      = "RoleBinding fission-tenancy-kubewatcher to fission-tenancy-kubewatcher"
)

// applyIn applies manifests on the server side without force, as a careful GitOps tool does.
func applyIn(t *testing.T, namespace string, manifests ...string) {
	t.Helper()
	if result := env.TryKubectl(t, "---\n"+strings.Join(manifests, "\n---\n"), "apply", "--server-side", "--namespace", namespace, "-f", "-"); result.ExitCode != 0 {
		t.Fatal(result.Stderr)
	}
}

// show prints one line for each object of some kinds.
func show(t *testing.T, namespace, kinds, jsonpath string) []string {
	t.Helper()
	text := env.Kubectl(t, "get", kinds, "--namespace", namespace, "-o", `jsonpath={range .items[*]}{.metadata.name} `+jsonpath+`{"\n"}{end}`)
	lines := strings.Split(strings.TrimSpace(text), "\n")
	for i := range lines {
		lines[i] = strings.TrimSpace(lines[i])
	}
	return lines
}

// connector is what Fission makes for a MessageQueueTrigger. The owner's kind is not served, so nothing collects it.
func connector(name, annotations string) string {
	return fmt.Sprintf(`{apiVersion: apps/v1, kind: Deployment, metadata: {name: %[1]s, ownerReferences: [%[3]s]},
  spec: {replicas: 2, selector: {matchLabels: {app: %[1]s}}, template: {metadata: {labels: {app: %[1]s}}, spec: {containers: [{name: main, image: registry.invalid/connector}]}}}}
---
{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: %[1]s, annotations: {%[2]s}, ownerReferences: [%[3]s]}}`,
		name, annotations, "{apiVersion: fission.io/v1, kind: MessageQueueTrigger, name: "+name+", uid: "+name+"}")
}

func TestWhatIsStoppedStaysStopped(t *testing.T) {
	install(t, standin.Options{Triggers: true})
	standin.InstallCRDs(t, env, "KubernetesWatchTrigger", "WorkflowRun", "ScaledObject")
	c := env.StartController(t)
	onboarded := func(tenant, what string, test func(*testing.T, string)) {
		parallel(t, tenant, what, func(t *testing.T, tenant string) {
			onboard(t, tenant)
			test(t, tenant)
		})
	}
	const triggers, everything = "timetriggers,kuberneteswatchtriggers", "{.metadata.annotations} {.spec}"

	for tenant, state := range map[string]v1alpha1.State{"timed": v1alpha1.StateOffboarded, "timed-out": v1alpha1.StateSuspended} {
		onboarded(tenant, "timers and watches stop while "+string(state)+", and come back exactly", func(t *testing.T, tenant string) {
			applyIn(t, tenant, timer, restingTimer, watchTrigger)
			before := show(t, tenant, triggers, everything)
			env.SetState(t, tenant, state)
			waitMessage(t, tenant, v1alpha1.PhaseRemoved, string(state), "fission-tenancy-kubewatcher stays")
			expect(t, show(t, tenant, triggers, "{.spec.cron}/{.spec.functionref.type}"), "tick 7 7 31 2 */name", "resting 7 7 31 2 */name", "pods /function-weights")
			expect(t, access(t, tenant), watcher)
			expectOrder(t, writes(c, tenant), "patch timetriggers", "delete fissiontenants")
			expectQuiet(t, c, tenant)

			onboardAgain(t, tenant)
			expect(t, show(t, tenant, triggers, everything), before...)
			applyIn(t, tenant, strings.Replace(timer, "1s", "5m", 1), strings.Replace(watchTrigger, "hello", "other", 1))
		})
	}

	onboarded("unwatched", "a deleted TenantNamespace leaves no access, and a new one restores the triggers", func(t *testing.T, tenant string) {
		applyIn(t, tenant, timer, watchTrigger)
		before := show(t, tenant, triggers, everything)
		env.DeleteTenant(t, tenant)
		env.WaitTenantGone(t, tenant)
		expect(t, access(t, tenant))
		onboard(t, tenant)
		expect(t, show(t, tenant, triggers, everything), before...)
	})

	onboarded("untimely", "a timer whose note is lost is reported", func(t *testing.T, tenant string) {
		applyIn(t, tenant, timer)
		offboard(t, tenant)
		env.Kubectl(t, "annotate", "--namespace", tenant, "timetrigger/tick", v1alpha1.AnnotationParkedCron+"-")
		env.SetState(t, tenant, v1alpha1.StateOnboarded)
		waitMessage(t, tenant, v1alpha1.PhaseFailed, v1alpha1.ReasonConflict, "TimeTrigger "+tenant+"/tick", "spec.cron")
	})

	onboarded("queued", "connectors stop, and come back exactly", func(t *testing.T, tenant string) {
		applyIn(t, tenant, connector("orders", "note: kept"), connector("held", `autoscaling.keda.sh/paused-replicas: "1"`),
			`{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: mine}}`)
		state := func() []string { return append(show(t, tenant, "scaledobjects", everything), workloads(t, tenant)...) }
		before := state()
		env.DeleteTenant(t, tenant)
		env.WaitTenantGone(t, tenant)
		expect(t, show(t, tenant, "scaledobjects", `{.metadata.annotations.autoscaling\.keda\.sh/paused-replicas}`), "orders 0", "held 0", "mine")
		expect(t, workloads(t, tenant), "Deployment orders=0", "Deployment held=0")
		lift := c.Proxy.Inject(faultproxy.Match{Verb: "patch", Resource: "deployments", Namespace: tenant}, faultproxy.Status(http.StatusServiceUnavailable, "no leader"))
		env.CreateTenant(t, tenant)
		env.WaitPhase(t, tenant, v1alpha1.PhaseFailed)
		lift()
		env.WaitPhase(t, tenant, v1alpha1.PhaseActive)
		expect(t, state(), before...)
	})

	onboarded("pooled", "only a pool whose Environment is as it was comes back", func(t *testing.T, tenant string) {
		environment := func(name, image string) string {
			return fmt.Sprintf(`{apiVersion: fission.io/v1, kind: Environment, metadata: {name: %s}, spec: {runtime: {image: %s}}}`, name, image)
		}
		for _, name := range []string{"same", "edited", "deleted", "remade"} {
			applyIn(t, tenant, environment(name, "one"))
			standin.CreatePool(t, env, tenant, name, 3)
			env.Kubectl(t, "label", "--namespace", tenant, "deployment/"+name, "environmentName="+name)
		}
		offboard(t, tenant)
		env.Kubectl(t, "delete", "--namespace", tenant, "environments", "deleted", "remade")
		applyIn(t, tenant, environment("edited", "two"), environment("remade", "one"))
		onboardAgain(t, tenant)
		expect(t, workloads(t, tenant), "Deployment same=3", "Deployment edited=0", "Deployment deleted=0", "Deployment remade=0")
		if notes := fmt.Sprint(show(t, tenant, "deployments", "{.metadata.annotations}")); strings.Contains(notes, "parked") {
			t.Errorf("notes are left: %s", notes)
		}
	})

	onboarded("vanishing", "a deleted namespace's routes are parked while the router still listens", func(t *testing.T, tenant string) {
		standin.ApplyTrigger(t, env, tenant, "hello", "hello")
		// The finalizer keeps the trigger in sight, however quick the namespace controller is.
		patchTrigger(t, tenant, `{"metadata":{"finalizers":["example.com/test"]}}`)
		env.DeleteNamespace(t, tenant)
		await(t, func() []string { return routes(t, tenant) }, parked)
		testenv.Eventually(t, "the FissionTenant to go", func() error { return expectFissionTenants(t, tenant, 0) })
		expectOrder(t, writes(c, tenant), "patch httptriggers", "delete fissiontenants")
		patchTrigger(t, tenant, `{"metadata":{"finalizers":null}}`)
	})

	for tenant, held := range map[string]struct{ kind, finalizer string }{
		"stateful": {"Function", "fission.io/state-cleanup"}, "flowing": {"WorkflowRun", "fission.io/workflow-gc"},
		"watching": {"KubernetesWatchTrigger", "example.com/test"}, "stateful-offboarded": {"Function", "fission.io/state-cleanup"},
	} {
		onboarded(tenant, "Fission serves a deleted namespace until it has let go: "+tenant, func(t *testing.T, tenant string) {
			applyIn(t, tenant, fmt.Sprintf(`{apiVersion: fission.io/v1, kind: %s, metadata: {name: held, finalizers: [%s]}, spec: {functionref: {type: name, name: hello}}}`,
				held.kind, held.finalizer))
			if strings.HasSuffix(tenant, "offboarded") {
				offboard(t, tenant)
			}
			env.DeleteNamespace(t, tenant)
			waitMessage(t, tenant, v1alpha1.PhasePending, v1alpha1.ReasonNamespaceTerminating, held.kind+" held")
			testenv.Must(t, expectFissionTenants(t, tenant, 1))

			env.Kubectl(t, "patch", "--namespace", tenant, held.kind+"/held", "--type=merge", "--patch", `{"metadata":{"finalizers":null}}`)
			env.WaitPhase(t, tenant, v1alpha1.PhaseRemoved)
			testenv.Must(t, expectFissionTenants(t, tenant, 0))
		})
	}
}

func expectFissionTenants(t *testing.T, namespace string, want int) error {
	if got := len(fissionTenants(t, namespace)); got != want {
		return fmt.Errorf("namespace %s has %d FissionTenants, want %d", namespace, got, want)
	}
	return nil
}

// The phase Removed is no proof of it, once the tenant has been resumed in a sync that could not say so.
func TestATenantThatWasResumedUnrecordedIsStoppedInFull(t *testing.T) {
	const tenant = "unrecorded"
	install(t, standin.Options{})
	c := env.StartController(t)
	onboard(t, tenant)
	offboard(t, tenant)

	defer c.Proxy.StallWatches(faultproxy.Match{Resource: "timetriggers"})()
	statuses := faultproxy.Match{Verb: "patch", Resource: "tenantnamespaces/status"}
	defer c.Proxy.InjectTimes(1, statuses, faultproxy.Delay(0))()
	defer c.Proxy.Inject(statuses, faultproxy.Status(http.StatusInternalServerError, "no status"))()
	env.SetState(t, tenant, v1alpha1.StateOnboarded)
	env.Kubectl(t, "wait", "--for=create", "fissiontenant/"+tenant)
	testenv.Eventually(t, "admission to take a timer", func() error {
		if result := env.TryKubectl(t, timer, "create", "--namespace", tenant, "-f", "-"); result.ExitCode != 0 {
			return errors.New(result.Stderr)
		}
		return nil
	})
	env.DeleteTenant(t, tenant)
	env.WaitTenantGone(t, tenant)
	expect(t, show(t, tenant, "timetriggers", "{.spec.cron}"), "tick 7 7 31 2 *")
}

func TestANewTenantCostsNoListOfTriggers(t *testing.T) {
	const tenant = "unlisted"
	install(t, standin.Options{})
	c := env.StartController(t)
	onboard(t, tenant)
	if lists := c.Proxy.Requests(faultproxy.Match{Verb: "list", Namespace: tenant}); len(lists) > 0 {
		t.Errorf("the controller asked for %v", lists)
	}
}
