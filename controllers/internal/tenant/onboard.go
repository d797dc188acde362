package tenant

import (
	"context"
	"slices"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/outcome"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pass"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/status"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

func (r *run) onboard(ctx context.Context) error {
	if err := r.step(ctx, r.hold); err != nil {
		return r.reportAll(ctx, err)
	}
	if r.p.Namespace == nil {
		if err := r.step(ctx, r.createNamespace); err != nil {
			return r.reportAll(ctx, err)
		}
	}
	r.namespaceUID = r.p.Namespace.UID

	parts := r.parts()
	r.withInterimStatus(ctx, func() []status.Finding { return r.progress(parts) }, func() {
		r.runParts(ctx, parts)
		r.results.fillComponents(r.step(ctx, r.serve))
		r.foldReports(ctx)
		// The caches may be behind, and Active is a promise.
		if r.results.worst() == nil && (r.p.Before.Phase != v1alpha1.PhaseActive || !seen(r.p.Record) || r.p.Doubtful) {
			r.results.fillComponents(r.step(ctx, r.p.Confirm))
		}
	})
	return r.report(ctx, status.Findings{Components: r.findings(parts), Ready: r.ready()})
}

// serve has Fission serve a tenant whose access exists, and undoes an earlier offboarding.
func (r *run) serve(ctx context.Context) error {
	// Guardrails that fail keep a new tenant out, but never evict one.
	ready := r.results.worstComponent() == nil && (r.results.get(v1alpha1.ConditionGuardrailsReady) == nil || r.p.Before.Served)
	if r.p.Fission.Dynamic() {
		if err := r.Membership.Admit(ctx, r.p, ready); err != nil {
			return err
		}
	} else if !ready {
		return nil
	}
	r.results.fill(v1alpha1.ConditionExecutorReady, r.Offboarder.RestorePools(ctx, r.p))
	if r.p.Fission.Dynamic() && ready {
		if err := r.Membership.Join(ctx, r.p); err != nil {
			return err
		}
	}
	r.results.fill(v1alpha1.ConditionRouterReady, r.Offboarder.RestoreRoutes(ctx, r.p))
	return nil
}

func (r *run) foldReports(ctx context.Context) {
	for _, component := range plan.Components {
		if slices.Contains(r.External, component.Name) {
			r.results.fill(component.Condition, r.step(ctx, func(ctx context.Context) error {
				return r.Instances.Serving(ctx, r.p, component.Name, r.p.WasTrue(component.Condition))
			}))
		}
	}
}

func (r *run) ready() *outcome.Outcome {
	if r.p.Fission.Installed() {
		return outcome.Done(v1alpha1.ReasonProvisioned, "Fission serves the namespace.")
	}
	if len(r.External) > 0 {
		return outcome.Done(v1alpha1.ReasonNoFission, "The access exists, and the external components serve the namespace. No Fission is installed.")
	}
	return outcome.Done(v1alpha1.ReasonNoFission, "The access exists. No Fission is installed to use it.")
}

func (r *run) done(part pass.Part) *outcome.Outcome {
	reason := r.ready().Reason
	if part.Condition() == v1alpha1.ConditionGuardrailsReady || slices.Contains(r.External, part.Name()) {
		reason = v1alpha1.ReasonProvisioned
	}
	return outcome.Done(reason, part.Summary())
}

func (r *run) findings(parts []pass.Part) []status.Finding {
	var found []status.Finding
	for _, part := range parts {
		if err := r.results.get(part.Condition()); err != nil {
			found = append(found, status.Finding{Condition: part.Condition(), Outcome: outcome.Of(err)})
		} else if done := r.done(part); done.Message != "" {
			found = append(found, status.Finding{Condition: part.Condition(), Outcome: done})
		}
	}
	return found
}

// progress is what can be said while parts still run. It never adds up to Active.
func (r *run) progress(parts []pass.Part) []status.Finding {
	results := r.results.snapshot()
	var found []status.Finding
	for _, part := range parts {
		err, finished := results[part.Condition()]
		succeeded, othersRun := finished && err == nil, len(results) < len(parts)
		// A dynamic Fission, or another process, has yet to take up what was made.
		final := !r.p.Fission.Dynamic() && !slices.Contains(r.External, part.Name())
		switch {
		case succeeded && part.Summary() == "":
			continue
		case succeeded && othersRun && (final || r.p.WasTrue(part.Condition())):
			found = append(found, status.Finding{Condition: part.Condition(), Outcome: r.done(part)})
			continue
		case succeeded && othersRun:
			err = outcome.Wait(v1alpha1.ReasonWaitingForComponents, "The objects of the %s exist. Those of another component are still being made.", part.Name())
		case succeeded:
			err = outcome.Wait(v1alpha1.ReasonProvisioning, "The tenant's access exists. The API server is slow to answer the last requests.")
		case err == nil || isStale(err):
			err = outcome.Wait(v1alpha1.ReasonProvisioning, "The objects of the %s are being made, and the API server is slow to answer.", part.Name())
		}
		found = append(found, status.Finding{Condition: part.Condition(), Outcome: outcome.Of(err)})
	}
	return found
}
