package install

import (
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"

	reviewv1 "k8s.io/api/admission/v1"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// stampWrites registers a mutating webhook that adds to each write of the controller what policy engines like to add.
func stampWrites(t *testing.T, env *testenv.Env) {
	t.Helper()
	var called atomic.Bool
	server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var review reviewv1.AdmissionReview
		if err := json.NewDecoder(r.Body).Decode(&review); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		called.Store(true)
		review.Response = &reviewv1.AdmissionResponse{
			UID: review.Request.UID, Allowed: true, PatchType: new(reviewv1.PatchTypeJSONPatch), Patch: stamps(t, review.Request),
		}
		_ = json.NewEncoder(w).Encode(review)
	}))
	t.Cleanup(server.Close)

	hooks := env.Kube.AdmissionregistrationV1().MutatingWebhookConfigurations()
	_, err := hooks.Create(t.Context(), &admissionv1.MutatingWebhookConfiguration{
		ObjectMeta: metav1.ObjectMeta{Name: "stamp"},
		Webhooks: []admissionv1.MutatingWebhook{{
			Name: "stamp.example.com", SideEffects: new(admissionv1.SideEffectClassNone), AdmissionReviewVersions: []string{"v1"},
			ClientConfig: admissionv1.WebhookClientConfig{
				URL: &server.URL, CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw}),
			},
			Rules: []admissionv1.RuleWithOperations{{
				Operations: []admissionv1.OperationType{admissionv1.Create, admissionv1.Update},
				Rule:       admissionv1.Rule{APIGroups: []string{"*"}, APIVersions: []string{"*"}, Resources: []string{"*"}},
			}},
			MatchConditions: []admissionv1.MatchCondition{{Name: "controller", Expression: "request.userInfo.username.endsWith(':tenant-controller')"}},
		}},
	}, metav1.CreateOptions{})
	testenv.Must(t, err)
	t.Cleanup(func() {
		env.Kubectl(t, "delete", "mutatingwebhookconfiguration", "stamp")
		waitCalled(t, env, &called, false)
	})
	waitCalled(t, env, &called, true)
}

func waitCalled(t *testing.T, env *testenv.Env, called *atomic.Bool, want bool) {
	w := asControllerOf(t, env)
	testenv.Eventually(t, "the API server to see the change of webhooks", func() error {
		called.Store(false)
		if err := w.send(create("Namespace", "probe", "")); err != nil || called.Load() == want {
			return err
		}
		return errors.New("it has not")
	})
}

// stamps returns the webhook's patch. Its labels and annotations differ each time, and overwrite the annotation note that testdata has.
func stamps(t *testing.T, request *reviewv1.AdmissionRequest) []byte {
	object := &unstructured.Unstructured{}
	if err := object.UnmarshalJSON(request.Object.Raw); err != nil {
		t.Error(err)
	}
	set := func(path string, value any) {
		if err := unstructured.SetNestedField(object.Object, value, strings.Split(path, ".")...); err != nil {
			t.Error(err)
		}
	}
	set("metadata.labels.stamp", rand.String(8))
	set("metadata.annotations.note", rand.String(8))
	switch object.GetKind() {
	case "Deployment":
		set("spec.template.metadata.labels.stamp", rand.String(8))
		set("spec.template.metadata.annotations.stamp", rand.String(8))
		set("spec.template.spec.nodeSelector.pool", "functions")
		set("spec.template.spec.securityContext.fsGroup", int64(2000))
		containers, _, _ := unstructured.NestedSlice(object.Object, "spec", "template", "spec", "containers")
		first := containers[0].(map[string]any)
		first["image"] = fmt.Sprint("mirror.example.com/", first["image"])
		if err := unstructured.SetNestedField(first, "10m", "resources", "requests", "cpu"); err != nil {
			t.Error(err)
		}
		set("spec.template.spec.containers", containers)
	case "Function", "HTTPTrigger", "FissionTenant":
		set("spec.added", "a default")
	case "ServiceAccount":
		set("automountServiceAccountToken", false)
	}
	// Nobody would take this finalizer off again, so only dry runs get it.
	if *request.DryRun {
		object.SetFinalizers(append(object.GetFinalizers(), "example.com/stamp"))
	}

	var ops []map[string]any
	for _, part := range []string{"metadata", "spec", "automountServiceAccountToken"} {
		if value, has := object.Object[part]; has {
			ops = append(ops, map[string]any{"op": "add", "path": "/" + part, "value": value})
		}
	}
	patch, err := json.Marshal(ops)
	if err != nil {
		t.Error(err)
	}
	return patch
}

