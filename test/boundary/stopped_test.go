package boundary_test

import (
	"errors"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// Scenario 62.
func TestAStoppedTenantTakesNoWriteThatWouldServe(t *testing.T) {
	for _, state := range []v1alpha1.State{v1alpha1.StateSuspended, v1alpha1.StateOffboarded} {
		tenant := strings.ToLower(string(state))
		onboard(t, tenant, "")
		const calls = "functionref: {type: name, name: hello}"
		triggers := []object{
			httpTrigger(tenant, "route", "{relativeurl: /"+tenant+"/hello, "+calls+"}"),
			{kind: "TimeTrigger", namespace: tenant, name: "timer", body: "spec: {cron: '@hourly', " + calls + "}"},
			{kind: "KubernetesWatchTrigger", namespace: tenant, name: "watch", body: "spec: {type: pod, " + calls + "}"},
		}
		queue := object{kind: "MessageQueueTrigger", namespace: tenant, name: "queue", body: "spec: {mqtkind: keda, " + calls + "}"}
		function := object{kind: "Function", namespace: tenant, name: "hello", body: "spec: {functionTimeout: 1}"}
		for _, o := range append(triggers, queue, function) {
			testenv.Must(t, member.apply(t, o))
		}
		env.SetState(t, tenant, state)
		env.WaitPhase(t, tenant, v1alpha1.PhaseRemoved)

		// An offboarded tenant has no members left, but a GitOps tool goes on, often as an administrator.
		writer, stopped := member, "tenant "+tenant+" is "+tenant
		if state == v1alpha1.StateOffboarded {
			writer = admin
		}
		whileStopped(func() {
			for _, o := range triggers {
				expectVerdict(t, o.kind+" applied again", writer.apply(t, o), stopped)
				expectVerdict(t, o.kind+" labelled", writer.patch(t, o, `{"metadata": {"labels": {"a": "b"}}}`), "")
			}
			for _, o := range append(triggers, queue, object{kind: "WorkflowRun", namespace: tenant, body: "spec: {}"}) {
				o.name = "new"
				expectVerdict(t, "a new "+o.kind, writer.apply(t, o), stopped)
			}
			expectVerdict(t, "an edit of a queue", writer.patch(t, queue, `{"spec": {"minReplicaCount": 1}}`), stopped)
			expectVerdict(t, "a queue applied again", writer.apply(t, queue), "")
			expectVerdict(t, "a restored route", writer.trying().apply(t, httpTrigger(tenant, "restored", "{relativeurl: /"+tenant+"/b, functionref: {type: name, name: fission-tenancy-parked}}")), "")
			expectVerdict(t, "mended code", writer.patch(t, function, `{"spec": {"functionTimeout": 2}}`), "")
			expectVerdict(t, "a deletion", writer.delete(t, triggers[2]), "")

			pod := func(labels string) object {
				return object{"Pod", tenant, "p", "labels: {" + labels + "}, ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: a, uid: a}]", "spec: {containers: [{name: a, image: a}]}"}
			}
			await(t, "another workload's pod", func() error { return admin.trying().apply(t, pod("executorType: spark")) }, "")
			expectVerdict(t, "a function's pod", admin.trying().apply(t, pod("executorType: newdeploy")), stopped)
			expectVerdict(t, "that of an old, disguised function", admin.trying().apply(t, pod("executorType: mine, functionUid: a")), stopped)
			expectVerdict(t, "a builder's pod", admin.trying().apply(t, pod("owner: buildermgr")), stopped)
		})

		env.SetState(t, tenant, v1alpha1.StateOnboarded)
		env.WaitPhase(t, tenant, v1alpha1.PhaseActive)
		for _, o := range triggers {
			expectVerdict(t, o.kind+" after resuming", writer.apply(t, o), "")
		}
	}
}

func TestParkedTriggersStayParkedOnceTheTenantNamespaceIsGone(t *testing.T) {
	t.Parallel()
	const tenant = "departed"
	onboard(t, tenant, "")
	route := httpTrigger(tenant, "route", "{relativeurl: /departed, functionref: {type: name, name: hello}}")
	testenv.Must(t, member.apply(t, route))
	deleteTenant(t, tenant)
	pipeline := grant(t, "pipeline", "fission-tenancy-developer", tenant, "patch", "httptriggers.fission.io")
	await(t, "the route applied again", func() error { return pipeline.apply(t, route) }, "is no tenant")

	namespace, err := env.Kube.CoreV1().Namespaces().Get(t.Context(), tenant, get)
	testenv.Must(t, err)
	if _, marked := namespace.Labels[v1alpha1.LabelTenant]; marked || len(namespace.Annotations[v1alpha1.AnnotationRoutes]) > 0 {
		t.Errorf("the marks stay: %v %v", namespace.Labels, namespace.Annotations)
	}
}

// Scenario 56, for a Function whose labels lied before the policy came.
func TestStoppingFindsWorkloadsWhateverTheirLabelsSay(t *testing.T) {
	t.Parallel()
	const tenant = "disguised"
	onboard(t, tenant, "")
	const deployment = "spec: {selector: {matchLabels: {a: b}}, template: {metadata: {labels: {a: b}}, spec: {containers: [{name: a, image: a}]}}}"
	const fissions = "labels: {executorType: mine}, annotations: {executorInstanceId: abc}"
	made := []object{
		{"Deployment", tenant, "function", fissions, deployment}, {"Service", tenant, "function", fissions, "spec: {ports: [{port: 80}]}"},
		{"Deployment", tenant, "pool", "labels: {executorType: poolmgr, owner: buildermgr}, annotations: {executorInstanceId: abc}", deployment},
		{"Deployment", tenant, "other", "labels: {executorType: spark}", deployment},
	}
	for _, o := range made {
		testenv.Must(t, admin.apply(t, o))
	}
	env.SetState(t, tenant, v1alpha1.StateSuspended)
	env.WaitPhase(t, tenant, v1alpha1.PhaseRemoved)

	deployments := env.Kube.AppsV1().Deployments(tenant)
	functionGone := func() error {
		return errors.Join(testenv.Gone(deployments.Get(t.Context(), "function", get)), testenv.Gone(env.Kube.CoreV1().Services(tenant).Get(t.Context(), "function", get)))
	}
	testenv.Must(t, functionGone())
	left, err := deployments.List(t.Context(), metav1.ListOptions{})
	testenv.Must(t, err)
	replicas := map[string]int32{}
	for _, each := range left.Items {
		replicas[each.Name] = *each.Spec.Replicas
	}
	expect.Equal(t, map[string]int32{"pool": 0, "other": 1}, replicas)

	testenv.Must(t, admin.apply(t, made[0]))
	testenv.Eventually(t, "a workload that Fission starts later to be stopped", functionGone)
}

func TestAParkedTriggerDoesNotTakeBackARouteThatChangedHands(t *testing.T) {
	t.Parallel()
	const former, holder, host = "former-holder", "later-holder", "routes: {hosts: [handed.test]}"
	onboard(t, former, host)
	trigger := httpTrigger(former, "home", "{host: handed.test, relativeurl: /home, functionref: {type: name, name: hello}}")
	testenv.Must(t, member.apply(t, trigger))
	calls := func() string {
		return env.Kubectl(t, "get", "httptrigger/home", "--namespace", former, "--output=jsonpath={.spec.functionref.name}")
	}
	deleteTenant(t, former)
	onboard(t, holder, host)

	applyTenant(t, former, "")
	waitFailed(t, former, v1alpha1.ReasonRouteConflict, "HTTPTrigger "+former+"/home stays parked")
	expect.Equal(t, "fission-tenancy-parked", calls())
	await(t, "putting it back by hand", func() error { return member.apply(t, trigger) }, outside)

	testenv.Must(t, member.patch(t, trigger, `{"spec": {"host": null, "relativeurl": "/`+former+`/home"}}`))
	env.WaitPhase(t, former, v1alpha1.PhaseActive)
	expect.Equal(t, "hello", calls())
}
