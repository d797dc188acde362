package tenant

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/status"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// step is one piece of work. work.take says what each does.
type step string

const (
	addFinalizer    step = "add the finalizer"
	createNamespace step = "create the namespace"
	grantAccess     step = "grant access and enforce guardrails"
	serve           step = "have Fission serve the namespace"
	checkComponents step = "check that the components run"
	confirm         step = "confirm what the caches showed"

	narrowMembers  step = "take the access of those who are no longer members"
	lockOutMembers step = "take the members' write access"
	markStopped    step = "have admission keep the tenant stopped"
	parkTriggers   step = "park the triggers"
	seeOut         step = "keep Fission until it has let go of a deleted namespace"
	leaveFission   step = "delete the FissionTenants"
	withdraw       step = "delete our own FissionTenant"
	awaitReports   step = "wait for other processes to stop"
	revokeAccess   step = "revoke access"
	revokeAll      step = "revoke access and remove guardrails"
	stopWorkloads  step = "stop the workloads"
	freeFunctions  step = "take Fission's finalizer off the Functions"
	keepGuardrails step = "keep the guardrails"
	promiseReturn  step = "have enrollment make the TenantNamespace again"
)

// decision is what a sync is to do, and what the tenant is once that has succeeded.
type decision struct {
	// steps run in order until one is held up. Then those in meanwhile run.
	steps, meanwhile []step
	// verdict is a wait or a failure that stands in the way of every component, whatever the steps do.
	verdict error
	// ending makes the tenant Removed. With neither that nor a verdict, it is Active.
	ending *status.Outcome
	// release takes the finalizer off, because nothing is left to tear down.
	release bool
	// unmark takes the namespace's marks off first, if the TenantNamespace is deleted. Where members stay bound, so do the marks.
	unmark bool

	// namespaceUID is the namespace that the status is about.
	namespaceUID  types.UID
	stopping      bool
	stillServedBy v1alpha1.ServingSource
	// doubtful has the steps look live for objects that the caches lack.
	doubtful bool
	// unread and refused mark a decision for which the tenant's namespace was not looked at.
	unread, refused bool
	events          []apply.Event
}

// worksOnComponents says whether the steps have a result for each component, rather than one for the whole tenant.
func (d decision) worksOnComponents() bool {
	return slices.Contains(d.steps, grantAccess) || slices.Contains(d.steps, parkTriggers)
}

// decide is the one place that says what happens to a tenant. It is pure.
func decide(f facts) decision {
	deleted := f.Tenant.DeletionTimestamp != nil
	d := decision{namespaceUID: f.Tenant.Status.NamespaceUID, stopping: f.stopping(), release: deleted}
	// A deleted TenantNamespace gets no later chance to remove what the caches have yet to see.
	d.doubtful = deleted && !offboarded(f.Before)

	switch {
	case f.refusal != nil:
		d.refused = true
		if f.protectedSince() {
			d.steps = []step{narrowMembers}
		}
		if !f.leaving() {
			d.verdict = status.Stall(v1alpha1.ReasonNamespaceRefused, "The %s.", f.refusal)
		} else if !deleted {
			d.ending = status.Done(v1alpha1.ReasonOffboarded, "The namespace is refused, so there was nothing to remove.")
		}
		return d
	case f.uninstalling:
		return d
	case f.Namespace == nil && (f.leaving() || d.namespaceUID != "" || f.Tenant.Spec.NamespacePolicy == v1alpha1.NamespacePolicyExisting):
		return d.withoutNamespace(f)
	case f.Namespace != nil && f.Namespace.DeletionTimestamp != nil:
		return d.withTerminatingNamespace(f)
	case f.leaving():
		return d.offboard(f)
	}

	// The finalizer comes before any object, so that none can be left behind.
	if !slices.Contains(f.Tenant.Finalizers, v1alpha1.Finalizer) {
		d.steps = append(d.steps, addFinalizer)
	}
	if f.Namespace == nil {
		d.steps = append(d.steps, createNamespace)
	} else {
		d.namespaceUID = f.Namespace.UID
	}
	if f.Tenant.Spec.State == v1alpha1.StateSuspended {
		d.ending = status.Done(v1alpha1.ReasonSuspended,
			"The tenant's routes and workloads are stopped. Its members, guardrails and data stay. Set spec.state to Onboarded to resume it.")
		return d.stop(f, markStopped, parkTriggers, leaveFission, awaitReports, revokeAccess, stopWorkloads, keepGuardrails)
	}
	d.steps = append(d.steps, grantAccess, serve, checkComponents, confirm)
	return d
}

