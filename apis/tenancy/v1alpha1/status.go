package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// TenantNamespaceStatus says what a tenant is.
type TenantNamespaceStatus struct {
	// phase is Active when a function put in the namespace now would run.
	// Pending is a wait, and Failed a fault. Removed means offboarded,
	// suspended, or that the namespace was deleted.
	// +optional
	// +kubebuilder:default=Pending
	Phase Phase `json:"phase,omitempty"`

	// reason is the cause of the phase, in one word.
	// +optional
	// +kubebuilder:validation:MaxLength=128
	Reason string `json:"reason,omitempty"`

	// message gives the cause in full, and any fix.
	// +optional
	// +kubebuilder:validation:MaxLength=4096
	Message string `json:"message,omitempty"`

	// warnings names the conditions that warn, with commas between them, for
	// kubectl get to show.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	Warnings string `json:"warnings,omitempty"`

	// observedGeneration is the metadata.generation that this status describes.
	// +optional
	// +kubebuilder:default=-1
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// namespaceUID is the UID of the namespace that this status describes.
	// +optional
	NamespaceUID types.UID `json:"namespaceUID,omitempty"`

	// fissionMode is the tenancy mode of the Fission that serves the tenant. It
	// is empty without Fission.
	// +optional
	FissionMode FissionMode `json:"fissionMode,omitempty"`

	// served is true from when Fission first serves the tenant until it is
	// Removed.
	// +optional
	Served bool `json:"served,omitempty"`

	// servedBeforeSuspension is true while a tenant that Fission served is
	// suspended. It is served again when it resumes, even if its guardrails have
	// a fault.
	// +optional
	ServedBeforeSuspension bool `json:"servedBeforeSuspension,omitempty"`

	// stillServedBy is what keeps Fission serving the tenant, while the reason
	// is StillServed.
	// +optional
	StillServedBy ServingSource `json:"stillServedBy,omitempty"`

	// profile is the TenantProfile in force. While that is missing, the tenant
	// keeps its guardrails.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	Profile string `json:"profile,omitempty"`

	// profileSource says whether spec.profile, the namespace's label or the
	// default picked the profile.
	// +optional
	ProfileSource ProfileSource `json:"profileSource,omitempty"`

	// profileDefinitionUID is the UID of the profiles' CRD. The controller uses
	// it to tell a deleted profile from a deleted CRD.
	// +optional
	ProfileDefinitionUID types.UID `json:"profileDefinitionUID,omitempty"`

	// additions is no longer written. The controller moves what it finds here
	// to the annotation tenancy.fission.io/guardrails, and clears it.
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

	// routes are the hosts and path prefixes that the tenant holds.
	// +optional
	Routes *Routes `json:"routes,omitempty"`

	// url is where those routes are: the tenant's first host, or else the
	// router's URL and its first prefix.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	URL string `json:"url,omitempty"`

	// lastTransitionTime is when the phase last changed.
	// +optional
	LastTransitionTime *metav1.Time `json:"lastTransitionTime,omitempty"`

	// removalStartTime is when the controller began to remove the tenant.
	// +optional
	RemovalStartTime *metav1.Time `json:"removalStartTime,omitempty"`

	// conditions are Ready, its parts, and any warnings. A wait is Unknown, and
	// only a failure is False.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=32
	Conditions []metav1.Condition `json:"conditions,omitempty"`

	// reports are what components in other processes say about the tenant.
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
	// component is the component's name, such as router.
	// +required
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Component string `json:"component"`

	// instance is the holderIdentity of the process's Lease.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	Instance string `json:"instance"`

	// state says whether the component serves the tenant, is retrying, or has
	// stopped.
	// +required
	State ReportState `json:"state"`

	// message gives the cause of a failure.
	// +optional
	// +kubebuilder:validation:MaxLength=4096
	Message string `json:"message,omitempty"`

	// observedGeneration is the metadata.generation that the process saw.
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
