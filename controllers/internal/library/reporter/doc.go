// Package reporter writes one process's entries of status.reports, and holds
// the Lease that makes them count.
package reporter
