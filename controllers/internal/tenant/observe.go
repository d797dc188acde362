package tenant

import (
	"context"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

const tenantDefinition = "tenantnamespaces.tenancy.fission.io"

// facts is all that situationOf goes by.
type facts struct {
	// Facts are those of the sync's Scope.
	*standing.Facts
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
func (f facts) leaving() bool { return standing.Leaving(f.Tenant) || f.dropped }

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
	f.Facts = &scope.Facts
	err = c.Guardrails.SettleMarks(ctx, scope.Name)
	if scope.Namespace, _ = c.Namespaces.Named(scope.Name); err != nil {
		return scope, f, err
	}

	f.refusal = c.Refusal(scope.Name)
	if standing.Leaving(tenant) && slices.Contains(tenant.Finalizers, v1alpha1.Finalizer) {
		// A namespace that was protected after it was onboarded can still be offboarded.
		f.refusal = marks.Refusal(scope.Name, c.FissionNamespace, c.Namespace)
	}
	if f.refusal != nil {
		if f.protectedSince() {
			c.plan(ctx, scope)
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
	c.plan(ctx, scope)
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
	settled := standing.Current(tenant) && ((stored.Phase == v1alpha1.PhaseRemoved && stored.Reason != v1alpha1.ReasonSuspended) || stored.Reason == v1alpha1.ReasonWaitingForNamespace)
	if scope.Deleted() || ((scope.Namespace == nil || replaced()) && !settled) {
		if scope.Namespace, err = c.readNamespace(ctx, scope.Name); err != nil {
			return err
		}
	}
	if f.replaced = replaced(); f.replaced {
		scope.Before = v1alpha1.TenantNamespaceStatus{}
		f.dropped = c.Enrollment.Drops(tenant, scope.Namespace)
		ours, err := scope.Owned(ctx, marks.Ours, plan.Names)
		_, marked := marks.GrantOf(scope.Namespace)
		f.provisioned = len(ours) > 0 || marked || metav1.HasAnnotation(scope.Namespace.ObjectMeta, v1alpha1.AnnotationGuardrails)
		return err
	}
	return nil
}

// plan works out the tenant's guardrails, and the objects that it should have.
func (c *Controller) plan(ctx context.Context, scope *apply.Scope) {
	scope.Guardrails = c.Guardrails.Resolve(ctx, scope)
	in := plan.Input{
		Tenant: scope.Tenant, Namespace: scope.Namespace, Guardrails: scope.Guardrails, HasBuilder: c.Guardrails.HasBuilder(ctx, scope.Name),
		Fission: scope.Fission, External: c.ExternalComponents, AcceptSharedKey: c.AcceptSharedKey,
		Bindings: map[string]*rbacv1.RoleBinding{}, ClusterRoles: sets.New[string](),
	}
	for _, role := range plan.Roles {
		binding, _, err := c.Kinds.MemberBindings.Cache.Get(ctx, scope.Name, plan.RoleName(role))
		in.Bindings[plan.RoleName(role)], scope.MembersUnread = binding, status.Worst(scope.MembersUnread, err)
	}
	for _, name := range plan.ClusterRoles() {
		_, found, err := c.ClusterRoles.Get(ctx, "", name)
		if scope.AccessUnread = status.Worst(scope.AccessUnread, err); found {
			in.ClusterRoles.Insert(name)
		}
	}
	if master := scope.Fission.Master; master.Optional && !scope.Fission.SharesKey() {
		masters, err := c.Processes.Masters(ctx, master)
		in.NoMaster, scope.AccessUnread = len(masters.Current) == 0, status.Worst(scope.AccessUnread, err)
	}
	scope.Plan, scope.Objects = in, plan.Objects(in)
}

func (c *Controller) readNamespace(ctx context.Context, name string) (*corev1.Namespace, error) {
	namespace, _, err := c.Namespaces.Refresh(ctx, c.Kube.CoreV1().Namespaces(), "", name)
	if err != nil {
		return nil, fmt.Errorf("cannot read namespace %s: %w", name, err)
	}
	return namespace, nil
}
