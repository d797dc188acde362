// Package routes decides who holds which hosts and paths of Fission's shared router, and which
// HTTPTriggers break that. It does no I/O, so that the controller and the plugin judge alike.
//
// The admission policy fission-tenancy-routes is claim.go and Outside written in CEL.
// A property test in test/boundary keeps the two in step.
package routes
