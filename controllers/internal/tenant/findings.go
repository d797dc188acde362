package tenant

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/guardrails"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/provision"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/status"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// findings turns the results of the steps into conditions, and says whether the decision has been carried out.
func (w *work) findings(ctx context.Context) (found status.Findings, finished bool) {
	p, worst := w.p, w.results.worst()
	if worst != nil && p.Deleted() && !w.heldUp && !status.Of(worst).Failed() {
		// A deleted TenantNamespace waits only so long for what is not ours to finish. A failure is never given up on.
		if left := timing.RemovalPatience - p.RemovalAge(); left > 0 {
			p.AgainIn(left)
		} else {
			p.Warn(status.Of(worst).Reason, "The TenantNamespace is deleted without waiting any longer. "+worst.Error())
			worst = nil
		}
	}

	switch {
	case w.todo.stillServedBy != "":
		w.results.fileComponents(w.todo.verdict)
		return w.removing(), false
	case worst == nil && w.todo.verdict != nil:
		return status.Findings{Components: everywhere(p, w.todo.verdict)}, false
	case worst == nil && (w.todo.stopping || w.todo.ending != nil):
		return status.Findings{Removed: w.ending(ctx)}, true
	case worst != nil && !w.todo.worksOnComponents():
		return status.Findings{Components: everywhere(p, worst)}, false
	case w.todo.stopping:
		return w.removing(), false
	}

	found.Ready = ready(p)
	for i, err := range w.results.all() {
		if err != nil {
			found.Components = append(found.Components, status.Finding{Condition: status.Counted[i], Outcome: status.Of(err)})
		} else if done := doneAt(p, i); done.Message != "" {
			found.Components = append(found.Components, status.Finding{Condition: status.Counted[i], Outcome: done})
		}
	}
	return found, worst == nil
}

// everywhere shows an error that stands in the way of every component.
func everywhere(p *apply.Pass, err error) (found []status.Finding) {
	for _, condition := range status.Counted {
		if condition != v1alpha1.ConditionGuardrailsReady || p.HadGuardrails() {
			found = append(found, status.Finding{Condition: condition, Outcome: status.Of(err)})
		}
	}
	return found
}

// ready is the outcome of an Active tenant.
func ready(p *apply.Pass) *status.Outcome {
	switch {
	case p.Fission.Installed():
		return status.Done(v1alpha1.ReasonProvisioned, "Fission serves the namespace.")
	case len(p.Cluster.ExternalComponents) > 0:
		return status.Done(v1alpha1.ReasonNoFission, "The access exists, and the external components serve the namespace. No Fission is installed.")
	default:
		return status.Done(v1alpha1.ReasonNoFission, "The access exists. No Fission is installed to use it.")
	}
}

// doneAt is the outcome of the condition status.Counted[i] while that is True. An empty message leaves the condition out.
func doneAt(p *apply.Pass, i int) *status.Outcome {
	if i == len(plan.Components) {
		return status.Done(v1alpha1.ReasonProvisioned, guardrails.Summary(p))
	}
	name := plan.Components[i].Name
	if p.External(name) {
		return status.Done(v1alpha1.ReasonProvisioned, provision.Summary(p, name))
	}
	return status.Done(ready(p).Reason, provision.Summary(p, name))
}

