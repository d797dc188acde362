package metrics

import (
	"sync/atomic"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// Census counts the tenants at one moment.
type Census struct {
	// Tenants are all TenantNamespaces. They are only read, so they may come straight from a lister.
	Tenants []*v1alpha1.TenantNamespace
	// Phases holds the number of records in each phase.
	Phases map[v1alpha1.Phase]int
	// ArchivesAtRisk is the number of tenants whose archives Fission's pruner would delete.
	ArchivesAtRisk int
	// ListedNamespacesMissing is the number of namespaces that Fission lists and that are gone.
	ListedNamespacesMissing int
}

var (
	tenantsDesc = prometheus.NewDesc("fission_tenancy_tenants",
		"Tenants by phase.", []string{"phase"}, nil)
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
	descs <- tenantsDesc
	descs <- archivesAtRiskDesc
	descs <- listedMissingDesc
}

func (c *censusCollector) Collect(out chan<- prometheus.Metric) {
	take := c.take.Load()
	if take == nil {
		return
	}
	gauge := func(desc *prometheus.Desc, value int, labels ...string) {
		out <- prometheus.MustNewConstMetric(desc, prometheus.GaugeValue, float64(value), labels...)
	}
	census := (*take)()
	phases := map[v1alpha1.Phase]int{}
	for _, tenant := range census.Tenants {
		phases[tenant.Status.Phase]++
		if meta.IsStatusConditionTrue(tenant.Status.Conditions, v1alpha1.ConditionArchivesAtRisk) {
			census.ArchivesAtRisk++
		}
	}
	for _, phase := range []v1alpha1.Phase{v1alpha1.PhasePending, v1alpha1.PhaseActive, v1alpha1.PhaseFailed, v1alpha1.PhaseRemoved} {
		gauge(tenantsDesc, phases[phase]+census.Phases[phase], string(phase))
	}
	gauge(archivesAtRiskDesc, census.ArchivesAtRisk)
	gauge(listedMissingDesc, census.ListedNamespacesMissing)
}
