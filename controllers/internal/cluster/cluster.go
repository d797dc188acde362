// Package cluster holds what every part of the controller shares: its settings,
// the API clients, the watches that all of them read, and the way to ask for a sync.
package cluster

import (
	"context"
	"slices"
	"time"

	"go.uber.org/zap"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coreinformers "k8s.io/client-go/informers/core/v1"
	rbacinformers "k8s.io/client-go/informers/rbac/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/queue"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/server/metrics"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	tenancyinformers "github.com/fission-tenancy/fission-tenancy/generated/informers/externalversions/tenancy/v1alpha1"
	tenancylisters "github.com/fission-tenancy/fission-tenancy/generated/listers/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// Settings are those of controllers.Config, which explains them, with the defaults filled in.
type Settings struct {
	Namespace, FissionNamespace          string
	RouterURL                            string
	RequireFission, AcceptArchivePruning bool
	AcceptSharedKey                      bool
	StaticNamespaces                     []string
	ProtectedNamespaces                  []string
	EnrollmentRemovalStrategy            v1alpha1.RemovalStrategy
	RemovedRetention                     time.Duration
	ExternalComponents                   []string
	ExternalRemovalTimeout               time.Duration
	RetryInterval, ResyncInterval        time.Duration
	Workers                              int
	Previews                             bool
}

// Refusal says why a namespace is never onboarded, or returns nil.
func (s Settings) Refusal(namespace string) error {
	return marks.Refusal(namespace, s.FissionNamespace, s.Namespace, s.ProtectedNamespaces...)
}

// EnrollmentSource says what asks for a tenant, if anything. The namespace may be nil.
func (s Settings) EnrollmentSource(name string, namespace *corev1.Namespace) string {
	if slices.Contains(s.StaticNamespaces, name) {
		return v1alpha1.SourceStatic
	}
	if namespace != nil {
		if managed, _ := marks.Managed(namespace); managed {
			return v1alpha1.SourceLabel
		}
	}
	return ""
}

// Cluster is the controller's view of the cluster. Every replica keeps one, so that a standby can lead at once.
type Cluster struct {
	Settings
	*Clients
	Log     *zap.Logger
	Metrics *metrics.Metrics
	Events  *Events
	// Wake asks for syncs of tenants.
	Wake *Waker

	// Watches runs every informer: those below, and those that other packages add.
	Watches      *watch.Set
	Tenants      *watch.Cache[*v1alpha1.TenantNamespace]
	Namespaces   *watch.Cache[*corev1.Namespace]
	Profiles     *watch.Cache[*v1alpha1.TenantProfile]
	ClusterRoles *watch.ByName[*rbacv1.ClusterRole]
	Installation *Installation
	Processes    *Processes

	definitions map[string]*watch.Cache[*metav1.PartialObjectMetadata]
}

// New makes a Cluster. It makes no request until its Watches run.
func New(settings Settings, clients *Clients, log *zap.Logger, m *metrics.Metrics) *Cluster {
	c := &Cluster{
		Settings: settings, Clients: clients, Log: log, Metrics: m, Watches: &watch.Set{},
		Events:      &Events{client: clients.events, log: log},
		definitions: map[string]*watch.Cache[*metav1.PartialObjectMetadata]{},
	}
	c.Tenants = watch.New(c.Watches, watch.Source[*v1alpha1.TenantNamespace]{
		Resource: "tenantnamespaces", Trim: trimTenant,
		Informer: watch.ClusterScoped(tenancyinformers.NewFilteredTenantNamespaceInformer, clients.Watching.Tenancy),
	})
	c.Namespaces = watch.New(c.Watches, watch.Source[*corev1.Namespace]{
		Resource: "namespaces", Informer: watch.ClusterScoped(coreinformers.NewFilteredNamespaceInformer, clients.Watching.Kube),
	})
	c.Profiles = watch.New(c.Watches, watch.Source[*v1alpha1.TenantProfile]{
		Resource: "tenantprofiles", Informer: watch.ClusterScoped(tenancyinformers.NewFilteredTenantProfileInformer, clients.Watching.Tenancy),
		// A write of its status leaves the generation alone.
		Matters: func(before, after *v1alpha1.TenantProfile) bool {
			return before.Generation != after.Generation || before.UID != after.UID
		},
	})
	c.Wake = newWaker(queue.NewLanes(c.queueOptions("tenants")), c.Tenants)
	c.Tenants.OnChange(c.Wake.Tenant)
	showMetrics := func(name string) {
		if tenant, found := c.Tenants.Named(name); found {
			m.TenantSeen(tenant)
		}
	}
	c.Tenants.OnChange(showMetrics)
	c.Tenants.OnWrite(showMetrics)
	c.Namespaces.OnChange(c.Wake.Drift)
	// Readiness tells of the first watch that fails, and a fault of these two explains the most.
	c.Tenants.Start()
	c.Namespaces.Start()

	c.Installation, c.Processes = newInstallation(c), newProcesses(c)
	c.ClusterRoles = watch.NewByName(c.Watches, watch.Source[*rbacv1.ClusterRole]{
		Resource: "clusterroles", Informer: watch.ClusterScoped(rbacinformers.NewFilteredClusterRoleInformer, clients.Watching.Kube),
	}, func(string) {
		c.Installation.unsettle()
		c.Wake.All()
	})
	for _, name := range plan.ClusterRoles() {
		c.ClusterRoles.Watch(name)
	}
	return c
}

// NewQueue makes a work queue with the configured workers and backoff.
func (c *Cluster) NewQueue(name string) *queue.Queue { return queue.New(c.queueOptions(name)) }

func (c *Cluster) queueOptions(name string) queue.Options {
	return queue.Options{Name: name, Workers: c.workersUnderCap(c.Workers), MaxBackoff: c.RetryInterval, Metrics: c.Metrics.Workqueues(), Log: c.Log}
}

// TenantLister lists the tenants as the informer has them. Tenants.Named also shows the controller's latest writes.
func (c *Cluster) TenantLister() tenancylisters.TenantNamespaceLister {
	return tenancylisters.NewTenantNamespaceLister(c.Tenants.Indexer())
}

// Informed says whether the tenants, the namespaces and Fission's installation are known. Watches.Err gives the cause where not.
func (c *Cluster) Informed(ctx context.Context) bool {
	_, err := c.Installation.Current(ctx)
	return err == nil && c.Tenants.Sync(ctx) == nil
}
