package boundary_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/boundary"
	fissionapi "github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// judge puts a member's object to the policies, and to the Go code that names what is stored already. The two must agree.
func judge(t *testing.T, o object, refusal string) {
	t.Helper()
	expectVerdict(t, o.yaml(), member.trying().apply(t, o), refusal)
	if !slices.ContainsFunc(boundary.Kinds, func(kind boundary.Kind) bool { return kind.Name == o.kind }) {
		return
	}
	var stored fissionapi.Object
	testenv.Must(t, runtime.DefaultUnstructuredConverter.FromUnstructured(testenv.ParseManifests(t, o.yaml())[0].Object, &stored))
	namespace, err := env.Kube.CoreV1().Namespaces().Get(t.Context(), o.namespace, get)
	testenv.Must(t, err)
	granted, _ := marks.GrantOf(namespace)
	if named := boundary.Describe(boundary.Breaches(o.kind, &stored), granted); (len(named) > 0) != (refusal != "") {
		t.Errorf("%s: the status would name %q", o.yaml(), named)
	}
}

func TestAnObjectMayNameOnlyWhatIsItsTenants(t *testing.T) {
	t.Parallel()
	const tenant, trusted, foreign, shared = "refs", "refs-trusted", "which Fission would reach with its own rights", "all tenants share the names"
	onboard(t, tenant, "")
	onboard(t, trusted, "routes: {anywhere: true}")
	for _, c := range []struct{ kind, spec, refusal string }{
		{"Function", `environment: {namespace: refs, name: a}, package: {packageref: {namespace: "", name: a}}, secrets: null, configmaps: null`, ""},
		{"Function", `secrets: [{namespace: refs, name: a}], configmaps: [{name: a}]`, ""},
		{"Function", `environment: {namespace: other, name: a}`, foreign},
		{"Function", `package: {packageref: {namespace: other, name: a}}`, foreign},
		{"Function", `secrets: [{namespace: refs, name: a}, {namespace: fission, name: fission-internal-auth}]`, "namespace fission fission-internal-auth"},
		{"Function", `configmaps: [{namespace: other, name: a}]`, foreign},
		{"FunctionVersion", `snapshot: {secrets: [{namespace: other, name: a}]}`, foreign},
		{"Package", `environment: {namespace: other, name: a}`, foreign},
		{"KubernetesWatchTrigger", `namespace: refs, type: pod, labelselector: null`, ""},
		{"KubernetesWatchTrigger", `namespace: other, type: pod`, foreign},
		{"TimeTrigger", `functionref: {name: a}, subpath: /a..b/v1.2`, ""},
		{"TimeTrigger", `functionref: {name: a}, subpath: /../../other/b`, foreign},
		{"TimeTrigger", `functionref: {name: a}, subpath: "/%2E%2e%2f%2e%2e/other/b"`, foreign},
		{"TimeTrigger", `functionref: {type: function-weights, name: ../other/b}`, foreign},
		{"TimeTrigger", `functionref: {name: .}, subpath: ./other/b`, foreign},
		{"MessageQueueTrigger", `mqtkind: keda, messageQueueType: kafka, topic: orders, metadata: {bootstrapServers: a}`, ""},
		{"MessageQueueTrigger", `mqtkind: keda, messageQueueType: aws-sqs-queue, metadata: {identityOwner: operator}`, foreign},
		{"MessageQueueTrigger", `mqtkind: fission, messageQueueType: kafka, topic: refs.orders, respTopic: refs_done, metadata: null`, ""},
		{"MessageQueueTrigger", `mqtkind: fission, messageQueueType: kafka, topic: orders`, "Write refs_orders"},
		{"MessageQueueTrigger", `messageQueueType: kafka, topic: refs.orders, errorTopic: refs-trusted.orders`, shared},
		{"Function", `invocation: {onFailure: {topic: {messageQueueType: kafka, topic: orders}}}`, shared},
		{"Function", `invocation: {onSuccess: {topic: {messageQueueType: statestore, topic: orders}}}`, ""},
		{"Function", `tool: {description: a}`, ""},
		{"Function", `tool: {toolName: refs_pay}`, ""},
		{"Function", `tool: {toolName: other-pay}`, shared},
	} {
		judge(t, object{kind: c.kind, namespace: tenant, name: "tried", body: "spec: {" + c.spec + "}"}, c.refusal)
	}
	judge(t, object{kind: "Function", namespace: trusted, name: "tried", body: "spec: {tool: {toolName: pay}}"}, "")
	judge(t, object{kind: "Function", namespace: trusted, name: "tried", body: "spec: {secrets: [{namespace: other, name: a}]}"}, foreign)
}

