// Package status turns what a sync found into a TenantNamespace's conditions and phase. It is pure.
//
// Every step of a sync ends in an error or nil. An Outcome is an error that says whether
// the step waits or has failed, and why. Derive makes the status from those.
// The plugin foresees a failure by the same rules.
package status
