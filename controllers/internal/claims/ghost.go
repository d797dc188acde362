package claims

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// noteDeleted keeps a ghost of a claim that went in spite of our finalizer, so that its preview ends as if it had
// stayed. The API server does that to an object whose deletion began before the finalizer was added.
func (c *Controller) noteDeleted(claim *v1alpha1.TenantClaim) {
	if claim.DeletionTimestamp != nil || claim.Status.Namespace == "" || !slices.Contains(claim.Finalizers, v1alpha1.FinalizerPreview) || !c.queue.Running() {
		return
	}
	ghost := claim.DeepCopy()
	ghost.DeletionTimestamp = new(metav1.Now())
	c.ghosts.Store(keyOf(ghost), ghost)
	c.queue.Add(keyOf(ghost))
}

// layGhost forgets a ghost whose preview has ended. A new claim of its name has been waiting for that.
func (c *Controller) layGhost(ghost *v1alpha1.TenantClaim) {
	c.ghosts.CompareAndDelete(keyOf(ghost), ghost)
	c.queue.Add(keyOf(ghost))
}
