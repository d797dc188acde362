// Package fleet measures the controller and Fission together, in a cluster whose pods run. docs/reference/performance.md has the method.
package fleet
