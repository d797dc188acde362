package v1alpha1

// Guardrails say who may work in a tenant, how much it may use and who may reach it.
// Between a record and its profile, members add up, maps merge by key, and
// otherwise the record wins.
type Guardrails struct {
	// members are the users, groups and ServiceAccounts that may work with
	// Fission's resources in the namespace. At most 1000.
	// +optional
	// +listType=atomic
	// +kubebuilder:validation:MaxItems=1000
	Members []Member `json:"members,omitempty"`

	// quota is the spec.hard of the namespace's ResourceQuota, such as
	// requests.cpu, limits.memory, pods or count/functions.fission.io. A CPU or
	// memory quota needs containerDefaults. At most 128 entries.
	// +optional
	// +kubebuilder:validation:MaxProperties=128
	// +kubebuilder:validation:XValidation:rule="self.all(k, k.contains('/') || k.matches('^((requests[.]|limits[.])?(cpu|memory|ephemeral-storage)|(requests[.])?hugepages-.+|requests[.]storage|pods|services([.](nodeports|loadbalancers))?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims)$'))",message="keys must be resources that a ResourceQuota knows, such as requests.cpu, limits.memory, pods or count/functions.fission.io"
	Quota ResourceList `json:"quota,omitempty"`

	// containerDefaults are given, by a LimitRange, to containers that state no resources.
	// +optional
	ContainerDefaults *ContainerDefaults `json:"containerDefaults,omitempty"`

	// networkIsolation is Isolated to admit traffic only from the namespace itself
	// and from Fission, by a NetworkPolicy. Open makes no policy, and overrides a
	// profile's Isolated.
	// +optional
	NetworkIsolation NetworkIsolation `json:"networkIsolation,omitempty"`

	// podSecurity is the Pod Security level that the namespace enforces: privileged,
	// baseline or restricted. Fission's pods pass baseline and fail restricted.
	// Taking it out restores the level that the namespace had.
	// +optional
	PodSecurity PodSecurityLevel `json:"podSecurity,omitempty"`

	// serviceAccounts holds additions to the accounts fission-fetcher and
	// fission-builder, which functions and builds run as.
	// +optional
	ServiceAccounts *ServiceAccounts `json:"serviceAccounts,omitempty"`

	// namespaceMetadata holds additions to the namespace, as for a mesh or cost reports.
	// +optional
	NamespaceMetadata *NamespaceMetadata `json:"namespaceMetadata,omitempty"`

	// routes are the hosts and paths that belong to the tenant. Its HTTPTriggers
	// must lie inside them, and no other namespace may route there.
	// +optional
	Routes *Routes `json:"routes,omitempty"`

	// pullSecretFrom names a pull Secret in the controller's namespace that has the
	// label tenancy.fission.io/shared=true. The tenant gets a copy named
	// fission-tenancy-pull, with which its function and build pods pull images.
	// +optional
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`
	PullSecretFrom string `json:"pullSecretFrom,omitempty"`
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

	// namespace is the namespace of a ServiceAccount. Left out, it is the tenant's.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?$`
	Namespace string `json:"namespace,omitempty"`

	// role is Viewer to read Fission's resources and logs, Developer to also do what
	// the fission CLI does, or Owner to also manage Secrets and ConfigMaps.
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
	// requests are the default requests. One that is left out equals its limit. At most 32.
	// +optional
	// +kubebuilder:validation:MaxProperties=32
	// +kubebuilder:validation:XValidation:rule="self.all(k, k.contains('/') || k.matches('^(cpu|memory|ephemeral-storage|hugepages-.+)$'))",message="keys must be resources of a container, such as cpu, memory or ephemeral-storage"
	Requests ResourceList `json:"requests,omitempty"`

	// limits are the default limits. None may be below its request. At most 32.
	// +optional
	// +kubebuilder:validation:MaxProperties=32
	// +kubebuilder:validation:XValidation:rule="self.all(k, k.contains('/') || k.matches('^(cpu|memory|ephemeral-storage|hugepages-.+)$'))",message="keys must be resources of a container, such as cpu, memory or ephemeral-storage"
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
type ProfileEntry string
