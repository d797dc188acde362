// Package change writes the TenantNamespaces that onboard, offboard, suspend and resume ask for.
package change
