// Package cluster reads, for the kubectl plugin, what is installed and what exists.
// The number of its requests does not grow with the number of tenants.
package cluster
