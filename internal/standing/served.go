package standing

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// Facts are those that tell how a tenant stands with Fission.
type Facts struct {
	Tenant *v1alpha1.TenantNamespace
	// Before is the tenant's status after Carried, or the zero status where that is about an earlier namespace of the name.
	Before v1alpha1.TenantNamespaceStatus
	// Namespace is nil where it does not exist.
	Namespace *corev1.Namespace
	Fission   *fission.Installation
	// FissionTenants are those that name the namespace.
	FissionTenants []*fission.Tenant
}

// Served says whether Fission has been told to serve the namespace. It counts a FissionTenant that is terminating, as Fission does.
func (s Facts) Served() bool {
	workload, _ := s.Fission.Component(v1alpha1.ComponentExecutor)
	return workload.Lists(s.Tenant.Name) || (s.Fission.Dynamic() && len(s.FissionTenants) > 0)
}

// StillServed says what would have Fission go on serving the tenant after a removal,
// with a message that gives the fix. The source is empty where nothing would.
func (s Facts) StillServed() (source v1alpha1.ServingSource, message string) {
	name, installation, deleted := s.Tenant.Name, s.Fission, s.Tenant.DeletionTimestamp != nil
	listing := installation.ListedBy(name)
	if !installation.Installed() && (len(listing) > 0 || (s.Before.StillServedBy == v1alpha1.ServedByStaticList && !deleted)) {
		return v1alpha1.ServedByStaticList, fmt.Sprintf("Fission still lists namespace %s, as far as can be seen while its executor is missing. "+
			"Install Fission again and unlist it. If Fission is gone for good, delete this TenantNamespace.", name)
	}
	if len(listing) > 0 {
		return v1alpha1.ServedByStaticList, fmt.Sprintf("Fission still lists namespace %s in FISSION_RESOURCE_NAMESPACES of %s, "+
			"and revoking its access would keep Fission from starting. Unlist it: %s", name, strings.Join(listing, ", "), installation.UnlistCommand(name))
	}
	if functions, builders := installation.PodNamespaces(metav1.NamespaceDefault); name != metav1.NamespaceDefault && (name == functions || name == builders) {
		return v1alpha1.ServedByPodNamespace, fmt.Sprintf(
			"Fission runs the pods of namespace default in namespace %s. Change its Helm values functionNamespace and builderNamespace first.", name)
	}
	if s.Namespace != nil && installation.Enrolls(s.Namespace) {
		return v1alpha1.ServedByFissionController, fmt.Sprintf(
			"Fission's own tenant controller enrolls namespace %[1]s by its label %[2]s. Stop that: kubectl label namespace %[1]s %[2]s=false --overwrite",
			name, fission.LabelEnabled)
	}
	return s.servedByLeftovers()
}

// servedByLeftovers is StillServed for what Fission's settings do not show.
func (s Facts) servedByLeftovers() (source v1alpha1.ServingSource, message string) {
	name, installation, deleted := s.Tenant.Name, s.Fission, s.Tenant.DeletionTimestamp != nil

	// A removal deletes the FissionTenants that it finds, but not one that somebody made once it had ended.
	if began := s.Before.RemovalStartTime; began != nil && (TornDown(s.Before) || s.Before.StillServedBy == v1alpha1.ServedByFissionTenant) {
		for _, other := range s.FissionTenants {
			if other.DeletionTimestamp == nil && marks.OwnerOf(other) != marks.Ours && !other.CreationTimestamp.Before(began) {
				return v1alpha1.ServedByFissionTenant, fmt.Sprintf("FissionTenant %[1]s was made after the tenant was removed, and has Fission serve namespace %[2]s. "+
					"Onboard the tenant, or run: kubectl delete fissiontenant %[1]s", other.Name, name)
			}
		}
	}

	// Pods read the static list when they start. A deleted TenantNamespace does
	// not wait for the old ones, since no pod that starts from now on needs the access.
	wasListed := s.Before.FissionMode == v1alpha1.FissionModeStatic ||
		slices.Contains([]v1alpha1.ServingSource{v1alpha1.ServedByStaticList, v1alpha1.ServedByOldPods}, s.Before.StillServedBy)
	if wasListed && s.Before.Served && !s.Served() && !deleted {
		for _, component := range plan.Components {
			if workload, _ := installation.Component(component.Name); workload.OldPods {
				return v1alpha1.ServedByOldPods, fmt.Sprintf(
					"%[1]s %[2]s/%[3]s no longer lists the namespace, but its old pods do. Follow it with: kubectl rollout status --namespace %[2]s %[4]s/%[3]s",
					workload.Kind, installation.Namespace, workload.Name, strings.ToLower(workload.Kind))
			}
		}
	}
	return "", ""
}

// Hazards lists what Fission's setup puts at risk for the tenant. leaving says whether Fission is to stop serving it.
func (s Facts) Hazards(leaving bool) []status.Warning {
	name, installation := s.Tenant.Name, s.Fission
	listing := installation.ListedBy(name)
	if s.Namespace == nil || s.Namespace.DeletionTimestamp != nil {
		if len(listing) == 0 {
			return nil
		}
		return []status.Warning{{Condition: v1alpha1.ConditionFissionRestartBlocked, Reason: v1alpha1.ReasonNamespaceStillListed, Message: fmt.Sprintf(
			"Namespace %s is gone or going, and Fission still lists it in %s. FISSION WILL NOT START AGAIN, for any tenant, after its next restart. Unlist it now: %s",
			name, strings.Join(listing, ", "), installation.UnlistCommand(name))}}
	}
	// A static Fission holds no archives of a namespace that it never served.
	hasArchives := installation.Dynamic() || len(listing) > 0 || s.Before.Served || meta.IsStatusConditionTrue(s.Before.Conditions, v1alpha1.ConditionArchivesAtRisk)
	if hasArchives && (installation.Prunes(name) || (leaving && installation.Pruner)) {
		return []status.Warning{{Condition: v1alpha1.ConditionArchivesAtRisk, Reason: v1alpha1.ReasonArchivePrunerEnabled, Message: fmt.Sprintf(
			"Fission's archive pruner deletes the stored archives of namespace %s while its static list lacks that namespace. Turn the pruner off: %s",
			name, installation.StopPrunerCommand())}}
	}
	return nil
}
