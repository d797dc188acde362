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

// FinishRollout plays the kubelet for the named workloads in Fission's namespace, or for all:
// it marks their pods ready until each is rolled out. It works on Fission's real manifests too.
func FinishRollout(t testing.TB, env *testenv.Env, names ...string) {
	t.Helper()
	roll(t, env, func(name string, _ bool) bool { return len(names) == 0 || slices.Contains(names, name) })
}

// Restart replaces the pods of some of Fission's Deployments, and waits until the new ones are ready.
func Restart(t testing.TB, env *testenv.Env, names ...string) {
	t.Helper()
	// kubectl refuses a second restart within one second.
	testenv.Eventually(t, "kubectl to restart Fission", func() error {
		if result := env.TryKubectl(t, "", append([]string{"rollout", "restart", "--namespace", Namespace, "deployment"}, names...)...); result.ExitCode != 0 {
			return errors.New(result.Stderr)
		}
		return nil
	})
	FinishRollout(t, env, names...)
}

// MakeAvailable is FinishRollout for the workloads that have no available pod.
func MakeAvailable(t testing.TB, env *testenv.Env) {
	t.Helper()
	roll(t, env, func(_ string, available bool) bool { return !available })
}

// roll writes the status itself where the control plane has no controller for the kind.
func roll(t testing.TB, env *testenv.Env, chosen func(name string, available bool) bool) {
	t.Helper()
	ctx := context.Background()
	deployments, daemonSets := env.Kube.AppsV1().Deployments(Namespace), env.Kube.AppsV1().DaemonSets(Namespace)
	testenv.Eventually(t, "the rollout of Fission's Deployments", func() error {
		list, err := deployments.List(ctx, metav1.ListOptions{})
		if err != nil {
			return err
		}
		for _, d := range list.Items {
			switch n := *d.Spec.Replicas; {
			case rolledOut(&d) || !chosen(d.Name, n > 0 && d.Status.AvailableReplicas > 0):
			case env.Plane.Runs("deployment"):
				err = errors.Join(err, fmt.Errorf("%s has status %+v", d.Name, d.Status), StartPods(env, &d))
			default:
				d.Status = appsv1.DeploymentStatus{ObservedGeneration: d.Generation, Replicas: n, UpdatedReplicas: n, ReadyReplicas: n, AvailableReplicas: n}
				_, failure := deployments.UpdateStatus(ctx, &d, metav1.UpdateOptions{})
				err = errors.Join(err, failure)
			}
		}
		return err
	})
	list, err := daemonSets.List(ctx, metav1.ListOptions{})
	testenv.Must(t, err)
	for _, d := range list.Items {
		if chosen(d.Name, d.Status.NumberAvailable > 0) {
			d.Status = appsv1.DaemonSetStatus{
				ObservedGeneration: d.Generation, DesiredNumberScheduled: 1, CurrentNumberScheduled: 1, UpdatedNumberScheduled: 1, NumberReady: 1, NumberAvailable: 1,
			}
			_, err := daemonSets.UpdateStatus(ctx, &d, metav1.UpdateOptions{})
			testenv.Must(t, err)
		}
	}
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
