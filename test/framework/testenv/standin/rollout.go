package standin

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// FinishRollout plays the kubelet for the named Deployments in Fission's namespace,
// or for all: it marks their pods ready until each is rolled out. It works on
// Fission's real manifests too, and needs the deployment and replicaset controllers.
func FinishRollout(t testing.TB, env *testenv.Env, names ...string) {
	t.Helper()
	testenv.Eventually(t, "Fission's rollout", func() error {
		list, err := env.Kube.AppsV1().Deployments(Namespace).List(context.Background(), metav1.ListOptions{})
		if err != nil {
			return err
		}
		for _, deployment := range list.Items {
			if (len(names) == 0 || slices.Contains(names, deployment.Name)) && !rolledOut(&deployment) {
				err = errors.Join(err, fmt.Errorf("%s has status %+v", deployment.Name, deployment.Status), StartPods(env, &deployment))
			}
		}
		return err
	})
}

func rolledOut(deployment *appsv1.Deployment) bool {
	wanted, status := *deployment.Spec.Replicas, deployment.Status
	return status.ObservedGeneration == deployment.Generation &&
		status.Replicas == wanted && status.UpdatedReplicas == wanted && status.AvailableReplicas == wanted
}

// StartPods marks the pods that a Deployment has now as ready.
func StartPods(env *testenv.Env, deployment *appsv1.Deployment) error {
	pods := env.Kube.CoreV1().Pods(deployment.Namespace)
	list, err := pods.List(context.Background(), metav1.ListOptions{LabelSelector: metav1.FormatLabelSelector(deployment.Spec.Selector)})
	if err != nil {
		return err
	}
	for _, pod := range list.Items {
		if pod.Status.Phase == corev1.PodRunning {
			continue
		}
		pod.Status.Phase = corev1.PodRunning
		pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastTransitionTime: metav1.Now()}}
		if _, err := pods.UpdateStatus(context.Background(), &pod, metav1.UpdateOptions{}); err != nil {
			return err
		}
	}
	return nil
}
