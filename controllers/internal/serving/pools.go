package serving

import (
	"context"
	"strconv"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

const (
	kindDeployment = "Deployment"
	pathReplicas   = "/spec/replicas"
)

func replicas(pool *appsv1.Deployment) int32 { return ptr.Deref(pool.Spec.Replicas, 1) }
func isRunning(pool *appsv1.Deployment) bool { return replicas(pool) > 0 }

func hasReplicasNote(pool *appsv1.Deployment) bool {
	return metav1.HasAnnotation(pool.ObjectMeta, v1alpha1.AnnotationParkedReplicas)
}

// scaleDown parks a pool or a connector. Deleting it would be for good: Fission remembers it, and never makes it again.
func (s *Serving) scaleDown(ctx context.Context, scope *apply.Scope, name string, known environments) error {
	return s.editDeployment(ctx, scope, name, func(deployment *appsv1.Deployment) []apply.Op {
		if !isRunning(deployment) {
			return nil
		}
		return []apply.Op{
			apply.Annotate(deployment, map[string]string{
				v1alpha1.AnnotationParkedReplicas: strconv.Itoa(int(replicas(deployment))), v1alpha1.AnnotationParkedEnvironment: known.note(deployment),
			}),
			apply.Set(pathReplicas, 0),
		}
	})
}

// RestoreWorkloads gives parked pools and connectors their replicas back, and then lets KEDA scale those again.
func (s *Serving) RestoreWorkloads(ctx context.Context, scope *apply.Scope) error {
	poolNoted, err := anyCached(ctx, scope, s.deployments, hasReplicasNote)
	if err != nil {
		return err
	}
	// Connectors have no label to watch them by, so their ScaledObjects tell.
	if connectorNoted, err := anyCached(ctx, scope, s.scalers, hasPauseNote); err != nil || (!poolNoted && !connectorNoted && !returning(scope)) {
		return err
	}
	var anyPool bool
	parked, err := listLive(ctx, scope, deploymentResource, "", func(deployment *appsv1.Deployment) bool {
		anyPool = anyPool || hasEnvironmentNote(deployment)
		return hasReplicasNote(deployment) && (pools.Matches(labels.Set(deployment.Labels)) || fission.OfQueueTrigger(deployment))
	})
	if err != nil {
		return err
	}

	var known environments
	var executorSince time.Time
	if anyPool {
		if known, err = listEnvironments(ctx, scope); err != nil {
			return err
		}
		if executorSince, err = scope.Cluster.Processes.Since(ctx, v1alpha1.ComponentExecutor); err != nil {
			return err
		}
	}
	err = apply.Each(parked, func(listed metav1.ObjectMeta) error {
		return s.editDeployment(ctx, scope, listed.Name, func(deployment *appsv1.Deployment) []apply.Op {
			if !hasReplicasNote(deployment) {
				return nil
			}
			ops := []apply.Op{apply.Annotate(deployment, map[string]string{v1alpha1.AnnotationParkedReplicas: "", v1alpha1.AnnotationParkedEnvironment: ""})}
			// Replicas that somebody set meanwhile win.
			saved, err := strconv.ParseUint(deployment.Annotations[v1alpha1.AnnotationParkedReplicas], 10, 31)
			if err == nil && !isRunning(deployment) && !known.outdate(deployment, executorSince) {
				ops = append(ops, apply.Set(pathReplicas, saved))
			}
			return ops
		})
	})
	if err != nil {
		// The notes on the ScaledObjects stay, so that the retry looks at the connectors again.
		return err
	}
	return s.editScalers(ctx, scope, hasPauseNote, resume)
}

func (s *Serving) editDeployment(ctx context.Context, scope *apply.Scope, name string, opsFor func(*appsv1.Deployment) []apply.Op) error {
	edited, exists, err := apply.Edit(ctx, scope, kindDeployment, scope.Cluster.Kube.AppsV1().Deployments(scope.Name), name, opsFor)
	// The watch would never catch up with a connector, which it does not select.
	if err == nil && exists && pools.Matches(labels.Set(edited.Labels)) {
		s.deployments.Observe(edited)
	}
	return err
}
