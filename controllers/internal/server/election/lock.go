package election

import (
	"context"
	"fmt"
	"sync"

	"go.uber.org/zap"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/tools/leaderelection/resourcelock"
)

// lock is client-go's Lease lock, and notes two things that the elector keeps to itself.
//
// One is why a request failed, which readiness must name. The other is that
// somebody else holds the Lease, as after it was deleted or edited. client-go
// would go on leading beside that holder until renewDeadline.
type lock struct {
	resourcelock.Interface
	log *zap.Logger
	// lose ends the term.
	lose func(cause error)

	mu sync.Mutex
	// holder is the last replica that was seen to hold the Lease.
	holder            string
	readErr, writeErr error
}

func (l *lock) Get(ctx context.Context) (*resourcelock.LeaderElectionRecord, []byte, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	record, raw, err := l.Interface.Get(ctx)

	l.mu.Lock()
	defer l.mu.Unlock()
	if l.readErr = err; apierrors.IsNotFound(err) {
		l.readErr = nil
	}
	if err != nil || record.HolderIdentity == "" || record.HolderIdentity == l.holder {
		return record, raw, err
	}
	if l.holder == l.Identity() {
		l.lose(fmt.Errorf("%q holds it now", record.HolderIdentity))
	} else if record.HolderIdentity != l.Identity() {
		l.log.Info("Standing by", zap.String("leader", record.HolderIdentity))
	}
	// Behind a new leader this replica writes no more, so nothing else would clear writeErr.
	l.holder, l.writeErr = record.HolderIdentity, nil
	return record, raw, nil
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
	err := send(ctx, record)

	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case err == nil:
		l.holder, l.readErr, l.writeErr = record.HolderIdentity, nil, nil
	case apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err):
		// Another replica was quicker, which is no fault.
		l.writeErr = nil
	default:
		l.writeErr = err
	}
	return err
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
