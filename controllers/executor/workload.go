package executor

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fission-tenancy/fission-tenancy/controllers/fissionapi"
	"github.com/fission-tenancy/fission-tenancy/controllers/informer"
)

// The marks that Fission's executor puts on its workloads.
const (
	labelType                 = "executorType"
	labelManaged              = "managed"
	labelFunctionUID          = "functionUid"
	labelFunctionNamespace    = "functionNamespace"
	labelFunctionGeneration   = "fission.io/function-generation"
	labelEnvironmentUID       = "environmentUid"
	labelEnvironmentNamespace = "environmentNamespace"
	// keyInstanceID is an annotation, and in old versions a label.
	keyInstanceID = "executorInstanceId"
)

func typeOf(object metav1.Object) Type { return Type(object.GetLabels()[labelType]) }

func typeOfFunction(function *fissionapi.Function) Type {
	return cmp.Or(Type(function.Spec.InvokeStrategy.ExecutionStrategy.ExecutorType), Poolmgr)
}

func instanceOf(object metav1.Object) string {
	return cmp.Or(object.GetAnnotations()[keyInstanceID], object.GetLabels()[keyInstanceID])
}

func going(object metav1.Object) bool { return object.GetDeletionTimestamp() != nil }

// workload is a cached object of any kind, with the means to write it.
type workload struct {
	informer.Object
	kind        string
	sendPatch   func(context.Context, []byte) error
	sendDelete  func(context.Context, metav1.DeleteOptions) error
	checkTenant func(namespace string) error
}

type client[T any] interface {
	Patch(ctx context.Context, name string, pt types.PatchType, data []byte, options metav1.PatchOptions, subresources ...string) (T, error)
	Delete(ctx context.Context, name string, options metav1.DeleteOptions) error
}

// workloads lists what a namespace holds.
func (e *Executor) workloads(namespace string) []workload {
	kube, c := e.config.Kube, e.caches
	return slices.Concat(
		listKind(e, "HorizontalPodAutoscaler", namespace, c.autoscalers, kube.AutoscalingV2().HorizontalPodAutoscalers),
		listKind(e, "Deployment", namespace, c.deployments, kube.AppsV1().Deployments),
		listKind(e, "Service", namespace, c.services, kube.CoreV1().Services),
		listKind(e, "Pod", namespace, c.pods, kube.CoreV1().Pods),
	)
}

func listKind[T informer.Object, C client[T]](e *Executor, kind, namespace string, cache *informer.Set[T], client func(namespace string) C) []workload {
	var workloads []workload
	for _, object := range cache.List(namespace, labels.Everything()) {
		workloads = append(workloads, workload{
			Object: object, kind: kind, checkTenant: e.checkTenant,
			sendPatch: func(ctx context.Context, patch []byte) error {
				_, err := client(namespace).Patch(ctx, object.GetName(), types.MergePatchType, patch, metav1.PatchOptions{})
				return err
			},
			sendDelete: func(ctx context.Context, options metav1.DeleteOptions) error {
				return client(namespace).Delete(ctx, object.GetName(), options)
			},
		})
	}
	slices.SortFunc(workloads, func(a, b workload) int { return cmp.Compare(a.GetName(), b.GetName()) })
	return workloads
}

// patch is a merge patch. Its UID keeps it off a later object of the same name.
type patch struct {
	Metadata struct {
		UID         types.UID         `json:"uid,omitempty"`
		Annotations map[string]string `json:"annotations,omitempty"`
	} `json:"metadata"`
	Spec struct {
		Replicas *int `json:"replicas,omitempty"`
	} `json:"spec,omitzero"`
}

// stamp leaves a Deployment's template alone: changing it would replace the pods.
func (w workload) stamp(ctx context.Context, instanceID string) error {
	var change patch
	change.Metadata.Annotations = map[string]string{keyInstanceID: instanceID}
	return w.write("adopting", func() error { return w.patch(ctx, change) })
}

func (w workload) scale(ctx context.Context, replicas int) error {
	var change patch
	change.Spec.Replicas = &replicas
	return w.write("scaling", func() error { return w.patch(ctx, change) })
}

func (w workload) patch(ctx context.Context, change patch) error {
	change.Metadata.UID = w.GetUID()
	body, err := json.Marshal(change)
	if err != nil {
		return err
	}
	return w.sendPatch(ctx, body)
}

func (w workload) delete(ctx context.Context) error {
	return w.write("deleting", func() error {
		err := w.sendDelete(ctx, metav1.DeleteOptions{
			Preconditions:     metav1.NewUIDPreconditions(string(w.GetUID())),
			PropagationPolicy: new(metav1.DeletePropagationBackground),
		})
		if apierrors.IsConflict(err) {
			return nil // The name is another object's now.
		}
		return err
	})
}

// write is the one way to the API server, so that no write can miss the check of the tenant set.
func (w workload) write(verb string, send func() error) error {
	err := w.checkTenant(w.GetNamespace())
	if err == nil {
		err = send()
	}
	if err != nil && !apierrors.IsNotFound(err) {
		return fmt.Errorf("%s %s %s: %w", verb, w.kind, w.GetName(), err)
	}
	return nil
}
