package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// TenantNamespaceStatus says what a tenant is.
type TenantNamespaceStatus struct {
	// phase sums up the conditions. Pending: work or a wait is under way. Active:
	// every component is ready. Failed: a component failed, and is retried.
	// Removed: offboarded and torn down, or the namespace is gone.
	// +optional
	// +kubebuilder:default=Pending
	Phase Phase `json:"phase,omitempty"`

	// reason says in one word why the tenant is in its phase.
	// +optional
	// +kubebuilder:validation:MaxLength=128
	Reason string `json:"reason,omitempty"`

	// message gives the cause of the phase and, where something is wrong, the fix.
	// +optional
	// +kubebuilder:validation:MaxLength=4096
	Message string `json:"message,omitempty"`

	// observedGeneration is the metadata.generation that this status describes.
	// It is -1 until the controller has seen the record.
	// +optional
	// +kubebuilder:default=-1
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// namespaceUID is the UID of the namespace that this status describes. A new
	// namespace of the same name has another UID, and starts afresh.
	// +optional
	NamespaceUID types.UID `json:"namespaceUID,omitempty"`

	// fissionMode is the tenancy mode of the Fission that the tenant was provisioned
	// for: Static, Dynamic or Cluster. It is empty where no Fission was installed.
	// +optional
	FissionMode FissionMode `json:"fissionMode,omitempty"`

	// served is true from the time Fission first serves the namespace until the
	// tenant is Removed. A fault in between does not clear it.
	// +optional
	Served bool `json:"served,omitempty"`

	// stillServedBy says what keeps Fission serving a tenant that is to be removed.
	// It is set while the reason is StillServed.
	// +optional
	StillServedBy ServingSource `json:"stillServedBy,omitempty"`

	// profile is the TenantProfile in force. While a profile is missing, the tenant
	// keeps its guardrails, and this goes on naming the profile that they came from.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Profile string `json:"profile,omitempty"`

	// profileSource says what picked that profile: Spec for spec.profile, Label for
	// the namespace's label, and Default where nothing names one.
	// +optional
	ProfileSource ProfileSource `json:"profileSource,omitempty"`

	// profileDefinitionUID is the UID that the CRD of TenantProfiles had when that
	// profile was applied. A default profile that went with its CRD stays in force,
	// while one that was deleted by itself does not.
	// +optional
	ProfileDefinitionUID types.UID `json:"profileDefinitionUID,omitempty"`

	// additions identifies, by digests, the labels, annotations and pull secrets that
	// guardrails put on the namespace and its ServiceAccounts. They are taken off with
	// their fields even if somebody removed the annotation tenancy.fission.io/guardrails.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=1024
	// +kubebuilder:validation:items:MaxLength=16
	Additions []string `json:"additions,omitempty"`

	// team is the TenantTeam in force.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Team string `json:"team,omitempty"`

	// allotted is what the tenant's quota takes of its team's budget.
	// +optional
	// +kubebuilder:validation:MaxProperties=128
	Allotted ResourceList `json:"allotted,omitempty"`

	// routes are the hosts and path prefixes that the tenant holds, with $(NAMESPACE) filled in.
	// +optional
	Routes *Routes `json:"routes,omitempty"`

	// lastTransitionTime is when the phase last changed.
	// +optional
	LastTransitionTime *metav1.Time `json:"lastTransitionTime,omitempty"`

	// removalStartTime is when the controller began to remove the tenant.
	// Onboarding again clears it.
	// +optional
	RemovalStartTime *metav1.Time `json:"removalStartTime,omitempty"`

	// conditions has one entry per component (ExecutorReady, RouterReady,
	// BuilderMgrReady, and GuardrailsReady where guardrails are set), and Ready,
	// derived from them. A wait is Unknown; only a failure is False. Reconciling,
	// Stalled, ArchivesAtRisk and FissionRestartBlocked are present only while True.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=32
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// reports holds what components in other processes say about this tenant,
	// one entry per component and process.
	// +optional
	// +listType=map
	// +listMapKey=component
	// +listMapKey=instance
	// +kubebuilder:validation:MaxItems=256
	Reports []Report `json:"reports,omitempty"`
}

// Phase sums up a tenant's conditions.
// +kubebuilder:validation:Enum=Pending;Active;Failed;Removed
type Phase string

// The values of status.phase.
const (
	PhasePending Phase = "Pending"
	PhaseActive  Phase = "Active"
	PhaseFailed  Phase = "Failed"
	PhaseRemoved Phase = "Removed"
)

// FissionMode is the way that a Fission installation learns of namespaces.
// +kubebuilder:validation:Enum=Static;Dynamic;Cluster
type FissionMode string

// The values of status.fissionMode.
const (
	FissionModeStatic  FissionMode = "Static"
	FissionModeDynamic FissionMode = "Dynamic"
	FissionModeCluster FissionMode = "Cluster"
)

// ServingSource is something that has Fission serve a namespace.
// +kubebuilder:validation:Enum=StaticList;OldPods;PodNamespace;FissionController;FissionTenant
type ServingSource string

// The values of status.stillServedBy.
const (
	// ServedByStaticList is Fission's Helm value additionalFissionNamespaces.
	ServedByStaticList ServingSource = "StaticList"
	// ServedByOldPods are pods of Fission's that started while the static list had the namespace.
	ServedByOldPods ServingSource = "OldPods"
	// ServedByPodNamespace is Fission's Helm value functionNamespace or builderNamespace.
	ServedByPodNamespace ServingSource = "PodNamespace"
	// ServedByFissionController is Fission's own tenant controller.
	ServedByFissionController ServingSource = "FissionController"
	// ServedByFissionTenant is a FissionTenant that somebody made after the removal.
	ServedByFissionTenant ServingSource = "FissionTenant"
)

// ProfileSource is what picks a tenant's profile.
// +kubebuilder:validation:Enum=Spec;Label;Default
type ProfileSource string

// The values of status.profileSource.
const (
	ProfileFromSpec    ProfileSource = "Spec"
	ProfileFromLabel   ProfileSource = "Label"
	ProfileFromDefault ProfileSource = "Default"
)

// Report is what one component in one process says about a tenant. It counts
// while that process renews its Lease.
type Report struct {
	// component is the name of the component, such as executor, router or buildermgr.
	// +required
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Component string `json:"component"`

	// instance names the process. It is the holderIdentity of the process's Lease.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Instance string `json:"instance"`

	// state is Ready when the component serves the tenant, Removed when it has
	// stopped, and Failed when it could not do either and is retrying.
	// +required
	State ReportState `json:"state"`

	// message gives the cause of a failure.
	// +optional
	// +kubebuilder:validation:MaxLength=4096
	Message string `json:"message,omitempty"`

	// observedGeneration is the metadata.generation of the record that the process saw.
	// +required
	ObservedGeneration int64 `json:"observedGeneration"`

	// namespaceUID is the UID of the namespace that the process saw.
	// +optional
	NamespaceUID types.UID `json:"namespaceUID,omitempty"`
}

// ReportState is the result that a Report gives.
// +kubebuilder:validation:Enum=Ready;Failed;Removed
type ReportState string

// The values of a Report's state.
const (
	ReportReady   ReportState = "Ready"
	ReportFailed  ReportState = "Failed"
	ReportRemoved ReportState = "Removed"
)
