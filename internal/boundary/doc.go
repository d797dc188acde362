// Package boundary finds what the admission policies would refuse of an object that is stored already,
// so that a tenant's status and doctor can name it. It does no I/O.
//
// The policies fission-tenancy-labels, -pods and -references do the refusing, and their comments give
// the reasons. The tests in test/boundary put each case to both.
package boundary
