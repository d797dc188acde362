package tenant

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/guardrails"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/provision"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/status"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

const tenantDefinition = "tenantnamespaces.tenancy.fission.io"

// facts is all that situationOf goes by.
type facts struct {
	plan.Standing
	// unread means that the other facts could not all be read.
	unread bool
	// refusal says why the namespace is never onboarded.
	refusal error
	// uninstalling tells the deletion of the CRD, which tears nothing down, from that of one TenantNamespace.
	uninstalling bool
	// replaced means that the namespace is another of the name that the stored status is about.
	replaced bool
	// provisioned says whether such a namespace holds anything of ours.
	provisioned bool
	// dropped means that nothing asks for such a namespace, and that enrollment is about to offboard the tenant.
	dropped bool
	// askedFor means that enrollment would make the TenantNamespace again.
	askedFor bool
}

// leaving says whether the tenant is to be offboarded.
func (f facts) leaving() bool { return plan.Leaving(f.Tenant) || f.dropped }

// stopping says whether Fission is to stop serving the tenant.
func (f facts) stopping() bool { return f.leaving() || f.Tenant.Spec.State == v1alpha1.StateSuspended }

// protectedSince says whether the namespace is refused, and was onboarded before it was.
func (f facts) protectedSince() bool {
	return f.refusal != nil && !f.leaving() && slices.Contains(f.Tenant.Finalizers, v1alpha1.Finalizer)
}

// observe gathers the facts, and makes the Scope that the steps share. That is nil where too little is known to write a status.
func (c *Controller) observe(ctx context.Context, tenant *v1alpha1.TenantNamespace, cacheMayLag bool) (scope *apply.Scope, f facts, err error) {
	scope = &apply.Scope{Cluster: c.Cluster, Kinds: c.Kinds, Name: tenant.Name, CacheMayLag: cacheMayLag}
	scope.Tenant, scope.Before = tenant, plan.Carried(tenant.Status)
	// A tenant that resumes is no new one, which a fault of its guardrails would keep out.
	scope.Before.Served = scope.Before.Served || scope.Before.ServedBeforeSuspension
	if scope.Fission, err = c.Installation.Current(ctx); err != nil {
		return nil, f, err
	}
	scope.Namespace, _ = c.Namespaces.Named(scope.Name)
	f.Standing = scope.Standing

	f.refusal = c.Refusal(scope.Name)
	if plan.Leaving(tenant) && slices.Contains(tenant.Finalizers, v1alpha1.Finalizer) {
		// A namespace that was protected after it was onboarded can still be offboarded.
		f.refusal = marks.Refusal(scope.Name, c.FissionNamespace, c.Namespace)
	}
	if f.refusal != nil {
		if f.protectedSince() {
			c.Guardrails.Observe(ctx, scope)
		}
		return scope, f, nil
	}
	if scope.Deleted() {
		definition, err := c.LiveDefinition(ctx, tenantDefinition)
		if f.uninstalling = definition == ""; f.uninstalling {
			return scope, f, err
		}
	}

	if err := c.observeNamespace(ctx, scope, &f); err != nil {
		return scope, f, err
	}
	f.askedFor = scope.Namespace != nil && c.Enrollment.AsksFor(scope.Namespace)

	// A tenant that Fission's FissionTenants cannot concern is onboarded without them.
	if scope.FissionTenants, err = c.Serving.FissionTenants(ctx, scope.Name); err != nil && (scope.Fission.Dynamic() || f.stopping()) {
		return scope, f, err
	}
	c.Guardrails.Observe(ctx, scope)
	f.Standing = scope.Standing
	return scope, f, nil
}

// observeNamespace tells the tenant's namespace from a missing one, and from a new one of the same name.
func (c *Controller) observeNamespace(ctx context.Context, scope *apply.Scope, f *facts) (err error) {
	tenant := scope.Tenant
	// A namespace that looks missing or new is read live, unless the status already says so.
	replaced := func() bool {
		return scope.Namespace != nil && tenant.Status.NamespaceUID != "" && scope.Namespace.UID != tenant.Status.NamespaceUID
	}
	stored := tenant.Status
	settled := plan.Current(tenant) && ((stored.Phase == v1alpha1.PhaseRemoved && stored.Reason != v1alpha1.ReasonSuspended) || stored.Reason == v1alpha1.ReasonWaitingForNamespace)
	if scope.Deleted() || ((scope.Namespace == nil || replaced()) && !settled) {
		if scope.Namespace, err = c.readNamespace(ctx, scope.Name); err != nil {
			return err
		}
	}
	if f.replaced = replaced(); f.replaced {
		scope.Before = v1alpha1.TenantNamespaceStatus{}
		f.dropped = c.Enrollment.Drops(tenant, scope.Namespace)
		hasAccess, accessErr := provision.Present(ctx, scope)
		hasGuardrails, guardrailsErr := guardrails.Present(ctx, scope)
		if f.provisioned, err = hasAccess || hasGuardrails, status.Worst(accessErr, guardrailsErr); err != nil {
			return err
		}
	}
	return nil
}

func (c *Controller) readNamespace(ctx context.Context, name string) (*corev1.Namespace, error) {
	namespace, _, err := c.Namespaces.Refresh(ctx, c.Kube.CoreV1().Namespaces(), "", name)
	if err != nil {
		return nil, fmt.Errorf("cannot read namespace %s: %w", name, err)
	}
	return namespace, nil
}
