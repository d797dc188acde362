package cluster

import (
	"sync"
	"time"

	"k8s.io/client-go/util/workqueue"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/queue"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
)

// promptRepairs is how many changes to one tenant's objects between two resyncs are answered at once.
const promptRepairs = 100

// Waker turns changes into syncs of tenants, each as urgent as it deserves. It does nothing on a standby.
type Waker struct {
	// Queue is the queue of tenants.
	Queue *queue.Lanes

	tenants *watch.Cache[*v1alpha1.TenantNamespace]
	drifts  workqueue.TypedRateLimiter[string]
	// reconfigured has the tenants for which something beyond their own spec has changed since their last sync began.
	reconfigured sync.Map
	// askedAt holds when a tenant was first seen to wait. The API server's timestamps are only in seconds.
	askedAt sync.Map
	onAll   []func()
}

func newWaker(work *queue.Lanes, tenants *watch.Cache[*v1alpha1.TenantNamespace]) *Waker {
	return &Waker{Queue: work, tenants: tenants, drifts: workqueue.NewTypedItemFastSlowRateLimiter[string](0, timing.ContestedRepair, promptRepairs)}
}

// LaneOf gives the lane of a tenant's own work. Nobody waits for an offboarding as they do for a new tenant.
func LaneOf(tenant *v1alpha1.TenantNamespace) queue.Lane {
	if standing.Leaving(tenant) {
		return queue.Bulk
	}
	return queue.Urgent
}

// Tenant is for a change of a TenantNamespace.
func (w *Waker) Tenant(name string) {
	tenant, found := w.tenants.Named(name)
	if !found {
		w.Queue.Add(name, queue.Bulk)
		return
	}
	if !standing.Current(tenant) && !standing.Leaving(tenant) && w.Queue.Running() {
		w.askedAt.LoadOrStore(name, time.Now())
	}
	w.Queue.Add(name, LaneOf(tenant))
}

// Drift is for a change that somebody else made to a namespace, or to an object in it.
func (w *Waker) Drift(name string) {
	tenant, found := w.tenants.Named(name)
	if !found || !w.Queue.Running() {
		return
	}
	lane := LaneOf(tenant)
	if w.Queue.Failures(name) > 0 || tenant.Status.Phase == v1alpha1.PhaseFailed {
		// Its sync may hang as the last one did, and must not take the workers of new and edited tenants.
		lane = queue.Bulk
	}
	w.Queue.AddAfter(name, lane, w.drifts.When(name))
}

// Bulk is for a change that nobody waits for.
func (w *Waker) Bulk(name string) {
	if _, found := w.tenants.Named(name); found {
		w.Queue.Add(name, queue.Bulk)
	}
}

// Reconfigured is for a change of what a tenant should have that leaves its own spec alone, such
// as an edit of its profile. The writes that follow count as no drift.
func (w *Waker) Reconfigured(name string) {
	if _, found := w.tenants.Named(name); found && w.Queue.Running() {
		w.reconfigured.Store(name, struct{}{})
		w.Queue.Add(name, queue.Bulk)
	}
}

// All is Reconfigured for every tenant.
func (w *Waker) All() {
	for _, notify := range w.onAll {
		notify()
	}
	for _, tenant := range w.tenants.All() {
		w.Reconfigured(tenant.Name)
	}
}

// OnAll has All call notify too, as it does for each change of Fission or of its master key. Call it before the Watches run.
func (w *Waker) OnAll(notify func()) { w.onAll = append(w.onAll, notify) }

// Resync is for the periodic check of a tenant. It leaves a failing one to its own schedule.
func (w *Waker) Resync(name string) {
	w.drifts.Forget(name)
	if w.Queue.Failures(name) == 0 {
		w.Queue.Add(name, queue.Bulk)
	}
}

// TakeReconfigured says whether Reconfigured was called for a tenant since the last call of this.
func (w *Waker) TakeReconfigured(name string) bool {
	_, reconfigured := w.reconfigured.LoadAndDelete(name)
	return reconfigured
}

// TakeAskedAt returns when a tenant began to wait for its edit to take effect, and forgets it.
func (w *Waker) TakeAskedAt(name string) (time.Time, bool) {
	if at, noted := w.askedAt.LoadAndDelete(name); noted {
		return at.(time.Time), true
	}
	return time.Time{}, false
}

// Forget drops what is remembered of a tenant that is gone.
func (w *Waker) Forget(name string) {
	w.drifts.Forget(name)
	w.reconfigured.Delete(name)
	w.askedAt.Delete(name)
}

// IsReconfigured is TakeReconfigured without the taking.
func (w *Waker) IsReconfigured(name string) bool {
	_, reconfigured := w.reconfigured.Load(name)
	return reconfigured
}
