// Package guardrails works out what a tenant's guardrails ask for: which profile
// applies, how it merges with the record, and the objects and edits that follow.
// It makes no requests.
package guardrails
