package follower

import (
	"cmp"
	"errors"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/library/dispatch"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/library/reporter"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// maxMessage bounds a report's message, in bytes.
const maxMessage = 1024

var errStatic = errors.New("this process has the namespace in its static list, and still serves it; take it out of that list")

// facts is all that decides what becomes of one name.
type facts struct {
	// namespace is nil where there is none.
	namespace *corev1.Namespace
	// tenant is nil where there is none.
	tenant *v1alpha1.TenantNamespace
	// departed is the last state of a TenantNamespace that was deleted during this namespace's life.
	departed        *v1alpha1.TenantNamespace
	static, refused bool
}

func (f facts) goal() dispatch.Goal {
	if f.namespace == nil || f.namespace.DeletionTimestamp != nil || f.refused {
		return dispatch.Goal{} // Even under TrackOnly, there is nothing to leave in place.
	}
	goal := dispatch.Goal{UID: f.namespace.UID}
	last := cmp.Or(f.tenant, f.departed)
	switch {
	case f.static || f.isTenant():
		goal.Action, goal.Granted = dispatch.Serve, f.provisioned()
	case last == nil || (last == f.tenant && !leaving(last)):
		// No TenantNamespace asks for a removal, so there is no strategy to follow.
	case last.Spec.RemovalStrategy == v1alpha1.RemovalStrategyTrackOnly && last.Spec.State != v1alpha1.StateSuspended:
		// The strategy is about offboarding. A suspended tenant must stop serving under either.
		goal.Action = dispatch.Release
	default:
		goal.TenantNamespaceDeleted = !stopped(last)
		goal.Unfinished = f.removalUnderWay() && f.tenant.Status.NamespaceUID == f.namespace.UID
	}
	return goal
}

func (f facts) isTenant() bool {
	labelled, _ := marks.Managed(f.namespace) // The controller warns of a bad value.
	switch tenant := f.tenant; {
	case tenant == nil:
		return labelled
	case tenant.Status.Reason == v1alpha1.ReasonNamespaceRefused, tenant.Spec.State == v1alpha1.StateSuspended:
		return false
	case tenant.DeletionTimestamp != nil:
		// The controller tears nothing down: it makes the TenantNamespace again, or holds it.
		return labelled || tenant.Spec.DeletionProtection
	case tenant.Spec.State == v1alpha1.StateOffboarded:
		return false
	case tenant.Labels[v1alpha1.LabelSource] == v1alpha1.SourceLabel:
		// The label of an earlier namespace of this name enrolls no later one.
		return labelled || tenant.Status.NamespaceUID == f.namespace.UID
	}
	return true
}

// provisioned reports whether the controller is through with this TenantNamespace and this namespace.
func (f facts) provisioned() bool {
	if f.tenant == nil {
		return false
	}
	status := f.tenant.Status
	underWay := slices.ContainsFunc(status.Conditions, func(c metav1.Condition) bool { return c.Reason == v1alpha1.ReasonProvisioning })
	return status.ObservedGeneration == f.tenant.Generation && status.NamespaceUID == f.namespace.UID && !underWay
}

// conditionOf has the components that the controller grants access to.
var conditionOf = map[string]string{
	v1alpha1.ComponentExecutor:   v1alpha1.ConditionExecutorReady,
	v1alpha1.ComponentRouter:     v1alpha1.ConditionRouterReady,
	v1alpha1.ComponentBuilderMgr: v1alpha1.ConditionBuilderMgrReady,
}

// blocked reports whether the controller has yet to finish its own part for a component.
func (f facts) blocked(component string) bool {
	if f.tenant == nil {
		return false
	}
	condition := meta.FindStatusCondition(f.tenant.Status.Conditions, conditionOf[component])
	return condition != nil && condition.Status != metav1.ConditionTrue &&
		condition.Reason != v1alpha1.ReasonWaitingForReport && condition.Reason != v1alpha1.ReasonReportedFailure
}

// stopped reports whether the spec asks that the tenant not be served.
func stopped(tenant *v1alpha1.TenantNamespace) bool {
	return tenant.Spec.State == v1alpha1.StateOffboarded || tenant.Spec.State == v1alpha1.StateSuspended
}

func leaving(tenant *v1alpha1.TenantNamespace) bool {
	return tenant.DeletionTimestamp != nil || stopped(tenant)
}

func (f facts) removalUnderWay() bool {
	return f.tenant != nil && leaving(f.tenant) && f.tenant.Status.Phase != v1alpha1.PhaseRemoved
}

// view puts the subscribers' results in the terms of the TenantNamespace.
func (f facts) view(name string, subscribers []*dispatch.Subscriber) reporter.View {
	goal := f.goal()
	view := reporter.View{Tenant: f.tenant}
	if f.tenant == nil || goal.Action == dispatch.Release {
		return view
	}
	view.OnlyCorrect = !f.removalUnderWay() && (goal.Action == dispatch.Remove || leaving(f.tenant))
	for _, subscriber := range subscribers {
		if settled, err := subscriber.Result(name); settled {
			view.Reports = append(view.Reports, f.report(subscriber.Name(), goal, err))
		} else {
			view.Undecided = append(view.Undecided, subscriber.Name())
		}
	}
	return view
}

func (f facts) report(component string, goal dispatch.Goal, err error) v1alpha1.Report {
	report := v1alpha1.Report{Component: component, State: v1alpha1.ReportReady, ObservedGeneration: f.tenant.Generation, NamespaceUID: goal.UID}
	if goal.Action == dispatch.Remove {
		report.State, report.NamespaceUID = v1alpha1.ReportRemoved, f.tenant.Status.NamespaceUID
	} else if f.static && f.tenant.DeletionTimestamp == nil && stopped(f.tenant) {
		err = errStatic
	}
	if err != nil {
		report.State, report.Message = v1alpha1.ReportFailed, status.Bound(err.Error(), maxMessage)
	}
	return report
}