// offboard is for a tenant that leaves a namespace which stays.
func (d decision) offboard(f facts) decision {
	deleted := f.Tenant.DeletionTimestamp != nil
	orphaned := deleted && slices.Contains(f.Tenant.Finalizers, metav1.FinalizerOrphanDependents)
	switch {
	case deleted && f.Tenant.Spec.DeletionProtection:
		d.release, d.verdict = false, status.Stall(v1alpha1.ReasonDeletionProtected,
			"The TenantNamespace is deleted, but has spec.deletionProtection, so nothing is removed. Set that to false to let it go.")
		return d
	case deleted && f.askedFor:
		d.steps = []step{promiseReturn}
		return d
	case f.replaced && !f.provisioned:
		// The name now belongs to a namespace that the tenant never had.
		d.steps, d.ending = []step{withdraw}, endingWithoutNamespace(f)
		return d
	}

	d.namespaceUID = f.Namespace.UID
	if f.Tenant.Spec.RemovalStrategy == v1alpha1.RemovalStrategyTrackOnly || orphaned {
		d.events = firstHazardEvents(f)
		d.ending = status.Done(v1alpha1.ReasonReleased,
			"The tenant is no longer tracked. Its objects remain, so Fission may still serve the namespace. Set spec.removalStrategy to DispatchRemove to tear them down.")
		if offboarded(f.Before) && plan.TornDown(f.Before) {
			d.ending, d.unmark = status.Done(f.Before.Reason, f.Before.Message), true
		}
		return d
	}

	// Routes are parked while the router still listens. Other processes clean up while they still have
	// access. The access goes before the workloads, so that Fission cannot make again what is stopped.
	d.ending = status.Done(v1alpha1.ReasonOffboarded, "The tenant's routes and workloads are stopped, and its access is revoked. Its data is untouched.")
	steps := []step{markStopped, parkTriggers, leaveFission, awaitReports, revokeAll, stopWorkloads}
	if f.Fission.Installed() || f.Before.FissionMode != "" {
		steps = slices.Insert(steps, 0, lockOutMembers)
	}
	return d.stop(f, steps...)
}

// stop adds the steps that end Fission's serving of the tenant, unless something would have it go on.
// Guardrails stay in force while that or a step holds the tenant up, which can be for days.
func (d decision) stop(f facts, steps ...step) decision {
	d.events = firstHazardEvents(f)
	source, message := f.StillServed()
	switch {
	case source == "":
		d.steps, d.meanwhile, d.unmark = append(d.steps, steps...), []step{keepGuardrails}, true
		// A leader that died half way may have made what these caches have yet to see.
		d.doubtful = d.doubtful || (f.Before.Phase != v1alpha1.PhaseActive && !plan.TornDown(f.Before))
	case f.Tenant.DeletionTimestamp != nil:
		d.ending, d.events = nil, append(d.events, apply.Event{
			Reason: v1alpha1.ReasonStillServed, Message: "The TenantNamespace is deleted, and nothing was revoked. " + message,
		})
	default:
		d.steps, d.ending = append(d.steps, keepGuardrails), nil
		d.stillServedBy, d.verdict = source, status.Fail(v1alpha1.ReasonStillServed, "%s", message)
	}
	return d
}