func TestAnOwnerGetsNoServiceAccountsToken(t *testing.T) {
	t.Parallel()
	const tenant = "tokens"
	onboard(t, tenant, "")
	token := object{kind: "Secret", namespace: tenant, name: "token", meta: "annotations: {kubernetes.io/service-account.name: deployer}", body: "type: kubernetes.io/service-account-token"}
	await(t, "a token", func() error { return member.apply(t, token) }, "would let you act as that ServiceAccount")
	expectVerdict(t, "a password", member.apply(t, object{kind: "Secret", namespace: tenant, name: "password", body: "stringData: {a: b}"}), "")
	expectVerdict(t, "a token for whoever may edit the namespace", grant(t, "editor", "edit", tenant, "create", "secrets").apply(t, token), "")
	expectVerdict(t, "that token for another account", member.patch(t, token, `{"metadata": {"annotations": {"kubernetes.io/service-account.name": "other"}}}`), "would let you act as")
}

func TestWhatWasThereFirstIsKeptAndNamed(t *testing.T) {
	const tenant = "first"
	env.CreateNamespace(t, tenant, nil)
	stored := []object{
		{"Environment", tenant, "urgent", "", "spec: {poolsize: 1, runtime: {podspec: {priorityClassName: high, tolerations: [{operator: Exists}]}}}"},
		{"KubernetesWatchTrigger", tenant, "curious", "", "spec: {namespace: other, functionref: {type: name, name: a}}"},
		{"Function", tenant, "liar", "labels: {functionNamespace: other}", "spec: {}"},
		{"Function", tenant, "garbled", "", "spec: {podspec: {hostAliases: 7}}"},
	}
	withoutPolicy(t, "fission-tenancy-labels", func() {
		for _, o := range stored {
			await(t, o.name, func() error { return admin.apply(t, o) }, "")
		}
	})
	onboard(t, tenant, "")
	await(t, "the policy to be back", func() error {
		return member.trying().patch(t, stored[2], `{"metadata": {"labels": {"functionNamespace": "third"}}}`)
	}, "label functionNamespace=third")

	message := waitWarning(t, tenant, v1alpha1.ConditionIsolationAtRisk, v1alpha1.ReasonUnsafeObjects)
	for _, o := range stored {
		if !strings.Contains(message, fmt.Sprintf("%s %s (", o.kind, o.name)) {
			t.Errorf("%s is not named: %s", o.name, message)
		}
		expectVerdict(t, o.name+" applied again", member.apply(t, o), "")
		expectVerdict(t, o.name+" edited", member.patch(t, o, `{"metadata": {"labels": {"a": "b"}}, "spec": {"poolsize": 2}}`), "")
	}
	expectVerdict(t, "empty fields, as Fission's clients add them", member.patch(t, stored[0], `{"spec": {"runtime": {"podspec": {"containers": [], "nodeName": ""}}}}`), "")
	expectVerdict(t, "a higher class", member.patch(t, stored[0], `{"spec": {"runtime": {"podspec": {"priorityClassName": "system-node-critical"}}}}`), "priorityClassName system-node-critical")
	expectVerdict(t, "another namespace", member.patch(t, stored[1], `{"spec": {"namespace": "third"}}`), "namespace third")

	for _, o := range stored {
		testenv.Must(t, member.delete(t, o))
	}
	waitWarning(t, tenant, v1alpha1.ConditionIsolationAtRisk, "")
}

// withoutPolicy takes a policy's binding away for a while, to store what is older than the policy. Both changes take effect a moment later.
func withoutPolicy(t *testing.T, name string, do func()) {
	t.Helper()
	bindings := env.Kube.AdmissionregistrationV1().ValidatingAdmissionPolicyBindings()
	binding, err := bindings.Get(t.Context(), name, get)
	testenv.Must(t, err)
	testenv.Must(t, bindings.Delete(t.Context(), name, metav1.DeleteOptions{}))
	defer func() {
		binding.ResourceVersion = ""
		_, err := bindings.Create(t.Context(), binding, metav1.CreateOptions{})
		testenv.Must(t, err)
	}()
	do()
}
