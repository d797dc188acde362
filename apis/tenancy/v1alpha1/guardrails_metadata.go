package v1alpha1

// ServiceAccounts holds additions to Fission's ServiceAccounts in a tenant.
// What others added stays, and what is taken out here is taken off the accounts.
type ServiceAccounts struct {
	// annotations are set on both accounts, as for a cloud identity. At most 64, of 64 KiB in all.
	// +optional
	Annotations Annotations `json:"annotations,omitempty"`

	// imagePullSecrets name Secrets of the tenant's namespace to pull images with.
	// A record's list replaces its profile's. At most 64.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=64
	ImagePullSecrets []SecretReference `json:"imagePullSecrets,omitempty"`
}

// SecretReference names a Secret in the tenant's namespace.
type SecretReference struct {
	// name is the name of the Secret.
	// +required
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`
	Name string `json:"name"`
}

// NamespaceMetadata holds additions to a tenant's namespace. What others added
// stays, and a key that is taken out here gets back the value that it had.
type NamespaceMetadata struct {
	// labels are set on the namespace. Keys under fission.io are refused. At most 64.
	// +optional
	Labels Labels `json:"labels,omitempty"`

	// annotations are set on the namespace. Keys under fission.io are refused. At most 64, of 64 KiB in all.
	// +optional
	Annotations Annotations `json:"annotations,omitempty"`
}

// Labels are labels to set on a namespace.
// +kubebuilder:validation:MaxProperties=64
// +kubebuilder:validation:XValidation:rule="self.all(k, k.indexOf('/') <= 253 && k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))",message="keys must be names of at most 63 letters, digits, '-', '_' or '.', with an optional DNS prefix and '/'"
// +kubebuilder:validation:XValidation:rule="self.all(k, !k.matches('^([^/]*[.])?fission[.]io/'))",message="keys under fission.io belong to Fission and to the tenant controller"
// +kubebuilder:validation:XValidation:rule="!('app.kubernetes.io/managed-by' in self) && !('kubernetes.io/metadata.name' in self)",message="app.kubernetes.io/managed-by and kubernetes.io/metadata.name cannot be set"
// +kubebuilder:validation:XValidation:rule="!('pod-security.kubernetes.io/enforce' in self)",message="set podSecurity instead of pod-security.kubernetes.io/enforce"
type Labels map[string]LabelValue

// LabelValue is the value of a label.
// +kubebuilder:validation:MaxLength=63
// +kubebuilder:validation:Pattern=`^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$`
type LabelValue string

// Annotations are annotations to set on an object.
// +kubebuilder:validation:MaxProperties=64
// +kubebuilder:validation:XValidation:rule="self.all(k, k.indexOf('/') <= 253 && k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))",message="keys must be names of at most 63 letters, digits, '-', '_' or '.', with an optional DNS prefix and '/'"
// +kubebuilder:validation:XValidation:rule="self.all(k, !k.matches('^(([^/]*[.])?fission[.]io|meta[.]helm[.]sh)/'))",message="keys under fission.io and meta.helm.sh belong to Fission, the tenant controller and Helm"
// +kubebuilder:validation:XValidation:rule="self.map(k, size(k) + size(bytes(self[k]))).sum() <= 65536",message="keys and values may have at most 64 KiB in all"
type Annotations map[string]AnnotationValue

// AnnotationValue is the value of an annotation, of at most 4096 characters.
// +kubebuilder:validation:MaxLength=4096
type AnnotationValue string
