// Package traffic draws HTTPTriggers and requests for property tests, and models which requests Fission's router lets a trigger match.
// It shares no code with package routes, which it is there to check.
package traffic
