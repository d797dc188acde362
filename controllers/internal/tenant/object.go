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

// object is the TenantNamespace of one sync, and the writes to it. Each fails with watch.ErrStale if somebody else has written since.
type object struct {
	controller *Controller
	// stored follows the writes.
	stored *v1alpha1.TenantNamespace
	// tombstone marks one that exists only in memory.
	tombstone bool
}

// noteDeleted keeps a tombstone of a TenantNamespace that went in spite of our finalizer, so that its
// tenant is torn down as if it had stayed. The API server does that to an object whose deletion
// began before the finalizer was added, while the sync goes on to make the tenant's objects.
func (c *Controller) noteDeleted(tenant *v1alpha1.TenantNamespace) {
	if tenant.DeletionTimestamp != nil || !slices.Contains(tenant.Finalizers, v1alpha1.Finalizer) || !c.Wake.Queue.Running() {
		return
	}
	tombstone := tenant.DeepCopy()
	tombstone.DeletionTimestamp, tombstone.Finalizers = new(metav1.Now()), []string{v1alpha1.Finalizer}
	c.tombstones.Store(tombstone.Name, tombstone)
	c.Wake.Queue.Add(tombstone.Name, queue.Bulk)
}

// find returns the TenantNamespace of a name, or nil.
func (c *Controller) find(name string) *object {
	stored, found := c.Tenants.Named(name)
	if entry, kept := c.tombstones.Load(name); kept {
		if tombstone := entry.(*v1alpha1.TenantNamespace); !found || stored.UID == tombstone.UID {
			return &object{controller: c, stored: tombstone, tombstone: true}
		}
		// A new TenantNamespace takes the objects back.
		c.tombstones.CompareAndDelete(name, entry)
	}
	if !found {
		return nil
	}
	return &object{controller: c, stored: stored}
}

func (o *object) addFinalizer(ctx context.Context) error {
	finalizers := append(slices.Clone(o.stored.Finalizers), v1alpha1.Finalizer)
	return o.patch(ctx, "add the finalizer to", []apply.Op{apply.Set("/metadata/finalizers", finalizers)})
}

func (o *object) removeFinalizer(ctx context.Context) error {
	if o.tombstone {
		o.controller.tombstones.CompareAndDelete(o.stored.Name, o.stored)
		return nil
	}
	ops := apply.WithoutFinalizer(o.stored, v1alpha1.Finalizer)
	if len(ops) == 0 {
		return nil
	}
	last := o.stored.DeletionTimestamp != nil && len(o.stored.Finalizers) == 1
	err := o.patch(ctx, "take the finalizer off", ops)
	if err == nil && last {
		o.controller.Tenants.Forget(o.stored)
		o.controller.Wake.Tenant(o.stored.Name)
	}
	return err
}

func (o *object) setStatus(ctx context.Context, next v1alpha1.TenantNamespaceStatus) error {
	if !o.tombstone {
		return o.patch(ctx, "write the status of", []apply.Op{apply.Set("/status", next)}, "status")
	}
	tombstone := o.stored.DeepCopy()
	tombstone.Status = next
	o.controller.tombstones.CompareAndSwap(tombstone.Name, o.stored, tombstone)
	o.stored = tombstone
	return nil
}

func (o *object) patch(ctx context.Context, doing string, ops []apply.Op, subresources ...string) (err error) {
	client := o.controller.Tenancy.TenancyV1alpha1().TenantNamespaces()
	if o.stored, err = apply.PatchCached(ctx, o.controller.Tenants, client, o.stored, ops, subresources...); err != nil {
		return fmt.Errorf("cannot %s TenantNamespace %s: %w", doing, o.stored.Name, err)
	}
	return nil
}
