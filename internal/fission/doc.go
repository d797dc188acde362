// Package fission knows Fission from the outside: how to recognise an
// installation, the parts of its resources that tenancy touches, and its keys.
package fission
