// Package fissionapi reads Fission's resources without importing Fission.
//
// Its types hold only the fields that tenancy turns on. Never write one back
// to the cluster: that would erase the others.
package fissionapi
