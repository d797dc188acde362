package serving

import (
	"context"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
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

// parkPool scales a pool to zero. Deleting it would be for good: the executor remembers a pool, and never makes it again.
func (s *Serving) parkPool(ctx context.Context, p *apply.Pass, pool *appsv1.Deployment) error {
	return s.editPool(ctx, p, pool, func(pool *appsv1.Deployment) []apply.Op {
		if !isRunning(pool) {
			return nil
		}
		return []apply.Op{
			apply.Annotate(pool, map[string]string{v1alpha1.AnnotationParkedReplicas: strconv.Itoa(int(replicas(pool)))}),
			apply.Set(pathReplicas, 0),
		}
	})
}

// RestorePools gives parked pools their replicas back.
func (s *Serving) RestorePools(ctx context.Context, p *apply.Pass) error {
	noted, err := anyCached(ctx, p, s.deployments, hasReplicasNote)
	if err != nil || (!noted && (p.Before.RemovalStartTime == nil || !p.Fission.Installed())) {
		return err
	}
	list, err := p.Cluster.Kube.AppsV1().Deployments(p.Name).List(ctx, metav1.ListOptions{LabelSelector: fission.SelectPools})
	if err != nil {
		return listError(p, "Deployments", err)
	}
	return apply.Each(pick(list.Items, hasReplicasNote), func(pool *appsv1.Deployment) error { return s.editPool(ctx, p, pool, unparkPool) })
}

func unparkPool(pool *appsv1.Deployment) []apply.Op {
	if !hasReplicasNote(pool) {
		return nil
	}
	ops := []apply.Op{apply.Annotate(pool, map[string]string{v1alpha1.AnnotationParkedReplicas: ""})}
	// Replicas that somebody set meanwhile win.
	if saved, err := strconv.ParseUint(pool.Annotations[v1alpha1.AnnotationParkedReplicas], 10, 31); err == nil && !isRunning(pool) {
		ops = append(ops, apply.Set(pathReplicas, saved))
	}
	return ops
}

func (s *Serving) editPool(ctx context.Context, p *apply.Pass, pool *appsv1.Deployment, opsFor func(*appsv1.Deployment) []apply.Op) error {
	pool, exists, err := apply.Edit(ctx, p, kindDeployment, p.Cluster.Kube.AppsV1().Deployments(p.Name), pool, opsFor)
	if err == nil && exists {
		s.deployments.Observe(pool)
	}
	return err
}
