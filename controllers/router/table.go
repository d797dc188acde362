package router

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	iradix "github.com/hashicorp/go-immutable-radix/v2"
	"k8s.io/apimachinery/pkg/types"
)

// separator ends the host, and an exact literal path, in a key.
const separator = "\x00"

// table keeps routes in an immutable radix tree, under their host and the
// literal start of their path. A lookup reads one version of the tree, and a
// change copies only the nodes above the trigger that changed.
type table struct {
	// tree holds, under each key, routes in order of precedence.
	tree atomic.Pointer[iradix.Tree[[]*route]]

	writing   sync.Mutex
	byTrigger map[types.NamespacedName][]*route
}

func newTable() *table {
	t := &table{byTrigger: map[types.NamespacedName][]*route{}}
	t.tree.Store(iradix.New[[]*route]())
	return t
}

// set replaces a trigger's routes in one step.
func (t *table) set(trigger types.NamespacedName, routes []*route) {
	t.writing.Lock()
	defer t.writing.Unlock()
	change := t.tree.Load().Txn()
	for _, old := range t.byTrigger[trigger] {
		remove(change, old)
	}
	for _, route := range routes {
		insert(change, route)
	}
	t.tree.Store(change.CommitOnly())
	if len(routes) == 0 {
		delete(t.byTrigger, trigger)
	} else {
		t.byTrigger[trigger] = routes
	}
}

func insert(change *iradix.Txn[[]*route], r *route) {
	key := keyOf(r)
	rivals, _ := change.Get(key)
	at, _ := slices.BinarySearchFunc(rivals, r, byPrecedence)
	change.Insert(key, slices.Concat(rivals[:at], []*route{r}, rivals[at:]))
}

func remove(change *iradix.Txn[[]*route], r *route) {
	key := keyOf(r)
	rivals, _ := change.Get(key)
	if len(rivals) == 1 {
		change.Delete(key)
		return
	}
	at := slices.Index(rivals, r)
	change.Insert(key, slices.Concat(rivals[:at], rivals[at+1:]))
}

func keyOf(r *route) []byte {
	start, _, _ := strings.Cut(r.path, "{")
	if r.exact && r.template == nil {
		start += separator // Longer paths need not look at it.
	}
	return []byte(r.trigger.Spec.Host + separator + start)
}

// lookup returns the route that wins a request. Where there is none, pathKnown
// says whether another method would have found one.
func (t *table) lookup(method, host, path string) (winner *route, pathKnown bool) {
	root := t.tree.Load().Root()
	if host != "" {
		if winner, pathKnown = search(root, method, host, path); winner != nil {
			return winner, true
		}
	}
	winner, knownWithoutHost := search(root, method, "", path)
	return winner, pathKnown || knownWithoutHost
}

func search(root *iradix.Node[[]*route], method, host, path string) (winner *route, pathKnown bool) {
	var buffer [128]byte
	key := append(append(append(append(buffer[:0], host...), separator...), path...), separator...)
	root.WalkPath(key, func(_ []byte, rivals []*route) bool {
		for _, route := range rivals {
			if winner != nil && byPrecedence(winner, route) < 0 {
				break
			}
			if route.trigger.Spec.Host != host || !route.matchesPath(path) {
				continue
			}
			pathKnown = true
			if route.allows(method) {
				winner = route
				break
			}
		}
		return false
	})
	return winner, pathKnown
}
