// Package fleet measures the controller and Fission together, in a cluster whose pods run. docs/performance.md has the method.
package fleet
