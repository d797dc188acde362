package controllers

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"sync"

	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/claims"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/members"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/server/health"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/server/metrics"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/tenant"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
)

// core is the controller without its Lease and its HTTP server.
type core struct {
	cluster *cluster.Cluster
	tenants *tenant.Controller
	// loops are the controllers that write. Only the leader runs them.
	loops []func(context.Context)
}

// newCore wires the controllers together. It makes no request.
func newCore(config Config, clients *cluster.Clients, m *metrics.Metrics) *core {
	c := cluster.New(cluster.Settings{
		Namespace:                 config.Namespace,
		FissionNamespace:          config.FissionNamespace,
		RouterURL:                 strings.TrimRight(cmp.Or(config.RouterURL, "http://router."+config.FissionNamespace), "/"),
		RequireFission:            config.RequireFission,
		AcceptArchivePruning:      config.AcceptArchivePruning,
		AcceptSharedKey:           config.AcceptSharedKey,
		StaticNamespaces:          config.StaticNamespaces,
		ProtectedNamespaces:       config.ProtectedNamespaces,
		EnrollmentRemovalStrategy: config.EnrollmentRemovalStrategy,
		RemovedRetention:          config.RemovedRetention,
		ExternalComponents:        config.ExternalComponents,
		ExternalRemovalTimeout:    config.ExternalRemovalTimeout,
		RetryInterval:             config.RetryInterval,
		ResyncInterval:            config.ResyncInterval,
		Workers:                   config.Workers,
		Previews:                  config.Previews,
	}, clients, config.Logger, m)
	tenants := tenant.New(c)
	m.SetCensus(tenants.Census)
	return &core{cluster: c, tenants: tenants, loops: []func(context.Context){
		tenants.Run,
		tenants.Enrollment.Run,
		tenants.Guardrails.Routing.Run,
		tenants.Guardrails.Teams.Run,
		claims.New(c, tenants.Guardrails.Teams, tenants.Guardrails.Routing).Run,
		members.New(c, tenants.Kinds).Run,
		members.NewStorageAccess(c, tenants.Kinds).Run,
	}}
}

// watch keeps the caches until ctx ends.
func (c *core) watch(ctx context.Context) {
	c.cluster.Watches.Run(ctx)
	c.tenants.Instances.Stop()
	c.cluster.HangUp()
}

// ready is nil while every watch works, and otherwise says why one does not.
func (c *core) ready() error {
	if err := c.cluster.Watches.Err(); !errors.Is(err, watch.ErrFilling) {
		return err
	}
	return health.ErrStarting
}

// lead writes until ctx ends. It starts once it knows the tenants, the namespaces and what Fission is installed.
func (c *core) lead(ctx context.Context) {
	informed := func(ctx context.Context) (bool, error) { return c.cluster.Informed(ctx), nil }
	if wait.PollUntilContextCancel(ctx, timing.FirstRelist, true, informed) != nil {
		return
	}
	var running sync.WaitGroup
	for _, loop := range c.loops {
		running.Go(func() { loop(ctx) })
	}
	running.Wait()
}
