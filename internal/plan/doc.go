// Package plan says what a tenant should have. It is pure, and the controller and the plugin both go by it.
//
// Resolve works out the tenant's guardrails from its spec, its profile and its team. Objects, in
// objects.go, lists the objects that follow from those and from Fission's installation.
package plan
