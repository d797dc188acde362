package v1alpha1

// Condition types that warn of Fission's setup. They do not count toward Ready.
const (
	// ConditionPodsNotReused is present when Fission would start a new pod for each call to a poolmgr function of the tenant.
	ConditionPodsNotReused = "PodsNotReused"
	// ConditionKeyRotationPending is present while the tenant stays on its old keys, since Fission would refuse the new ones.
	ConditionKeyRotationPending = "KeyRotationPending"
)

// Reasons of those warnings.
const (
	// ReasonEndpointsNotWatched means that Fission's router does not watch the EndpointSlices of the namespace.
	ReasonEndpointsNotWatched = "EndpointsNotWatched"
	// ReasonStorageNotRestarted means that the master key has changed since Fission's storagesvc read it.
	ReasonStorageNotRestarted = "StorageNotRestarted"
	// ReasonOldMasterMissing means that the master key was replaced outright, and some of Fission still runs with the old one.
	ReasonOldMasterMissing = "OldMasterMissing"
)

// Annotations that hold what offboarding changed, until the tenant is onboarded again.
const (
	// AnnotationParkedCron holds, as JSON, the schedule of a TimeTrigger.
	AnnotationParkedCron = "tenancy.fission.io/parked-cron"
	// AnnotationParkedPause holds, as JSON, the pause annotation that a KEDA ScaledObject had.
	AnnotationParkedPause = "tenancy.fission.io/parked-pause"
	// AnnotationParkedEnvironment holds, as JSON, the UID and the resourceVersion that the Environment of a pool had, and when.
	AnnotationParkedEnvironment = "tenancy.fission.io/parked-environment"
)
