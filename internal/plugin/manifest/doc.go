// Package manifest writes TenantNamespaces for the tenants that a cluster has today.
package manifest
