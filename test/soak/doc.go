// Package soak is `make soak`. Users act at random on many tenants while two replicas of the
// controller suffer faults. A model says where each tenant must end, and a witness judges every write to etcd.
//
// A run is a series of rounds. In each, every tenant gets its own seeded list of
// operations, and the faults get theirs. Then the faults stop, and the checks must come to hold.
// Of every four rounds, the first ends with a snapshot of etcd, and the second with its restore.
// The seed fixes the choices, not the timing, so a rare failure may take several runs to return.
package soak
