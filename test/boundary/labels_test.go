package boundary_test

import (
	"testing"

	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// Scenarios 54 and 56, where the lie is written.
func TestAFunctionOrEnvironmentCannotReplaceFissionsLabels(t *testing.T) {
	t.Parallel()
	const tenant, lie = "labels", "would replace the one by which Fission tells"
	onboard(t, tenant, "podSecurity: privileged, routes: {anywhere: true}")
	for labels, refusal := range map[string]string{
		"app: a, owner: ada, application: shop, svc: cart, app.kubernetes.io/managed-by: Helm": "",
		"functionNamespace: labels, environmentNamespace: labels":                              "",

		"functionNamespace: other": lie, "functionName: other": lie, "functionUid: a": lie, "functionResourceVersion: '1'": lie,
		"environmentNamespace: other": lie, "environmentName: other": lie, "environmentUid: a": lie,
		"executorType: mine": lie, "executorType: poolmgr": lie, "executorType: ''": lie, "managed: 'false'": lie, "ociImageHash: a": lie,
		"owner: buildermgr": lie, "envName: a": lie, "envNamespace: other": lie, "envResourceVersion: '1'": lie,
		"fission.io/managed-by: fission": lie, "fission.io/served: 'true'": lie, "fission.io/function-generation: '1'": lie,
		"application: fission-storage": lie, "svc: router": lie,
	} {
		for _, kind := range []string{"Function", "Environment"} {
			tried := object{kind, tenant, "tried", "labels: {" + labels + "}", "spec: {}"}
			judge(t, tried, refusal)
			expectVerdict(t, labels+" from an administrator", admin.trying().apply(t, tried), refusal)
		}
	}
	judge(t, object{"Function", tenant, "own", "labels: {functionName: own}", "spec: {}"}, "")
	judge(t, object{"Environment", tenant, "own", "labels: {functionName: own}", "spec: {}"}, lie)
	judge(t, object{"Function", tenant, "fission-tenancy-parked", "", "spec: {}"}, "must not exist")
	expectVerdict(t, "a note of parking", member.apply(t, object{"Environment", tenant, "own", "annotations: {tenancy.fission.io/parked-replicas: '99'}", "spec: {}"}), "how to resume a workload")
}

// Scenario 55, where the lie is used.
func TestNoNamespaceOffersEndpointsOrPodsForAnothersFunction(t *testing.T) {
	t.Parallel()
	const namespace, lie, pool = "plain-edit", "would have Fission send the calls of another namespace here", "one of an Environment's pool"
	const podSpec = "spec: {containers: [{name: a, image: a}]}"
	env.CreateNamespace(t, namespace, nil)
	editor := grant(t, "editor", "edit", namespace, "create", "services")
	labelled := func(owner string) string {
		return "labels: {fission.io/managed-by: fission, functionName: f, functionNamespace: " + owner + "}"
	}

	service := object{"Service", namespace, "s", labelled("victim"), "spec: {ports: [{port: 80}]}"}
	await(t, "a Service", func() error { return editor.apply(t, service) }, lie)
	for kind, body := range map[string]string{"Service": service.body, "Pod": podSpec, "Endpoints": "subsets: []", "EndpointSlice": "addressType: IPv4, endpoints: []"} {
		await(t, "a truthful "+kind, func() error { return admin.trying().apply(t, object{kind, namespace, "o", labelled(namespace), body}) }, "")
		expectVerdict(t, kind, admin.trying().apply(t, object{kind, namespace, "o", labelled("victim"), body}), lie)
		expectVerdict(t, kind+" of default, as Fission's functionNamespace has it", admin.trying().apply(t, object{kind, namespace, "o", labelled("default"), body}), "")
	}
	service.meta = labelled("default")
	expectVerdict(t, "a Service for default", editor.apply(t, service), lie)
	service.meta = "labels: {app: a}"
	testenv.Must(t, editor.apply(t, service))
	const relabel = `{"metadata": {"labels": {"functionNamespace": "victim"}}}`
	expectVerdict(t, "a Service that is relabelled", editor.patch(t, service, relabel), lie)
	expectVerdict(t, "the same through its status", admin.patch(t, service, relabel, "status"), lie)

	workload := func(kind, labels string) object {
		return object{kind, namespace, "w", "", "spec: {selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a, " + labels + "}}, " + podSpec + "}}"}
	}
	for _, kind := range []string{"Deployment", "ReplicaSet"} {
		expectVerdict(t, "a "+kind, editor.trying().apply(t, workload(kind, "")), "")
		expectVerdict(t, "a "+kind+" for a pool", editor.trying().apply(t, workload(kind, "environmentUid: a")), pool)
	}
	pod := object{"Pod", namespace, "p", "labels: {environmentUid: a}", podSpec}
	expectVerdict(t, "a pod for a pool", editor.trying().apply(t, pod), pool)
	pod.meta += ", ownerReferences: [{apiVersion: batch/v1, kind: Job, name: a, uid: a}]"
	expectVerdict(t, "a Job's pod for a pool", named(env, "system:serviceaccount:kube-system:job-controller").create(t, pod), pool)
}
