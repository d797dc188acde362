package election

import (
	"context"
	"errors"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"
	coordinationv1 "k8s.io/api/coordination/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordinationv1client "k8s.io/client-go/kubernetes/typed/coordination/v1"
)

// store is one Lease with optimistic locking, which client-go's fake lacks.
type store struct {
	mu      sync.Mutex
	lease   *coordinationv1.Lease
	version int
}

func (s *store) put(lease *coordinationv1.Lease) *coordinationv1.Lease {
	s.version++
	s.lease = lease.DeepCopy()
	s.lease.ResourceVersion = strconv.Itoa(s.version)
	return s.lease.DeepCopy()
}

func (s *store) holder() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return *s.lease.Spec.HolderIdentity
}

// replica is an Elector with a connection of its own, which a test can break.
type replica struct {
	coordinationv1client.LeaseInterface
	*Elector
	store               *store
	hang, refuseUpdates atomic.Bool
	// lastReplyIsSlow has the next request stored at once and answered late, and all later ones hang.
	lastReplyIsSlow atomic.Bool
	leading         atomic.Bool
	stop            context.CancelFunc
	done            chan error
}

var leases = coordinationv1.Resource("leases")

func (r *replica) Leases(string) coordinationv1client.LeaseInterface { return r }

func (r *replica) request(ctx context.Context, serve func(*store) (*coordinationv1.Lease, error)) (*coordinationv1.Lease, error) {
	if r.hang.Load() {
		<-ctx.Done()
		return nil, ctx.Err()
	}
	if r.lastReplyIsSlow.Load() {
		r.hang.Store(true)
		defer time.Sleep(requestTimeout - time.Millisecond)
	}
	r.store.mu.Lock()
	defer r.store.mu.Unlock()
	return serve(r.store)
}

func (r *replica) Get(ctx context.Context, name string, _ metav1.GetOptions) (*coordinationv1.Lease, error) {
	return r.request(ctx, func(s *store) (*coordinationv1.Lease, error) {
		if s.lease == nil {
			return nil, apierrors.NewNotFound(leases, name)
		}
		return s.lease.DeepCopy(), nil
	})
}

func (r *replica) Create(ctx context.Context, lease *coordinationv1.Lease, _ metav1.CreateOptions) (*coordinationv1.Lease, error) {
	return r.request(ctx, func(s *store) (*coordinationv1.Lease, error) {
		if s.lease != nil {
			return nil, apierrors.NewAlreadyExists(leases, lease.Name)
		}
		return s.put(lease), nil
	})
}

func (r *replica) Update(ctx context.Context, lease *coordinationv1.Lease, _ metav1.UpdateOptions) (*coordinationv1.Lease, error) {
	return r.request(ctx, func(s *store) (*coordinationv1.Lease, error) {
		if r.refuseUpdates.Load() {
			return nil, apierrors.NewForbidden(leases, lease.Name, errors.New("no right to update"))
		}
		if lease.ResourceVersion != s.lease.ResourceVersion {
			return nil, apierrors.NewConflict(leases, lease.Name, errors.New("stale"))
		}
		return s.put(lease), nil
	})
}

// start runs a replica whose workers take drain to stop.
func start(t *testing.T, s *store, drain time.Duration) *replica {
	r := &replica{store: s, done: make(chan error, 1)}
	r.Elector = New(r, "fission-tenancy", zap.NewNop())
	ctx, stop := context.WithCancel(t.Context())
	r.stop = stop
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	running.Go(func() {
		r.done <- r.Run(ctx, func(ctx context.Context) {
			r.leading.Store(true)
			<-ctx.Done()
			time.Sleep(drain)
			r.leading.Store(false)
		})
	})
	synctest.Wait()
	return r
}

