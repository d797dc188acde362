// Package resolver holds the set of namespaces that a process serves.
package resolver
