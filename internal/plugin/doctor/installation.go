package doctor

import (
	"context"
	"fmt"
	"slices"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

const (
	reinstall = "Apply deploy/install.yaml, or upgrade the Helm release, again."
	// renewalWait is time enough for a leader to renew its Lease, or for a standby to take it.
	renewalWait = 2 * time.Second
)

func (e *exam) checkInstallation(ctx context.Context) error {
	if !e.installed {
		e.add(Problem, "kubectl apply -f deploy/install.yaml", "The TenantNamespace CRD is not installed.")
		return nil
	}
	served, err := e.client.Kube.Discovery().ServerResourcesForGroupVersion(v1alpha1.SchemeGroupVersion.String())
	if err != nil {
		return err
	}
	for _, kind := range []string{"TenantProfile", "TenantTeam", "TenantClaim"} {
		if !slices.ContainsFunc(served.APIResources, func(resource metav1.APIResource) bool { return resource.Kind == kind }) {
			e.add(Problem, reinstall, "The %s CRD is not installed.", kind)
		}
	}
	e.passUnlessFound("The CRDs are installed.")
	if err := e.checkController(ctx); err != nil {
		return err
	}
	return e.checkControllerRights(ctx)
}

func (e *exam) checkController(ctx context.Context) error {
	controller := e.setup.Controller
	lease, live, err := e.readLease(ctx)
	if err != nil {
		return err
	}
	faults, err := e.podFaults(ctx)
	if err != nil {
		return err
	}
	available := controller.Deployment != nil && controller.Deployment.Status.AvailableReplicas > 0
	allSeen := len(e.tenants) > 0 && !slices.ContainsFunc(e.tenants, func(r *v1alpha1.TenantNamespace) bool { return !standing.Current(r) })
	logs := fmt.Sprintf("kubectl --namespace %s logs deployment/%s", controller.Namespace, cluster.ControllerName)

	podSeverity := Warning
	switch {
	case live:
		e.add(OK, "", "The controller runs, and %s leads.", *lease.Spec.HolderIdentity)
	case available && !controller.LeaderElect:
		e.add(OK, "", "The controller runs, without leader election.")
	case controller.Deployment != nil && ptr.Deref(controller.Deployment.Spec.Replicas, 1) == 0:
		replicas := 1
		if controller.LeaderElect {
			replicas = 2
		}
		e.add(Problem, fmt.Sprintf("kubectl --namespace %s scale deployment/%s --replicas=%d", controller.Namespace, cluster.ControllerName, replicas),
			"The controller is scaled to zero replicas, so nothing is onboarded, offboarded or repaired.")
	case lease == nil && allSeen && !available && len(faults) == 0:
		e.add(Warning, "", "No controller is seen, but every TenantNamespace is up to date. One outside the cluster shows only with --leader-elect.")
	case controller.Deployment == nil:
		e.add(Problem, reinstall, "No controller runs, and there is no Deployment %s/%s.", controller.Namespace, cluster.ControllerName)
	default:
		podSeverity = Problem
		e.add(Problem, logs, "No controller leads, so nothing is onboarded, offboarded or repaired. Its Deployment has %d of %d replicas available.",
			controller.Deployment.Status.AvailableReplicas, ptr.Deref(controller.Deployment.Spec.Replicas, 1))
	}
	if !available && len(faults) > 0 {
		podSeverity = Problem
	}
	for _, fault := range faults {
		e.add(podSeverity, "", "%s", fault)
	}
	return nil
}

// readLease returns the leader's Lease, if there is one. Where that does not look
// fresh it waits for a renewal, since the user's clock may be off.
func (e *exam) readLease(ctx context.Context) (lease *coordinationv1.Lease, live bool, err error) {
	leases := e.client.Kube.CoordinationV1().Leases(e.setup.Controller.Namespace)
	first, err := leases.Get(ctx, cluster.ControllerName, metav1.GetOptions{})
	if apierrors.IsNotFound(err) {
		return nil, false, nil
	} else if err != nil {
		return nil, false, err
	}
	if held(first) && time.Since(first.Spec.RenewTime.Time).Abs() < renewalWait {
		return first, true, nil
	}
	select {
	case <-ctx.Done():
	case <-time.After(renewalWait):
	}
	if lease, err = leases.Get(ctx, cluster.ControllerName, metav1.GetOptions{}); err != nil {
		return nil, false, err
	}
	return lease, held(lease) && !lease.Spec.RenewTime.Equal(first.Spec.RenewTime), nil
}

func held(lease *coordinationv1.Lease) bool {
	return ptr.Deref(lease.Spec.HolderIdentity, "") != "" && lease.Spec.RenewTime != nil
}

// podFaults gives what the scheduler and the kubelet say against the controller's pods.
func (e *exam) podFaults(ctx context.Context) ([]string, error) {
	deployment := e.setup.Controller.Deployment
	if deployment == nil {
		return nil, nil
	}
	pods, err := e.client.Kube.CoreV1().Pods(deployment.Namespace).List(ctx,
		metav1.ListOptions{LabelSelector: metav1.FormatLabelSelector(deployment.Spec.Selector)})
	if err != nil {
		return nil, err
	}
	var faults []string
	for _, pod := range pods.Items {
		if fault := podFault(pod.Status); fault != "" && pod.DeletionTimestamp == nil {
			faults = append(faults, fmt.Sprintf("Pod %s/%s %s", pod.Namespace, pod.Name, fault))
		}
	}
	return faults, nil
}

func podFault(status corev1.PodStatus) string {
	for _, condition := range status.Conditions {
		if condition.Type == corev1.PodScheduled && condition.Status == corev1.ConditionFalse {
			return "is not scheduled: " + condition.Message
		}
	}
	for _, container := range status.ContainerStatuses {
		if waiting := container.State.Waiting; waiting != nil {
			return fmt.Sprintf("does not run (%s): %s", waiting.Reason, waiting.Message)
		}
		if container.State.Running != nil && !container.Ready {
			return `is not ready. The last "Not ready" line of its log names the cause.`
		}
	}
	return ""
}

func (e *exam) checkControllerRights(ctx context.Context) error {
	subject := serviceAccount(e.setup.Controller.Namespace, cluster.ControllerName)
	var questions []question
	for _, right := range []right{
		{"watch", "tenantnamespaces.tenancy.fission.io"},
		{"patch", "tenantnamespaces.tenancy.fission.io/status"},
		{"watch", "namespaces"},
		{"create", "serviceaccounts"},
		{"create", "rolebindings.rbac.authorization.k8s.io"},
	} {
		questions = append(questions, question{subject: subject, right: right})
	}
	denied, err := e.denied(ctx, questions)
	if len(denied) > 0 {
		e.add(Problem, reinstall, "The controller lacks rights: %s.", status.Names(denied))
	}
	return err
}
