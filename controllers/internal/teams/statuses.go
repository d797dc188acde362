package teams

import (
	"context"
	"errors"
	"strings"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/budgets"
)

// everyGroup is the key that stands for all teams and profiles.
const everyGroup = "*"

// Run writes the statuses of teams and profiles until ctx ends.
func (t *Teams) Run(ctx context.Context) {
	t.queue.Run(ctx, func() { t.recount(everyGroup) }, t.sync)
}

func (t *Teams) sync(ctx context.Context, group string) error {
	if err := errors.Join(t.Sync(ctx), t.cluster.Profiles.Sync(ctx)); err != nil {
		return err
	}
	if name, isTeam := strings.CutPrefix(group, teamPrefix); isTeam {
		return t.syncTeam(ctx, name)
	}
	if name, isProfile := strings.CutPrefix(group, profilePrefix); isProfile {
		return t.syncProfile(ctx, name)
	}
	for _, team := range t.Cache.All() {
		t.recount(teamPrefix + team.Name)
	}
	for _, profile := range t.cluster.Profiles.All() {
		t.recount(profilePrefix + profile.Name)
	}
	// This also mends a status that somebody else wrote.
	t.queue.AddAfter(everyGroup, t.cluster.ResyncInterval)
	return nil
}

func (t *Teams) syncTeam(ctx context.Context, name string) error {
	team, found := t.Cache.Named(name)
	if !found {
		return nil
	}
	var taken []v1alpha1.ResourceList
	for _, tenant := range t.tenants(teamPrefix + name) {
		taken = append(taken, t.taken(tenant, name))
		// There may be room for it now. If not, its sync makes no request.
		if waits := meta.FindStatusCondition(tenant.Status.Conditions, v1alpha1.ConditionGuardrailsReady); waits != nil && waits.Reason == v1alpha1.ReasonOverBudget {
			t.cluster.Wake.Bulk(tenant.Name)
		}
	}
	next := budgets.TeamStatus(team, taken)
	next.Previews = int32(t.Previews(name).Len())
	if equality.Semantic.DeepEqual(team.Status, next) {
		return nil
	}
	defer t.recount(teamPrefix + name)
	return writeStatus(ctx, t.cluster.Tenancy.TenancyV1alpha1().TenantTeams(), team, apply.Set("/status", next))
}

func (t *Teams) syncProfile(ctx context.Context, name string) error {
	t.mu.Lock()
	next := v1alpha1.TenantProfileStatus{Tenants: int32(len(t.tenantsOf[profilePrefix+name]))}
	t.mu.Unlock()
	profile, found := t.cluster.Profiles.Named(name)
	if !found {
		return nil
	}
	if next.ObservedGeneration = profile.Generation; profile.Status == next {
		return nil
	}
	defer t.recount(profilePrefix + name)
	return writeStatus(ctx, t.cluster.Tenancy.TenancyV1alpha1().TenantProfiles(), profile, apply.Set("/status", next))
}

// writeStatus does not tell the cache, which would take the write for an edit and wake every tenant.
// So the cache is stale afterwards, as it is after a conflict, and the caller must look at the group once more.
func writeStatus[T watch.Object](ctx context.Context, client apply.Patcher[T], object T, set apply.Op) error {
	if _, err := apply.Patch(ctx, client, object, []apply.Op{set}, "status"); err != nil && !apierrors.IsConflict(err) {
		return err
	}
	return nil
}
