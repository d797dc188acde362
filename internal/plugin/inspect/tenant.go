package inspect

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/usage"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// Components lists everything that has a condition of its own.
var Components = append(slices.Clone(plan.Components), plan.Component{Name: componentGuardrails, Condition: v1alpha1.ConditionGuardrailsReady})

const componentGuardrails = "guardrails"

// Tenant is the root of the tree that status prints.
type Tenant struct {
	Name  string         `json:"name"`
	Phase v1alpha1.Phase `json:"phase"`
	Explanation
	// Stale means that the controller has not seen the TenantNamespace's latest change.
	Stale bool `json:"stale,omitempty"`
	// Healthy means that nothing in the tree needs attention.
	Healthy bool `json:"healthy"`
	// Profile, Team and Routes are those in force.
	Profile string           `json:"profile,omitempty"`
	Team    string           `json:"team,omitempty"`
	Routes  *v1alpha1.Routes `json:"routes,omitempty"`
	URL     string           `json:"url,omitempty"`
	// Hazards are the conditions that warn, and do not count toward Ready.
	Hazards    []Explanation `json:"hazards,omitempty"`
	Components []Component   `json:"components,omitempty"`
	// Objects are those that belong to no one component.
	Objects []Object `json:"objects,omitempty"`
	// Reports are those of embedded components that have no condition of their own.
	Reports []v1alpha1.Report `json:"reports,omitempty"`
	// Guardrails and Quota are left for the caller to fill in.
	Guardrails *Guardrails      `json:"guardrails,omitempty"`
	Quota      []usage.Resource `json:"quota,omitempty"`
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

// Headline gives a phase and its reason as people read them. The phase of a suspended tenant is Removed, though it has lost nothing.
func Headline(phase v1alpha1.Phase, reason string) string {
	if reason == v1alpha1.ReasonSuspended {
		return reason
	}
	return WithReason(phase, reason)
}

// Stalled says whether no retry can help a tenant.
func Stalled(tenant *v1alpha1.TenantNamespace) bool {
	return meta.IsStatusConditionTrue(tenant.Status.Conditions, v1alpha1.ConditionStalled)
}

// Surroundings are what a tenant's objects are compared with.
type Surroundings struct {
	Setup     *cluster.Setup
	Inventory *cluster.Inventory
	// Sources is nil where the user may not read profiles and teams.
	Sources *cluster.Sources
}

// Input returns what the controller plans a tenant's objects by. Without Sources, only its own guardrails are known.
func (s Surroundings) Input(tenant *v1alpha1.TenantNamespace) plan.Input {
	bindings := cluster.All[*rbacv1.RoleBinding](s.Inventory, tenant.Name)
	if s.Sources != nil {
		return s.Setup.Input(tenant, s.Sources.Namespaces[tenant.Name], s.Sources.Resolve(tenant), bindings)
	}
	// A namespace of which nothing is known counts as one that was not made for the tenant.
	return s.Setup.Input(tenant, &corev1.Namespace{}, plan.ProfileFacts{Tenant: tenant}.Unresolved(&status.Problem{}), bindings)
}

// summaries are the conditions that are neither a component nor a warning.
var summaries = []string{v1alpha1.ConditionReady, v1alpha1.ConditionReconciling, v1alpha1.ConditionStalled}

// Describe builds a tenant's tree. Without a Setup it has no objects.
func Describe(stored *v1alpha1.TenantNamespace, around Surroundings) Tenant {
	status := stored.Status
	tenant := Tenant{
		Name: stored.Name, Phase: status.Phase, Stale: !standing.Current(stored), Explanation: explain(status.Reason, status.Message),
		Profile: status.Profile, Team: status.Team, Routes: status.Routes, URL: status.URL,
	}
	for _, c := range status.Conditions {
		ofComponent := slices.ContainsFunc(Components, func(component plan.Component) bool { return component.Condition == c.Type })
		if c.Status == metav1.ConditionTrue && !ofComponent && !slices.Contains(summaries, c.Type) {
			tenant.Hazards = append(tenant.Hazards, Explanation{Reason: c.Type, Message: c.Message})
		}
	}
	for _, component := range Components {
		if c := meta.FindStatusCondition(status.Conditions, component.Condition); c != nil && status.Phase != v1alpha1.PhaseRemoved {
			tenant.Components = append(tenant.Components, Component{Name: component.Name, Ready: c.Status, Explanation: explain(c.Reason, c.Message)})
		}
	}
	for _, report := range status.Reports {
		if i := slices.IndexFunc(tenant.Components, func(c Component) bool { return c.Name == report.Component }); i >= 0 {
			tenant.Components[i].Reports = append(tenant.Components[i].Reports, report)
		} else {
			tenant.Reports = append(tenant.Reports, report)
		}
	}
	if around.Setup != nil {
		finder{stored, around}.addObjects(&tenant)
	}

	_, unhealthy := standing.Unhealthy(stored)
	faulty := len(tenant.Faults()) > 0
	tenant.Healthy = !unhealthy && !faulty && len(FailedReports(stored)) == 0
	switch {
	case tenant.Stale:
		tenant.Fix = "The controller has not seen the TenantNamespace's latest change. kubectl tenancy doctor says whether it runs."
	case faulty && (status.Phase == v1alpha1.PhaseActive || status.Phase == v1alpha1.PhaseRemoved):
		tenant.Fix = "The controller has not put the objects right. kubectl tenancy doctor says whether it runs."
	}
	return tenant
}

// FailedReports returns the failures that embedded components report. The phase
// tells only of those that the controller waits for.
func FailedReports(tenant *v1alpha1.TenantNamespace) []v1alpha1.Report {
	return slices.DeleteFunc(slices.Clone(tenant.Status.Reports), func(report v1alpha1.Report) bool { return report.State != v1alpha1.ReportFailed })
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
