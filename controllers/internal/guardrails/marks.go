package guardrails

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/status"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/routes"
)

// The admission policies judge a member's write by the marks on its namespace. This file writes those marks.

// NewNamespace returns a tenant's namespace with its marks, so that those take no write of their own.
func (g *Guardrails) NewNamespace(ctx context.Context, p *apply.Pass) *corev1.Namespace {
	answer := g.Routing.Reserve(ctx, p, nil)
	return marks.WithGrant(plan.NewNamespace(p.Name, p.Guardrails.Wanted), grantOf(p, answer, plan.StoppedAs(p.Tenant)))
}

// grantOf loosens nothing for a tenant whose profile cannot be had, and takes away only what its own spec does.
func grantOf(p *apply.Pass, answer routes.Answer, stopped v1alpha1.State) marks.Grant {
	level := p.Guardrails.Wanted.PodSecurity
	privileged := level == v1alpha1.PodSecurityPrivileged
	if had, _ := marks.GrantOf(p.Namespace); p.Guardrails.Hold != nil {
		privileged = had.Privileged && (privileged || level == "")
	}
	return marks.Grant{Routes: answer.Routes, Anywhere: answer.Anywhere, Privileged: privileged, Stopped: stopped}
}

// enforceNamespace keeps the marks, and then the labels and annotations. They are one row of the table, since they write the same object.
func (g *Guardrails) enforceNamespace(ctx context.Context, p *apply.Pass) error {
	// A tenant that is to stop is marked so by MarkStopped, unless something has Fission go on serving it.
	had, _ := marks.GrantOf(p.Namespace)
	if plan.StoppedAs(p.Tenant) == "" {
		had.Stopped = ""
	}
	namespace, answer, err := g.mark(ctx, p, had.Stopped)
	g.warnOfRoutes(ctx, p, answer)
	if answer.Awaited != "" {
		err = status.Worst(err, status.Wait(v1alpha1.ReasonProvisioning, "Route %s is being taken from the tenant that had it.", answer.Awaited))
	}
	if errors.Is(err, apply.ErrStale) {
		return err
	}
	return status.Worst(err, fail(answer.Problem), enforceMetadata(ctx, p, namespace))
}

// MarkStopped has admission refuse whatever would serve the tenant again. It comes before anything is parked.
func (g *Guardrails) MarkStopped(ctx context.Context, p *apply.Pass, as v1alpha1.State) (err error) {
	_, marked := marks.GrantOf(p.Namespace)
	if p.Deleted() && !marked {
		return nil
	}
	p.Namespace, _, err = g.mark(ctx, p, as)
	if !marked && status.Refused(err) {
		// The namespace is closed to the controller. Without marks it takes no trigger from a member either.
		return nil
	}
	return err
}

// Unmark is the last step of a teardown after which no TenantNamespace stays. It frees the tenant's routes.
func (g *Guardrails) Unmark(ctx context.Context, p *apply.Pass) error {
	_, err := writeNamespace(ctx, p, p.Namespace, marks.WithoutGrant(p.Namespace))
	if err == nil {
		g.Routing.Settled(p.Name)
	}
	return err
}

// mark returns the namespace as it then is, also where the write fails.
func (g *Guardrails) mark(ctx context.Context, p *apply.Pass, stopped v1alpha1.State) (*corev1.Namespace, routes.Answer, error) {
	had, marked := marks.GrantOf(p.Namespace)
	answer := g.Routing.Reserve(ctx, p, had.Routes)
	grant := grantOf(p, answer, stopped)
	stored, err := writeNamespace(ctx, p, p.Namespace, marks.WithGrant(p.Namespace, grant))
	if err != nil {
		return p.Namespace, answer, err
	}
	// A mutating webhook has the last word on what is stored.
	if !sameMetadata(stored, marks.WithGrant(stored, grant)) {
		return stored, answer, status.Fail(v1alpha1.ReasonConflict,
			"An admission webhook or policy changes the labels or annotations under tenancy.fission.io of Namespace %s. Exempt them from that.", p.Name)
	}
	p.Amend(func(next *v1alpha1.TenantNamespaceStatus) { next.Routes = answer.Status() })

	// The API server reads a namespace from a cache, and goes by the former marks for a moment.
	// Until that is over, no route changes hands, nothing is parked, and no status tells of the change.
	if marked && stored != p.Namespace {
		select {
		case <-time.After(timing.AdmissionLag):
		case <-ctx.Done():
			return stored, answer, ctx.Err()
		}
	}
	g.Routing.Settled(p.Name)
	return stored, answer, nil
}

// recallRoutes keeps status.routes true where no marks are written, as for a tenant that has lost its namespace.
func (g *Guardrails) recallRoutes(ctx context.Context, p *apply.Pass) {
	held := g.Routing.Answer(ctx, p)
	if grant, marked := marks.GrantOf(p.Namespace); marked {
		held.Routes, held.Anywhere = grant.Routes, grant.Anywhere
	}
	p.Amend(func(next *v1alpha1.TenantNamespaceStatus) { next.Routes = held.Status() })
}

func (g *Guardrails) warnOfRoutes(ctx context.Context, p *apply.Pass, held routes.Answer) {
	warning, err := g.Routing.Risks(ctx, p.Name, held)
	p.RaiseOrKeep(warning, err)
}
