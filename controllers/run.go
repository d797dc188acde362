package controllers

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"

	"go.uber.org/zap"
	coordinationv1client "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/rest"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/server/election"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/server/health"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/server/metrics"
	"github.com/fission-tenancy/fission-tenancy/internal/logging"
	"github.com/fission-tenancy/fission-tenancy/internal/version"
)

// Run runs the tenant controller until ctx ends, and returns nil once all its
// goroutines have stopped.
//
// It returns an error for a bad Config, an address that it cannot serve, or a
// lost Lease. It waits out whatever can be mended from outside, such as an
// unreachable API server, a missing CRD or a missing right, and names the cause
// in the log and on /readyz.
func Run(ctx context.Context, config Config) error {
	if config.RESTConfig == nil {
		return errors.New("no RESTConfig to reach the API server with")
	}
	if err := config.Validate(); err != nil {
		return err
	}
	config = config.withDefaults()

	clients, err := cluster.NewClients(config.RESTConfig)
	if err != nil {
		return fmt.Errorf("set up the API clients: %w", err)
	}
	r := &replica{config: config, metrics: metrics.New()}
	r.core = newCore(config, clients, r.metrics)

	if config.LeaderElect {
		leases, hangUp, err := leaseClient(config.RESTConfig)
		if err != nil {
			return fmt.Errorf("set up the Lease client: %w", err)
		}
		defer hangUp()
		r.elector = election.New(leases, config.Namespace, config.Logger)
	}
	return r.run(logging.NewContext(ctx, config.Logger))
}

// replica is one running copy of the controller.
type replica struct {
	config  Config
	metrics *metrics.Metrics
	core    *core
	// elector is nil without leader election.
	elector *election.Elector
}

func (r *replica) run(ctx context.Context) error {
	listener, address, err := listen(ctx, r.config.HTTPAddress)
	if err != nil {
		return err
	}
	log := r.config.Logger
	log.Info("Starting", zap.String("version", version.Version), zap.String("apiServer", r.config.RESTConfig.Host), zap.String("httpAddress", address))

	ctx, stop := context.WithCancel(ctx)
	defer stop()
	// The caches and the probes outlive the workers, which may take a moment to stop.
	support, stopSupport := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	running.Go(func() { r.core.watch(support) })
	running.Go(func() { health.Monitor(ctx, r.ready, r.metrics.SetReady, log) })
	var serveErr error
	if listener != nil {
		running.Go(func() {
			defer stop()
			serveErr = health.Serve(support, listener, health.Handler(r.ready, r.metrics.Handler()), log)
		})
	}

	if r.elector != nil {
		err = r.elector.Run(ctx, r.lead)
	} else {
		r.lead(ctx)
	}
	stop()
	stopSupport()
	running.Wait()
	return errors.Join(err, serveErr)
}

func (r *replica) lead(ctx context.Context) {
	r.metrics.SetLeader(true)
	defer r.metrics.SetLeader(false)
	r.core.lead(ctx)
}

// ready gives one cause at a time: an unreachable server fails the Lease too.
func (r *replica) ready() error {
	if err := r.core.ready(); err != nil || r.elector == nil {
		return err
	}
	return r.elector.Err()
}

// listen returns no listener for an empty address. The address that it returns has the port that was picked.
func listen(ctx context.Context, address string) (net.Listener, string, error) {
	if address == "" {
		return nil, "", nil
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, "", fmt.Errorf("cannot serve the HTTP address %q: %w", address, err)
	}
	return listener, listener.Addr().String(), nil
}

// leaseClient is exempt from the cap on requests, which busy workers could use up until the Lease expires.
func leaseClient(config *rest.Config) (leases coordinationv1client.LeasesGetter, hangUp func(), err error) {
	config = rest.CopyConfig(config)
	config.QPS, config.RateLimiter = -1, nil
	httpClient, hangUp, err := cluster.Connect(config)
	if err != nil {
		return nil, nil, err
	}
	leases, err = coordinationv1client.NewForConfigAndClient(config, httpClient)
	return leases, hangUp, err
}
