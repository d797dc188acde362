// Package program tests the tenant-controller program as its operators meet it:
// replicas, signals, probes, the log, metrics and GitOps tools.
package program
