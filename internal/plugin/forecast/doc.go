// Package forecast says what manifests would do to the tenants of a cluster, and stores nothing.
//
// Read turns files into manifests, and Edits works out the object that each would leave.
// Compare then judges every tenant before and after, with the controller's own functions in package plan.
package forecast
