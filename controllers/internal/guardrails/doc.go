// Package guardrails gives a tenant its members, limits, isolation and metadata, and tells when
// the namespace would refuse Fission's pods. Package plan works out what those are, and judges them.
//
// Each guardrail is a row of the table in guardrails.go, and has a file of its own.
package guardrails
