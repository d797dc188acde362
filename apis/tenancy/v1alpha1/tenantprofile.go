package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// TenantProfile holds guardrails that many tenants share. An edit reaches them all.
// The profile named default applies to every tenant that names none.
//
// +genclient
// +genclient:nonNamespaced
// +k8s:deepcopy-gen:interfaces=k8s.io/apimachinery/pkg/runtime.Object
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:subresource:status
// +kubebuilder:metadata:annotations={"argocd.argoproj.io/sync-options=Prune=false,Delete=false","kustomize.toolkit.fluxcd.io/prune=disabled"}
// +kubebuilder:printcolumn:name="Tenants",type=integer,JSONPath=`.status.tenants`
// +kubebuilder:printcolumn:name="Network",type=string,JSONPath=`.spec.networkIsolation`
// +kubebuilder:printcolumn:name="PodSecurity",type=string,JSONPath=`.spec.podSecurity`
// +kubebuilder:printcolumn:name="LabelSelection",type=boolean,JSONPath=`.spec.allowLabelSelection`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
type TenantProfile struct {
	metav1.TypeMeta `json:",inline"`
	// metadata is the standard object metadata.
	// +optional
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec holds the guardrails. Every field is optional.
	// +optional
	// +kubebuilder:default={}
	Spec TenantProfileSpec `json:"spec,omitzero"`

	// status says how the profile is used.
	// +optional
	// +kubebuilder:default={}
	Status TenantProfileStatus `json:"status,omitzero"`
}

// TenantProfileStatus says how a profile is used.
type TenantProfileStatus struct {
	// observedGeneration is the metadata.generation that the controller has seen.
	// +optional
	// +kubebuilder:default=-1
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// tenants is how many tenants use the profile.
	// +optional
	Tenants int32 `json:"tenants,omitempty"`
}

// TenantProfileSpec holds the guardrails of a profile.
type TenantProfileSpec struct {
	// allowLabelSelection lets whoever can label an enrolled namespace pick this
	// profile, with the label tenancy.fission.io/profile.
	// +optional
	AllowLabelSelection bool `json:"allowLabelSelection,omitempty"`

	Guardrails `json:",inline"`
}

// TenantProfileList is a list of TenantProfiles.
//
// +k8s:deepcopy-gen:interfaces=k8s.io/apimachinery/pkg/runtime.Object
// +kubebuilder:object:root=true
type TenantProfileList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []TenantProfile `json:"items"`
}
