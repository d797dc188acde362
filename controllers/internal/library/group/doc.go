// Package group drives the informers of one component together.
package group
