package executor

import (
	"context"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/fission-tenancy/fission-tenancy/controllers/fissionapi"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/library/listwatch"
)

// owners are the Functions and Environments of one namespace, by UID.
type owners struct {
	functions    map[string]*fissionapi.Function
	environments map[string]*fissionapi.Environment
}

func (e *Executor) cachedOwners(namespace string) owners {
	return owners{
		functions:    byUID(e.caches.functions.List(namespace, labels.Everything())),
		environments: byUID(e.caches.environments.List(namespace, labels.Everything())),
	}
}

func (e *Executor) liveOwners(ctx context.Context, namespace string) (owners, error) {
	functions, err := listwatch.ListLive[*fissionapi.Function](ctx, e.config.Functions(namespace))
	if err != nil || !slices.Contains(e.config.Types, Poolmgr) {
		return owners{functions: byUID(functions)}, err
	}
	environments, err := listwatch.ListLive[*fissionapi.Environment](ctx, e.config.Environments(namespace))
	return owners{functions: byUID(functions), environments: byUID(environments)}, err
}

func byUID[T metav1.Object](objects []T) map[string]T {
	index := make(map[string]T, len(objects))
	for _, object := range objects {
		index[string(object.GetUID())] = object
	}
	return index
}

// stale reports whether nothing wants a workload any more. It takes proof: one
// whose labels name no owner, or one in another namespace, is kept.
func (o owners) stale(w workload) bool {
	marks := w.GetLabels()
	if pod, ok := w.Object.(*corev1.Pod); ok && (pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded) {
		return true
	}
	if uid := localOwner(w, labelEnvironmentUID, labelEnvironmentNamespace); uid != "" && typeOf(w) == Poolmgr && o.environments[uid] == nil {
		return true
	}
	uid := localOwner(w, labelFunctionUID, labelFunctionNamespace)
	if uid == "" {
		return false
	}
	function := o.functions[uid]
	if function == nil || typeOfFunction(function) != typeOf(w) {
		return true
	}
	// A specialised pod runs the code of the generation that it was made for.
	generation, err := strconv.ParseInt(marks[labelFunctionGeneration], 10, 64)
	return specialised(w) && err == nil && generation < function.Generation
}

// localOwner returns the UID of the owner that the labels name in the workload's own namespace, if any.
func localOwner(w workload, uidLabel, namespaceLabel string) string {
	if namespace := w.GetLabels()[namespaceLabel]; namespace != "" && namespace != w.GetNamespace() {
		return ""
	}
	return w.GetLabels()[uidLabel]
}

// specialised reports whether a workload is a pod that has left its pool to run one function.
func specialised(w workload) bool {
	_, isPod := w.Object.(*corev1.Pod)
	return isPod && w.GetLabels()[labelManaged] == "false"
}

func (o owners) functionOf(w workload) *fissionapi.Function {
	return o.functions[w.GetLabels()[labelFunctionUID]]
}

// reapable reports whether idleness would change a workload.
func (o owners) reapable(w workload) bool {
	if going(w) {
		return false
	}
	if deployment, ok := w.Object.(*appsv1.Deployment); ok {
		function, replicas := o.functionOf(w), deployment.Spec.Replicas
		return typeOf(w) != Poolmgr && function != nil && replicas != nil && int(*replicas) > minScale(function)
	}
	environment := o.environments[w.GetLabels()[labelEnvironmentUID]]
	return specialised(w) && (environment == nil || environment.Spec.AllowedFunctionsPerContainer != "infinite")
}

func minScale(function *fissionapi.Function) int {
	return max(function.Spec.InvokeStrategy.ExecutionStrategy.MinScale, 0)
}
