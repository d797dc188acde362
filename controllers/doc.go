// Package controllers runs the tenant controller. Its subpackages let another
// process follow tenants as they come and go.
package controllers
