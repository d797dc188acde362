// Package fanout contains the panics and hangs of components, so that they can run side by side.
package fanout
