// Package programs finds the programs of a local control plane, and installs
// those that are missing into the user's cache.
package programs
