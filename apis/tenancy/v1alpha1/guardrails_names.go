package v1alpha1

// DefaultProfile is the name of the TenantProfile that applies where none is named.
const DefaultProfile = "default"

// AnnotationGuardrails holds what guardrails set on a namespace or ServiceAccount, and the former
// values. Only the controller may change it.
const AnnotationGuardrails = "tenancy.fission.io/guardrails"

// Reasons of ConditionGuardrailsReady, beside those that every component has.
const (
	// ReasonProfileNotFound means that the TenantProfile that the tenant names does not exist.
	ReasonProfileNotFound = "ProfileNotFound"
	// ReasonProfileNotSelectable means that LabelProfile names a TenantProfile without allowLabelSelection,
	// or picked the profile of a TenantNamespace that has been declared since.
	ReasonProfileNotSelectable = "ProfileNotSelectable"
	// ReasonInvalidGuardrails means that an entry of the tenant or its profile cannot be applied, or limits nothing.
	ReasonInvalidGuardrails = "InvalidGuardrails"
	// ReasonQuotaNeedsDefaults means that a quota in the namespace refuses Fission's pods, as nothing gives them default resources.
	ReasonQuotaNeedsDefaults = "QuotaNeedsDefaults"
	// ReasonPodsDoNotFit means that a quota or a LimitRange in the namespace refuses even one function pod.
	ReasonPodsDoNotFit = "PodsDoNotFit"
	// ReasonPodSecurityTooStrict means that the Pod Security level refuses Fission's pods.
	ReasonPodSecurityTooStrict = "PodSecurityTooStrict"
	// ReasonQuotaTooSmall means that a quota counts fewer objects of a kind than the controller keeps in the namespace.
	ReasonQuotaTooSmall = "QuotaTooSmall"
	// ReasonPodsRunElsewhere means that Fission runs the tenant's pods in another namespace, which its guardrails do not reach.
	ReasonPodsRunElsewhere = "PodsRunElsewhere"
)

// ConditionWorkloadsRefused is present while the cluster refuses the pods of an Environment or
// Function.
const ConditionWorkloadsRefused = "WorkloadsRefused"

// ReasonFailedCreate means that Kubernetes could not create the pods of a Deployment of Fission's.
const ReasonFailedCreate = "FailedCreate"
