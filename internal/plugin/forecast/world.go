package forecast

import (
	"context"
	"maps"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/tools/cache"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
)

// World is all that the controller's verdict on the tenants depends on.
type World struct {
	cluster.Sources
	Setup       *cluster.Setup
	Tenants     map[string]*v1alpha1.TenantNamespace
	Quotas      map[string][]*corev1.ResourceQuota
	LimitRanges map[string][]*corev1.LimitRange
	Bindings    map[string][]*rbacv1.RoleBinding

	// These are read only where a tenant's guardrails call for them, and are nil otherwise.
	kinds         plan.Kinds
	sharedSecrets sets.Set[string]
	environments  map[cache.ObjectName]*fission.Environment
}

// Observe reads the world. It reads all tenants, since a budget or a route that one takes is denied to another.
func Observe(ctx context.Context, client *cluster.Client, overrides cluster.Overrides) (*World, error) {
	tenants, err := client.Tenants(ctx)
	if err != nil {
		return nil, err
	}
	w := &World{Tenants: cluster.ByName(tenants)}
	var sources *cluster.Sources
	var reads errgroup.Group
	reads.Go(func() (err error) { sources, err = client.Sources(ctx); return err })
	reads.Go(func() (err error) { w.Setup, err = client.Setup(ctx, overrides); return err })
	reads.Go(func() (err error) { w.Quotas, err = client.Quotas(ctx); return err })
	reads.Go(func() (err error) { w.LimitRanges, err = client.LimitRanges(ctx); return err })
	reads.Go(func() (err error) { w.Bindings, err = client.Bindings(ctx); return err })
	if err := reads.Wait(); err != nil {
		return nil, err
	}
	w.Sources = *sources
	return w, nil
}

// find returns nil where there is no such object.
func (w *World) find(kind, name string) metav1.Object {
	switch {
	case kind == KindTenant && w.Tenants[name] != nil:
		return w.Tenants[name]
	case kind == KindProfile && w.Profiles[name] != nil:
		return w.Profiles[name]
	case kind == KindTeam && w.Teams[name] != nil:
		return w.Teams[name]
	}
	return nil
}

// with returns the world just after the edits are stored, before the controller has acted.
func (w *World) with(edits []Edit) *World {
	next := *w
	next.Tenants, next.Profiles, next.Teams = maps.Clone(w.Tenants), maps.Clone(w.Profiles), maps.Clone(w.Teams)
	for _, edit := range edits {
		switch after := edit.After.(type) {
		case *v1alpha1.TenantNamespace:
			if edit.Before == nil {
				// The older tenant wins a free route, so a new one must not look old.
				after = after.DeepCopy()
				after.CreationTimestamp = metav1.Now()
			}
			next.Tenants[after.Name] = after
		case *v1alpha1.TenantProfile:
			next.Profiles[after.Name] = after
		case *v1alpha1.TenantTeam:
			next.Teams[after.Name] = after
		}
	}
	return &next
}
