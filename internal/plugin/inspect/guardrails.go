package inspect

import (
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
)

// Guardrails are a tenant's own, merged with those of its team and its profile.
type Guardrails struct {
	// InForce is false while the controller has not applied them all. The tenant may then still have earlier ones.
	InForce bool        `json:"inForce"`
	Entries []Guardrail `json:"entries"`
}

// Guardrail is one entry, and where it comes from: "tenant", "team NAME" or "profile NAME".
type Guardrail struct {
	Path  string `json:"path"`
	Value string `json:"value"`
	From  string `json:"from"`
}

// GuardrailsOf returns nil for a tenant that has none, or is to be offboarded.
func GuardrailsOf(tenant *v1alpha1.TenantNamespace, sources *cluster.Sources) *Guardrails {
	var all []Guardrail
	for _, entry := range sources.Origins(tenant) {
		all = append(all, Guardrail{entry.Path, entry.Value, sources.Name(entry.Origin, tenant)})
	}
	for _, entry := range tenant.Spec.Unset {
		all = append(all, Guardrail{"unset", string(entry), sources.Name(plan.FromTenant, tenant)})
	}
	if len(all) == 0 || standing.Leaving(tenant) {
		return nil
	}
	applied := meta.IsStatusConditionPresentAndEqual(tenant.Status.Conditions, v1alpha1.ConditionGuardrailsReady, metav1.ConditionTrue) ||
		tenant.Status.Reason == v1alpha1.ReasonSuspended
	return &Guardrails{InForce: applied && standing.Current(tenant), Entries: all}
}
