package claims

import (
	"k8s.io/client-go/tools/cache"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
	"github.com/fission-tenancy/fission-tenancy/internal/previews"
)

// A change wakes only the claims that it concerns, so that a team with thousands costs the others nothing.

const (
	// byConcern names the index of Controller.concerns.
	byConcern = "concern"
	// waitingFor and a name stand for the claims that wait, and that a change to something of that name could help. Alone it stands for all that wait.
	waitingFor = "?"
)

// concerns names what a claim depends on.
type concerns struct {
	// placeIn is the team in which the claim has a place, if it has one.
	placeIn string
	names   []string
}

func newConcerns() cache.ThreadSafeStore {
	return cache.NewThreadSafeStore(cache.Indexers{byConcern: func(of any) ([]string, error) { return of.(concerns).names, nil }}, cache.Indices{})
}

// file notes which changes are to wake a claim.
func (c *Controller) file(claim *v1alpha1.TenantClaim, waits bool) {
	var next concerns
	if name := claim.Status.Namespace; name != "" {
		next = concerns{claim.Status.Team, []string{name, claim.Status.Team, claim.Namespace}}
	}
	if waits {
		// The team's status tells of each change to its budget.
		team := c.teamOf(claim)
		next.names = append(next.names, waitingFor, waitingFor+claim.Namespace, waitingFor+team, waitingFor+previews.Name(team, claim.Name))
		// What has no name, such as a route that another tenant gives up, is found at the next resync.
		c.queue.AddAfter(waitingFor, c.ResyncInterval)
	}
	before, filed := c.concerns.Get(keyOf(claim))
	c.concerns.Add(keyOf(claim), next)
	if filed && before.(concerns).placeIn != next.placeIn {
		c.wakeWaiting(before.(concerns).placeIn)
	}
}

// unfile forgets a claim that is gone, and offers its place to those that wait.
func (c *Controller) unfile(key string) {
	if before, filed := c.concerns.Get(key); filed {
		c.concerns.Delete(key)
		c.wakeWaiting(before.(concerns).placeIn)
	}
}

// wake hears of a change to something of that name. The claims that have a preview look at once, and those that wait a moment later.
func (c *Controller) wake(name string) {
	c.wakeConcerned(name)
	c.wakeWaiting(name)
}

func (c *Controller) wakeWaiting(name string) {
	if name != "" {
		c.queue.AddAfter(waitingFor+name, timing.Recount)
	}
}

func (c *Controller) wakeAllWaiting(string) { c.queue.AddAfter(waitingFor, timing.Recount) }

func (c *Controller) wakeConcerned(name string) {
	keys, _ := c.concerns.IndexKeys(byConcern, name) // The index exists.
	for _, key := range keys {
		c.queue.Add(key)
	}
}
