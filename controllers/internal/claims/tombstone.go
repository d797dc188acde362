package claims

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// noteDeleted keeps a tombstone of a claim that went without waiting for our finalizer, so that its preview ends as if it had
// stayed. That happens where the deletion began before the finalizer was added, or just after kubectl replace had dropped it.
func (c *Controller) noteDeleted(claim *v1alpha1.TenantClaim) {
	if claim.DeletionTimestamp != nil || claim.Status.Namespace == "" || !c.queue.Running() {
		return
	}
	tombstone := claim.DeepCopy()
	tombstone.DeletionTimestamp, tombstone.Finalizers = new(metav1.Now()), []string{v1alpha1.FinalizerPreview}
	c.tombstones.Store(keyOf(tombstone), tombstone)
	c.queue.Add(keyOf(tombstone))
}

// forgetTombstone forgets a tombstone whose preview has ended. A new claim of its name has been waiting for that.
func (c *Controller) forgetTombstone(tombstone *v1alpha1.TenantClaim) {
	c.tombstones.CompareAndDelete(keyOf(tombstone), tombstone)
	c.queue.Add(keyOf(tombstone))
}
