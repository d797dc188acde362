package environments

import (
	"context"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// stopBuilder deletes the builder of a copy that has none any more. Fission does so only when the Environment itself is deleted.
func (e *Environments) stopBuilder(ctx context.Context, scope *apply.Scope, name string, spec fission.EnvironmentSpec) error {
	if spec["builder"] != nil {
		return nil
	}
	if err := e.builders.Sync(ctx); err != nil {
		return err
	}
	kube := scope.Cluster.Kube
	for _, builder := range e.builders.In(scope.Name) {
		if builder.Labels[fission.LabelBuilderEnvironment] != name || builder.DeletionTimestamp != nil {
			continue
		}
		// The Service has the same name. It goes first, since only the Deployment would tell a later sync of it.
		err := kube.CoreV1().Services(scope.Name).Delete(ctx, builder.Name, metav1.DeleteOptions{})
		if err == nil || apierrors.IsNotFound(err) {
			err = kube.AppsV1().Deployments(scope.Name).Delete(ctx, builder.Name, *metav1.NewPreconditionDeleteOptions(string(builder.UID)))
		}
		if err != nil && !apierrors.IsNotFound(err) {
			return fmt.Errorf("cannot delete builder %s/%s: %w", scope.Name, builder.Name, err)
		}
		e.builders.Forget(builder)
	}
	return nil
}

// stopSpecialised deletes the pods that served the last Function of a copy. Fission forgets them when it takes the pool down.
func (e *Environments) stopSpecialised(ctx context.Context, scope *apply.Scope, name string, inUse bool) error {
	if inUse {
		return nil
	}
	if err := e.specialised.Sync(ctx); err != nil {
		return err
	}
	for _, pod := range e.specialised.In(scope.Name) {
		if pod.Labels[fission.LabelEnvironment] != name || pod.DeletionTimestamp != nil {
			continue
		}
		err := scope.Cluster.Kube.CoreV1().Pods(scope.Name).Delete(ctx, pod.Name, *metav1.NewPreconditionDeleteOptions(string(pod.UID)))
		if err != nil && !apierrors.IsNotFound(err) {
			return fmt.Errorf("cannot delete pod %s/%s: %w", scope.Name, pod.Name, err)
		}
		e.specialised.Forget(pod)
	}
	return nil
}
