package standing

import (
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
)

// ReasonStale is what Unhealthy says of a tenant whose latest change the controller has not seen. No status holds it.
const ReasonStale = "Stale"

// HazardConditions are the conditions that, while True, make a tenant unhealthy in any phase.
// PodsNotReused and KeyRotationPending are not among them: they hold for every tenant
// of a Fission at once, and would bury the few that have a fault of their own.
var HazardConditions = []string{
	v1alpha1.ConditionFissionRestartBlocked, v1alpha1.ConditionArchivesAtRisk, v1alpha1.ConditionWorkloadsRefused,
	v1alpha1.ConditionRoutesAtRisk, v1alpha1.ConditionIsolationAtRisk,
}

// Unhealthy says whether a tenant needs somebody's attention, and why in one word: its
// status.reason, the type of one of HazardConditions, or ReasonStale. The metrics and the
// plugin both go by it. A tenant that is offboarded or suspended as asked is healthy.
func Unhealthy(tenant *v1alpha1.TenantNamespace) (reason string, unhealthy bool) {
	status := tenant.Status
	switch {
	case NamespaceLost(tenant):
		return status.Reason, true
	case !Current(tenant):
		return ReasonStale, true
	case status.Phase != v1alpha1.PhaseActive && status.Phase != v1alpha1.PhaseRemoved:
		return status.Reason, true
	}
	for _, hazard := range HazardConditions {
		if meta.IsStatusConditionTrue(status.Conditions, hazard) {
			return hazard, true
		}
	}
	return "", false
}

// NamespaceLost says whether a tenant's namespace is gone or going although something still asks for it.
//
// Deleting a namespace that its label enrolled takes the label with it, and is the
// ordinary end of such a tenant. A manifest, the static list and deletionProtection outlast the namespace.
func NamespaceLost(tenant *v1alpha1.TenantNamespace) bool {
	if reason := tenant.Status.Reason; reason != v1alpha1.ReasonNamespaceDeleted && reason != v1alpha1.ReasonNamespaceTerminating {
		return false
	}
	byLabel := marks.Enrolled(tenant) && tenant.Labels[v1alpha1.LabelSource] == v1alpha1.SourceLabel
	return tenant.Spec.DeletionProtection || (!byLabel && !Leaving(tenant))
}
