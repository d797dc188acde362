// Package tenant drives each TenantNamespace through its phases.
package tenant

import (
	"context"
	"sync"
	"time"

	"go.uber.org/zap"
	corev1 "k8s.io/api/core/v1"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cache"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/enrollment"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/events"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/installation"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/library/fanout"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/membership"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/offboard"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pass"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/provision"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pulse"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/queue"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/reports"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/server/metrics"
	tenancyclient "github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned/typed/tenancy/v1alpha1"
)

const (
	// stepDeadline bounds one component, and each other step of a sync. It is longer
	// than the default timeout of a webhook, so that the server's own message gets through.
	stepDeadline = 20 * time.Second
	// staleAttempts bounds how often one sync starts over because its cache was behind.
	staleAttempts = 6
)

// Options configures a Controller.
type Options struct {
	Log     *zap.Logger
	Metrics *metrics.Metrics
	Events  *events.Recorder
	Waker   *Waker

	RecordClient    tenancyclient.TenantNamespaceInterface
	NamespaceClient typedcorev1.NamespaceInterface
	Records         *cache.Store[*v1alpha1.TenantNamespace]
	Namespaces      *cache.Store[*corev1.Namespace]

	Installation *installation.Tracker
	Definitions  *installation.Definitions
	Enrollment   *enrollment.Enrollment
	Provisioner  *provision.Provisioner
	Guardrails   func(*pass.Pass) pass.Part
	Membership   *membership.Membership
	Offboarder   *offboard.Offboarder
	Instances    *reports.Instances

	OwnNamespace           string
	External               []string
	ExternalRemovalTimeout time.Duration
	RetryInterval          time.Duration
	ResyncInterval         time.Duration
	Workers                int
	// Pace is how long a cap on requests can make a healthy sync take.
	Pace time.Duration
}

// Controller syncs records.
type Controller struct {
	Options
	runner   fanout.Runner
	failures *failures
	ghosts   sync.Map // of *v1alpha1.TenantNamespace, by name
}

// New makes a Controller.
func New(options Options) *Controller {
	c := &Controller{
		Options:  options,
		runner:   fanout.Runner{Deadline: stepDeadline + options.Pace},
		failures: &failures{log: options.Log, records: options.Records, doubtful: map[string]bool{}},
	}
	options.Records.OnDelete(c.noteDeleted)
	return c
}

// Run syncs every record, and then each that changes, until ctx ends. The caches must have synced.
func (c *Controller) Run(ctx context.Context) {
	work := queue.New(queue.Options{
		Name: "tenants", Workers: c.Workers, MaxBackoff: c.RetryInterval, Pace: c.Pace,
		Metrics: c.Metrics.Workqueues(), Done: c.failures.note,
	})
	c.Waker.attach(work)
	defer c.Waker.attach(nil)

	var timers sync.WaitGroup
	defer timers.Wait()
	timers.Go(func() { every(ctx, c.ResyncInterval, func() { c.Waker.resync(c.failures.has) }) })
	timers.Go(func() {
		c.logListedMissing(ctx)
		every(ctx, c.RetryInterval, func() {
			c.failures.summarise()
			c.logListedMissing(ctx)
		})
	})
	work.Run(ctx, c.sync)
}

func every(ctx context.Context, interval time.Duration, do func()) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			do()
		case <-ctx.Done():
			return
		}
	}
}

func (c *Controller) sync(ctx context.Context, name string, lane queue.Lane) (err error) {
	ctx, heard := pulse.New(ctx)
	doubtful := c.failures.isDoubtful(name)
	for range staleAttempts {
		record, ghost := c.find(name)
		if record == nil {
			c.Offboarder.Forget(name)
			c.Waker.takeAskedAt(name)
			return nil
		}
		r := &run{Controller: c, record: record, ghost: ghost, lane: lane, pulse: heard, p: &pass.Pass{Name: name, Record: record, Doubtful: doubtful}}
		err = r.interruptibly(ctx)
		r.conclude(ctx)
		if !isStale(err) {
			break
		}
		if now, found := c.Records.Named(name); found && now.ResourceVersion != r.record.ResourceVersion {
			err = queue.ErrOvertaken
		}
	}
	return err
}
