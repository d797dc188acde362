package v1alpha1

// Names of the components, as used in reports and in --external-components.
const (
	ComponentExecutor   = "executor"
	ComponentRouter     = "router"
	ComponentBuilderMgr = "buildermgr"
)

// Labels that users put on a namespace.
const (
	// LabelManaged enrolls a namespace when its value is true, in any letter case.
	LabelManaged = "fission.io/managed"
	// LabelProfile names the TenantProfile of a namespace that LabelManaged enrolled.
	LabelProfile = "tenancy.fission.io/profile"
)

// Marks that the controller leaves.
const (
	// Finalizer holds a deleted TenantNamespace until the tenant is torn down.
	Finalizer = "tenancy.fission.io/teardown"

	// LabelManagedBy has the value ManagedBy on every object made for a tenant.
	LabelManagedBy = "app.kubernetes.io/managed-by"
	// ManagedBy is the value of LabelManagedBy.
	ManagedBy = "fission-tenancy"
	// LabelTenant names the tenant on every object made for it, as a label and as an annotation, and on its namespace as a label.
	LabelTenant = "tenancy.fission.io/tenant"

	// LabelSource is on a TenantNamespace that the controller made: SourceLabel, SourceStatic or
	// SourceClaim.
	LabelSource = "tenancy.fission.io/source"
	// SourceLabel means that LabelManaged asked for the TenantNamespace.
	SourceLabel = "label"
	// SourceStatic means that the static namespace list asked for the TenantNamespace.
	SourceStatic = "static"

	// AnnotationParkedFunctionRef holds a parked trigger's spec.functionref, as JSON.
	AnnotationParkedFunctionRef = "tenancy.fission.io/parked-functionref"
	// AnnotationParkedOwners holds that field's managers, as JSON.
	AnnotationParkedOwners = "tenancy.fission.io/parked-owners"
	// AnnotationParkedReplicas holds a parked Deployment's replicas.
	AnnotationParkedReplicas = "tenancy.fission.io/parked-replicas"
)

// Marks on the Lease by which a reporting process shows that it is alive.
const (
	// LabelReporter has the value true on the Lease of a reporting process.
	LabelReporter = "tenancy.fission.io/reporter"
	// AnnotationComponents lists that process's components, with commas.
	AnnotationComponents = "tenancy.fission.io/components"
)
