// Package routing gives each tenant its hosts and path prefixes, and sees to it that no two tenants' overlap.
// The admission policies do the enforcing, by the marks on each namespace and on each of Fission's Ingresses.
package routing
