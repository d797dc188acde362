// Package tenant drives each TenantNamespace through its phases.
//
// Start with sync.go, which tells one sync from top to bottom: observe.go gathers what is,
// decide.go picks the steps by a pure function, act.go runs them, and report.go writes the status.
package tenant
