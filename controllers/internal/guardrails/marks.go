package guardrails

import (
	"context"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/routes"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// The admission policies judge a member's write by the marks on its namespace. This file writes those marks.

// NewNamespace returns a tenant's namespace with its marks, so that those take no write of their own.
func (g *Guardrails) NewNamespace(ctx context.Context, scope *apply.Scope) *corev1.Namespace {
	answer := g.Routing.Reserve(ctx, scope, nil)
	return marks.WithGrant(plan.NewNamespace(scope.Name, scope.Guardrails.Wanted), grantOf(scope, answer, standing.StoppedAs(scope.Tenant)))
}

// grantOf loosens nothing for a tenant whose profile cannot be had, and takes away only what its own spec does.
func grantOf(scope *apply.Scope, answer routes.Answer, stopped v1alpha1.State) marks.Grant {
	level := scope.Guardrails.Wanted.PodSecurity
	privileged := level == v1alpha1.PodSecurityPrivileged
	if had, _ := marks.GrantOf(scope.Namespace); scope.Guardrails.Unresolved != nil {
		privileged = had.Privileged && (privileged || level == "")
	}
	return marks.Grant{Routes: answer.Routes, Anywhere: answer.Anywhere, Privileged: privileged, Stopped: stopped, Team: scope.Tenant.Spec.Team}
}

// enforceNamespace keeps the marks, and then the labels and annotations. They go one after the other, since they write the same object.
func (g *Guardrails) enforceNamespace(ctx context.Context, scope *apply.Scope) error {
	// A tenant that is to stop is marked so by MarkStopped, unless something has Fission go on serving it.
	had, _ := marks.GrantOf(scope.Namespace)
	if standing.StoppedAs(scope.Tenant) == "" {
		had.Stopped = ""
	}
	namespace, answer, err := g.mark(ctx, scope, had.Stopped)
	scope.RaiseOrKeep(g.Routing.Risks(ctx, scope.Name, answer))
	if answer.Awaited != "" {
		err = status.Worst(err, status.Wait(v1alpha1.ReasonProvisioning, "Route %s is being taken from the tenant that had it.", answer.Awaited))
	}
	if errors.Is(err, watch.ErrStale) {
		return err
	}
	return status.Worst(err, answer.Problem.Fail(), enforceMetadata(ctx, scope, namespace))
}

// MarkStopped has admission refuse whatever would serve the tenant again. It comes before anything is parked.
func (g *Guardrails) MarkStopped(ctx context.Context, scope *apply.Scope, as v1alpha1.State) (err error) {
	_, marked := marks.GrantOf(scope.Namespace)
	if scope.Deleted() && !marked {
		return nil
	}
	scope.Namespace, _, err = g.mark(ctx, scope, as)
	if !marked && status.Refused(err) {
		// The namespace is closed to the controller. Without marks it takes no trigger from a member either.
		return nil
	}
	return err
}

// Unmark is the last step of a teardown after which no TenantNamespace stays. It frees the tenant's routes.
func (g *Guardrails) Unmark(ctx context.Context, scope *apply.Scope) error {
	_, err := writeNamespace(ctx, scope, scope.Namespace, marks.WithoutGrant(scope.Namespace))
	if err == nil {
		g.Routing.Settled(scope.Name)
	}
	return err
}

// mark returns the namespace as it then is, also where the write fails.
func (g *Guardrails) mark(ctx context.Context, scope *apply.Scope, stopped v1alpha1.State) (*corev1.Namespace, routes.Answer, error) {
	had, marked := marks.GrantOf(scope.Namespace)
	answer := g.Routing.Reserve(ctx, scope, had.Routes)
	grant := grantOf(scope, answer, stopped)
	stored, err := writeNamespace(ctx, scope, scope.Namespace, marks.WithGrant(scope.Namespace, grant))
	if err != nil {
		return scope.Namespace, answer, err
	}
	// A mutating webhook has the last word on what is stored.
	if !sameMetadata(stored, marks.WithGrant(stored, grant)) {
		return stored, answer, status.Fail(v1alpha1.ReasonConflict,
			"An admission webhook or policy changes the labels or annotations under tenancy.fission.io of Namespace %s. Exempt them from that.", scope.Name)
	}

	if marked && stored != scope.Namespace {
		if err := awaitAdmission(ctx); err != nil {
			return stored, answer, err
		}
	}
	g.Routing.Settled(scope.Name)
	return stored, answer, nil
}

// SettleMarks finds out what came of a write of the marks that failed in an earlier sync. That
// frees the routes which the write did not get, even if the tenant is never marked again.
func (g *Guardrails) SettleMarks(ctx context.Context, name string) error {
	if !g.Routing.Reserved(name) {
		return nil
	}
	if _, _, err := g.cluster.Namespaces.Refresh(ctx, g.cluster.Kube.CoreV1().Namespaces(), "", name); err != nil {
		return fmt.Errorf("cannot read namespace %s: %w", name, err)
	}
	if err := awaitAdmission(ctx); err != nil {
		return err
	}
	g.Routing.Settled(name)
	return nil
}

// awaitAdmission waits because the API server reads a namespace from a cache, and goes by the former marks for
// a moment. Until that is over, no route changes hands, nothing is parked, and no status tells of the change.
func awaitAdmission(ctx context.Context) error {
	select {
	case <-time.After(timing.AdmissionLag):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Routes says which routes the tenant holds once the sync has ended. That is what the marks on its namespace say, where it has one with marks.
func (g *Guardrails) Routes(ctx context.Context, scope *apply.Scope) *v1alpha1.Routes {
	// The cache shows this sync's writes.
	namespace, _ := g.cluster.Namespaces.Named(scope.Name)
	if grant, marked := marks.GrantOf(namespace); marked {
		return routes.Answer{Routes: grant.Routes, Anywhere: grant.Anywhere}.Status()
	}
	return g.Routing.Answer(ctx, scope).Status()
}
