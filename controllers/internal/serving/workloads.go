package serving

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// settleTime is how long Fission gets to finish what it had begun, before the namespace is looked at again.
// It grows with the age of the removal, in case somebody keeps making workloads.
func settleTime(age time.Duration) time.Duration {
	return min(max(timing.FirstRedrain, age/10), timing.LongestRedrain)
}

var (
	pools         = mustParse(fission.SelectPools)
	functionLoads = mustParse(fission.SelectFunctionLoads)
	builders      = mustParse(fission.SelectBuilders)

	deploymentResource = appsv1.SchemeGroupVersion.WithResource("deployments")
	serviceResource    = schema.GroupVersionResource{Version: "v1", Resource: "services"}
	podResource        = schema.GroupVersionResource{Version: "v1", Resource: "pods"}
	autoscalerResource = schema.GroupVersionResource{Group: "autoscaling", Version: "v2", Resource: "horizontalpodautoscalers"}
)

func mustParse(selector string) labels.Selector {
	parsed, err := labels.Parse(selector)
	if err != nil {
		panic(err)
	}
	return parsed
}

func trimDeployment(deployment *appsv1.Deployment) {
	meta := watch.Essentials(deployment.ObjectMeta, v1alpha1.AnnotationParkedReplicas, fission.AnnotationExecutor)
	meta.Labels = map[string]string{fission.SelectExecutors: deployment.Labels[fission.SelectExecutors]}
	if metav1.HasLabel(deployment.ObjectMeta, marks.LabelRestore) {
		meta.Labels[marks.LabelRestore] = ""
	}
	*deployment = appsv1.Deployment{ObjectMeta: meta, Spec: appsv1.DeploymentSpec{Replicas: deployment.Spec.Replicas}}
}

// ofFunction says whether the executor made an object for one newdeploy or container function. A Function's
// labels replace the executor's own there, and one that is older than the admission policy may still lie.
func ofFunction(object metav1.Object) bool {
	set := labels.Set(object.GetLabels())
	_, annotated := object.GetAnnotations()[fission.AnnotationExecutor]
	owned := slices.ContainsFunc(object.GetOwnerReferences(), func(owner metav1.OwnerReference) bool {
		return owner.APIVersion == fission.GroupVersion.String() && owner.Kind == "Function"
	})
	return functionLoads.Matches(set) || (!pools.Matches(set) && (annotated || owned))
}

// needsStopping spots what an executor has started after the removal. In cluster mode it still can.
func needsStopping(deployment *appsv1.Deployment) bool {
	return deployment.DeletionTimestamp == nil && (ofFunction(deployment) || (pools.Matches(labels.Set(deployment.Labels)) && isRunning(deployment)))
}

// drain is one look at the workloads of one namespace.
type drain struct {
	*Serving
	scope                *apply.Scope
	executor, buildermgr bool
	found                atomic.Bool
}

// drain stops Fission's workloads in the namespace. It is a wait until a look finds none.
func (s *Serving) drain(ctx context.Context, scope *apply.Scope) error {
	d := &drain{Serving: s, scope: scope, executor: runs(scope, v1alpha1.ComponentExecutor), buildermgr: runs(scope, v1alpha1.ComponentBuilderMgr)}
	if !d.executor && !d.buildermgr {
		return nil
	}
	if running, err := anyCached(ctx, scope, s.deployments, needsStopping); err != nil || (scope.TornDown() && (!running || !d.executor)) {
		return err
	}
	err := apply.All(
		func() error { return d.deployments(ctx) },
		func() error { return d.deleteAll(ctx, "Service", serviceResource, "", d.disposable) },
		func() error {
			return d.deleteAll(ctx, "HorizontalPodAutoscaler", autoscalerResource, "", d.disposable)
		},
		func() error {
			return d.deleteAll(ctx, "Pod", podResource, fission.SelectSpecialisedPods, func(metav1.Object) bool { return d.executor })
		},
	)
	if err == nil && d.found.Load() && !scope.TornDown() {
		scope.AgainIn(settleTime(scope.RemovalAge()))
		return status.Wait(v1alpha1.ReasonRemoving, "Fission's workloads in namespace %s are being stopped.", scope.Name)
	}
	return err
}

// disposable says whether Fission makes an object again when the tenant returns.
func (d *drain) disposable(object metav1.Object) bool {
	set := labels.Set(object.GetLabels())
	// A pool has the labels of its Environment too, which may be those of a builder.
	return (d.executor && ofFunction(object)) || (d.buildermgr && builders.Matches(set) && !pools.Matches(set))
}

func (d *drain) deployments(ctx context.Context) error {
	disposable, isPool := sets.New[string](), sets.New[string]()
	found, err := listLive(ctx, d.scope, deploymentResource, "", func(deployment *appsv1.Deployment) bool {
		switch {
		case d.disposable(deployment):
			disposable.Insert(deployment.Name)
		case d.executor && pools.Matches(labels.Set(deployment.Labels)) && isRunning(deployment):
			isPool.Insert(deployment.Name)
		default:
			return fission.OfQueueTrigger(deployment) && isRunning(deployment)
		}
		return true
	})
	if err != nil {
		return err
	}
	listed := sync.OnceValues(func() (environments, error) { return listEnvironments(ctx, d.scope) })
	return apply.Each(found, func(deployment metav1.ObjectMeta) error {
		if disposable.Has(deployment.Name) {
			return d.delete(ctx, kindDeployment, deploymentResource, &deployment)
		}
		d.found.Store(true)
		var known environments
		if isPool.Has(deployment.Name) {
			// A pool must stop even if its Environment cannot be read. Without the note it merely always comes back.
			known, _ = listed()
		}
		return d.scaleDown(ctx, d.scope, deployment.Name, known)
	})
}

func (d *drain) deleteAll(ctx context.Context, kind string, resource schema.GroupVersionResource, selector string, matches func(metav1.Object) bool) error {
	found, err := listLive(ctx, d.scope, resource, selector, func(object *metav1.PartialObjectMetadata) bool { return matches(object) })
	if err != nil {
		return err
	}
	return apply.Each(found, func(object metav1.ObjectMeta) error { return d.delete(ctx, kind, resource, &object) })
}

func (d *drain) delete(ctx context.Context, kind string, resource schema.GroupVersionResource, object metav1.Object) error {
	if object.GetDeletionTimestamp() != nil {
		return nil
	}
	d.found.Store(true)
	options := metav1.DeleteOptions{Preconditions: &metav1.Preconditions{UID: new(object.GetUID())}, PropagationPolicy: new(metav1.DeletePropagationBackground)}
	err := d.scope.Write(apply.Change{Verb: "delete", Kind: kind, Name: object.GetName()}, func() error {
		return d.scope.Cluster.Metadata.Resource(resource).Namespace(d.scope.Name).Delete(ctx, object.GetName(), options)
	})
	if apierrors.IsNotFound(err) || apierrors.IsConflict(err) {
		return nil
	}
	return err
}

// Stop ends what Fission has left running for a tenant whose access is revoked. It is a wait until nothing is.
func (s *Serving) Stop(ctx context.Context, scope *apply.Scope) error {
	return apply.All(
		func() error { return s.drain(ctx, scope) },
		func() error { return s.editScalers(ctx, scope, needsPausing, pause) },
		func() error { return s.FreeFunctions(ctx, scope, false) },
		func() error { return s.gone(ctx, scope) },
	)
}