// withoutNamespace is for a missing namespace that is not the tenant's to make. One that it has had is never made again.
func (d decision) withoutNamespace(f facts) decision {
	hadOne := d.namespaceUID != ""
	d.steps = []step{withdraw}
	if hadOne && f.Before.Phase != v1alpha1.PhaseRemoved {
		d.steps = []step{leaveFission}
	}
	if !hadOne && !f.leaving() {
		d.verdict = status.Wait(v1alpha1.ReasonWaitingForNamespace,
			"Namespace %[1]s does not exist, and spec.namespacePolicy is Existing. Create it: kubectl create namespace %[1]s", f.Tenant.Name)
		return d
	}
	d.ending, d.release = endingWithoutNamespace(f), true
	return d
}

// withTerminatingNamespace clears the way for the namespace controller, and leaves the rest to it.
func (d decision) withTerminatingNamespace(f facts) decision {
	d.steps = []step{seeOut, leaveFission, freeFunctions}
	if f.Fission.Enrolls(f.Namespace) && f.Before.Phase != v1alpha1.PhaseActive {
		// Fission's own controller would make its FissionTenant again.
		d.steps = []step{seeOut, withdraw, freeFunctions}
	}
	d.meanwhile = []step{freeFunctions}
	switch {
	case f.Tenant.DeletionTimestamp != nil:
		d.events = hazardEvents(f)
	case f.leaving() && f.Tenant.Status.Phase == v1alpha1.PhaseRemoved:
		d.ending = endingWithoutNamespace(f)
	default:
		d.verdict = status.Wait(v1alpha1.ReasonNamespaceTerminating,
			"Namespace %[1]s is being deleted. If that does not end, see what holds it: kubectl describe namespace %[1]s", f.Tenant.Name)
	}
	return d
}

// endingWithoutNamespace tells a namespace that was lost from one that the tenant had left, or was about to.
func endingWithoutNamespace(f facts) *status.Outcome {
	stored, enrolled := f.Tenant.Status, marks.Enrolled(f.Tenant)
	switch {
	case f.leaving() && offboarded(stored):
		return status.Done(stored.Reason, stored.Message)
	case f.leaving() && (stored.NamespaceUID == "" || (!enrolled && f.Tenant.DeletionTimestamp == nil)):
		return status.Done(v1alpha1.ReasonOffboarded, "The tenant's namespace is gone, so there was nothing to remove.")
	case enrolled:
		return status.Of(status.Stall(v1alpha1.ReasonNamespaceDeleted,
			"Namespace %s was deleted. A new one of that name is onboarded afresh if it is enrolled.", f.Tenant.Name))
	default:
		return status.Of(status.Stall(v1alpha1.ReasonNamespaceDeleted,
			"Namespace %s was deleted, and is not made again. Create it to onboard it afresh, or delete this TenantNamespace.", f.Tenant.Name))
	}
}

// offboarded says whether a status tells of an offboarding that has ended, under either removal strategy.
func offboarded(stored v1alpha1.TenantNamespaceStatus) bool {
	return stored.Phase == v1alpha1.PhaseRemoved && (stored.Reason == v1alpha1.ReasonOffboarded || stored.Reason == v1alpha1.ReasonReleased)
}

// hazardEvents warns of what a removal puts at risk. A deleted TenantNamespace leaves no condition to do that.
func hazardEvents(f facts) (events []apply.Event) {
	for _, hazard := range f.Hazards(true) {
		events = append(events, apply.Event{Reason: hazard.Reason, Message: hazard.Message})
	}
	return events
}

// firstHazardEvents is hazardEvents for the sync with which the removal of a served tenant begins.
func firstHazardEvents(f facts) []apply.Event {
	if f.Before.RemovalStartTime != nil || !f.Before.Served {
		return nil
	}
	return hazardEvents(f)
}
