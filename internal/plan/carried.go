package plan

import (
	"crypto/sha256"
	"encoding/base64"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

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

// carry migrates status.additions, in which the second release kept a digest of each entry that it had set, in case the
// ledger was removed or rewritten. An entry that has such a digest is ours, whatever the ledger says.
func (l *ledger) carry(object *metav1.ObjectMeta, pullSecrets []corev1.LocalObjectReference, additions []string) {
	added := func(field, key, value string) bool {
		sum := sha256.Sum256([]byte(strings.Join([]string{object.Namespace, object.Name, field, key, value}, "\x00")))
		return slices.Contains(additions, base64.RawURLEncoding.EncodeToString(sum[:9]))
	}
	recall := func(field string, current map[string]string, former formerValues) formerValues {
		for key, value := range current {
			if before, known := former[key]; (!known || (before != nil && *before == value)) && added(field, key, value) {
				former = Overlay(formerValues{key: nil}, former)
			}
		}
		return former
	}
	l.Labels, l.Annotations = recall("labels", object.Labels, l.Labels), recall("annotations", object.Annotations, l.Annotations)
	for _, secret := range pullSecrets {
		if added("imagePullSecrets", secret.Name, "") {
			l.ImagePullSecrets = append(l.ImagePullSecrets, secret.Name)
		}
	}
}
