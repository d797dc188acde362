package standing

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// openReasons are those whose messages tell of the tenant alone. Others can name other tenants, as a
// Helm command with Fission's whole static list does. So a new reason stays closed until it is listed here.
var openReasons = []string{
	v1alpha1.ReasonProvisioned, v1alpha1.ReasonNoFission, v1alpha1.ReasonProvisioning, v1alpha1.ReasonRemoving,
	v1alpha1.ReasonWaitingForComponents, v1alpha1.ReasonWaitingForDeletion, v1alpha1.ReasonWaitingForReport,
	v1alpha1.ReasonNamespaceTerminating, v1alpha1.ReasonFissionNotFound, v1alpha1.ReasonFissionUnavailable,
	v1alpha1.ReasonAPIError, v1alpha1.ReasonTimeout, v1alpha1.ReasonConflict, v1alpha1.ReasonClusterRoleMissing,
	v1alpha1.ReasonMasterKeyMissing, v1alpha1.ReasonDeletionProtected,
	v1alpha1.ReasonOffboarded, v1alpha1.ReasonSuspended, v1alpha1.ReasonReleased,
	v1alpha1.ReasonProfileNotFound, v1alpha1.ReasonProfileNotSelectable, v1alpha1.ReasonInvalidGuardrails,
	v1alpha1.ReasonQuotaNeedsDefaults, v1alpha1.ReasonPodsDoNotFit, v1alpha1.ReasonPodSecurityTooStrict,
	v1alpha1.ReasonTeamNotFound, v1alpha1.ReasonOverBudget, v1alpha1.ReasonPullSecretNotShared,
	v1alpha1.ReasonQuotaTooSmall, v1alpha1.ReasonUnsafeObjects, v1alpha1.ReasonMembersInDefault, v1alpha1.ReasonSharedKey,
	v1alpha1.ReasonTriggerOutsideRoutes, v1alpha1.ReasonIngressNameTaken, v1alpha1.ReasonEnvironmentNotShared, v1alpha1.ReasonEnvironmentNameTaken,
}

// closedMessages stand in for messages that members may not see.
var closedMessages = map[string]string{
	v1alpha1.ReasonRouteConflict:     "Some of the tenant's routes overlap those of another tenant, which keeps them. An administrator can change either.",
	v1alpha1.ReasonRestartRequired:   "Fission serves the tenant once an administrator adds it to Fission's list of namespaces.",
	v1alpha1.ReasonRolloutInProgress: "Fission serves the tenant once it has restarted.",
}

// MessageForMembers returns a message of a tenant's status as its members may see it.
func MessageForMembers(tenant, reason, message string) string {
	if message == "" || slices.Contains(openReasons, reason) {
		return message
	}
	return cmp.Or(closedMessages[reason], "An administrator can see the cause: kubectl tenancy status "+tenant)
}

// ShownToMembers returns the value of AnnotationStatus for a tenant.
func ShownToMembers(tenant *v1alpha1.TenantNamespace) string {
	status := tenant.Status
	shown := v1alpha1.TenantNamespaceStatus{
		Phase: status.Phase, Reason: status.Reason, Message: MessageForMembers(tenant.Name, status.Reason, status.Message),
		Profile: status.Profile, Team: status.Team, Routes: status.Routes, URL: status.URL, LastTransitionTime: status.LastTransitionTime,
	}
	for _, condition := range status.Conditions {
		// Without this, every edit of the tenant would cost a write of its namespace.
		condition.ObservedGeneration = 0
		switch {
		case condition.Type == v1alpha1.ConditionWorkloadsRefused:
		case condition.Status == metav1.ConditionTrue && condition.Reason == status.Reason:
			condition.Message = ""
		default:
			condition.Message = MessageForMembers(tenant.Name, condition.Reason, condition.Message)
		}
		shown.Conditions = append(shown.Conditions, condition)
	}
	text, _ := json.Marshal(shown) // Strings and times always marshal.
	return string(text)
}

// SeenByMembers reads back, from a namespace, what ShownToMembers gave. It returns nil if that is not there.
func SeenByMembers(namespace *corev1.Namespace) (*v1alpha1.TenantNamespace, error) {
	text, shown := namespace.Annotations[v1alpha1.AnnotationStatus]
	if !shown {
		return nil, nil
	}
	tenant := &v1alpha1.TenantNamespace{ObjectMeta: metav1.ObjectMeta{Name: namespace.Name, CreationTimestamp: namespace.CreationTimestamp}}
	if err := json.Unmarshal([]byte(text), &tenant.Status); err != nil {
		return nil, fmt.Errorf("annotation %s of namespace %s cannot be read: %w", v1alpha1.AnnotationStatus, namespace.Name, err)
	}
	return tenant, nil
}
