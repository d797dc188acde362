package claims

import (
	"slices"

	"k8s.io/client-go/tools/cache"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// placesTaken counts what a team's previews.max limits, leaving out one claim.
func (c *Controller) placesTaken(team string, but *v1alpha1.TenantClaim) int {
	taken := c.teams.Previews(team)
	keys, _ := c.concerns.IndexKeys(byConcern, team) // The index exists.
	for _, key := range keys {
		if claim, has := c.withPlace(key); has && claim.UID != but.UID && claim.Status.Team == team {
			taken.Insert(claim.Status.Namespace)
		}
	}
	return taken.Len()
}

// withPlace finds a claim that has a place. It has one for as long as we look after a namespace for it: also
// before its TenantNamespace exists, and once that is offboarded, since an extension would revive it.
func (c *Controller) withPlace(key string) (claim *v1alpha1.TenantClaim, has bool) {
	namespace, name, _ := cache.SplitMetaNamespaceKey(key)
	claim, found := c.claims.Get(namespace, name)
	return claim, found && claim.Status.Namespace != "" && !letGo(claim)
}

// letGo says whether a deleted claim waits only for other people's finalizers.
func letGo(claim *v1alpha1.TenantClaim) bool {
	return claim.DeletionTimestamp != nil && !slices.Contains(claim.Finalizers, v1alpha1.FinalizerPreview)
}

// offerPlace hears of a change to a claim, and wakes those that wait if it may have given up its place.
func (c *Controller) offerPlace(key string) {
	if _, has := c.withPlace(key); !has {
		c.wakeWaiting()
	}
}
