// Package dispatch brings one subscriber to the goal of every namespace.
//
// Each subscriber has its own queue, and each call its own goroutine, so that
// neither a slow subscriber nor a slow tenant holds up another.
package dispatch
