package tenant

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// noteDeleted keeps a ghost of a record that went in spite of our finalizer, and tears
// its tenant down as if it had stayed. The API server does that to a record whose
// deletion began before the finalizer was added, while we go on to make its objects.
func (c *Controller) noteDeleted(record *v1alpha1.TenantNamespace) {
	if record.DeletionTimestamp != nil || !slices.Contains(record.Finalizers, v1alpha1.Finalizer) || c.Waker.work.Load() == nil {
		return
	}
	ghost := record.DeepCopy()
	ghost.DeletionTimestamp, ghost.Finalizers = new(metav1.Now()), []string{v1alpha1.Finalizer}
	c.ghosts.Store(ghost.Name, ghost)
	c.Waker.add(ghost.Name, laneOf(ghost))
}

// find returns a record, or else its ghost.
func (c *Controller) find(name string) (record *v1alpha1.TenantNamespace, ghost bool) {
	haunting, haunted := c.ghosts.Load(name)
	if haunted {
		record = haunting.(*v1alpha1.TenantNamespace)
	}
	stored, found := c.Records.Named(name)
	if !found || (haunted && stored.UID == record.UID) {
		return record, haunted
	}
	// A new record takes the objects back.
	c.ghosts.CompareAndDelete(name, haunting)
	return stored, false
}

// writeGhostStatus stands in for the write of a status.
func (r *run) writeGhostStatus(next v1alpha1.TenantNamespaceStatus) {
	ghost := r.record.DeepCopy()
	ghost.Status = next
	r.ghosts.CompareAndSwap(ghost.Name, r.record, ghost)
	r.record = ghost
}
