// Package access says who holds which role in a tenant, and where that comes from.
package access
