// Package progress follows TenantNamespaces until the controller has done what they ask.
package progress
