package teams

import (
	"context"
	"maps"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/internal/budgets"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// Fits says why a tenant, which need not exist yet, may not have a quota. It is nil if it may.
func (t *Teams) Fits(tenant *v1alpha1.TenantNamespace, quota v1alpha1.ResourceList) *status.Problem {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.fits(tenant, quota)
}

// Admit is Fits, and also keeps the room for the tenant until its status shows it, so that no other can take it meanwhile.
// A restart forgets that, and loses nothing: a quota that was written counts by itself.
func (t *Teams) Admit(tenant *v1alpha1.TenantNamespace, quota v1alpha1.ResourceList) *status.Problem {
	t.mu.Lock()
	defer t.mu.Unlock()
	if problem := t.fits(tenant, quota); problem != nil {
		t.refused[tenant.Name] = request{tenant.Generation, quota}
		return problem
	}
	delete(t.refused, tenant.Name)
	if kept, reserved := t.reserved[tenant.Name]; !maps.Equal(kept, quota) && (reserved || !showsAllotted(tenant, quota)) {
		t.reserved[tenant.Name] = quota
		t.index(tenant.Name)
	}
	return nil
}

// Release gives up any room that was kept for a tenant. It reads the quota first, since a write that failed may have happened.
func (t *Teams) Release(ctx context.Context, scope *apply.Scope) error {
	t.mu.Lock()
	_, reserved := t.reserved[scope.Name]
	t.mu.Unlock()
	if !reserved {
		return nil
	}
	if _, _, err := scope.Kinds.Quotas.Refresh(ctx, scope.Name, plan.ObjectName); err != nil {
		return err
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.reserved, scope.Name)
	t.index(scope.Name)
	return nil
}

func showsAllotted(tenant *v1alpha1.TenantNamespace, quota v1alpha1.ResourceList) bool {
	return tenant.Status.Team == tenant.Spec.Team && maps.Equal(tenant.Status.Allotted, quota)
}

func (t *Teams) fits(tenant *v1alpha1.TenantNamespace, quota v1alpha1.ResourceList) *status.Problem {
	// What the tenant may keep must be what the others are counting for it now.
	if latest, found := t.cluster.Tenants.Named(tenant.Name); found {
		tenant = latest
	}
	books := budgets.Books{Team: t.Cache.Named}
	books.Tenants = func(team string) []*v1alpha1.TenantNamespace { return t.tenantsLocked(teamPrefix + team) }
	books.Taken = func(other *v1alpha1.TenantNamespace, team string) v1alpha1.ResourceList {
		return budgets.Larger(t.taken(other, team), t.reserved[other.Name])
	}
	books.Asked = func(other *v1alpha1.TenantNamespace) (v1alpha1.ResourceList, bool) {
		last, refused := t.refused[other.Name]
		return last.quota, refused && last.generation == other.Generation
	}
	return books.Fit(tenant, quota)
}

func (t *Teams) taken(tenant *v1alpha1.TenantNamespace, team string) v1alpha1.ResourceList {
	inPlace, _ := t.quotas.Get(tenant.Name, plan.ObjectName)
	return budgets.Taken(tenant, team, inPlace)
}
