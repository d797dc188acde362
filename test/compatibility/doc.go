// Package compatibility tests that the controller takes over whatever release 8e5c873 stored, and loses nothing.
//
// The files in testdata are what that release's controller left in a cluster. To
// record them again, check that commit out, run `make build` there, and then run:
//
//	go test ./test/compatibility -run TestRecord -release=CHECKOUT -controller=CHECKOUT/bin/tenant-controller
package compatibility