// The test does not run in parallel, since its webhook sees the writes of all.
func TestAWebhooksAdditionsAreNotTheControllers(t *testing.T) {
	w := asController(t).as(marks.FieldManager)
	w.refused(protected, create("Secret", "kube-system/fission-internal-auth-keys", ""))
	env.ApplyYAML(t, `{apiVersion: apps/v1, kind: Deployment, metadata: {namespace: team, name: guarded, labels: {executorType: poolmgr}},
  spec: {selector: {matchLabels: {app: guarded}}, template: {metadata: {labels: {app: guarded}},
  spec: {securityContext: {runAsNonRoot: true}, containers: [{name: a, image: a, resources: {limits: {cpu: 1}}, securityContext: {readOnlyRootFilesystem: true}}]}}}}`)
	stampWrites(t, env)

	const (
		park = "spec: {functionref: {name: parked}}"
		stop = "spec: {replicas: 0}"
	)
	w.allowed(
		create("Namespace", "new", ""),
		patch("Namespace", "team", newLabel),
		create("TenantNamespace", "new", "metadata: {labels: {tenancy.fission.io/source: static}}, spec: {namespacePolicy: Existing}"),
		patch("TenantNamespace", "declared", "metadata: {finalizers: [example.com/hold, tenancy.fission.io/teardown]}"),
		create("ServiceAccount", "empty/fission-fetcher", ""),
		patch("ServiceAccount", "team/default", "imagePullSecrets: [{name: theirs}, {name: fission-tenancy-pull}]"),
		patch("TenantClaim", "team/pr-7", "metadata: {finalizers: [tenancy.fission.io/preview]}"),
		update("Secret", "team/fission-internal-auth-keys", "stringData: {fetcherKey: b}"),
		bind("empty/fission-tenancy-owner", "fission-tenancy-owner", "{kind: User, name: dev}"),
		create("FissionTenant", "new", "spec: {namespace: empty}"),
		patch("FissionTenant", "team", "metadata: {finalizers: null}"),
		patch("Function", "team/hello", "metadata: {finalizers: [example.com/hold]}"),
		patch("HTTPTrigger", "team/hello", park),
		patch("KubernetesWatchTrigger", "team/hello", park),
		patch("TimeTrigger", "team/hello", "spec: {cron: never}"),
		patch("ScaledObject", "team/queue", "metadata: {annotations: {autoscaling.keda.sh/paused-replicas: '0'}}"),
		patch("Deployment", "team/pool", stop),
		patch("Deployment", "team/guarded", stop),
	)
	// What the request brings along is still refused.
	w.refused("only spec.functionref",
		patch("HTTPTrigger", "team/hello", park+", "+newLabel),
		patch("HTTPTrigger", "team/hello", park+", "+newAnnotation),
		patch("HTTPTrigger", "team/hello", park+", "+newFinalizer),
		patch("HTTPTrigger", "team/hello", "spec: {functionref: {name: parked}, host: example.com}"),
	)
	w.refused("only the replicas",
		patch("Deployment", "team/pool", "spec: {replicas: 0, template: {spec: {hostPID: true}}}"),
		patch("Deployment", "team/pool", "spec: {replicas: 0, template: {spec: {securityContext: {runAsUser: 0}}}}"),
		patch("Deployment", "team/pool", "spec: {replicas: 0, template: {spec: {containers: [{name: a, image: other}]}}}"),
		patch("Deployment", "team/guarded", "spec: {replicas: 0, template: {spec: {securityContext: {runAsNonRoot: null}}}}"),
		patch("Deployment", "team/guarded", "spec: {replicas: 0, template: {spec: {containers: [{name: a, image: a, resources: {limits: {cpu: 1}}}]}}}"),
		patch("Deployment", "team/guarded", "spec: {replicas: 0, template: {spec: {containers: [{name: a, image: a, securityContext: {readOnlyRootFilesystem: true}}]}}}"),
		patch("Deployment", "team/pool", "spec: {replicas: 0, template: {"+newAnnotation+"}}"),
	)
}

func TestManagedFieldsHideNoChange(t *testing.T) {
	t.Parallel()
	entry := func(manager, version, time string) string {
		return fmt.Sprintf("{manager: %s, operation: Update, apiVersion: %q, time: %q, fieldsType: FieldsV1, fieldsV1: {'f:spec': {'f:%[1]s': {}}}}", manager, version, time)
	}
	const past, future = "2020-01-01T00:00:00Z", "2100-01-01T00:00:00Z"
	crowd := []string{entry("oldest", "fission.io/v1", past)}
	for i := range 12 {
		crowd = append(crowd, entry(fmt.Sprint("m", i), "fission.io/v1", future))
	}
	for _, manager := range []string{"", marks.FieldManager, "testenv", "kubectl"} {
		w := asController(t).as(manager)
		for _, entries := range []string{"", "{}", "{manager: invalid}", entry("other", "fission.io/v1", past), entry("other", "a/b/c", past), strings.Join(crowd, ",")} {
			w.refused("only spec.functionref",
				patch("HTTPTrigger", "team/hello", "metadata: {managedFields: ["+entries+"], annotations: {a: b}}"),
				patch("HTTPTrigger", "team/hello", "metadata: {managedFields: ["+entries+"], annotations: {note: theirs}}"),
				patch("HTTPTrigger", "team/hello", "metadata: {managedFields: ["+entries+"]}, spec: {host: example.com}"),
			)
		}
	}
	// The manager that applied a field can drop it, or take another, by applying again.
	asController(t).as("testenv").refused("only spec.functionref",
		apply("HTTPTrigger", "team/hello", "metadata: {annotations: {note: mine}}, spec: {functionref: {name: other}}"),
		apply("HTTPTrigger", "team/hello", "metadata: {annotations: {note: mine, a: b}}, spec: {relativeurl: /hello}"),
	)
}
