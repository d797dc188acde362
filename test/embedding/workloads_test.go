package embedding

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

var workloadResources = []schema.GroupVersionResource{
	{Version: "v1", Resource: "pods"},
	{Version: "v1", Resource: "services"},
	{Group: "apps", Version: "v1", Resource: "deployments"},
	{Group: "autoscaling", Version: "v2", Resource: "horizontalpodautoscalers"},
}

// create makes one of Fission's objects, and returns its UID.
func create(t testing.TB, kind, namespace, name, spec string) types.UID {
	t.Helper()
	object := testenv.ParseManifests(t, fmt.Sprintf("apiVersion: fission.io/v1\nkind: %s\nmetadata: {name: %q}\nspec: %s", kind, name, spec))[0]
	object, err := env.Resource(t, fission.GroupVersion.WithKind(kind), namespace).Create(t.Context(), object, metav1.CreateOptions{})
	testenv.Must(t, err)
	return object.GetUID()
}

// leaveWorkloads leaves what an executor instance would: for each type, workloads
// named after it, whose owner exists, and others named stale-*, whose owner does not.
func leaveWorkloads(t testing.TB, namespace, instance string) {
	t.Helper()
	owners := map[string]map[string]string{"pool": {"environmentUid": string(create(t, "Environment", namespace, "go", "{}"))}, "stale-pool": {"environmentUid": "gone"}}
	standin.CreatePool(t, env, namespace, "pool", 1)
	standin.CreatePool(t, env, namespace, "stale-pool", 0)
	for _, kind := range []string{"poolmgr", "newdeploy", "container"} {
		uid := create(t, "Function", namespace, kind, fmt.Sprintf("{InvokeStrategy: {ExecutionStrategy: {ExecutorType: %s}}}", kind))
		for name, owner := range map[string]string{kind: string(uid), "stale-" + kind: "gone"} {
			owners[name] = map[string]string{"functionUid": owner, "functionName": name}
			if kind == "poolmgr" {
				standin.CreateSpecialisedPod(t, env, namespace, name)
			} else {
				standin.CreateFunctionWorkload(t, env, namespace, name, kind)
			}
		}
	}
	waitEqual(t, "the pods of the Deployments", 7, func() int {
		pods, err := env.Kube.CoreV1().Pods(namespace).List(t.Context(), metav1.ListOptions{})
		testenv.Must(t, err)
		return len(pods.Items)
	})
	eachWorkload(t, namespace, func(resource schema.GroupVersionResource, object unstructured.Unstructured) {
		owner := owners[object.GetLabels()["workload"]]
		if resource.Resource == "pods" && len(object.GetOwnerReferences()) > 0 && object.GetLabels()["executorType"] != "poolmgr" {
			return // Such pods are their Deployment's business.
		}
		patch, err := json.Marshal(metav1.PartialObjectMetadata{ObjectMeta: metav1.ObjectMeta{Labels: owner, Annotations: map[string]string{"executorInstanceId": instance}}})
		testenv.Must(t, err)
		_, err = env.Dynamic.Resource(resource).Namespace(namespace).Patch(t.Context(), object.GetName(), types.MergePatchType, patch, metav1.PatchOptions{})
		testenv.Must(t, err)
	})
}

func eachWorkload(t testing.TB, namespace string, do func(schema.GroupVersionResource, unstructured.Unstructured)) {
	t.Helper()
	for _, resource := range workloadResources {
		list, err := env.Dynamic.Resource(resource).Namespace(namespace).List(t.Context(), metav1.ListOptions{LabelSelector: "executorType"})
		testenv.Must(t, err)
		for _, object := range list.Items {
			do(resource, object)
		}
	}
}

// workload is what must not change when an object is adopted, and what must.
type workload struct {
	UID      types.UID
	Owner    string
	Instance string
}

// workloadsIn returns a namespace's workloads by resource/name.
func workloadsIn(t testing.TB, namespace string) map[string]workload {
	t.Helper()
	found := map[string]workload{}
	eachWorkload(t, namespace, func(resource schema.GroupVersionResource, object unstructured.Unstructured) {
		found[resource.Resource+"/"+object.GetName()] = workload{object.GetUID(), object.GetLabels()["workload"], object.GetAnnotations()["executorInstanceId"]}
	})
	return found
}

// waitTakenOver waits until nothing stale is left, and the rest are the same objects under another instance.
func waitTakenOver(t testing.TB, namespace string, before map[string]workload, instance string) {
	t.Helper()
	want := map[string]workload{}
	for name, w := range before {
		if w.Instance != "" {
			w.Instance = instance
		}
		if !strings.HasPrefix(w.Owner, "stale-") {
			want[name] = w
		}
	}
	waitEqual(t, "adoption and cleanup in "+namespace, "", func() string { return cmp.Diff(want, workloadsIn(t, namespace)) })
}
