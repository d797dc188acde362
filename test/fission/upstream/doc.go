// Package upstream tests the controller against Fission itself, which is not part
// of this repository. Each test is skipped unless its variable is set:
//
//	FISSION_MANIFESTS  a folder of Fission's CRDs and rendered charts
//	FISSION_SOURCES    checkouts of Fission, separated as in PATH, for their Helm charts
//	FISSION_BUNDLE     the fission-bundle program of 1.27, with FISSION_MANIFESTS
//
// docs/contributing/development.md says how to run them.
package upstream
