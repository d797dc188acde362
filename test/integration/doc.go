// Package integration tests a tenant's life on a real API server with no Fission installed.
package integration
