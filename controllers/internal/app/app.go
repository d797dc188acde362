// Package app wires the controller's parts together.
package app

import (
	"context"
	"sync"
	"time"

	"go.uber.org/zap"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cache"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/enrollment"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/events"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/guardrails"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/installation"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/membership"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/offboard"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/provision"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/reports"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/server/metrics"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/tenant"
)

// Options are those of controllers.Config, with their defaults filled in.
type Options struct {
	Logger  *zap.Logger
	Metrics *metrics.Metrics

	Namespace, FissionNamespace          string
	RequireFission, AcceptArchivePruning bool
	StaticNamespaces                     []string
	EnrollmentRemovalStrategy            v1alpha1.RemovalStrategy
	RemovedRetention                     time.Duration
	ExternalComponents                   []string
	ExternalRemovalTimeout               time.Duration
	RetryInterval, ResyncInterval        time.Duration
	Workers                              int
}

// App is the controller. Every replica watches, so that a standby can lead at once.
type App struct {
	clients Clients
	watches cache.Watches
	tenants *tenant.Controller
}

// New wires an App. It makes no request.
func New(clients Clients, options Options) *App {
	a := &App{clients: clients}
	parts := tenant.Options{
		Log: options.Logger, Metrics: options.Metrics, Events: events.NewRecorder(clients.Kube.CoreV1(), options.Logger),
		RecordClient: clients.Tenancy.TenancyV1alpha1().TenantNamespaces(), NamespaceClient: clients.Kube.CoreV1().Namespaces(),
		OwnNamespace: options.Namespace, External: options.ExternalComponents, ExternalRemovalTimeout: options.ExternalRemovalTimeout,
		RetryInterval: options.RetryInterval, ResyncInterval: options.ResyncInterval,
	}
	parts.Workers, parts.Pace = clients.pace(options.Workers)
	parts.Definitions = installation.NewDefinitions(&a.watches, a.clients.Metadata)
	a.wireRecords(&parts, options)
	a.wireComponents(&parts, options)
	a.wireFission(&parts, options)
	a.tenants = tenant.New(parts)
	options.Metrics.SetCensus(a.tenants.Census)
	return a
}

func (a *App) wireRecords(parts *tenant.Options, options Options) {
	parts.Records = cache.New(&a.watches, cache.Source[*v1alpha1.TenantNamespace]{
		Resource: "tenantnamespaces", Client: cache.From(parts.RecordClient), Trim: enrollment.TrimRecord,
	})
	parts.Namespaces = cache.New(&a.watches, cache.Source[*corev1.Namespace]{
		Resource: "namespaces", Client: cache.From(parts.NamespaceClient), BuiltIn: true,
	})
	parts.Waker = tenant.NewWaker(parts.Records)
	parts.Records.OnChange(parts.Waker.Record)
	parts.Namespaces.OnChange(parts.Waker.Drift)
	parts.Enrollment = enrollment.New(enrollment.Options{
		Log: options.Logger, Metrics: options.Metrics.Workqueues(), Events: parts.Events,
		RecordClient: parts.RecordClient, NamespaceClient: parts.NamespaceClient, Records: parts.Records, Namespaces: parts.Namespaces,
		Wake: parts.Waker.Record, FissionNamespace: options.FissionNamespace, OwnNamespace: options.Namespace,
		Static: options.StaticNamespaces, Strategy: options.EnrollmentRemovalStrategy, Retention: options.RemovedRetention,
		RetryInterval: options.RetryInterval, Workers: parts.Workers, Pace: parts.Pace,
	})
	parts.Records.Start()
	parts.Namespaces.Start()
}

func (a *App) wireComponents(parts *tenant.Options, options Options) {
	provisioner := provision.New(provision.Options{
		Kube: a.clients.Kube, Watches: &a.watches, FissionNamespace: options.FissionNamespace,
		RequireFission: options.RequireFission, External: options.ExternalComponents, Drift: parts.Waker.Drift, All: parts.Waker.All,
	})
	rails := guardrails.New(guardrails.Options{
		Kube: a.clients.Kube, Tenancy: a.clients.Tenancy, Watches: &a.watches, Records: parts.Records, Namespaces: parts.Namespaces,
		Accounts: provisioner.Accounts, Bindings: provisioner.Bindings, ClusterRoles: provisioner.ClusterRoles, Account: provisioner.Account,
		Definitions: parts.Definitions, Drift: parts.Waker.Drift, Bulk: parts.Waker.Profile,
	})
	provisioner.DecorateAccount = rails.DecorateAccount
	parts.Provisioner, parts.Guardrails = provisioner, rails.Part
	parts.Instances = reports.NewInstances(&a.watches, a.clients.Kube.CoordinationV1(), parts.Waker.All)
}

func (a *App) wireFission(parts *tenant.Options, options Options) {
	parts.Installation = installation.NewTracker(&a.watches, a.clients.Kube.AppsV1(), parts.Namespaces, options.FissionNamespace, parts.Waker.All)
	parts.Membership = membership.New(a.clients.Fission, parts.Definitions, options.AcceptArchivePruning, parts.Waker.Drift)
	parts.Offboarder = offboard.New(offboard.Options{
		Kube: a.clients.Kube, Metadata: a.clients.Metadata, Fission: a.clients.Fission, Watches: &a.watches,
		Definitions: parts.Definitions, External: options.ExternalComponents, Changed: parts.Waker.Bulk,
	})
}

// Watch keeps the caches until ctx ends.
func (a *App) Watch(ctx context.Context) {
	a.watches.Run(ctx)
	a.tenants.Instances.Stop()
	if a.clients.hangUp != nil {
		a.clients.hangUp()
	}
}

// Ready is nil while every watch works, and otherwise says why one does not.
func (a *App) Ready() error { return a.watches.Err() }

// Lead writes until ctx ends. It starts once it knows the records, the namespaces and what Fission is installed.
func (a *App) Lead(ctx context.Context) {
	if wait.PollUntilContextCancel(ctx, 100*time.Millisecond, true, a.informed) != nil {
		return
	}
	var running sync.WaitGroup
	running.Go(func() { a.tenants.Enrollment.Run(ctx) })
	running.Go(func() { a.tenants.Run(ctx) })
	running.Wait()
}

// informed leaves the cause of a failure to Ready.
func (a *App) informed(ctx context.Context) (bool, error) {
	_, err := a.tenants.Installation.Current(ctx)
	return err == nil && a.tenants.Records.Sync(ctx) == nil && a.tenants.Namespaces.Sync(ctx) == nil, nil
}
