// Package panics turns a panic into an error, so that it fails one tenant and not the process.
package panics
