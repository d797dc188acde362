package v1alpha1

// DefaultProfile is the name of the TenantProfile that applies where none is named.
const DefaultProfile = "default"

// AnnotationGuardrails is on a namespace or ServiceAccount that guardrails edited.
// It holds, as JSON, the entries that they set and the values that those had before.
const AnnotationGuardrails = "tenancy.fission.io/guardrails"

// Reasons of ConditionGuardrailsReady, beside those that every component has.
const (
	// ReasonProfileNotFound means that the TenantProfile that the tenant names does not exist.
	ReasonProfileNotFound = "ProfileNotFound"
	// ReasonProfileNotSelectable means that LabelProfile names a TenantProfile without allowLabelSelection,
	// or picked the profile of a record that has been declared since.
	ReasonProfileNotSelectable = "ProfileNotSelectable"
	// ReasonInvalidGuardrails means that a value of the record or its profile cannot be applied.
	ReasonInvalidGuardrails = "InvalidGuardrails"
	// ReasonQuotaNeedsDefaults means that the quota refuses Fission's pods, as nothing gives them default resources.
	ReasonQuotaNeedsDefaults = "QuotaNeedsDefaults"
	// ReasonPodsDoNotFit means that one function pod exceeds the quota, or that a default limit is below the fetcher's request.
	ReasonPodsDoNotFit = "PodsDoNotFit"
	// ReasonPodSecurityTooStrict means that the Pod Security level refuses Fission's pods.
	ReasonPodSecurityTooStrict = "PodSecurityTooStrict"
)
