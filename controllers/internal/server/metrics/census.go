package metrics

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// maxUnhealthySeries caps the series of single tenants, since one fault of Fission's can make every tenant unhealthy.
const maxUnhealthySeries = 500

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
	var unhealthy []unhealthyTenant
	for _, tenant := range census.Tenants {
		phases[tenant.Status.Phase]++
		if meta.IsStatusConditionTrue(tenant.Status.Conditions, v1alpha1.ConditionArchivesAtRisk) {
			archivesAtRisk++
		}
		if reason, is := plan.Unhealthy(tenant); is {
			// A tenant that has yet to be admitted to its team is still that team's to mend.
			unhealthy = append(unhealthy, unhealthyTenant{TenantNamespace: tenant, team: cmp.Or(tenant.Status.Team, tenant.Spec.Team), reason: reason})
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
		gauge(unhealthyDesc, 1, tenant.Name, tenant.team, string(tenant.Status.Phase), tenant.reason, strconv.FormatBool(tenant.Spec.DeletionProtection))
	}
}

type unhealthyTenant struct {
	*v1alpha1.TenantNamespace
	team, reason string
	// turn orders the tenants for the cap, lowest first.
	turn int
}

// capped picks the tenants that get a series, the same ones on every replica. Protected
// ones whose namespace is lost come first. Then the teams take turns, so that
// one team's many faults do not silence another's alert.
func capped(tenants []unhealthyTenant) []unhealthyTenant {
	slices.SortFunc(tenants, func(a, b unhealthyTenant) int { return strings.Compare(a.Name, b.Name) })
	turns := map[string]int{}
	for i, tenant := range tenants {
		if !tenant.Spec.DeletionProtection || !plan.NamespaceLost(tenant.TenantNamespace) {
			turns[tenant.team]++
			tenants[i].turn = turns[tenant.team]
		}
	}
	slices.SortStableFunc(tenants, func(a, b unhealthyTenant) int { return cmp.Compare(a.turn, b.turn) })
	return tenants[:min(len(tenants), maxUnhealthySeries)]
}
