package guardrails

import (
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pass"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// Later passes look for these in the stored condition, which alone says where a tenant's guardrails came from.
const (
	withoutProfile = "The guardrails are in place."
	pickedByLabel  = ", which the namespace's label picks"
	crdDeleted     = "The CRD " + profileCRD + " was deleted, and every profile with it"
)

// earlier returns the stored condition, which is nil for a tenant that had no guardrails.
func earlier(p *pass.Pass) *metav1.Condition {
	return meta.FindStatusCondition(p.Before.Conditions, v1alpha1.ConditionGuardrailsReady)
}

func saidEarlier(p *pass.Pass, text string) bool {
	before := earlier(p)
	return before != nil && strings.Contains(before.Message, text)
}

func summarise(spec v1alpha1.TenantNamespaceSpec, choice plan.Choice, profile v1alpha1.Guardrails) string {
	const withProfile = "The guardrails are in place, with those of TenantProfile "
	var none v1alpha1.Guardrails
	switch {
	case choice.ByLabel && choice.Name != v1alpha1.DefaultProfile:
		return withProfile + choice.Name + pickedByLabel + "."
	case choice.Named || plan.AnySet(plan.Merge(none, profile)):
		return withProfile + choice.Name + "."
	case spec.DeletionProtection || plan.AnySet(plan.Merge(spec.Guardrails, none)):
		return withoutProfile
	default:
		return ""
	}
}
