// Package election lets one replica at a time write, by client-go's leader election on a Lease.
package election
