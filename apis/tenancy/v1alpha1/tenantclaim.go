package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
)

// TenantClaim asks for a preview: a short-lived tenant named TEAM-NAME, for the team of
// the tenant that the claim is in. When the claim expires or is deleted, the preview's
// namespace is deleted with everything in it.
//
// +genclient
// +k8s:deepcopy-gen:interfaces=k8s.io/apimachinery/pkg/runtime.Object
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:metadata:annotations={"argocd.argoproj.io/sync-options=Prune=false,Delete=false","kustomize.toolkit.fluxcd.io/prune=disabled"}
// +kubebuilder:printcolumn:name="Preview",type=string,JSONPath=`.status.namespace`
// +kubebuilder:printcolumn:name="Ready",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].status`
// +kubebuilder:printcolumn:name="Reason",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].reason`
// +kubebuilder:printcolumn:name="Expires",type=string,JSONPath=`.status.expiresAt`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:printcolumn:name="URL",type=string,JSONPath=`.status.url`,priority=1
// +kubebuilder:printcolumn:name="Message",type=string,JSONPath=`.status.conditions[?(@.type=="Ready")].message`,priority=1
type TenantClaim struct {
	metav1.TypeMeta `json:",inline"`
	// metadata is the standard object metadata. Its name ends the name of the preview.
	// +optional
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec says how long the preview is needed.
	// +optional
	// +kubebuilder:default={}
	Spec TenantClaimSpec `json:"spec,omitzero"`

	// status says where the preview is, and whether it is ready.
	// +optional
	// +kubebuilder:default={}
	Status TenantClaimStatus `json:"status,omitzero"`
}

// TenantClaimSpec says how long a preview is needed.
type TenantClaimSpec struct {
	// lifetime is how long after its creation or renewal the claim expires, such as
	// 90m or 24h. Left out, it is the team's maxLifetime.
	// +optional
	Lifetime Duration `json:"lifetime,omitempty"`

	// renewTime renews the claim: the lifetime counts from then, if that is after
	// the creation and not in the future. A claim that has expired gets a new preview.
	// +optional
	// +kubebuilder:validation:Type=string
	// +kubebuilder:validation:Format=date-time
	// +kubebuilder:validation:Pattern=`^[0-9]{4}-[0-9]{2}-[0-9]{2}T([01][0-9]|2[0-3])(:[0-5][0-9]){2}([.][0-9]{1,9})?(Z|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$`
	RenewTime *metav1.Time `json:"renewTime,omitempty"`
}

// TenantClaimStatus says where a preview is, and whether it is ready.
type TenantClaimStatus struct {
	// observedGeneration is the metadata.generation that this status describes.
	// +optional
	// +kubebuilder:default=-1
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// namespace is the name of the preview. It is empty while the claim has none.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Namespace string `json:"namespace,omitempty"`

	// namespaceUID is the UID of the namespace that was made for this claim. No other is ever deleted.
	// +optional
	NamespaceUID types.UID `json:"namespaceUID,omitempty"`

	// restoredFromUID is the UID that this claim had before Velero restored it, and by which its preview still names it.
	// +optional
	RestoredFromUID types.UID `json:"restoredFromUID,omitempty"`

	// team is the TenantTeam that the preview belongs to.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	Team string `json:"team,omitempty"`

	// url is where the preview's routes are.
	// +optional
	// +kubebuilder:validation:MaxLength=1024
	URL string `json:"url,omitempty"`

	// expiresAt is when the preview is deleted.
	// +optional
	ExpiresAt *metav1.Time `json:"expiresAt,omitempty"`

	// conditions holds Ready, which is True while the preview is Active, and
	// Expiring, which is present shortly before expiresAt.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=8
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// TenantClaimList is a list of TenantClaims.
//
// +k8s:deepcopy-gen:interfaces=k8s.io/apimachinery/pkg/runtime.Object
// +kubebuilder:object:root=true
type TenantClaimList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []TenantClaim `json:"items"`
}
