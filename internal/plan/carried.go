package plan

import (
	"regexp"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

var profileInMessage = regexp.MustCompile(`with those of TenantProfile ([-.a-z0-9]+?)(, which the namespace's label picks)?\.( |$)`)

// Carried migrates a status that the first release stored, which told the profile in force and
// what still served a tenant only in its messages. Nothing else reads a message. Any later
// status comes back unchanged, since it has the typed fields wherever it has those messages.
func Carried(status v1alpha1.TenantNamespaceStatus) v1alpha1.TenantNamespaceStatus {
	if status.Reason == v1alpha1.ReasonStillServed && status.StillServedBy == "" {
		for start, source := range map[string]v1alpha1.ServingSource{
			"Fission still lists ": v1alpha1.ServedByStaticList,
			"Deployment ":          v1alpha1.ServedByOldPods,
			"FissionTenant ":       v1alpha1.ServedByFissionTenant,
		} {
			if strings.HasPrefix(status.Message, start) {
				status.StillServedBy = source
			}
		}
	}

	guardrails := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionGuardrailsReady)
	if guardrails == nil || status.ProfileSource != "" {
		return status
	}
	status.ProfileSource = v1alpha1.ProfileFromDefault
	switch named := profileInMessage.FindStringSubmatch(guardrails.Message); {
	case named != nil:
		status.Profile, status.ProfileDefinitionUID = named[1], unknownDefinition
		if named[2] != "" {
			status.ProfileSource = v1alpha1.ProfileFromLabel
		}
	case strings.Contains(guardrails.Message, "was deleted, and every profile with it"):
		status.Profile, status.ProfileDefinitionUID = v1alpha1.DefaultProfile, deletedDefinition
	case guardrails.Reason == v1alpha1.ReasonProfileNotSelectable:
		status.ProfileSource, status.ProfileDefinitionUID = v1alpha1.ProfileFromLabel, unknownDefinition
	case !strings.HasPrefix(guardrails.Message, "The guardrails are in place."):
		// A failure or a wait hides whether a profile is in force, so assume that one is.
		status.ProfileDefinitionUID = unknownDefinition
	}
	return status
}