// pass moves the fake clock of a synctest bubble.
func pass(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func TestLeaseIsHeldUntilTheWorkersHaveStopped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &store{}
		leader, standby := start(t, s, 2*leaseDuration), start(t, s, 0)
		leader.stop()
		pass(2*leaseDuration - time.Second)
		if !leader.leading.Load() || standby.leading.Load() {
			t.Fatal("the Lease changed hands while the leader's workers ran")
		}
		if err := <-leader.done; err != nil {
			t.Fatal(err)
		}
		pass(2 * time.Second)
		if !standby.leading.Load() {
			t.Error("the standby did not take over within 2 s of the release")
		}
	})
}

func TestStandbyLeavesTheLeaseAloneOnExit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &store{}
		leader, standby := start(t, s, 0), start(t, s, 0)
		standby.stop()
		if err := <-standby.done; err != nil || s.holder() != leader.lock.Identity() {
			t.Errorf("the standby returned %v and left the holder %q", err, s.holder())
		}
	})
}

func TestCutOffLeaderStopsBeforeTheStandbyStarts(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &store{}
		leader, standby := start(t, s, 0), start(t, s, 0)
		leader.hang.Store(true)
		pass(retryPeriod + renewDeadline)
		if leader.leading.Load() || standby.leading.Load() {
			t.Fatalf("at the renew deadline: leader leads %v, standby leads %v", leader.leading.Load(), standby.leading.Load())
		}
		if err := <-leader.done; !errors.Is(err, ErrLost) || !strings.Contains(err.Error(), "deadline exceeded") {
			t.Errorf("got %v, want a loss with its cause", err)
		}
		pass(leaseDuration)
		if !standby.leading.Load() {
			t.Error("the standby did not take over an expired Lease")
		}
	})
}

func TestASlowLastRenewalMakesNoTwoLeaders(t *testing.T) {
	// The Lease shows its time in whole seconds, so it matters which renewal is the last.
	for renewals := range 4 {
		synctest.Test(t, func(t *testing.T) {
			s := &store{}
			leader, standby := start(t, s, 0), start(t, s, 0)
			pass(time.Duration(renewals) * retryPeriod)
			leader.lastReplyIsSlow.Store(true)
			for !standby.leading.Load() {
				pass(10 * time.Millisecond)
			}
			if leader.leading.Load() {
				t.Errorf("after %d renewals, both replicas lead", renewals)
			}
		})
	}
}

func TestShortOutageKeepsTheLeader(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		leader := start(t, &store{}, 0)
		leader.hang.Store(true)
		pass(renewDeadline / 2)
		if leader.Err() == nil {
			t.Error("Err is nil during the outage")
		}
		leader.hang.Store(false)
		pass(leaseDuration)
		if !leader.leading.Load() || leader.Err() != nil {
			t.Errorf("after the outage: leads %v, Err %v", leader.leading.Load(), leader.Err())
		}
	})
}

func TestLeaderStopsAtItsNextRenewalWhenAnotherHoldsTheLease(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &store{}
		leader := start(t, s, 0)
		s.mu.Lock()
		s.lease.Spec.HolderIdentity = new("other")
		s.put(s.lease)
		s.mu.Unlock()
		pass(retryPeriod)
		if leader.leading.Load() {
			t.Fatal("the leader works on")
		}
		if err := <-leader.done; !errors.Is(err, ErrLost) || s.holder() != "other" {
			t.Errorf("got %v and the holder %q", err, s.holder())
		}
	})
}

func TestRefusedClaimShowsUntilAnotherReplicaLeads(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := &store{}
		leader, standby := start(t, s, 0), start(t, s, 0)
		standby.refuseUpdates.Store(true)
		leader.stop()
		pass(leaseDuration)
		if err := standby.Err(); !apierrors.IsForbidden(err) {
			t.Fatalf("got %v, want the refusal", err)
		}
		start(t, s, 0)
		pass(leaseDuration)
		if err := standby.Err(); err != nil {
			t.Errorf("behind a live leader: %v", err)
		}
	})
}
