package members

import (
	"context"
	"errors"
	"time"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/queue"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
)

// everyNamespace is the key that stands for all namespaces.
const everyNamespace = "*"

// Controller keeps v1alpha1.AnnotationStatus on the namespaces of tenants that have members, and off all others.
type Controller struct {
	*cluster.Cluster
	bindings *watch.ByName[*rbacv1.RoleBinding]
	queue    *queue.Queue
}

// New makes the Controller.
func New(shared *cluster.Cluster, kinds *apply.Kinds) *Controller {
	c := &Controller{Cluster: shared, bindings: kinds.MemberBindings.Cache, queue: shared.NewQueue("members")}
	wake := c.queue.Add
	c.Tenants.OnChange(wake)
	c.Tenants.OnWrite(wake)
	c.Namespaces.OnChange(wake)
	for _, role := range plan.Roles {
		c.bindings.Watch(plan.RoleName(role)).OnChange(wake)
		c.bindings.Watch(plan.RoleName(role)).OnWrite(wake)
	}
	return c
}

// Run keeps the annotations until ctx ends.
func (c *Controller) Run(ctx context.Context) {
	c.queue.Run(ctx, func() { c.queue.Add(everyNamespace) }, c.sync)
}

func (c *Controller) sync(ctx context.Context, name string) error {
	if err := errors.Join(c.Tenants.Sync(ctx), c.Namespaces.Sync(ctx)); err != nil {
		return err
	}
	if name == everyNamespace {
		for turn, namespace := range c.Namespaces.All() {
			c.queue.AddAfter(namespace.Name, time.Duration(turn)*timing.FirstCheckPace)
		}
		return nil
	}
	namespace, found := c.Namespaces.Named(name)
	if !found || namespace.DeletionTimestamp != nil {
		return nil
	}

	var shown string
	if tenant, found := c.Tenants.Named(name); found && tenant.Status.NamespaceUID == namespace.UID {
		for _, role := range plan.Roles {
			_, hasMembers, err := c.bindings.Get(ctx, name, plan.RoleName(role))
			if err != nil {
				return err
			}
			if hasMembers {
				shown = standing.ShownToMembers(tenant)
				break
			}
		}
	}
	var fissionAt string
	if shown != "" && c.FissionNamespace != marks.DefaultFissionNamespace {
		fissionAt = c.FissionNamespace
	}
	if namespace.Annotations[v1alpha1.AnnotationStatus] == shown && namespace.Annotations[v1alpha1.AnnotationFissionNamespace] == fissionAt {
		return nil
	}
	show := apply.Annotate(namespace, map[string]string{v1alpha1.AnnotationStatus: shown, v1alpha1.AnnotationFissionNamespace: fissionAt})
	_, err := apply.PatchCached(ctx, c.Namespaces, c.Kube.CoreV1().Namespaces(), namespace, []apply.Op{show})
	// The cache announces no change that came before a write of ours, so the tenant may have missed one.
	c.Wake.Bulk(name)
	return err
}
