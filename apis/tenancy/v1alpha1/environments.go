package v1alpha1

// ConditionEnvironmentsDiffer is present while a tenant has an Environment of its own in the place of a shared one.
const ConditionEnvironmentsDiffer = "EnvironmentsDiffer"

// Reasons about shared Environments.
const (
	// ReasonEnvironmentNotShared means that environmentsFrom names no Environment that has LabelShared and can be copied.
	ReasonEnvironmentNotShared = "EnvironmentNotShared"
	// ReasonEnvironmentNameTaken means that the tenant has an Environment of its own under a name in environmentsFrom.
	ReasonEnvironmentNameTaken = "EnvironmentNameTaken"
)
