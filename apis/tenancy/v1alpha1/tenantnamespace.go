package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// TenantNamespace onboards one namespace to Fission and shows whether that worked.
// Its name is the name of the namespace.
//
// +genclient
// +genclient:nonNamespaced
// +k8s:deepcopy-gen:interfaces=k8s.io/apimachinery/pkg/runtime.Object
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster,shortName=tns
// +kubebuilder:subresource:status
// +kubebuilder:metadata:annotations={"argocd.argoproj.io/sync-options=Prune=false,Delete=false","kustomize.toolkit.fluxcd.io/prune=disabled"}
// +kubebuilder:selectablefield:JSONPath=`.status.phase`
// +kubebuilder:selectablefield:JSONPath=`.status.profile`
// +kubebuilder:selectablefield:JSONPath=`.status.team`
// +kubebuilder:printcolumn:name="Phase",type=string,JSONPath=`.status.phase`
// +kubebuilder:printcolumn:name="Executor",type=string,JSONPath=`.status.conditions[?(@.type=="ExecutorReady")].status`
// +kubebuilder:printcolumn:name="Router",type=string,JSONPath=`.status.conditions[?(@.type=="RouterReady")].status`
// +kubebuilder:printcolumn:name="BuilderMgr",type=string,JSONPath=`.status.conditions[?(@.type=="BuilderMgrReady")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.reason`
// +kubebuilder:printcolumn:name="Profile",type=string,JSONPath=`.status.profile`
// +kubebuilder:printcolumn:name="Team",type=string,JSONPath=`.status.team`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="URL",type=string,JSONPath=`.status.url`,priority=1
// +kubebuilder:printcolumn:name="Warnings",type=string,JSONPath=`.status.warnings`,priority=1
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.message`,priority=1
// +kubebuilder:validation:XValidation:rule="size(self.metadata.name) <= 63 && !self.metadata.name.contains('.')",message="metadata.name must be a namespace name: at most 63 characters, and no dots"
// +kubebuilder:validation:XValidation:rule="!self.metadata.name.startsWith('kube-')",message="namespaces named kube-* are reserved for the Kubernetes system and are never onboarded"
type TenantNamespace struct {
	metav1.TypeMeta `json:",inline"`
	// metadata is the standard object metadata. Its name is the namespace to
	// onboard.
	// +optional
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec says what the tenant should be. Every field is optional.
	// +optional
	// +kubebuilder:default={}
	Spec TenantNamespaceSpec `json:"spec,omitzero"`

	// status says what the tenant is, as the controller last saw it.
	// +optional
	// +kubebuilder:default={}
	Status TenantNamespaceStatus `json:"status,omitzero"`
}

// TenantNamespaceSpec says what a tenant should be.
// +kubebuilder:validation:XValidation:rule="!(has(self.deletionProtection) && self.deletionProtection && has(self.state) && self.state == 'Offboarded')",message="a tenant with deletionProtection cannot be offboarded: set spec.deletionProtection to false first"
type TenantNamespaceSpec struct {
	// state is Onboarded to have Fission serve the namespace. Suspended stops
	// its triggers and workloads. Offboarded also removes its members and
	// guardrails. Neither deletes user data.
	// +optional
	// +kubebuilder:default=Onboarded
	State State `json:"state,omitempty"`

	// namespacePolicy says what to do about a missing namespace. Create makes
	// it, unless the tenant has had one before. Existing waits for it.
	// +optional
	// +kubebuilder:default=Create
	NamespacePolicy NamespacePolicy `json:"namespacePolicy,omitempty"`

	// removalStrategy says what offboarding or deleting the TenantNamespace
	// does. DispatchRemove stops the tenant and revokes Fission's access.
	// TrackOnly changes nothing, so Fission may go on serving it.
	// +optional
	// +kubebuilder:default=DispatchRemove
	RemovalStrategy RemovalStrategy `json:"removalStrategy,omitempty"`

	// deletionProtection refuses to delete or offboard the TenantNamespace. Its
	// namespace can still be deleted.
	// +optional
	DeletionProtection bool `json:"deletionProtection,omitempty"`

	// profile names the tenant's TenantProfile. Members and environmentsFrom
	// add up, maps merge by key, and otherwise the TenantNamespace wins. Left
	// out, the profile named default applies.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`
	Profile string `json:"profile,omitempty"`

	// team names the TenantTeam whose members and budget apply.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Team string `json:"team,omitempty"`

	// unset lists the profile's entries to do without, such as quota.pods or
	// networkIsolation. members.NAME also leaves out a member of the team.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=128
	Unset []ProfileEntry `json:"unset,omitempty"`

	Guardrails `json:",inline"`
}

// State says whether a tenant should be served.
// +kubebuilder:validation:Enum=Onboarded;Suspended;Offboarded
type State string

// The values of spec.state.
const (
	StateOnboarded  State = "Onboarded"
	StateSuspended  State = "Suspended"
	StateOffboarded State = "Offboarded"
)

// NamespacePolicy says what to do about a namespace that does not exist.
// +kubebuilder:validation:Enum=Create;Existing
type NamespacePolicy string

// The values of spec.namespacePolicy.
const (
	NamespacePolicyCreate   NamespacePolicy = "Create"
	NamespacePolicyExisting NamespacePolicy = "Existing"
)

// RemovalStrategy says what removing a tenant does.
// +kubebuilder:validation:Enum=DispatchRemove;TrackOnly
type RemovalStrategy string

// The values of spec.removalStrategy.
const (
	RemovalStrategyDispatchRemove RemovalStrategy = "DispatchRemove"
	RemovalStrategyTrackOnly      RemovalStrategy = "TrackOnly"
)

// TenantNamespaceList is a list of TenantNamespaces.
//
// +k8s:deepcopy-gen:interfaces=k8s.io/apimachinery/pkg/runtime.Object
// +kubebuilder:object:root=true
type TenantNamespaceList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []TenantNamespace `json:"items"`
}
