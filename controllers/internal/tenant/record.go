package tenant

import (
	"context"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/queue"
)

// record is the TenantNamespace of one sync, and the writes to it. Each fails with apply.ErrStale if somebody else has written since.
type record struct {
	controller *Controller
	// stored follows the writes.
	stored *v1alpha1.TenantNamespace
	// ghost marks one that exists only in memory.
	ghost bool
}

// noteDeleted keeps a ghost of a TenantNamespace that went in spite of our finalizer, so that its
// tenant is torn down as if it had stayed. The API server does that to an object whose deletion
// began before the finalizer was added, while the sync goes on to make the tenant's objects.
func (c *Controller) noteDeleted(tenant *v1alpha1.TenantNamespace) {
	if tenant.DeletionTimestamp != nil || !slices.Contains(tenant.Finalizers, v1alpha1.Finalizer) || !c.Wake.Queue.Running() {
		return
	}
	ghost := tenant.DeepCopy()
	ghost.DeletionTimestamp, ghost.Finalizers = new(metav1.Now()), []string{v1alpha1.Finalizer}
	c.ghosts.Store(ghost.Name, ghost)
	c.Wake.Queue.Add(ghost.Name, queue.Bulk)
}

// find returns the record of a name, or nil.
func (c *Controller) find(name string) *record {
	stored, found := c.Tenants.Named(name)
	if entry, haunted := c.ghosts.Load(name); haunted {
		if ghost := entry.(*v1alpha1.TenantNamespace); !found || stored.UID == ghost.UID {
			return &record{controller: c, stored: ghost, ghost: true}
		}
		// A new TenantNamespace takes the objects back.
		c.ghosts.CompareAndDelete(name, entry)
	}
	if !found {
		return nil
	}
	return &record{controller: c, stored: stored}
}

// hold adds the finalizer.
func (r *record) hold(ctx context.Context) error {
	finalizers := append(slices.Clone(r.stored.Finalizers), v1alpha1.Finalizer)
	return r.patch(ctx, "add the finalizer to", []apply.Op{apply.Set("/metadata/finalizers", finalizers)})
}

// release takes the finalizer off.
func (r *record) release(ctx context.Context) error {
	if r.ghost {
		r.controller.ghosts.CompareAndDelete(r.stored.Name, r.stored)
		return nil
	}
	ops := apply.WithoutFinalizer(r.stored, v1alpha1.Finalizer)
	if len(ops) == 0 {
		return nil
	}
	last := r.stored.DeletionTimestamp != nil && len(r.stored.Finalizers) == 1
	err := r.patch(ctx, "take the finalizer off", ops)
	if err == nil && last {
		r.controller.Tenants.Forget(r.stored)
		r.controller.Wake.Tenant(r.stored.Name)
	}
	return err
}

func (r *record) setStatus(ctx context.Context, next v1alpha1.TenantNamespaceStatus) error {
	if !r.ghost {
		return r.patch(ctx, "write the status of", []apply.Op{apply.Set("/status", next)}, "status")
	}
	ghost := r.stored.DeepCopy()
	ghost.Status = next
	r.controller.ghosts.CompareAndSwap(ghost.Name, r.stored, ghost)
	r.stored = ghost
	return nil
}

func (r *record) patch(ctx context.Context, doing string, ops []apply.Op, subresources ...string) (err error) {
	client := r.controller.Tenancy.TenancyV1alpha1().TenantNamespaces()
	if r.stored, err = apply.PatchCached(ctx, r.controller.Tenants, client, r.stored, ops, subresources...); err != nil {
		return fmt.Errorf("cannot %s TenantNamespace %s: %w", doing, r.stored.Name, err)
	}
	return nil
}
