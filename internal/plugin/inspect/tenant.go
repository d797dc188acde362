// Package inspect sets a tenant's record beside the objects that really exist.
package inspect

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
)

// Components lists everything that has a condition of its own.
var Components = append(slices.Clone(plan.Components), plan.Component{Name: componentGuardrails, Condition: v1alpha1.ConditionGuardrailsReady})

const componentGuardrails = "guardrails"

// Tenant is the root of the tree that status prints.
type Tenant struct {
	Name  string         `json:"name"`
	Phase v1alpha1.Phase `json:"phase"`
	Explanation
	// Stale means that the controller has not seen the record's latest change.
	Stale bool `json:"stale,omitempty"`
	// Healthy means that nothing in the tree needs attention.
	Healthy    bool          `json:"healthy"`
	Hazards    []Explanation `json:"hazards,omitempty"`
	Components []Component   `json:"components,omitempty"`
	// Objects are those that belong to no one component.
	Objects []Object `json:"objects,omitempty"`
}

// Explanation says why something is as it is.
type Explanation struct {
	Reason  string `json:"reason,omitempty"`
	Message string `json:"message,omitempty"`
	// Fix is set where Message does not say what to do.
	Fix string `json:"fix,omitempty"`
}

// Component is one condition of a tenant, and the objects that it stands for.
type Component struct {
	Name  string                 `json:"name"`
	Ready metav1.ConditionStatus `json:"ready"`
	Explanation
	Objects []Object          `json:"objects,omitempty"`
	Reports []v1alpha1.Report `json:"reports,omitempty"`
}

// Current says whether a record's status describes its latest spec.
func Current(record *v1alpha1.TenantNamespace) bool {
	return record.Status.ObservedGeneration >= record.Generation
}

// Stalled says whether no retry can help a tenant.
func Stalled(record *v1alpha1.TenantNamespace) bool {
	return meta.IsStatusConditionTrue(record.Status.Conditions, v1alpha1.ConditionStalled)
}

// Describe builds a tenant's tree. With a nil setup it has no objects.
func Describe(record *v1alpha1.TenantNamespace, setup *cluster.Setup, inventory *cluster.Inventory) Tenant {
	status := record.Status
	tenant := Tenant{Name: record.Name, Phase: status.Phase, Stale: !Current(record), Explanation: explain(status.Reason, status.Message)}
	for _, hazard := range []string{v1alpha1.ConditionArchivesAtRisk, v1alpha1.ConditionFissionRestartBlocked} {
		if c := meta.FindStatusCondition(status.Conditions, hazard); c != nil && c.Status == metav1.ConditionTrue {
			tenant.Hazards = append(tenant.Hazards, Explanation{Reason: hazard, Message: c.Message})
		}
	}
	for _, component := range Components {
		c := meta.FindStatusCondition(status.Conditions, component.Condition)
		if c == nil || status.Phase == v1alpha1.PhaseRemoved {
			continue
		}
		reports := slices.DeleteFunc(slices.Clone(status.Reports), func(r v1alpha1.Report) bool { return r.Component != component.Name })
		tenant.Components = append(tenant.Components, Component{Name: component.Name, Ready: c.Status, Explanation: explain(c.Reason, c.Message), Reports: reports})
	}
	if setup != nil {
		finder{record, setup, inventory}.addObjects(&tenant)
	}
	settled := status.Phase == v1alpha1.PhaseActive || (status.Phase == v1alpha1.PhaseRemoved && !Stalled(record))
	faulty := len(tenant.Faults()) > 0
	tenant.Healthy = settled && !tenant.Stale && len(tenant.Hazards) == 0 && !faulty
	switch {
	case tenant.Stale:
		tenant.Fix = "The controller has not seen the record's latest change. kubectl tenancy doctor says whether it runs."
	case settled && faulty:
		tenant.Fix = "The controller has not put the objects right. kubectl tenancy doctor says whether it runs."
	}
	return tenant
}

// Cause is the message, or empty where that adds nothing to the reason.
func (e Explanation) Cause() string {
	switch e.Reason {
	case v1alpha1.ReasonProvisioned, v1alpha1.ReasonOffboarded, v1alpha1.ReasonWaitingForComponents:
		return ""
	}
	return e.Message
}

// Faults returns the objects that are not as they should be.
func (t Tenant) Faults() []Object {
	objects := slices.Clone(t.Objects)
	for _, component := range t.Components {
		objects = append(objects, component.Objects...)
	}
	var faults []Object
	for _, object := range objects {
		if object.Faulty() && !slices.Contains(faults, object) {
			faults = append(faults, object)
		}
	}
	return faults
}

// fixes covers the reasons whose message is mostly another program's text.
var fixes = map[string]string{
	v1alpha1.ReasonAPIError:        "Mend what the API server names: a right, an admission policy, a webhook or a quota. The controller retries by itself.",
	v1alpha1.ReasonTimeout:         "Check that the API server and its admission webhooks answer. The controller retries by itself.",
	v1alpha1.ReasonInternalError:   "This is a bug. Report it with the stack trace from the controller's log.",
	v1alpha1.ReasonReportedFailure: "Read the log of the process that reported it.",
}

func explain(reason, message string) Explanation {
	return Explanation{Reason: reason, Message: message, Fix: fixes[reason]}
}

// WithReason appends a reason, if there is one, in brackets.
func WithReason[T ~string](state T, reason string) string {
	if reason == "" {
		return string(state)
	}
	return fmt.Sprintf("%s (%s)", state, reason)
}

// Some joins names, and counts those beyond the first ten.
func Some(names []string) string {
	const shown = 10
	if len(names) > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], ", "), len(names)-shown)
	}
	return strings.Join(names, ", ")
}
