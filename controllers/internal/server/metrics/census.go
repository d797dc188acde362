package metrics

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/util/cache"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
)

const (
	// maxUnhealthySeries caps the series of single tenants, since one fault of Fission's can make every tenant unhealthy.
	maxUnhealthySeries = 500
	// lossMemory is how long the loss of a protected namespace is shown at least.
	// A GitOps tool can make the namespace again, empty, between two scrapes.
	lossMemory = 10 * time.Minute
)

// Census is what the gauges of tenants are counted from.
type Census struct {
	// Tenants are all TenantNamespaces. They are only read, so they may come straight from a lister.
	Tenants []*v1alpha1.TenantNamespace
	// ListedNamespacesMissing is the number of namespaces that Fission lists and that are gone.
	ListedNamespacesMissing int
}

var (
	tenantsDesc = prometheus.NewDesc("fission_tenancy_tenants",
		"Tenants by phase.", []string{"phase"}, nil)
	unhealthyCountDesc = prometheus.NewDesc("fission_tenancy_tenants_unhealthy",
		"Tenants that need attention, with or without a series of their own.", nil, nil)
	unhealthyDesc = prometheus.NewDesc("fission_tenancy_tenant_unhealthy",
		"1 for each tenant that needs attention, up to "+strconv.Itoa(maxUnhealthySeries)+" of them.",
		[]string{"tenant", "team", "phase", "reason", "protected"}, nil)
	archivesAtRiskDesc = prometheus.NewDesc("fission_tenancy_tenants_archives_at_risk",
		"Tenants whose archives Fission's pruner would delete.", nil, nil)
	listedMissingDesc = prometheus.NewDesc("fission_tenancy_listed_namespaces_missing",
		"Namespaces that Fission lists and that are gone, which keeps it from starting again.", nil, nil)
)

// censusCollector counts at scrape time, so the gauges cannot drift from the caches.
type censusCollector struct {
	take atomic.Pointer[func() Census]
	// losses holds, by name, the protected tenants whose namespace was lately lost, as they were then.
	losses *cache.LRUExpireCache
}

func (*censusCollector) Describe(descs chan<- *prometheus.Desc) {
	for _, desc := range []*prometheus.Desc{tenantsDesc, unhealthyCountDesc, unhealthyDesc, archivesAtRiskDesc, listedMissingDesc} {
		descs <- desc
	}
}

func (c *censusCollector) Collect(out chan<- prometheus.Metric) {
	take := c.take.Load()
	if take == nil {
		return
	}
	census := (*take)()
	phases, archivesAtRisk := map[v1alpha1.Phase]int{}, 0
	unhealthy := map[string]*v1alpha1.TenantNamespace{}
	for _, tenant := range census.Tenants {
		phases[tenant.Status.Phase]++
		if meta.IsStatusConditionTrue(tenant.Status.Conditions, v1alpha1.ConditionArchivesAtRisk) {
			archivesAtRisk++
		}
		if _, is := standing.Unhealthy(tenant); is {
			unhealthy[tenant.Name] = tenant
		}
	}
	for _, name := range c.losses.Keys() {
		if tenant, remembered := c.losses.Get(name); remembered {
			unhealthy[name.(string)] = tenant.(*v1alpha1.TenantNamespace)
		}
	}

	gauge := func(desc *prometheus.Desc, value int, labels ...string) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(value), labels...)
	}
	for _, phase := range []v1alpha1.Phase{v1alpha1.PhasePending, v1alpha1.PhaseActive, v1alpha1.PhaseFailed, v1alpha1.PhaseRemoved} {
		gauge(tenantsDesc, phases[phase], string(phase))
	}
	gauge(archivesAtRiskDesc, archivesAtRisk)
	gauge(listedMissingDesc, census.ListedNamespacesMissing)
	gauge(unhealthyCountDesc, len(unhealthy))
	for _, tenant := range capped(unhealthy) {
		reason, _ := standing.Unhealthy(tenant)
		gauge(unhealthyDesc, 1, tenant.Name, teamOf(tenant), string(tenant.Status.Phase), reason, strconv.FormatBool(tenant.Spec.DeletionProtection))
	}
}

// capped picks the tenants that get a series, the same ones on every replica. Protected
// ones whose namespace is lost come first. Then the teams take turns, so that
// one team's many faults do not silence another's alert.
func capped(unhealthy map[string]*v1alpha1.TenantNamespace) (tenants []*v1alpha1.TenantNamespace) {
	turn, turnsTaken := map[string]int{}, map[string]int{}
	for _, name := range slices.Sorted(maps.Keys(unhealthy)) {
		tenant := unhealthy[name]
		if !lostDespiteProtection(tenant) {
			turnsTaken[teamOf(tenant)]++
			turn[name] = turnsTaken[teamOf(tenant)]
		}
		tenants = append(tenants, tenant)
	}
	slices.SortStableFunc(tenants, func(a, b *v1alpha1.TenantNamespace) int { return cmp.Compare(turn[a.Name], turn[b.Name]) })
	return tenants[:min(len(tenants), maxUnhealthySeries)]
}

func lostDespiteProtection(tenant *v1alpha1.TenantNamespace) bool {
	return tenant.Spec.DeletionProtection && standing.NamespaceLost(tenant)
}

// teamOf falls back on the spec, since a tenant that has yet to be admitted to its team is still that team's to mend.
func teamOf(tenant *v1alpha1.TenantNamespace) string {
	return cmp.Or(tenant.Status.Team, tenant.Spec.Team)
}
