// Package testenv gives tests a real control plane, and short ways to act on it
// and to wait for it. Every status that is stored there is checked against
// package invariant. Helpers fail the test instead of returning errors.
package testenv
