// Package fission tests what the controller does for Fission, on the stand-ins of
// package standin. Package upstream does so on Fission itself.
package fission
