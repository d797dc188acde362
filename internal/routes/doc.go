// Package routes decides who holds which hosts and paths of Fission's shared router, and which
// HTTPTriggers break that. It does no I/O, so that the controller and the plugin judge alike.
//
// The admission policy in the chart's routes.yaml is claim.go and Table.Refused written in CEL.
// A property test in test/guardrails keeps the two in step.
package routes
