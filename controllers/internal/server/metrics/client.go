package metrics

import (
	"context"
	"net/url"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	clientmetrics "k8s.io/client-go/tools/metrics"
)

// client-go has one set of hooks per process, so every registry shares these.
var (
	clientRequests = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "rest_client_requests_total",
		Help: "Requests to the API server, by status code.",
	}, []string{"code", "method", "host"})
	clientRetries = prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "rest_client_request_retries_total",
		Help: "Requests that the client sent again, by status code.",
	}, []string{"code", "verb", "host"})
	clientDuration = prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name:    "rest_client_request_duration_seconds",
		Help:    "Time that a request to the API server took.",
		Buckets: latencyBuckets,
	}, []string{"verb", "host"})
	clientThrottled = prometheus.NewHistogramVec(prometheus.HistogramOpts{
		Name:    "rest_client_rate_limiter_duration_seconds",
		Help:    "Time that a request waited for the client's own rate limit.",
		Buckets: latencyBuckets,
	}, []string{"verb", "host"})
)

// The hooks are plain variables, which can be set safely only before any client runs.
func init() {
	clientmetrics.Register(clientmetrics.RegisterOpts{
		RequestResult:      requestCounter{clientRequests},
		RequestRetry:       requestCounter{clientRetries},
		RequestLatency:     requestLatency{clientDuration},
		RateLimiterLatency: requestLatency{clientThrottled},
	})
}

func clientCollectors() []prometheus.Collector {
	return []prometheus.Collector{clientRequests, clientRetries, clientDuration, clientThrottled}
}

type requestCounter struct{ *prometheus.CounterVec }

func (c requestCounter) Increment(_ context.Context, code, method, host string) {
	c.WithLabelValues(code, method, host).Inc()
}

func (c requestCounter) IncrementRetry(ctx context.Context, code, method, host string) {
	c.Increment(ctx, code, method, host)
}

type requestLatency struct{ *prometheus.HistogramVec }

func (l requestLatency) Observe(_ context.Context, verb string, u url.URL, took time.Duration) {
	l.WithLabelValues(verb, u.Host).Observe(took.Seconds())
}
