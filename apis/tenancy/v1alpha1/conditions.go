package v1alpha1

// Condition types.
const (
	// ConditionExecutorReady is True when Fission can run the tenant's functions.
	ConditionExecutorReady = "ExecutorReady"
	// ConditionRouterReady is True when Fission can serve the tenant's triggers.
	ConditionRouterReady = "RouterReady"
	// ConditionBuilderMgrReady is True when Fission can build the tenant's packages.
	ConditionBuilderMgrReady = "BuilderMgrReady"
	// ConditionGuardrailsReady is True when the tenant's guardrails hold. It is absent where none is set.
	ConditionGuardrailsReady = "GuardrailsReady"
	// ConditionReady is True when all the components and the guardrails are ready.
	ConditionReady = "Ready"
	// ConditionReconciling is present while the controller works, waits or retries.
	ConditionReconciling = "Reconciling"
	// ConditionStalled is present when no retry can help.
	ConditionStalled = "Stalled"
	// ConditionArchivesAtRisk is present when Fission's archive pruner would delete the tenant's archives.
	ConditionArchivesAtRisk = "ArchivesAtRisk"
	// ConditionFissionRestartBlocked is present when Fission lists a deleted namespace, and so cannot
	// start again.
	ConditionFissionRestartBlocked = "FissionRestartBlocked"
)

// Reasons of success.
const (
	// ReasonProvisioned means that the access exists and Fission serves the namespace.
	ReasonProvisioned = "Provisioned"
	// ReasonNoFission means that the access exists, but no Fission is installed to use it.
	ReasonNoFission = "NoFission"
)

// Reasons of a wait.
const (
	// ReasonProvisioning means that the tenant's objects are being made.
	ReasonProvisioning = "Provisioning"
	// ReasonWaitingForNamespace means that the namespace does not exist yet.
	ReasonWaitingForNamespace = "WaitingForNamespace"
	// ReasonNamespaceTerminating means that the namespace is being deleted.
	ReasonNamespaceTerminating = "NamespaceTerminating"
	// ReasonFissionNotFound means that Fission, or one of its Deployments, is missing.
	ReasonFissionNotFound = "FissionNotFound"
	// ReasonFissionUnavailable means that one of Fission's components has no available pod.
	ReasonFissionUnavailable = "FissionUnavailable"
	// ReasonRestartRequired means that a static Fission does not list the namespace.
	ReasonRestartRequired = "RestartRequired"
	// ReasonRolloutInProgress means that a static Fission lists the namespace and has not finished restarting.
	ReasonRolloutInProgress = "RolloutInProgress"
	// ReasonArchivePrunerEnabled means that Fission's archive pruner would delete the tenant's archives.
	ReasonArchivePrunerEnabled = "ArchivePrunerEnabled"
	// ReasonWaitingForComponents means that Fission is told of the tenant only once its other components are ready.
	ReasonWaitingForComponents = "WaitingForComponents"
	// ReasonWaitingForDeletion means that an object must finish deleting before it can be made again.
	ReasonWaitingForDeletion = "WaitingForDeletion"
	// ReasonWaitingForReport means that a component in another process has not reported.
	ReasonWaitingForReport = "WaitingForReport"
	// ReasonRemoving means that the tenant is being torn down.
	ReasonRemoving = "Removing"
)

// Reasons of a failure.
const (
	// ReasonAPIError means that the API server refused or failed a request.
	ReasonAPIError = "APIError"
	// ReasonTimeout means that the API server did not answer a request in time.
	ReasonTimeout = "Timeout"
	// ReasonInternalError means that a component panicked.
	ReasonInternalError = "InternalError"
	// ReasonConflict means that somebody else's object has a name that the tenant needs, and does not serve.
	ReasonConflict = "Conflict"
	// ReasonClusterRoleMissing means that a ClusterRole that the tenant is bound to is missing, empty or cut down.
	ReasonClusterRoleMissing = "ClusterRoleMissing"
	// ReasonAccessMissing means that a static Fission lists the namespace, but its chart's objects are not there.
	ReasonAccessMissing = "AccessMissing"
	// ReasonMasterKeyMissing means that the Secret that the tenant's keys derive from is missing or empty.
	ReasonMasterKeyMissing = "MasterKeyMissing"
	// ReasonReportedFailure means that a component in another process reported a failure.
	ReasonReportedFailure = "ReportedFailure"
	// ReasonStillServed means that the tenant is to be removed, but Fission still serves it.
	ReasonStillServed = "StillServed"
	// ReasonNamespaceRefused means that the namespace is the system's, Fission's or the controller's own.
	ReasonNamespaceRefused = "NamespaceRefused"
	// ReasonNamespaceStillListed means that Fission lists a namespace that is gone.
	ReasonNamespaceStillListed = "NamespaceStillListed"
	// ReasonDeletionProtected means that the TenantNamespace is to be removed, but has deletionProtection.
	ReasonDeletionProtected = "DeletionProtected"
)

// Reasons of phase Removed.
const (
	// ReasonOffboarded means that the tenant was torn down.
	ReasonOffboarded = "Offboarded"
	// ReasonSuspended means that the tenant is stopped, and keeps its members and guardrails.
	ReasonSuspended = "Suspended"
	// ReasonReleased means that the tenant was offboarded under TrackOnly, and its objects remain.
	ReasonReleased = "Released"
	// ReasonNamespaceDeleted means that the tenant's namespace was deleted.
	ReasonNamespaceDeleted = "NamespaceDeleted"
)

// ReasonInvalidLabel is the reason of the Event on a namespace whose LabelManaged is neither true nor false.
const ReasonInvalidLabel = "InvalidLabel"

// ReasonRestoreUnderWay is that of an Event on a namespace whose enrollment waits for a restore of Velero's.
const ReasonRestoreUnderWay = "RestoreUnderWay"
