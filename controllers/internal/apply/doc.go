// Package apply is the one way in which a sync writes to a tenant's objects.
//
// A Scope is what the steps of one sync share. A Kind ensures and deletes objects of ours: it reads
// the cache, compares, and writes only on a difference. Edit patches an object that is somebody
// else's. Every write carries the version that it was judged on, so none overwrites a change unseen.
package apply
