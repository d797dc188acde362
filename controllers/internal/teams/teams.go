package teams

import (
	"context"
	"errors"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/queue"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	tenancyinformers "github.com/fission-tenancy/fission-tenancy/generated/informers/externalversions/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/budgets"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/previews"
)

// A group is a team or a profile. Its key, in the index and in the queue, is one of these and its name.
const (
	teamPrefix    = "team/"
	profilePrefix = "profile/"
)

// Teams serves every TenantTeam.
type Teams struct {
	// Cache is empty while the CRD of teams is not installed.
	Cache *watch.Cache[*v1alpha1.TenantTeam]

	cluster *cluster.Cluster
	quotas  *watch.Cache[*corev1.ResourceQuota]
	queue   *queue.Queue
	indexed sync.Once

	mu sync.Mutex
	// tenantsOf and groupsOf index the tenants. An informer's index would lack the controller's latest writes.
	tenantsOf map[string]sets.Set[string]
	groupsOf  map[string][]string
	// reserved holds, by tenant, what was allotted and does not show in its status yet.
	reserved map[string]v1alpha1.ResourceList
	// refused has, by tenant, the last quota that did not fit.
	refused map[string]request
}

// request is a quota that one generation of a tenant has asked for.
type request struct {
	generation int64
	quota      v1alpha1.ResourceList
}

// New makes Teams, and starts its watch.
func New(c *cluster.Cluster, kinds *apply.Kinds) *Teams {
	t := &Teams{
		cluster: c, quotas: kinds.Quotas.Cache.Watch(plan.ObjectName), queue: c.NewQueue("teams"),
		tenantsOf: map[string]sets.Set[string]{}, groupsOf: map[string][]string{}, reserved: map[string]v1alpha1.ResourceList{}, refused: map[string]request{},
	}
	t.Cache = watch.New(c.Watches, watch.Source[*v1alpha1.TenantTeam]{
		Resource: "tenantteams", Definition: c.Definition("tenantteams.tenancy.fission.io"),
		Informer: watch.ClusterScoped(tenancyinformers.NewFilteredTenantTeamInformer, c.Watching.Tenancy),
		Matters: func(before, after *v1alpha1.TenantTeam) bool {
			return before.UID != after.UID || before.Generation != after.Generation
		},
	})
	t.Cache.OnChange(t.teamChanged)
	t.Cache.OnWrite(t.teamChanged) // A live read can be ahead of the watch.
	profileChanged := func(name string) { t.recount(profilePrefix + name) }
	c.Profiles.OnChange(profileChanged)
	c.Profiles.OnWrite(profileChanged)
	for _, listen := range []func(func(string)){c.Tenants.OnChange, c.Tenants.OnWrite, c.Namespaces.OnChange, t.quotas.OnChange, t.quotas.OnWrite} {
		listen(t.tenantChanged)
	}
	t.Cache.Start()
	return t
}

// Sync waits until the teams, their tenants and their quotas are known. Call it before any method that counts.
func (t *Teams) Sync(ctx context.Context) error {
	if err := errors.Join(t.cluster.Tenants.Sync(ctx), t.quotas.Sync(ctx), t.Cache.Sync(ctx)); err != nil {
		return err
	}
	// A cache announces every change, but not its first list.
	t.indexed.Do(func() {
		for _, tenant := range t.cluster.Tenants.All() {
			t.tenantChanged(tenant.Name)
		}
	})
	return nil
}

// Previews names a team's previews, also those that have lost their claim.
func (t *Teams) Previews(team string) sets.Set[string] {
	names := sets.New[string]()
	for _, tenant := range t.tenants(teamPrefix + team) {
		if _, isPreview := previews.Of(tenant); isPreview {
			names.Insert(tenant.Name)
		}
	}
	return names
}

func (t *Teams) teamChanged(name string) {
	for _, tenant := range t.tenants(teamPrefix + name) {
		t.cluster.Wake.Reconfigured(tenant.Name)
	}
	t.recount(teamPrefix + name)
}

func (t *Teams) tenantChanged(name string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.index(name)
}

// index files a tenant under its groups, and has those and its former ones counted again. The caller holds mu.
func (t *Teams) index(name string) {
	var groups []string
	tenant, found := t.cluster.Tenants.Named(name)
	if found && tenant.Status.Reason == v1alpha1.ReasonNamespaceDeleted {
		// A namespace that is made again gets its quota before the status tells of it.
		if namespace, exists := t.cluster.Namespaces.Named(name); exists && namespace.UID != tenant.Status.NamespaceUID {
			tenant = &v1alpha1.TenantNamespace{Spec: tenant.Spec}
		}
	}
	if found && budgets.Counted(tenant) {
		for _, team := range budgets.InTeam(tenant) {
			groups = append(groups, teamPrefix+team)
		}
		if tenant.Status.Profile != "" {
			groups = append(groups, profilePrefix+tenant.Status.Profile)
		}
	}
	// A reservation that outlasted the status would still hold after a restore of etcd had undone that.
	if !found || len(budgets.InTeam(tenant)) == 0 || showsAllotted(tenant, t.reserved[name]) {
		delete(t.reserved, name)
	}
	if !found {
		delete(t.refused, name)
	}

	for _, group := range t.groupsOf[name] {
		if !slices.Contains(groups, group) {
			if t.tenantsOf[group].Delete(name).Len() == 0 {
				delete(t.tenantsOf, group)
			}
			t.recount(group)
		}
	}
	for _, group := range groups {
		if t.tenantsOf[group] == nil {
			t.tenantsOf[group] = sets.New[string]()
		}
		t.tenantsOf[group].Insert(name)
		t.recount(group)
	}
	if t.groupsOf[name] = groups; groups == nil {
		delete(t.groupsOf, name)
	}
}

func (t *Teams) recount(group string) { t.queue.AddAfter(group, timing.Recount) }

func (t *Teams) tenants(group string) []*v1alpha1.TenantNamespace {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.tenantsLocked(group)
}

func (t *Teams) tenantsLocked(group string) (tenants []*v1alpha1.TenantNamespace) {
	for name := range t.tenantsOf[group] {
		if tenant, found := t.cluster.Tenants.Named(name); found {
			tenants = append(tenants, tenant)
		}
	}
	return tenants
}
