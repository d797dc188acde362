// Package guardrails gives a tenant its members, limits, isolation and metadata, and tells when
// the namespace would refuse Fission's pods. Package plan works out what those are, and podadmission judges them.
//
// Enforce, in guardrails.go, names them all.
package guardrails
