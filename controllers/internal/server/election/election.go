package election

import (
	"cmp"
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
	"k8s.io/client-go/util/retry"
)

// LeaseName is the name of the Lease, in the controller's namespace.
const LeaseName = "tenant-controller"

const (
	// leaseDuration is how long a standby waits for a leader that has gone silent.
	leaseDuration = 15 * time.Second
	// renewDeadline is how long a leader works on while its renewals fail.
	renewDeadline = 10 * time.Second
	// retryPeriod is the pace of renewals. A standby looks every 1 to 2.2 periods.
	retryPeriod = 750 * time.Millisecond
	// requestTimeout lets a renewal that hangs be tried again before renewDeadline.
	// A standby counts from when a renewal was stored, and the leader from the reply.
	// So this, renewDeadline and two retryPeriods must add up to less than leaseDuration.
	requestTimeout = 3 * time.Second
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
func (e *Elector) Run(ctx context.Context, lead func(context.Context)) error {
	term, endTerm := context.WithCancelCause(ctx)
	defer endTerm(nil)
	e.lock.lose = func(cause error) {
		endTerm(fmt.Errorf("%w of Lease %s: %w", ErrLost, e.lock.Describe(), cause))
	}
	won := make(chan struct{})
	elector, err := leaderelection.NewLeaderElector(leaderelection.LeaderElectionConfig{
		Lock:          e.lock,
		LeaseDuration: leaseDuration,
		RenewDeadline: renewDeadline,
		RetryPeriod:   retryPeriod,
		Callbacks: leaderelection.LeaderCallbacks{
			OnStartedLeading: func(context.Context) { close(won) },
			OnStoppedLeading: func() {
				e.lock.lose(fmt.Errorf("not renewed for %s: %w", renewDeadline, cmp.Or(e.Err(), context.DeadlineExceeded)))
			},
		},
	})
	if err != nil {
		return fmt.Errorf("set up leader election: %w", err)
	}

	// The campaign outlives ctx, to renew the Lease while the workers stop. Its log is
	// dropped, since client-go logs every failed attempt and Err has the cause logged once.
	campaign, endCampaign := context.WithCancel(logr.NewContext(context.WithoutCancel(ctx), logr.Discard()))
	var campaigning sync.WaitGroup
	campaigning.Go(func() { elector.Run(campaign) })
	select {
	case <-term.Done():
	case <-won:
		e.log.Info("Became the leader")
		lead(term)
	}
	outcome := context.Cause(term)
	endCampaign()
	campaigning.Wait()

	if errors.Is(outcome, ErrLost) {
		return outcome
	}
	if elector.IsLeader() {
		e.release(context.WithoutCancel(ctx))
	}
	return nil
}

// release lets a standby take over at once. client-go's ReleaseOnCancel cannot be
// used: it tries to release a lost Lease before it tells the leader to stop, and a
// leader that is cut off would then still be writing when the next one starts.
func (e *Elector) release(ctx context.Context) {
	// A renewal that was under way when the campaign ended can cause a conflict.
	err := retry.RetryOnConflict(retry.DefaultRetry, func() error {
		record, _, err := e.lock.Get(ctx)
		if err != nil || record.HolderIdentity != e.lock.Identity() {
			return err
		}
		record.HolderIdentity, record.LeaseDurationSeconds, record.RenewTime = "", 1, metav1.Now()
		return e.lock.Update(ctx, *record)
	})
	if err != nil {
		e.log.Warn("Could not release the Lease; a standby takes over when it expires", zap.Error(err))
		return
	}
	e.log.Info("Released the Lease")
}
