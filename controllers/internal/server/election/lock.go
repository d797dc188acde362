package election

import (
	"context"
	"fmt"
	"sync"
	"time"

	"go.uber.org/zap"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
	"k8s.io/client-go/util/retry"
)

// lock watches client-go's traffic to the Lease. From it, it learns of a loss
// sooner than client-go tells, and keeps the cause of failing requests.
type lock struct {
	resourcelock.Interface
	log *zap.Logger
	// lose ends the term. Only its first call counts.
	lose func(cause error)

	mu sync.Mutex
	// deadline fires when the last renewal is too old. It is nil until the Lease is won.
	deadline *time.Timer
	// claimed is true once a write was sent. One whose reply was lost may have won the Lease.
	claimed  bool
	seen     resourcelock.LeaderElectionRecord
	readErr  error
	writeErr error
}

func (l *lock) Get(ctx context.Context) (*resourcelock.LeaderElectionRecord, []byte, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	record, raw, err := l.Interface.Get(ctx)

	l.mu.Lock()
	defer l.mu.Unlock()
	l.readErr = err
	if apierrors.IsNotFound(err) {
		l.readErr = nil
	}
	if err == nil {
		l.observe(*record)
	}
	return record, raw, err
}

func (l *lock) observe(record resourcelock.LeaderElectionRecord) {
	previous := l.seen
	l.seen = record
	holder := record.HolderIdentity
	switch {
	case holder == "" || holder == l.Identity():
		return
	case l.deadline != nil:
		l.lose(fmt.Errorf("%q holds it now", holder))
	case holder != previous.HolderIdentity:
		l.log.Info("Standing by", zap.String("leader", holder))
	}
	if !record.RenewTime.Equal(&previous.RenewTime) {
		// Behind a live leader a standby writes no more, so nothing else would clear this.
		l.writeErr = nil
	}
}

func (l *lock) Create(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return l.write(ctx, record, l.Interface.Create)
}

func (l *lock) Update(ctx context.Context, record resourcelock.LeaderElectionRecord) error {
	return l.write(ctx, record, l.Interface.Update)
}

func (l *lock) write(ctx context.Context, record resourcelock.LeaderElectionRecord,
	send func(context.Context, resourcelock.LeaderElectionRecord) error,
) error {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	// Standbys may count from the moment that the server stored it, which is before the reply.
	expiry := time.Now().Add(renewDeadline)
	err := send(ctx, record)

	l.mu.Lock()
	defer l.mu.Unlock()
	l.claimed = true
	switch {
	case apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err):
		l.writeErr = nil
	case err != nil:
		l.writeErr = err
	default:
		l.readErr, l.writeErr = nil, nil
		if l.deadline == nil {
			l.deadline = time.AfterFunc(time.Until(expiry), l.expire)
		} else {
			l.deadline.Reset(time.Until(expiry))
		}
	}
	return err
}

func (l *lock) expire() {
	cause := fmt.Errorf("not renewed for %s", renewDeadline)
	if err := l.err(); err != nil {
		cause = fmt.Errorf("%w: %w", cause, err)
	}
	l.lose(cause)
}

func (l *lock) stopDeadline() {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.deadline != nil {
		l.deadline.Stop()
	}
}

func (l *lock) err() error {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case l.readErr != nil:
		return fmt.Errorf("cannot read Lease %s: %w", l.Describe(), l.readErr)
	case l.writeErr != nil:
		return fmt.Errorf("cannot write Lease %s: %w", l.Describe(), l.writeErr)
	}
	return nil
}

// release clears the holder if the server says that it is this replica. The campaign must have ended.
func (l *lock) release(ctx context.Context) (released bool, err error) {
	if !l.claimed {
		return false, nil
	}
	err = retry.RetryOnConflict(retry.DefaultRetry, func() error {
		record, _, err := l.Interface.Get(ctx)
		if err != nil || record.HolderIdentity != l.Identity() {
			return err
		}
		record.HolderIdentity, record.LeaseDurationSeconds, record.RenewTime = "", 1, metav1.Now()
		err = l.Interface.Update(ctx, *record)
		released = err == nil
		return err
	})
	if apierrors.IsNotFound(err) {
		return false, nil
	}
	return released, err
}
