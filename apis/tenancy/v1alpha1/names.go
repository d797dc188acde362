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
	// Finalizer holds a deleted record until the tenant is torn down.
	Finalizer = "tenancy.fission.io/teardown"

	// LabelManagedBy has the value ManagedBy on every object made for a tenant.
	LabelManagedBy = "app.kubernetes.io/managed-by"
	// ManagedBy is the value of LabelManagedBy.
	ManagedBy = "fission-tenancy"
	// LabelTenant names the tenant on every object made for it, as a label and as an annotation.
	LabelTenant = "tenancy.fission.io/tenant"

	// LabelSource is on a record that enrollment made, with the value SourceLabel or SourceStatic.
	LabelSource = "tenancy.fission.io/source"
	// SourceLabel means that LabelManaged asked for the record.
	SourceLabel = "label"
	// SourceStatic means that the static namespace list asked for the record.
	SourceStatic = "static"

	// AnnotationParkedFunctionRef holds the spec.functionref, as JSON, that offboarding took off an HTTPTrigger.
	AnnotationParkedFunctionRef = "tenancy.fission.io/parked-functionref"
	// AnnotationParkedOwners holds the field managers' parts of that spec.functionref, as JSON.
	AnnotationParkedOwners = "tenancy.fission.io/parked-owners"
	// AnnotationParkedReplicas holds the replicas that a pool Deployment had before offboarding.
	AnnotationParkedReplicas = "tenancy.fission.io/parked-replicas"
)

// Marks on the Lease by which a reporting process shows that it is alive.
const (
	// LabelReporter has the value true on such a Lease.
	LabelReporter = "tenancy.fission.io/reporter"
	// AnnotationComponents lists, with commas, the components that the process reports as.
	AnnotationComponents = "tenancy.fission.io/components"
)
