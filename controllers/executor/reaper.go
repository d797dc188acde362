package executor

import (
	"cmp"
	"context"
	"math"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/fission-tenancy/fission-tenancy/controllers/fissionapi"
	"github.com/fission-tenancy/fission-tenancy/internal/logging"
)

const (
	reapTimeout = 30 * time.Second
	reapJitter  = 0.1
)

// Use marks a specialised pod, or a function's Deployment, as busy until done
// is called; its idle time counts from then. Call it around every request. It
// returns false, and a done that does nothing, if the workload is being reaped
// or deleted, or its namespace is not followed: pick another, or try again.
func (e *Executor) Use(workload metav1.Object) (done func(), ok bool) {
	reaper := e.reaperOf(workload.GetNamespace())
	if reaper == nil || going(workload) {
		return func() {}, false
	}
	return reaper.use(workload.GetUID())
}

// reaper deletes one namespace's idle specialised pods, and scales its idle
// Deployments down. Each tenant has its own, so a slow one delays no other.
type reaper struct {
	executor  *Executor
	namespace string
	cancel    context.CancelFunc
	done      chan struct{}

	mu     sync.Mutex
	usages map[types.UID]*usage
}

type usage struct {
	requests  int
	idleSince time.Time
	// claimed means that the reaper or the cleanup has chosen the workload, and no request may.
	claimed bool
}

func startReaper(ctx context.Context, executor *Executor, namespace string) *reaper {
	ctx, cancel := context.WithCancel(context.WithoutCancel(ctx))
	r := &reaper{executor: executor, namespace: namespace, cancel: cancel, done: make(chan struct{}), usages: map[types.UID]*usage{}}
	go func() {
		defer close(r.done)
		wait.JitterUntilWithContext(ctx, r.reap, executor.config.ReapInterval, reapJitter, true)
	}()
	return r
}

func (r *reaper) stop() {
	r.cancel()
	<-r.done
}

func (r *reaper) use(uid types.UID) (done func(), ok bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	usage := r.usageOf(uid)
	if usage.claimed {
		return func() {}, false
	}
	usage.requests++
	return sync.OnceFunc(func() {
		r.mu.Lock()
		defer r.mu.Unlock()
		usage.requests--
		usage.idleSince = time.Now()
	}), true
}

// usageOf starts a workload's clock at first sight, so that an adopted one gets its whole timeout. The caller holds mu.
func (r *reaper) usageOf(uid types.UID) *usage {
	if r.usages[uid] == nil {
		r.usages[uid] = &usage{idleSince: time.Now()}
	}
	return r.usages[uid]
}

func (r *reaper) reap(ctx context.Context) {
	if r.executor.checkTenant(r.namespace) != nil {
		r.forgetAllBut(nil) // Should it be a tenant again, the clocks start afresh.
		return
	}
	writeCtx, cancel := context.WithTimeout(ctx, reapTimeout)
	defer cancel()
	owners := r.executor.cachedOwners(r.namespace)
	err := forEach(r.claimIdle(owners), func(w workload) error {
		if specialised(w) {
			return r.deleteClaimed(writeCtx, w)
		}
		defer r.unclaim(w)
		return w.scale(writeCtx, minScale(owners.functionOf(w)))
	})
	if err != nil && ctx.Err() == nil {
		logging.FromContext(ctx).Error(err, "Cannot reap idle workloads, will retry", "namespace", r.namespace)
	}
}

func (r *reaper) claimIdle(owners owners) []workload {
	workloads := r.executor.workloads(r.namespace)
	present := sets.New[types.UID]()
	for _, w := range workloads {
		present.Insert(w.GetUID())
	}
	r.forgetAllBut(present)

	r.mu.Lock()
	defer r.mu.Unlock()
	// pods counts each function's specialised pods that still serve.
	pods := map[*fissionapi.Function]int{}
	for _, w := range workloads {
		if specialised(w) && !going(w) && !r.usageOf(w.GetUID()).claimed && !owners.stale(w) {
			pods[owners.functionOf(w)]++
		}
	}
	var idle []workload
	for _, w := range workloads {
		function := owners.functionOf(w)
		if !r.isIdle(w, owners) {
			continue
		}
		if specialised(w) && function != nil && !owners.stale(w) {
			if pods[function] <= function.Spec.RetainPods {
				continue
			}
			pods[function]--
		}
		r.usageOf(w.GetUID()).claimed = true
		idle = append(idle, w)
	}
	return idle
}

// isIdle is called with mu held.
func (r *reaper) isIdle(w workload, owners owners) bool {
	usage := r.usageOf(w.GetUID())
	// Only this instance's requests are known here.
	if instanceOf(w) != r.executor.config.InstanceID || !owners.reapable(w) {
		usage.idleSince = time.Now()
		return false
	}
	return !usage.claimed && usage.requests == 0 && time.Since(usage.idleSince) >= r.idleTimeout(w, owners.functionOf(w))
}

func (r *reaper) idleTimeout(w workload, function *fissionapi.Function) time.Duration {
	if function != nil && function.Spec.IdleTimeout != nil {
		return time.Duration(min(max(*function.Spec.IdleTimeout, 0), math.MaxInt32)) * time.Second
	}
	if typeOf(w) == Container {
		return cmp.Or(r.executor.config.IdleTimeout, time.Minute)
	}
	return cmp.Or(r.executor.config.IdleTimeout, 2*time.Minute)
}

// claimUnused keeps requests from a workload, unless it has some.
func (r *reaper) claimUnused(w workload) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	usage := r.usageOf(w.GetUID())
	if usage.requests > 0 {
		return false
	}
	usage.claimed = true
	return true
}

func (r *reaper) deleteClaimed(ctx context.Context, w workload) error {
	err := w.delete(ctx)
	if err != nil {
		r.unclaim(w)
	}
	return err
}

func (r *reaper) unclaim(w workload) {
	r.mu.Lock()
	defer r.mu.Unlock()
	usage := r.usageOf(w.GetUID())
	usage.claimed, usage.idleSince = false, time.Now()
}

// forgetAllBut keeps what is in use too: the cache may not show a new pod yet.
func (r *reaper) forgetAllBut(present sets.Set[types.UID]) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for uid, usage := range r.usages {
		if usage.requests == 0 && !present.Has(uid) {
			delete(r.usages, uid)
		}
	}
}
