// Package bench is `make bench`. It onboards the same tenants with our controller,
// with a bare client and with Fission's own tenant controller, each on a fresh
// control plane, and writes a table and a chart. docs/reference/performance.md has the method.
package bench
