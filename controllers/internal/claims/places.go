package claims

import (
	"slices"

	"k8s.io/client-go/tools/cache"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/previews"
)

// placesTaken counts what a team's previews.max limits, leaving out one claim. It names those that are being deleted.
func (c *Controller) placesTaken(team string, but *v1alpha1.TenantClaim) (count int, going []string) {
	for name, of := range c.going.Range {
		// The claim waits for an earlier namespace of its own name in any case.
		if of == team && name != previews.Name(team, but.Name) {
			going = append(going, name.(string))
		}
	}
	slices.Sort(going)
	taken := c.teams.Previews(team).Insert(going...)
	keys, _ := c.concerns.IndexKeys(byConcern, team) // The index exists.
	for _, key := range keys {
		if claim, has := c.withPlace(key); has && claim.UID != but.UID && claim.Status.Team == team {
			taken.Insert(claim.Status.Namespace)
		}
	}
	return taken.Len(), going
}

// noteGoing hears of a change to a namespace, and keeps Controller.going up to date.
func (c *Controller) noteGoing(name string) {
	c.goingChanges.Lock()
	defer c.goingChanges.Unlock()
	namespace, _ := c.Namespaces.Named(name)
	if team, going := previews.Going(namespace); going {
		c.going.Store(name, team)
	} else if team, went := c.going.LoadAndDelete(name); went {
		c.wakeWaiting(team.(string))
	}
}

// withPlace finds a claim that has a place. It has one for as long as we look after a namespace for it: also
// before its TenantNamespace exists, and once that is offboarded, since a renewal would revive it.
func (c *Controller) withPlace(key string) (claim *v1alpha1.TenantClaim, has bool) {
	namespace, name, _ := cache.SplitMetaNamespaceKey(key)
	claim, found := c.claims.Get(namespace, name)
	return claim, found && claim.Status.Namespace != "" && !letGo(claim)
}

// letGo says whether a deleted claim waits only for other people's finalizers.
func letGo(claim *v1alpha1.TenantClaim) bool {
	return claim.DeletionTimestamp != nil && !slices.Contains(claim.Finalizers, v1alpha1.FinalizerPreview)
}
