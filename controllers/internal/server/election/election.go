// Package election lets one replica at a time write, by holding a Lease.
package election

import (
	"context"
	"errors"
	"fmt"
	"os"
	"sync"
	"time"

	"github.com/go-logr/logr"
	"go.uber.org/zap"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/rand"
	coordinationv1client "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/tools/leaderelection"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
)

// LeaseName is the name of the Lease, in the controller's namespace.
const LeaseName = "tenant-controller"

const (
	// leaseDuration is how long a standby waits for a leader that has gone silent.
	leaseDuration = 15 * time.Second
	// renewDeadline is how long a leader works on without a renewal. The rest of
	// leaseDuration is the margin for its last requests to end.
	renewDeadline = 10 * time.Second
	// retryPeriod is the pace of renewals. A standby looks every 1 to 2.2 periods.
	retryPeriod = 750 * time.Millisecond
	// requestTimeout lets a renewal that hangs be tried again before renewDeadline.
	requestTimeout = 4 * time.Second
)

// ErrLost is wrapped by the error of a Run that lost the Lease.
var ErrLost = errors.New("lost leadership")

// Elector campaigns for the Lease, once.
type Elector struct {
	lock *lock
	log  *zap.Logger
}

// New returns an Elector for the Lease in namespace. The client should not share
// a rate limit with the workers, or a busy leader could miss its renewals.
func New(client coordinationv1client.LeasesGetter, namespace string, log *zap.Logger) *Elector {
	lease := &resourcelock.LeaseLock{
		LeaseMeta:  metav1.ObjectMeta{Namespace: namespace, Name: LeaseName},
		Client:     client,
		LockConfig: resourcelock.ResourceLockConfig{Identity: newIdentity()},
	}
	log = log.With(zap.String("lease", lease.Describe()), zap.String("identity", lease.Identity()))
	return &Elector{lock: &lock{Interface: lease, log: log}, log: log}
}

// newIdentity names the pod. The suffix tells a restarted container from the one before.
func newIdentity() string {
	host, err := os.Hostname()
	if err != nil {
		host = LeaseName
	}
	return host + "_" + rand.String(8)
}

// Err says why the Lease cannot be read or written. It is nil on a healthy leader or standby.
func (e *Elector) Err() error { return e.lock.err() }

// Run waits for the Lease and calls lead, whose context ends when ctx does or
// the Lease is lost. The Lease is renewed until lead has returned and only then
// released, so no two replicas write at once.
//
// This does not use client-go's ReleaseOnCancel, which tries to release a lost
// Lease before it tells the leader to stop.
func (e *Elector) Run(ctx context.Context, lead func(context.Context)) error {
	term, endTerm := context.WithCancelCause(ctx)
	defer endTerm(nil)
	e.lock.lose = func(cause error) {
		endTerm(fmt.Errorf("%w of Lease %s: %w", ErrLost, e.lock.Describe(), cause))
	}

	won := make(chan struct{})
	stopCampaign, err := e.campaign(ctx, won)
	if err != nil {
		return err
	}
	select {
	case <-term.Done():
	case <-won:
		e.log.Info("Became the leader")
		lead(term)
	}
	outcome := context.Cause(term)
	stopCampaign()
	if errors.Is(outcome, ErrLost) {
		return outcome
	}
	e.release(context.WithoutCancel(ctx))
	return nil
}

// campaign acquires and renews the Lease until stop is called, even after ctx has ended.
func (e *Elector) campaign(ctx context.Context, won chan<- struct{}) (stop func(), err error) {
	elector, err := leaderelection.NewLeaderElector(leaderelection.LeaderElectionConfig{
		Lock:          e.lock,
		LeaseDuration: leaseDuration,
		RenewDeadline: renewDeadline,
		RetryPeriod:   retryPeriod,
		Callbacks: leaderelection.LeaderCallbacks{
			OnStartedLeading: func(context.Context) { close(won) },
			OnStoppedLeading: e.lock.expire,
		},
	})
	if err != nil {
		return nil, fmt.Errorf("set up leader election: %w", err)
	}
	// client-go would log every failed attempt. Err gives the cause to those who log it once.
	ctx, cancel := context.WithCancel(logr.NewContext(context.WithoutCancel(ctx), logr.Discard()))
	var running sync.WaitGroup
	running.Go(func() { elector.Run(ctx) })
	return func() {
		cancel()
		running.Wait()
		e.lock.stopDeadline()
	}, nil
}

func (e *Elector) release(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	switch released, err := e.lock.release(ctx); {
	case err != nil:
		e.log.Warn("Could not release the Lease; a standby takes over when it expires", zap.Error(err))
	case released:
		e.log.Info("Released the Lease")
	}
}
