// Package e2e runs tenants' functions in a cluster that has Fission and the controller.
// It acts as a user does, through kubectl, the fission CLI and HTTP. Without the
// flag -cluster, which `make e2e` gives, it runs nothing.
//
// The tests run one after the other, since under a static Fission each new tenant restarts it.
package e2e
