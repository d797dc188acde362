// Package release tests what users are handed, outside the source tree: the archives,
// the image, the chart, the programs from `go install`, and the module from a Git URL.
package release
