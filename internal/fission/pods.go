package fission

import (
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// SelectOwnPods selects, in Fission's namespace, the pods whose time of start matters.
const SelectOwnPods = labelComponent + " in (executor,buildermgr," + Storage + ")"

const labelComponent = "svc"

// RunsSince is when the oldest running process of a component started. That is when it read its
// keys, and the executor remembers nothing from before. It is zero where none runs.
func RunsSince(pods []*corev1.Pod, component string) (since time.Time) {
	for _, pod := range pods {
		if pod.Labels[labelComponent] != component || pod.Status.Phase != corev1.PodRunning || pod.DeletionTimestamp != nil {
			continue
		}
		started := pod.CreationTimestamp.Time
		for _, container := range pod.Status.ContainerStatuses {
			// A container that is restarted reads its Secrets again. A sidecar's restart says nothing.
			if running := container.State.Running; container.Name == component && running != nil && running.StartedAt.After(started) {
				started = running.StartedAt.Time
			}
		}
		if since.IsZero() || started.Before(since) {
			since = started
		}
	}
	return since
}

// TrimOwnPod drops all that RunsSince does not read.
func TrimOwnPod(pod *corev1.Pod) {
	*pod = corev1.Pod{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: pod.Namespace, Name: pod.Name, ResourceVersion: pod.ResourceVersion, Labels: pod.Labels,
			CreationTimestamp: pod.CreationTimestamp, DeletionTimestamp: pod.DeletionTimestamp,
		},
		Status: corev1.PodStatus{Phase: pod.Status.Phase, ContainerStatuses: pod.Status.ContainerStatuses},
	}
}
