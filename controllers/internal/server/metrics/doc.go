// Package metrics holds the controller's Prometheus metrics. Only unhealthy tenants have
// series of their own, up to a cap, so the number of series does not grow with the cluster.
package metrics
