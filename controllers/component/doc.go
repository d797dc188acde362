// Package component defines the interface through which a process's
// subscribers are told of tenants.
package component
