package teams

import (
	"context"
	"maps"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// Fits says why a tenant, which need not exist yet, may not have a quota. It is nil if it may.
func (t *Teams) Fits(tenant *v1alpha1.TenantNamespace, quota v1alpha1.ResourceList) *plan.Problem {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.fits(tenant, quota)
}

// Admit is Fits, and also keeps the room for the tenant until its status shows it, so that no other can take it meanwhile.
// A restart forgets that, and loses nothing: a quota that was written counts by itself.
func (t *Teams) Admit(tenant *v1alpha1.TenantNamespace, quota v1alpha1.ResourceList) *plan.Problem {
	t.mu.Lock()
	defer t.mu.Unlock()
	if problem := t.fits(tenant, quota); problem != nil {
		return problem
	}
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

func (t *Teams) fits(tenant *v1alpha1.TenantNamespace, quota v1alpha1.ResourceList) *plan.Problem {
	team, found := t.Cache.Named(tenant.Spec.Team)
	if !found {
		return plan.TeamMissing(tenant.Spec.Team)
	}
	// What the tenant may keep must be what the others are counting for it now.
	if latest, found := t.cluster.Tenants.Named(tenant.Name); found {
		tenant = latest
	}
	// Most syncs change nothing, and need not add up the team. Beside others who hold the whole budget, only those pass.
	if plan.Allot(team, tenant, quota, []v1alpha1.ResourceList{team.Spec.Budget}) == nil {
		return nil
	}
	var others []v1alpha1.ResourceList
	for _, other := range t.tenantsLocked(teamPrefix + team.Name) {
		// Tenants that trade teams would each wait for the other to leave.
		if moves := tenant.Status.Team != "" && tenant.Status.Team != team.Name; other.Name != tenant.Name && (!moves || !t.canLeave(other, team.Name)) {
			others = append(others, plan.Larger(t.holding(other, team.Name), t.reserved[other.Name]))
		}
	}
	return plan.Allot(team, tenant, quota, others)
}

// canLeave says whether a tenant is moving out of a team, and fits its new one beside those who are to stay there.
func (t *Teams) canLeave(tenant *v1alpha1.TenantNamespace, from string) bool {
	to, found := t.Cache.Named(tenant.Spec.Team)
	if !found || to.Name == from {
		return false
	}
	var staying []v1alpha1.ResourceList
	for _, other := range t.tenantsLocked(teamPrefix + to.Name) {
		if other.Name != tenant.Name && other.Spec.Team == to.Name {
			staying = append(staying, plan.Larger(t.holding(other, to.Name), t.reserved[other.Name]))
		}
	}
	return plan.Allot(to, tenant, plan.Larger(t.holding(tenant, from), tenant.Spec.Quota), staying) == nil
}

func (t *Teams) holding(tenant *v1alpha1.TenantNamespace, team string) v1alpha1.ResourceList {
	inPlace, _ := t.quotas.Get(tenant.Name, plan.ObjectName)
	return plan.Holding(tenant, team, inPlace)
}
