// Package watch runs client-go's informers, and adds the things that the controller needs beyond them.
//
// An informer whose watch breaks is replaced by a new one (informer.go). Left alone it would resume
// from the version that it had, which after a restore of etcd is one that the server has yet to reach.
//
// A Cache shows the controller's own writes at once (cache.go). An informer shows them only when
// the watch echoes them, so the next sync would make each write a second time.
//
// Objects that members write are listed one at a time, and trimmed as they come (lister.go).
package watch
