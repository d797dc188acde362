package v1alpha1

// Annotations of a tenant's namespace, by which the admission policies judge what is written there.
// Only the controller writes them, and they count only beside a LabelTenant that names the namespace.
const (
	// AnnotationRoutes lists the hosts and path prefixes that the tenant holds, with spaces between them. A lone * is routes.anywhere.
	AnnotationRoutes = "tenancy.fission.io/routes"
	// AnnotationStopped is Suspended or Offboarded while the tenant is stopped.
	AnnotationStopped = "tenancy.fission.io/stopped"
	// AnnotationPodSecurity is privileged where the tenant's podSecurity is.
	AnnotationPodSecurity = "tenancy.fission.io/pod-security"
)

// ConditionIsolationAtRisk is present while the tenant has something that would be refused today, and was there first.
const ConditionIsolationAtRisk = "IsolationAtRisk"

// Reasons about the boundary between tenants.
const (
	// ReasonUnsafeObjects means that one of Fission's objects in the tenant has a label, a pod spec or a reference that admission would refuse.
	ReasonUnsafeObjects = "UnsafeObjects"
	// ReasonMembersInDefault means that the tenant default has members or asks for some, who would reach into every other tenant.
	ReasonMembersInDefault = "MembersInDefault"
	// ReasonSharedKey means that the tenant has or asks for Owners or Developers, while Fission shares its master key with tenants or has none.
	ReasonSharedKey = "SharedKey"
)