// ending adds to the decision's ending what a teardown had to leave. Later syncs keep that message.
func (w *work) ending(ctx context.Context) *status.Outcome {
	ending, p := w.todo.ending, w.p
	if ending == nil || !slices.Contains(w.todo.steps, stopWorkloads) {
		return ending
	}
	if p.Before.Phase == v1alpha1.PhaseRemoved && p.Before.Reason == ending.Reason {
		return status.Done(ending.Reason, p.Before.Message)
	}
	message := ending.Message
	// The steps have just read the same caches without an error.
	if foreign, _ := provision.Foreign(ctx, p); len(foreign) > 0 {
		message = "The tenant's routes and workloads are stopped, and its data is untouched. " +
			"When it was removed, these RoleBindings of others stayed, with what they grant: " + status.Names(foreign) + "."
	}
	if _, kept, _ := p.Kinds.Bindings.Cache.Get(ctx, p.Name, plan.WatcherBinding); kept && w.Serving.Watched(p) {
		message += " Only RoleBinding " + plan.WatcherBinding + " stays, since Fission's kubewatcher exits when it loses a watch."
	}
	if len(w.silent) > 0 {
		warning := fmt.Sprintf("These did not report in time that they have dropped the tenant: %s.", status.Names(w.silent))
		p.Warn(v1alpha1.ReasonWaitingForReport, warning)
		message += " " + warning
	}
	return status.Done(ending.Reason, message)
}

// removing shows each failure of an unfinished removal as itself, and everything else as Removing.
func (w *work) removing() (found status.Findings) {
	results, waiting := w.results.snapshot(), "The tenant is being removed."
	if err := w.results.worst(); err != nil && !status.Of(err).Failed() {
		waiting = err.Error()
	}
	for _, condition := range status.Counted {
		err, ended := results[condition]
		switch {
		case err == nil && condition == v1alpha1.ConditionGuardrailsReady && (ended || !w.p.HadGuardrails()):
			continue
		case err == nil || errors.Is(err, apply.ErrStale):
			err = status.Wait(v1alpha1.ReasonRemoving, "%s", waiting)
		case !status.Of(err).Failed():
			err = status.Wait(v1alpha1.ReasonRemoving, "%s", err)
		}
		found.Components = append(found.Components, status.Finding{Condition: condition, Outcome: status.Of(err)})
	}
	return found
}

// showsProgress says whether a slow sync is to say that it is under way. While
// writes are answered it waits longer, which spares a busy server one more of them.
func (w *work) showsProgress(began time.Time) bool {
	patience, lastWrite := timing.SlowSync, w.p.Notes().LastWrite
	switch phase := w.p.Before.Phase; {
	case lastWrite.IsZero() || !w.todo.worksOnComponents():
		return false
	case phase == v1alpha1.PhaseFailed, phase == v1alpha1.PhaseRemoved && w.todo.stopping:
		// A retry keeps the failure in sight, and tidying up after a removal does not reopen it.
		return false
	case phase == v1alpha1.PhaseActive && !w.todo.stopping:
		patience = timing.SlowRepair
	}
	return time.Since(lastWrite) >= patience || time.Since(began) >= 2*patience
}

// progress is what can be said while steps still run. It never adds up to Active.
func (w *work) progress() (found status.Findings) {
	if w.todo.stopping {
		return w.removing()
	}
	p, results := w.p, w.results.snapshot()
	othersRun := len(results) < len(status.Counted)
	for i, condition := range status.Counted {
		name, final := "guardrails", false
		if i < len(plan.Components) {
			name = plan.Components[i].Name
			// A dynamic Fission, or another process, has yet to take up what was made.
			final = !p.Fission.Installed() && !p.External(name)
		}
		err, ended := results[condition]
		switch done := doneAt(p, i); {
		case errors.Is(err, apply.ErrStale) || !ended:
			err = status.Wait(v1alpha1.ReasonProvisioning, "The objects of the %s are being made, and the API server is slow to answer.", name)
		case err != nil:
		case done.Message == "":
			continue
		case !othersRun:
			err = status.Wait(v1alpha1.ReasonProvisioning, "The tenant's access exists. The API server is slow to answer the last requests.")
		case final || p.WasTrue(condition):
			err = done
		default:
			err = status.Wait(v1alpha1.ReasonWaitingForComponents, "The objects of the %s exist. Those of another component are still being made.", name)
		}
		found.Components = append(found.Components, status.Finding{Condition: condition, Outcome: status.Of(err)})
	}
	return found
}
