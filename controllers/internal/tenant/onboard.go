package tenant

import (
	"context"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/guardrails"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/provision"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/serving"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// onboard has Fission serve the tenant. It also repairs a tenant that is served, and resumes one that was stopped.
func (s *syncer) onboard(ctx context.Context) result {
	scope := s.scope
	if err := s.prepare(ctx); err != nil {
		return result{conditions: everywhere(err, scope.HadGuardrails() || guardrails.Summary(scope) != "")}
	}

	// A removal that the status tells of counts as done so far. So its end is stored first, in case this sync never writes its status.
	if stored := s.object.stored.Status; stored.RemovalStartTime != nil {
		stored.RemovalStartTime = nil
		if err := s.object.setStatus(ctx, stored); err != nil {
			return s.blocked(err)
		}
	}

	// Fission's access and the guardrails do not depend on each other, so they are written side by side.
	errs := &conditionErrors{}
	s.inParallel(ctx, errs, append(eachComponent(provision.Grant), guardrailsPart(s.Guardrails.Enforce))...)
	errs.add(v1alpha1.ConditionGuardrailsReady, guardrails.EditAccounts(ctx, scope))
	errs.add(v1alpha1.ConditionGuardrailsReady, s.Environments.Share(ctx, scope))
	errs.add(v1alpha1.ConditionExecutorReady, s.Serving.DropRestored(ctx, scope, s.Environments.Of))

	// Fission hears of the namespace only once those exist.
	errs.addToComponents(s.serve(ctx, errs))

	// A function would run only if Fission's own pods do.
	for _, component := range plan.Components {
		if scope.External(component.Name) {
			errs.add(component.Condition, s.Instances.Serving(ctx, scope, component.Name, scope.WasTrue(component.Condition)))
		} else {
			errs.add(component.Condition, serving.Available(scope, component))
		}
	}

	// Turning Active is a promise, so what was seen only in a cache is first read live.
	if errs.worst() == nil && (scope.Before.Phase != v1alpha1.PhaseActive || !standing.Current(scope.Tenant) || scope.CacheMayLag) {
		errs.addToComponents(scope.Confirm(ctx))
	}
	return result{conditions: onboardingConditions(scope, errs)}
}

// prepare adds the finalizer and makes the namespace, where they are missing. The finalizer comes first, so that nothing can be left behind.
func (s *syncer) prepare(ctx context.Context) error {
	scope := s.scope
	if scope.Namespace != nil {
		s.namespaceUID = scope.Namespace.UID
	}
	if !slices.Contains(scope.Tenant.Finalizers, v1alpha1.Finalizer) {
		if err := s.object.addFinalizer(ctx); err != nil {
			return err
		}
	}
	if scope.Namespace != nil {
		return nil
	}

	// It is made with its marks and the guardrails' labels, which a policy may demand of a new namespace.
	created, err := s.Kube.CoreV1().Namespaces().Create(ctx, s.Guardrails.NewNamespace(ctx, scope), apply.CreateOptions)
	if apierrors.IsAlreadyExists(err) {
		if _, err := s.readNamespace(ctx, scope.Name); err != nil {
			return err
		}
		return watch.ErrStale
	} else if err != nil {
		return fmt.Errorf("cannot create namespace %s: %w", scope.Name, err)
	}
	s.Namespaces.Observe(created)
	scope.Namespace, s.namespaceUID = created, created.UID
	return nil
}

// serve tells Fission of a tenant whose access exists, and brings back what an offboarding or a suspension has stopped.
func (s *syncer) serve(ctx context.Context, errs *conditionErrors) error {
	scope := s.scope
	// Guardrails that fail keep a new tenant out, but never evict one.
	ready := errs.worstOfComponents() == nil && (errs.of(v1alpha1.ConditionGuardrailsReady) == nil || scope.Before.Served)
	if scope.Fission.Dynamic() {
		if err := serving.Admit(scope, ready); err != nil {
			return err
		}
	} else if !ready {
		return nil
	}
	errs.add(v1alpha1.ConditionExecutorReady, s.Serving.RestoreWorkloads(ctx, scope))
	if scope.Fission.Dynamic() && ready {
		if err := s.Serving.Join(ctx, scope); err != nil {
			return err
		}
	}
	errs.add(v1alpha1.ConditionRouterReady, s.Serving.RestoreTriggers(ctx, scope, s.Guardrails.Routing.Intrudes))
	return nil
}

// onboardingConditions shows each error, and says of each other condition what is in place. A tenant without guardrails has no condition for them.
func onboardingConditions(scope *apply.Scope, errs *conditionErrors) (conditions []status.Finding) {
	add := func(condition, reason, message string) {
		if err := errs.of(condition); err != nil {
			conditions = append(conditions, status.Finding{Condition: condition, Outcome: status.Of(err)})
		} else if message != "" {
			conditions = append(conditions, status.Finding{Condition: condition, Outcome: status.Done(reason, message)})
		}
	}
	for _, component := range plan.Components {
		reason := ready(scope).Reason
		if scope.External(component.Name) {
			reason = v1alpha1.ReasonProvisioned
		}
		add(component.Condition, reason, provision.Summary(scope, component.Name))
	}
	add(v1alpha1.ConditionGuardrailsReady, v1alpha1.ReasonProvisioned, guardrails.Summary(scope))
	return conditions
}

// ready is the outcome of an Active tenant.
func ready(scope *apply.Scope) *status.Outcome {
	switch {
	case scope.Fission.Installed():
		return status.Done(v1alpha1.ReasonProvisioned, "Fission serves the namespace.")
	case len(scope.Cluster.ExternalComponents) > 0:
		return status.Done(v1alpha1.ReasonNoFission, "The access exists, and the external components serve the namespace. No Fission is installed.")
	default:
		return status.Done(v1alpha1.ReasonNoFission, "The access exists. No Fission is installed to use it.")
	}
}
