package v1alpha1

// Condition types of teams and claims. A claim also has ConditionReady.
const (
	// ConditionWithinBudget is False on a TenantTeam whose tenants' quotas add up to more than its budget.
	ConditionWithinBudget = "WithinBudget"
	// ConditionExpiring is present on a TenantClaim shortly before it expires.
	ConditionExpiring = "Expiring"
)

// Reasons that have to do with teams and pull Secrets.
const (
	// ReasonTeamNotFound means that the TenantTeam that the tenant names does not exist.
	ReasonTeamNotFound = "TeamNotFound"
	// ReasonOverBudget means that the tenant's quota does not fit its team's budget, or lacks one of its keys.
	ReasonOverBudget = "OverBudget"
	// ReasonWithinBudget means that the quotas of a team's tenants add up to no more than its budget.
	ReasonWithinBudget = "WithinBudget"
	// ReasonBudgetExceeded means that the quotas of a team's tenants add up to more, as after the budget was lowered.
	ReasonBudgetExceeded = "BudgetExceeded"
	// ReasonPullSecretNotShared means that pullSecretFrom names no pull Secret that has LabelShared.
	ReasonPullSecretNotShared = "PullSecretNotShared"
)

// Reasons of a TenantClaim. One that has a preview also gives the reasons of that tenant.
const (
	// ReasonPreviewsDisabled means that the controller runs without --previews.
	ReasonPreviewsDisabled = "PreviewsDisabled"
	// ReasonPreviewsNotAllowed means that the claim is not in an onboarded tenant of a team that has previews, or is in a preview.
	ReasonPreviewsNotAllowed = "PreviewsNotAllowed"
	// ReasonTooManyPreviews means that the team has as many previews as its previews.max allows.
	ReasonTooManyPreviews = "TooManyPreviews"
	// ReasonLifetimeTooLong means that the claim asks for more than its team's previews.maxLifetime.
	ReasonLifetimeTooLong = "LifetimeTooLong"
	// ReasonInvalidName means that the preview's name would be too long for a namespace, or would hold a dot.
	ReasonInvalidName = "InvalidName"
	// ReasonNameTaken means that the preview's name is in use, or belongs to another team.
	ReasonNameTaken = "NameTaken"
	// ReasonExpiring means that the claim's lifetime is nearly over.
	ReasonExpiring = "Expiring"
	// ReasonExpired means that the claim's lifetime is over.
	ReasonExpired = "Expired"
	// ReasonKept means that a TenantNamespace was declared over the preview, so that the claim will never delete it.
	ReasonKept = "Kept"
)

// Marks of previews.
const (
	// FinalizerPreview holds a deleted TenantClaim until its preview is deleted.
	FinalizerPreview = "tenancy.fission.io/preview"
	// SourceClaim is the value of LabelSource on the TenantNamespace of a preview.
	SourceClaim = "claim"
	// AnnotationClaim names the TenantClaim, as NAMESPACE/NAME, on a preview's namespace and TenantNamespace.
	AnnotationClaim = "tenancy.fission.io/claim"
	// AnnotationClaimUID holds the UID of that TenantClaim. The controller can delete no namespace without it.
	AnnotationClaimUID = "tenancy.fission.io/claim-uid"
	// AnnotationBranch holds the branch for which kubectl tenancy preview made a TenantClaim.
	AnnotationBranch = "tenancy.fission.io/branch"
	// AnnotationDeclared is false on a TenantNamespace that the controller makes. It turns true, for good, once somebody declares that tenant.
	AnnotationDeclared = "tenancy.fission.io/declared"
)

// AnnotationStatus shows members their tenant's status, as JSON on the namespace.
const AnnotationStatus = "tenancy.fission.io/status"

// AnnotationFissionNamespace tells members, beside AnnotationStatus, where Fission is installed. It is left out where that is fission.
const AnnotationFissionNamespace = "tenancy.fission.io/fission-namespace"

// LabelTeam names the tenant's team on its namespace, for cost tools and selectors. Only the controller writes it.
const LabelTeam = "tenancy.fission.io/team"

// LabelShared has the value true on a Secret that pullSecretFrom may name, and on an Environment that environmentsFrom may.
const LabelShared = "tenancy.fission.io/shared"

// PullSecretName is the name of a tenant's copy of the Secret that pullSecretFrom names.
const PullSecretName = "fission-tenancy-pull"
