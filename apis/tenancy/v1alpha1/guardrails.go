package v1alpha1

// Guardrails say who may work in a tenant, how much it may use and who may reach it.
// Between a TenantNamespace and its TenantProfile, members and environmentsFrom add
// up, maps merge by key, and otherwise the TenantNamespace wins.
type Guardrails struct {
	// members may work with Fission's resources in the namespace. Whoever is
	// taken out loses access at once. At most 1000.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=1000
	Members []Member `json:"members,omitempty"`

	// quota takes the keys and amounts of a ResourceQuota, such as {pods: 30,
	// requests.cpu: 2}. A quota on CPU or memory needs containerDefaults. At
	// most 128 entries.
	// +optional
	// +kubebuilder:validation:MaxProperties=128
	Quota ResourceList `json:"quota,omitempty"`

	// containerDefaults are the requests and limits of containers that state
	// none, such as Fission's. A function pod has two containers.
	// +optional
	ContainerDefaults *ContainerDefaults `json:"containerDefaults,omitempty"`

	// networkIsolation says who may connect to the tenant's pods. Left out,
	// Fission's pods accept only the namespace itself and Fission. Isolated
	// extends that to every pod of the namespace, and Open limits nothing.
	// +optional
	NetworkIsolation NetworkIsolation `json:"networkIsolation,omitempty"`

	// podSecurity is the Pod Security level that the namespace enforces.
	// Fission's pods pass baseline and fail restricted. Taking it out restores
	// the former level. Only privileged lets the pod specs of Environments and
	// Functions take from the node or outrank other pods.
	// +optional
	PodSecurity PodSecurityLevel `json:"podSecurity,omitempty"`

	// serviceAccounts adds to fission-fetcher and fission-builder, the accounts
	// that functions and builds run as.
	// +optional
	ServiceAccounts *ServiceAccounts `json:"serviceAccounts,omitempty"`

	// namespaceMetadata adds labels and annotations to the namespace.
	// +optional
	NamespaceMetadata *NamespaceMetadata `json:"namespaceMetadata,omitempty"`

	// routes are the hosts and paths that belong to the tenant. Its HTTPTriggers
	// must lie inside them, and no other tenant may route there. Left out, the
	// tenant holds the prefix /$(NAMESPACE).
	// +optional
	Routes *Routes `json:"routes,omitempty"`

	// pullSecretFrom names a pull Secret in the controller's namespace that has
	// the label tenancy.fission.io/shared=true. The tenant gets a copy named
	// fission-tenancy-pull, with which its function and build pods pull images.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:XValidation:rule="self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')",message="write the name of a Secret alone, in lower-case letters, digits, dashes and dots, with no namespace in front"
	PullSecretFrom string `json:"pullSecretFrom,omitempty"`

	// environmentsFrom names Environments in the controller's namespace that
	// have the label tenancy.fission.io/shared=true. The tenant gets a copy of
	// each, which follows its source and has no pod until it is used. At most 32.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=32
	// +kubebuilder:validation:items:MaxLength=63
	// +kubebuilder:validation:items:XValidation:rule="self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')",message="write the name of one Environment alone, in lower-case letters, digits and dashes, with no namespace in front"
	EnvironmentsFrom []string `json:"environmentsFrom,omitempty"`
}

// Member gives one subject one role in a tenant.
// +kubebuilder:validation:XValidation:rule="self.kind == 'ServiceAccount' || !has(self.__namespace__)",message="only a ServiceAccount has a namespace"
// +kubebuilder:validation:XValidation:rule="self.kind != 'ServiceAccount' || (size(self.name) <= 253 && self.name.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'))",message="the name of a ServiceAccount must be a lower-case DNS subdomain; give its namespace in the namespace field"
type Member struct {
	// kind is User, Group or ServiceAccount.
	// +required
	Kind MemberKind `json:"kind"`

	// name is the subject's name, as the API server authenticates it.
	// +required
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=512
	Name string `json:"name"`

	// namespace is the namespace of a ServiceAccount. Left out, it is the
	// tenant's.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:XValidation:rule="self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')",message="write the name of a namespace, in lower-case letters, digits and dashes"
	Namespace string `json:"namespace,omitempty"`

	// role is Viewer to read Fission's resources and logs, Developer to also do
	// what the fission CLI does, or Owner to also manage Secrets and ConfigMaps.
	// +required
	Role MemberRole `json:"role"`
}

// MemberKind is the kind of an RBAC subject.
// +kubebuilder:validation:Enum=User;Group;ServiceAccount
type MemberKind string

// The values of a Member's kind.
const (
	MemberUser           MemberKind = "User"
	MemberGroup          MemberKind = "Group"
	MemberServiceAccount MemberKind = "ServiceAccount"
)

// MemberRole says what a Member may do.
// +kubebuilder:validation:Enum=Owner;Developer;Viewer
type MemberRole string

// The values of a Member's role.
const (
	RoleOwner     MemberRole = "Owner"
	RoleDeveloper MemberRole = "Developer"
	RoleViewer    MemberRole = "Viewer"
)

// ContainerDefaults are the resources of a container that states none.
type ContainerDefaults struct {
	// requests are the default requests, such as {cpu: 25m, memory: 64Mi}. One
	// that is left out equals its limit. At most 32.
	// +optional
	// +kubebuilder:validation:MaxProperties=32
	Requests ResourceList `json:"requests,omitempty"`

	// limits are the default limits, such as {memory: 256Mi}. None may be below
	// its request. At most 32.
	// +optional
	// +kubebuilder:validation:MaxProperties=32
	Limits ResourceList `json:"limits,omitempty"`
}

// NetworkIsolation says who may open connections to a tenant's pods.
// +kubebuilder:validation:Enum=Open;Isolated
type NetworkIsolation string

// The values of networkIsolation.
const (
	NetworkOpen     NetworkIsolation = "Open"
	NetworkIsolated NetworkIsolation = "Isolated"
)

// PodSecurityLevel is a level of the Pod Security Standards.
// +kubebuilder:validation:Enum=privileged;baseline;restricted
type PodSecurityLevel string

// The values of podSecurity.
const (
	PodSecurityPrivileged PodSecurityLevel = "privileged"
	PodSecurityBaseline   PodSecurityLevel = "baseline"
	PodSecurityRestricted PodSecurityLevel = "restricted"
)

// ProfileEntry names a guardrail of a profile, or one key of it, such as quota.pods.
// +kubebuilder:validation:MaxLength=400
// +kubebuilder:validation:XValidation:rule="self.matches('^(networkIsolation|podSecurity|pullSecretFrom|containerDefaults|serviceAccounts|namespaceMetadata|routes|routes[.]anywhere|(members|environmentsFrom|quota|containerDefaults[.](requests|limits)|serviceAccounts[.](annotations|imagePullSecrets)|namespaceMetadata[.](labels|annotations)|routes[.](hosts|pathPrefixes))([.].+)?)$')",message="write a field of the profile, such as podSecurity or containerDefaults.limits, or a field, a dot and one of its keys, such as quota.pods",messageExpression="'%s is not an entry: write a field of the profile, such as podSecurity or containerDefaults.limits, or a field, a dot and one of its keys, such as quota.pods'.format([self])"
type ProfileEntry string
