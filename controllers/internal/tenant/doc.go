// Package tenant drives each TenantNamespace through its phases.
//
// Start with sync.go, which tells one sync from top to bottom. observe.go gathers what is, and situation.go picks the case
// by a pure function. onboard.go, stop.go and namespace.go each deal with their cases, and status.go writes what came of it.
package tenant
