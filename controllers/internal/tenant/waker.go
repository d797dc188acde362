package tenant

import (
	"math"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/client-go/util/flowcontrol"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cache"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/queue"
)

// A tenant whose objects somebody keeps changing is repaired at this pace, still within a second.
const (
	driftBurst     = 100
	driftPerSecond = 2
	driftDelay     = 500 * time.Millisecond
)

// Waker turns changes into syncs, each as urgent as it deserves. It does nothing on a standby.
type Waker struct {
	records    *cache.Store[*v1alpha1.TenantNamespace]
	work       atomic.Pointer[queue.Queue]
	interrupts interrupts

	mu      sync.Mutex
	drifts  map[string]flowcontrol.PassiveRateLimiter
	askedAt map[string]time.Time
}

// NewWaker makes a Waker.
func NewWaker(records *cache.Store[*v1alpha1.TenantNamespace]) *Waker {
	return &Waker{records: records, drifts: map[string]flowcontrol.PassiveRateLimiter{}, askedAt: map[string]time.Time{}}
}

// attach starts with every record. Those that look settled go last.
func (w *Waker) attach(work *queue.Queue) {
	if w.work.Store(work); work == nil {
		return
	}
	for _, record := range w.records.All() {
		phase := record.Status.Phase
		if seen(record) && (phase == v1alpha1.PhaseActive || phase == v1alpha1.PhaseRemoved) {
			work.Add(record.Name, queue.Resync)
		} else {
			work.Add(record.Name, laneOf(record))
		}
	}
}

func seen(record *v1alpha1.TenantNamespace) bool {
	return record.Status.ObservedGeneration == record.Generation
}

func isLeaving(record *v1alpha1.TenantNamespace) bool {
	return record.DeletionTimestamp != nil || record.Spec.State == v1alpha1.StateOffboarded
}

func laneOf(record *v1alpha1.TenantNamespace) queue.Lane {
	if isLeaving(record) {
		return queue.Bulk
	}
	return queue.Urgent
}

func (w *Waker) add(name string, lane queue.Lane) {
	if work := w.work.Load(); work != nil {
		work.Add(name, lane)
	}
}

// Record is for a change of a record.
func (w *Waker) Record(name string) {
	record, found := w.records.Named(name)
	if !found {
		w.add(name, queue.Resync)
		return
	}
	if !seen(record) && !isLeaving(record) && w.work.Load() != nil {
		w.noteAsked(name)
		// A removal waits its turn: it must know how the writes under way ended.
		w.interrupts.overtake(name, record.Generation)
	}
	w.add(name, laneOf(record))
}

// Drift is for a change that somebody else made to a namespace, or to an object in it.
func (w *Waker) Drift(name string) {
	record, found := w.records.Named(name)
	work := w.work.Load()
	if !found || work == nil {
		return
	}
	lane := laneOf(record)
	if record.Status.Phase == v1alpha1.PhaseActive && lane == queue.Urgent {
		lane = queue.Repair
	}
	if w.allowDrift(name) {
		work.Add(name, lane)
	} else {
		work.AddAfter(name, lane, driftDelay)
	}
}

// Bulk is for a change that nobody waits for, or that reaches many tenants.
func (w *Waker) Bulk(name string) {
	if _, found := w.records.Named(name); found {
		w.add(name, queue.Bulk)
	}
}

// Profile is for a tenant whose profile has changed.
func (w *Waker) Profile(name string) {
	if record, found := w.records.Named(name); found && !isLeaving(record) {
		w.interrupts.overtake(name, math.MaxInt64)
	}
	w.Bulk(name)
}

// All is for a change that concerns every tenant.
func (w *Waker) All() {
	for _, name := range w.records.Groups() {
		w.add(name, queue.Bulk)
	}
}

// resync leaves out the failing tenants, which have their own schedule.
func (w *Waker) resync(failing func(string) bool) {
	w.mu.Lock()
	clear(w.drifts)
	w.mu.Unlock()
	for _, name := range w.records.Groups() {
		if !failing(name) {
			w.add(name, queue.Resync)
		}
	}
}

func (w *Waker) allowDrift(name string) bool {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.drifts[name] == nil {
		w.drifts[name] = flowcontrol.NewTokenBucketPassiveRateLimiter(driftPerSecond, driftBurst)
	}
	return w.drifts[name].TryAccept()
}

// noteAsked keeps a finer time than the API server's timestamps, which are in seconds.
func (w *Waker) noteAsked(name string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if _, noted := w.askedAt[name]; !noted {
		w.askedAt[name] = time.Now()
	}
}

func (w *Waker) takeAskedAt(name string) (time.Time, bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	at, noted := w.askedAt[name]
	delete(w.askedAt, name)
	return at, noted
}
