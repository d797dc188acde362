// Package buildermgr hands the Environments and Packages of all tenants to the
// code that builds them.
package buildermgr
