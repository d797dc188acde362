package v1alpha1

// ServiceAccounts holds additions to Fission's ServiceAccounts in a tenant.
// What others added stays, and what is taken out here is taken off the accounts.
type ServiceAccounts struct {
	// annotations are set on both accounts, for example to give functions a
	// cloud identity. At most 64, of 64 KiB in all.
	// +optional
	Annotations Annotations `json:"annotations,omitempty"`

	// imagePullSecrets name Secrets in the tenant's namespace with which its
	// pods pull images. You create the Secrets. A tenant's list replaces its
	// profile's. At most 64.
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
	// +kubebuilder:validation:XValidation:rule="self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')",message="write the name of a Secret alone, in lower-case letters, digits, dashes and dots, with no namespace in front"
	Name string `json:"name"`
}

// NamespaceMetadata holds additions to a tenant's namespace. What others added
// stays, and a key that is taken out here gets back the value that it had.
type NamespaceMetadata struct {
	// labels are set on the namespace. A namespace that the controller creates
	// has them from the start. Keys under fission.io are refused. At most 64.
	// +optional
	Labels Labels `json:"labels,omitempty"`

	// annotations are set on the namespace. Keys under fission.io and
	// meta.helm.sh are refused. At most 64, of 64 KiB in all.
	// +optional
	Annotations Annotations `json:"annotations,omitempty"`
}

// Labels are labels to set on a namespace.
// +kubebuilder:validation:MaxProperties=64
// +kubebuilder:validation:XValidation:rule="self.all(k, k.indexOf('/') <= 253 && k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))",message="keys must be names of at most 63 letters, digits, dashes, underscores and dots, with an optional DNS prefix and a slash, such as example.com/team",messageExpression="'%s is refused: keys must be names of at most 63 letters, digits, dashes, underscores and dots, with an optional DNS prefix and a slash, such as example.com/team'.format([self.filter(k, !(k.indexOf('/') <= 253 && k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$')))[0]])"
// +kubebuilder:validation:XValidation:rule="self.all(k, !k.matches('^([^/]*[.])?fission[.]io/'))",message="keys under fission.io belong to Fission and to the tenant controller",messageExpression="'%s is refused: keys under fission.io belong to Fission and to the tenant controller'.format([self.filter(k, k.matches('^([^/]*[.])?fission[.]io/'))[0]])"
// +kubebuilder:validation:XValidation:rule="!('app.kubernetes.io/managed-by' in self) && !('kubernetes.io/metadata.name' in self)",message="app.kubernetes.io/managed-by and kubernetes.io/metadata.name cannot be set"
// +kubebuilder:validation:XValidation:rule="!('pod-security.kubernetes.io/enforce' in self)",message="set podSecurity instead of pod-security.kubernetes.io/enforce"
type Labels map[string]LabelValue

// LabelValue is the value of a label.
// +kubebuilder:validation:MaxLength=63
// +kubebuilder:validation:XValidation:rule="self.matches('^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$')",message="write letters and digits, with only dashes, underscores and dots between them; other text belongs in an annotation"
type LabelValue string

// Annotations are annotations to set on an object.
// +kubebuilder:validation:MaxProperties=64
// +kubebuilder:validation:XValidation:rule="self.all(k, k.indexOf('/') <= 253 && k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))",message="keys must be names of at most 63 letters, digits, dashes, underscores and dots, with an optional DNS prefix and a slash, such as example.com/team",messageExpression="'%s is refused: keys must be names of at most 63 letters, digits, dashes, underscores and dots, with an optional DNS prefix and a slash, such as example.com/team'.format([self.filter(k, !(k.indexOf('/') <= 253 && k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$')))[0]])"
// +kubebuilder:validation:XValidation:rule="self.all(k, !k.matches('^(([^/]*[.])?fission[.]io|meta[.]helm[.]sh)/'))",message="keys under fission.io and meta.helm.sh belong to Fission, the tenant controller and Helm",messageExpression="'%s is refused: keys under fission.io and meta.helm.sh belong to Fission, the tenant controller and Helm'.format([self.filter(k, k.matches('^(([^/]*[.])?fission[.]io|meta[.]helm[.]sh)/'))[0]])"
// +kubebuilder:validation:XValidation:rule="self.map(k, size(k) + size(bytes(self[k]))).sum() <= 65536",message="keys and values may have at most 64 KiB in all"
type Annotations map[string]AnnotationValue

// AnnotationValue is the value of an annotation, of at most 4096 characters.
// +kubebuilder:validation:MaxLength=4096
type AnnotationValue string
