// Package compatibility tests that the controller takes over whatever a release stored, and loses nothing.
//
// The files in testdata are what a release's controller left in a cluster: static.yaml and dynamic.yaml that of
// 8e5c873, and routes.yaml that of 2c18efb. To record one again, check its commit out, run `make build` there, and then run:
//
//	go test ./test/compatibility -run TestRecordRoutes -release=CHECKOUT -controller=CHECKOUT/bin/tenant-controller
package compatibility
