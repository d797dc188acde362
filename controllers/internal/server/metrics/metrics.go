package metrics

import (
	"net/http"
	"runtime"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
	"k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/client-go/util/workqueue"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/version"
)

// Metrics are those of one controller. Each has its own registry, so that a process can run several.
type Metrics struct {
	registry *prometheus.Registry
	census   *censusCollector
	queues   *queueMetrics

	timeToActive      prometheus.Histogram
	componentErrors   *prometheus.CounterVec
	componentDuration *prometheus.HistogramVec
	driftRepairs      *prometheus.CounterVec
	leader            prometheus.Gauge
	ready             prometheus.Gauge
}

// New returns metrics that all stand at zero.
func New() *Metrics {
	registry := prometheus.NewRegistry()
	with := promauto.With(registry)
	m := &Metrics{
		registry: registry,
		census:   &censusCollector{losses: cache.NewLRUExpireCache(maxUnhealthySeries)},
		queues:   newQueueMetrics(with),
		timeToActive: with.NewHistogram(prometheus.HistogramOpts{
			Name:    "fission_tenancy_time_to_active_seconds",
			Help:    "Time that a tenant took to become Active.",
			Buckets: []float64{.025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30, 60, 300, 1800},
		}),
		componentErrors: with.NewCounterVec(prometheus.CounterOpts{
			Name: "fission_tenancy_component_errors_total",
			Help: "Failed runs of a component, by the reason of its condition.",
		}, []string{"component", "reason"}),
		componentDuration: with.NewHistogramVec(prometheus.HistogramOpts{
			Name:    "fission_tenancy_component_duration_seconds",
			Help:    "Time that one run of a component took for one tenant.",
			Buckets: latencyBuckets,
		}, []string{"component", "operation"}),
		driftRepairs: with.NewCounterVec(prometheus.CounterOpts{
			Name: "fission_tenancy_drift_repairs_total",
			Help: "Objects put back after somebody edited or deleted them.",
		}, []string{"kind"}),
		leader: with.NewGauge(prometheus.GaugeOpts{
			Name: "fission_tenancy_leader",
			Help: "1 on the replica that writes, 0 on a standby.",
		}),
		ready: with.NewGauge(prometheus.GaugeOpts{
			Name: "fission_tenancy_ready",
			Help: "1 while the replica passes /readyz, else 0.",
		}),
	}
	with.NewGauge(prometheus.GaugeOpts{
		Name:        "fission_tenancy_build_info",
		Help:        "Always 1. The labels say what is running.",
		ConstLabels: prometheus.Labels{"version": version.Version, "go_version": runtime.Version()},
	}).Set(1)
	registry.MustRegister(m.census, collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	registry.MustRegister(clientCollectors()...)
	m.startCountersAtZero()
	return m
}

// startCountersAtZero makes the common series, since rate() misses the event with which a series first appears.
func (m *Metrics) startCountersAtZero() {
	for _, kind := range []string{"ServiceAccount", "RoleBinding", "Secret"} {
		m.driftRepairs.WithLabelValues(kind)
	}
	for _, component := range []string{v1alpha1.ComponentExecutor, v1alpha1.ComponentRouter, v1alpha1.ComponentBuilderMgr} {
		m.componentErrors.WithLabelValues(component, v1alpha1.ReasonAPIError)
	}
}

var latencyBuckets = []float64{.001, .005, .01, .025, .05, .1, .25, .5, 1, 2.5, 5, 10, 30}

// Handler serves the metrics.
func (m *Metrics) Handler() http.Handler {
	// A gzip writer takes more memory than these few series are worth.
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{DisableCompression: true})
}

// SetCensus sets the function that counts the tenants. Every scrape calls it once.
func (m *Metrics) SetCensus(take func() Census) { m.census.take.Store(&take) }

// TenantSeen takes each change of a tenant, and keeps what no scrape may miss.
func (m *Metrics) TenantSeen(tenant *v1alpha1.TenantNamespace) {
	if lostDespiteProtection(tenant) {
		m.census.losses.Add(tenant.Name, tenant, lossMemory)
	}
}

// TimeToActive records how long a tenant took to become Active.
func (m *Metrics) TimeToActive(took time.Duration) {
	// The start is a timestamp of the API server, whose clock may be ahead of ours.
	m.timeToActive.Observe(max(took, 0).Seconds())
}

// ComponentDone records one run of a component. An empty failureReason means that it did not fail.
func (m *Metrics) ComponentDone(component, operation string, took time.Duration, failureReason string) {
	m.componentDuration.WithLabelValues(component, operation).Observe(took.Seconds())
	if failureReason != "" {
		m.componentErrors.WithLabelValues(component, failureReason).Inc()
	}
}

// DriftRepaired records that an object of the given kind was put back.
func (m *Metrics) DriftRepaired(kind string) { m.driftRepairs.WithLabelValues(kind).Inc() }

// SetLeader records whether this replica writes.
func (m *Metrics) SetLeader(leader bool) { setBool(m.leader, leader) }

// SetReady records whether this replica is ready.
func (m *Metrics) SetReady(ready bool) { setBool(m.ready, ready) }

// Workqueues returns the provider to give to every work queue.
func (m *Metrics) Workqueues() workqueue.MetricsProvider { return m.queues }

func setBool(gauge prometheus.Gauge, value bool) {
	if value {
		gauge.Set(1)
	} else {
		gauge.Set(0)
	}
}
