// Package informer caches one type of object in every tenant's namespace, with
// one informer per namespace, so that a process needs no cluster-wide right.
//
// Add returns once the cache is full and its watch is open, or with the reason why not.
// The handler runs on the informer's goroutine, so keep it short. Clear your own state on
// both [Deleted] and [Dropped]. Cached objects are shared, and have no managedFields.
package informer
