package follower

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"go.uber.org/zap"

	"github.com/fission-tenancy/fission-tenancy/controllers/component"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/library/dispatch"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/library/reporter"
	"github.com/fission-tenancy/fission-tenancy/controllers/resolver"
	"github.com/fission-tenancy/fission-tenancy/internal/logging"
)

// Follower follows the tenants of one cluster.
type Follower struct {
	config      Config
	resolver    *resolver.Resolver
	preRegister sync.Once

	// mu makes the facts, the resolver and the subscribers' goals change as one.
	// No call to a component or to the API server is made under it.
	mu          sync.Mutex
	facts       map[string]facts
	started     bool
	listed      bool // the tenants were read once, or there is no CRD and so none to read
	ready       bool
	subscribers []*dispatch.Subscriber // nil until Run

	// reporter is set before Run starts anything, and is nil without a LeaseNamespace.
	reporter *reporter.Reporter
}

// New returns a Follower whose resolver holds the static namespaces. It makes no request.
func New(config Config) (*Follower, error) {
	if err := config.complete(); err != nil {
		return nil, fmt.Errorf("follower: %w", err)
	}
	f := &Follower{config: config, resolver: resolver.New(config.StaticNamespaces...), facts: map[string]facts{}}
	f.assumeStaticNamespaces()
	return f, nil
}

// Resolver returns the current tenant set. A tenant enters it before any Add,
// and leaves it, under either removal strategy, before any Remove.
func (f *Follower) Resolver() *resolver.Resolver { return f.resolver }

// Instance returns the name of this process in reports.
func (f *Follower) Instance() string { return f.config.Instance }

// Ready is for a readiness probe. It turns true, for good, once the tenants have
// been listed and Run has had a result from every subscriber for each. A failure
// is a result too, so that one broken tenant keeps no process from serving the
// others. A cluster without the TenantNamespace CRD has only the static ones.
func (f *Follower) Ready() bool {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.ready = f.ready || (f.listed && f.subscribers != nil && !slices.ContainsFunc(f.subscribers, (*dispatch.Subscriber).Adding))
	return f.ready
}

// PreRegister fills the resolver with the tenants that exist now. If it cannot
// read them, it logs a warning and leaves the static namespaces; Run finds the
// rest when it can. Run calls it too, and only the first call does anything.
func (f *Follower) PreRegister(ctx context.Context) {
	f.preRegister.Do(func() {
		ctx, cancel := context.WithTimeout(logging.NewContext(ctx, f.config.Logger), f.config.CallTimeout)
		defer cancel()
		if err := f.list(ctx); err != nil {
			f.config.Logger.Warn("Cannot pre-register tenants; going on with the static namespaces", zap.Error(err))
		}
	})
}

// Run calls the subscribers for every tenant until ctx ends. It outlasts any
// fault of the API server, and fails only on bad subscribers or a second call.
//
// Shutting down removes no tenant. Run waits for the calls under way, deletes
// the Lease, and calls Stop on each subscriber that has a method Stop().
func (f *Follower) Run(ctx context.Context, subscribers ...component.Component) error {
	names, err := namesOf(subscribers)
	if err != nil {
		return fmt.Errorf("follower: %w", err)
	}
	if !f.start() {
		return errors.New("follower: Run was already called")
	}
	ctx = logging.NewContext(ctx, f.config.Logger)
	f.PreRegister(ctx)

	var running sync.WaitGroup
	if f.config.LeaseNamespace != "" {
		f.reporter = f.newReporter(names)
	}
	for _, subscriber := range f.subscribe(subscribers) {
		running.Go(func() { subscriber.Run(ctx) })
	}
	if f.reporter != nil {
		running.Go(func() { f.reporter.Run(ctx) })
	}
	f.watch(ctx)
	running.Wait()
	for _, subscriber := range subscribers {
		if stopper, ok := subscriber.(interface{ Stop() }); ok {
			stopper.Stop()
		}
	}
	return nil
}

func namesOf(subscribers []component.Component) ([]string, error) {
	var names []string
	for i, subscriber := range subscribers {
		if subscriber == nil {
			return nil, fmt.Errorf("subscriber %d is nil", i+1)
		}
		name := subscriber.Name()
		if err := checkLabel("subscriber name", name); err != nil {
			return nil, err
		}
		if slices.Contains(names, name) {
			return nil, fmt.Errorf("two subscribers are named %q", name)
		}
		names = append(names, name)
	}
	return names, nil
}

func (f *Follower) start() (first bool) {
	f.mu.Lock()
	defer f.mu.Unlock()
	first, f.started = !f.started, true
	return first
}

// subscribe gives every subscriber the goals so far.
func (f *Follower) subscribe(components []component.Component) []*dispatch.Subscriber {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.subscribers = make([]*dispatch.Subscriber, len(components))
	for i, c := range components {
		f.subscribers[i] = dispatch.New(c, dispatch.Options{
			Logger:         f.config.Logger,
			Deadline:       f.config.CallTimeout,
			RetryInterval:  f.config.RetryInterval,
			ResyncInterval: f.config.ResyncInterval,
			Uninstalling:   f.uninstalling,
			Changed:        f.changed,
		})
	}
	for name, facts := range f.facts {
		f.pursue(name, facts.goal())
	}
	return f.subscribers
}

func (f *Follower) newReporter(components []string) *reporter.Reporter {
	return reporter.New(reporter.Options{
		Kube:           f.config.Kube,
		Tenancy:        f.config.Tenancy,
		Logger:         f.config.Logger,
		Instance:       f.config.Instance,
		LeaseNamespace: f.config.LeaseNamespace,
		Components:     components,
		LeaseDuration:  f.config.LeaseDuration,
		RetryInterval:  f.config.RetryInterval,
		View: func(name string) reporter.View {
			f.mu.Lock()
			defer f.mu.Unlock()
			return f.facts[name].view(name, f.subscribers)
		},
	})
}

func (f *Follower) changed(name string) {
	if f.reporter != nil {
		f.reporter.Changed(name)
	}
}
