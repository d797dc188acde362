package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// TenantTeam gives the tenants that name it in spec.team the same members and one budget.
// It also says whether its members may claim previews.
//
// +genclient
// +genclient:nonNamespaced
// +k8s:deepcopy-gen:interfaces=k8s.io/apimachinery/pkg/runtime.Object
// +kubebuilder:object:root=true
// +kubebuilder:resource:scope=Cluster
// +kubebuilder:subresource:status
// +kubebuilder:metadata:annotations={"argocd.argoproj.io/sync-options=Prune=false,Delete=false","kustomize.toolkit.fluxcd.io/prune=disabled"}
// +kubebuilder:printcolumn:name="Tenants",type=integer,JSONPath=`.status.tenants`
// +kubebuilder:printcolumn:name="Previews",type=integer,JSONPath=`.status.previews`
// +kubebuilder:printcolumn:name="Allotted",type=string,JSONPath=`.status.summary`
// +kubebuilder:printcolumn:name="WithinBudget",type=string,JSONPath=`.status.conditions[?(@.type=="WithinBudget")].status`
// +kubebuilder:printcolumn:name="Age",type=date,JSONPath=`.metadata.creationTimestamp`
// +kubebuilder:validation:XValidation:rule="size(self.metadata.name) <= 63 && !self.metadata.name.contains('.')",message="metadata.name begins the names of the team's previews: use at most 63 characters, and no dots"
type TenantTeam struct {
	metav1.TypeMeta `json:",inline"`
	// metadata is the standard object metadata.
	// +optional
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// spec says what the team's tenants share. Every field is optional.
	// +optional
	// +kubebuilder:default={}
	Spec TenantTeamSpec `json:"spec,omitzero"`

	// status says how much of the budget is given out.
	// +optional
	// +kubebuilder:default={}
	Status TenantTeamStatus `json:"status,omitzero"`
}

// TenantTeamSpec says what a team's tenants share.
type TenantTeamSpec struct {
	// members are members of each of the team's tenants. At most 1000.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=1000
	Members []Member `json:"members,omitempty"`

	// budget is the most that the quotas of the team's tenants may add up to. Each
	// tenant needs a quota on each of its keys. At most 128 entries.
	// +optional
	// +kubebuilder:validation:MaxProperties=128
	Budget ResourceList `json:"budget,omitempty"`

	// previews lets the team's Owners and Developers make TenantClaims. Left out, it allows none.
	// +optional
	Previews *Previews `json:"previews,omitempty"`
}

// Previews says which previews a team may have.
type Previews struct {
	// profile names the TenantProfile of each new preview. Left out, the profile named default applies.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`
	Profile string `json:"profile,omitempty"`

	// members are members of the team's previews alone. A ServiceAccount needs its namespace. At most 1000.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=1000
	Members []Member `json:"members,omitempty"`

	// max is how many previews the team may have at a time.
	// +optional
	// +kubebuilder:default=10
	// +kubebuilder:validation:Minimum=0
	Max *int32 `json:"max,omitempty"`

	// maxLifetime is the longest lifetime that a TenantClaim may ask for.
	// +optional
	// +kubebuilder:default="72h"
	MaxLifetime Duration `json:"maxLifetime,omitempty"`
}

// Duration is a length of time, such as 90m or 24h. It is kept as text, so that
// one bad stored value cannot keep a list from decoding.
// +kubebuilder:validation:MaxLength=32
// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9]{1,5}([.][0-9]{1,3})?[hms]){1,3}$') && self.matches('[1-9]')",message="must be a time above zero in h, m and s, such as 90m or 24h; write 7 days as 168h"
type Duration string

// TenantTeamStatus says how much of a team's budget is given out.
type TenantTeamStatus struct {
	// observedGeneration is the metadata.generation that this status describes.
	// +optional
	// +kubebuilder:default=-1
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`

	// tenants is the number of the team's tenants, with its previews and without those that are offboarded.
	// +optional
	// +kubebuilder:default=0
	Tenants int32 `json:"tenants,omitempty"`

	// previews is how many of those are previews.
	// +optional
	// +kubebuilder:default=0
	Previews int32 `json:"previews,omitempty"`

	// allotted is the sum of the tenants' quotas, for each key of the budget.
	// +optional
	// +kubebuilder:validation:MaxProperties=128
	Allotted ResourceList `json:"allotted,omitempty"`

	// summary sets allotted against the budget in one line, for kubectl get.
	// +optional
	Summary string `json:"summary,omitempty"`

	// conditions holds WithinBudget.
	// +optional
	// +listType=map
	// +listMapKey=type
	// +kubebuilder:validation:MaxItems=8
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// TenantTeamList is a list of TenantTeams.
//
// +k8s:deepcopy-gen:interfaces=k8s.io/apimachinery/pkg/runtime.Object
// +kubebuilder:object:root=true
type TenantTeamList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`

	Items []TenantTeam `json:"items"`
}
