// Package usage sets the quota that tenants and teams use beside their limits.
package usage
