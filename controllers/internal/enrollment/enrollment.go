// Package enrollment keeps a TenantNamespace for every namespace that its label or the static list asks for.
package enrollment

import (
	"context"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/cache"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/queue"
	tenancyclient "github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned/typed/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
)

// Enrollment makes, offboards and prunes enrolled TenantNamespaces. It notes when one is declared, and then leaves it alone.
type Enrollment struct {
	*cluster.Cluster
	client tenancyclient.TenantNamespaceInterface
	queue  *queue.Queue
	// owed holds the namespace UID of each TenantNamespace that was let go untouched because it is to be made again.
	owed        sync.Map
	restoreSeen *cache.Expiring
}

// New makes an Enrollment. Call it before the watches run.
func New(c *cluster.Cluster) *Enrollment {
	e := &Enrollment{Cluster: c, client: c.Tenancy.TenancyV1alpha1().TenantNamespaces(), queue: c.NewQueue("enrollment"), restoreSeen: cache.NewExpiring()}
	c.Tenants.OnChange(e.queue.Add)
	c.Tenants.OnWrite(e.queue.Add)
	c.Namespaces.OnChange(e.queue.Add)
	c.Namespaces.OnWrite(e.queue.Add)
	return e
}

// Run enrolls until ctx ends. The caches must have synced.
func (e *Enrollment) Run(ctx context.Context) {
	start := func() {
		for _, name := range e.StaticNamespaces {
			e.queue.Add(name)
		}
		for _, namespace := range e.Namespaces.All() {
			if managed, err := marks.Managed(namespace); managed || err != nil {
				e.queue.Add(namespace.Name)
			}
		}
		for _, tenant := range e.Tenants.All() {
			if tenant.Labels[v1alpha1.LabelSource] != "" {
				e.queue.Add(tenant.Name)
			}
		}
	}
	e.queue.Run(ctx, start, e.sync)
}

// Drops says whether a tenant is an enrolled one that nothing asks for any more. A suspended
// one stays as it is, or whoever can label its namespace could end the suspension.
func (e *Enrollment) Drops(tenant *v1alpha1.TenantNamespace, namespace *corev1.Namespace) bool {
	// Where no static list was given, it offboards nobody.
	listUnknown := tenant.Labels[v1alpha1.LabelSource] == v1alpha1.SourceStatic && e.StaticNamespaces == nil
	kept := listUnknown || tenant.Spec.DeletionProtection || tenant.Spec.State == v1alpha1.StateSuspended
	return marks.Enrolled(tenant) && !kept && e.EnrollmentSource(tenant.Name, namespace) == ""
}

// AsksFor says whether a namespace would get a new TenantNamespace if its own were deleted.
func (e *Enrollment) AsksFor(namespace *corev1.Namespace) bool {
	return e.EnrollmentSource(namespace.Name, namespace) != "" && e.Refusal(namespace.Name) == nil
}

// Promise is for a deleted TenantNamespace that goes without a teardown, because AsksFor was true.
// If the label goes before the new one is made, that is made all the same, as an offboarded one.
func (e *Enrollment) Promise(namespace *corev1.Namespace) {
	e.owed.Store(namespace.Name, namespace.UID)
}
