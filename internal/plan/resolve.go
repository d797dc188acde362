package plan

import (
	"cmp"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// ProfileDefinition is the name of the CRD of TenantProfiles.
const ProfileDefinition = "tenantprofiles.tenancy.fission.io"

// These stand in status.profileDefinitionUID where the real UID was never seen.
const (
	unknownDefinition types.UID = "unknown"
	deletedDefinition types.UID = "deleted"
)

// ProfileFacts is all that Resolve depends on.
type ProfileFacts struct {
	Tenant *v1alpha1.TenantNamespace
	// Before is the tenant's status after Carried.
	Before v1alpha1.TenantNamespaceStatus
	// Namespace is nil where it does not exist.
	Namespace *corev1.Namespace
	// Profile is the one that Choose names, or nil where that does not exist.
	Profile *v1alpha1.TenantProfile
	// Definition is the UID of the profiles' CRD. It is empty while that is gone or going.
	Definition types.UID
}

// Resolution says which guardrails a tenant is to have.
type Resolution struct {
	// Choice is the profile that the tenant asks for.
	Choice Choice
	// Inherited is what the profile gives, and Wanted is that with the tenant's own guardrails laid over it.
	Inherited, Wanted v1alpha1.Guardrails
	// Idle lists the entries of spec.unset that name nothing in the profile.
	Idle []string
	// Unresolved says why the profile or the team cannot be had. The tenant then keeps what is in place, and Wanted has only its own guardrails.
	Unresolved *status.Problem
	// TeamMembers are those of the tenant's team. While Unresolved is set, ProfileKnown and TeamKnown say
	// which of the two could be had all the same, so that a member who is taken out of that one goes.
	TeamMembers             []v1alpha1.Member
	ProfileKnown, TeamKnown bool

	// These go into the status, which is how a later sync knows what was in force.
	Profile    string
	Source     v1alpha1.ProfileSource
	Definition types.UID
}

// Resolve works out which profile is in force for a tenant, or why that cannot be told.
func Resolve(facts ProfileFacts) Resolution {
	choice, before := Choose(facts.Tenant, facts.Namespace), facts.Before
	inherited, problem := choice.Accept(facts.Profile)

	switch {
	case dropsLabelledProfile(facts):
		unresolved := facts.Unresolved(status.Problemf(v1alpha1.ReasonProfileNotSelectable,
			"The TenantNamespace has been declared, so the namespace's label %s no longer picks its profile: set spec.profile, or, to name none, "+
				"remove the TenantNamespace's label %s. Until then the tenant keeps the guardrails that it has", v1alpha1.LabelProfile, v1alpha1.LabelSource))
		unresolved.Source = v1alpha1.ProfileFromLabel
		return unresolved
	case problem != nil:
		unresolved := facts.Unresolved(problem)
		if problem.Reason == v1alpha1.ReasonProfileNotSelectable {
			unresolved.Source = v1alpha1.ProfileFromLabel
		}
		return unresolved
	case facts.Profile == nil && wentWithDefinition(before.ProfileDefinitionUID, facts.Definition):
		// Deleting the CRD looks like deleting the default profile, but must not lift it from every tenant.
		unresolved := facts.Unresolved(status.Problemf(v1alpha1.ReasonProfileNotFound, "The CRD %s was deleted, and every profile with it: install it and apply the profiles again. "+
			"The tenant keeps the guardrails that it has until a TenantProfile default exists; an empty one will do", ProfileDefinition))
		if unresolved.Definition == unknownDefinition {
			unresolved.Definition = deletedDefinition
		}
		return unresolved
	}

	resolved := Resolution{Choice: choice, Source: v1alpha1.ProfileFromDefault}
	resolved.Inherited, resolved.Idle = Without(inherited, facts.Tenant.Spec.Unset)
	resolved.Wanted = Merge(facts.Tenant.Spec.Guardrails, resolved.Inherited)
	if facts.Profile == nil {
		return resolved
	}
	resolved.Profile = choice.Name
	if facts.Tenant.Spec.Profile != "" {
		resolved.Source = v1alpha1.ProfileFromSpec
	} else if choice.Name != v1alpha1.DefaultProfile {
		resolved.Source = v1alpha1.ProfileFromLabel
	}
	if AnySet(Merge(v1alpha1.Guardrails{}, inherited)) {
		resolved.Definition = cmp.Or(facts.Definition, before.ProfileDefinitionUID, deletedDefinition)
	}
	return resolved
}

// Unresolved is the Resolution of a tenant whose profile cannot be had.
func (f ProfileFacts) Unresolved(why *status.Problem) Resolution {
	return Resolution{
		Choice: Choose(f.Tenant, f.Namespace), Wanted: Merge(f.Tenant.Spec.Guardrails, v1alpha1.Guardrails{}), Unresolved: why,
		Profile: f.Before.Profile, Source: cmp.Or(f.Before.ProfileSource, v1alpha1.ProfileFromDefault), Definition: f.Before.ProfileDefinitionUID,
	}
}

// wentWithDefinition says whether the CRD of a tenant's profile is gone, even if another has been installed since.
func wentWithDefinition(then, now types.UID) bool {
	return then != "" && (now == "" || (then != unknownDefinition && then != now))
}

// dropsLabelledProfile says whether an enrolled tenant has been declared without the
// profile that the label picked. Once that is known, no edit of the label changes the answer.
func dropsLabelledProfile(facts ProfileFacts) bool {
	switch tenant := facts.Tenant; {
	case tenant.Spec.Profile != "" || tenant.Labels[v1alpha1.LabelSource] == "" || marks.Enrolled(tenant):
		return false
	case facts.Before.ProfileSource == v1alpha1.ProfileFromLabel:
		return true
	case facts.Before.Phase == v1alpha1.PhaseActive || facts.Before.Served:
		return false // The label came later.
	}
	name := Labelled(facts.Tenant, facts.Namespace)
	return name != "" && name != v1alpha1.DefaultProfile
}
