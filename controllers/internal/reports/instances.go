// Package reports folds what components in other processes say into a tenant's conditions.
package reports

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	coordinationinformers "k8s.io/client-go/informers/coordination/v1"
	"k8s.io/utils/ptr"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
)

// live gives the components of each process that is alive.
type live map[string][]string

// Instances knows which reporting processes are alive, by their Leases. It goes
// by when it saw a Lease change, since the clocks of two machines differ.
type Instances struct {
	leases   *watch.Cache[*coordinationv1.Lease]
	onChange func()

	mu      sync.Mutex
	renewed map[string]renewal // by namespace and name
	alive   live
	// missing holds when a report was first seen with no process behind it.
	missing map[string]time.Time
	expiry  *time.Timer
}

type renewal struct {
	version string
	at      time.Time
}

// NewInstances makes an Instances. Its watch starts with the first tenant that needs it.
func NewInstances(c *cluster.Cluster) *Instances {
	i := &Instances{onChange: c.Wake.All, missing: map[string]time.Time{}}
	i.leases = watch.New(c.Watches, watch.Source[*coordinationv1.Lease]{
		Resource: "leases", Labels: v1alpha1.LabelReporter + "=true",
		Informer: watch.Namespaced(coordinationinformers.NewFilteredLeaseInformer, c.Watching.Kube, metav1.NamespaceAll),
	})
	i.leases.OnChange(func(string) { i.changed() })
	return i
}

func (i *Instances) current(ctx context.Context) (live, error) {
	if err := i.leases.Sync(ctx); err != nil {
		return nil, err
	}
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.alive == nil {
		i.alive = i.count()
	}
	return i.alive, nil
}

func (i *Instances) changed() {
	i.mu.Lock()
	defer i.mu.Unlock()
	if i.alive == nil {
		return
	}
	if next := i.count(); !maps.EqualFunc(next, i.alive, slices.Equal) {
		i.alive = next
		i.onChange()
	}
}

// count reads the Leases, and sets the timer for the next of them to expire.
func (i *Instances) count() live {
	alive, renewed, soonest := live{}, map[string]renewal{}, time.Duration(0)
	for _, lease := range i.leases.All() {
		key := lease.Namespace + "/" + lease.Name
		renewed[key] = i.lastRenewal(key, lease)
		holder := ptr.Deref(lease.Spec.HolderIdentity, "")
		left := duration(lease) - time.Since(renewed[key].at)
		if holder == "" || left <= 0 {
			continue
		}
		alive[holder] = slices.Sorted(slices.Values(append(alive[holder], strings.Split(lease.Annotations[v1alpha1.AnnotationComponents], ",")...)))
		delete(i.missing, holder)
		if soonest == 0 || left < soonest {
			soonest = left
		}
	}
	i.renewed = renewed
	if i.stopTimer(); soonest > 0 {
		i.expiry = time.AfterFunc(soonest, i.changed)
	}
	return alive
}

func duration(lease *coordinationv1.Lease) time.Duration {
	return time.Duration(ptr.Deref(lease.Spec.LeaseDurationSeconds, 0)) * time.Second
}

func (i *Instances) lastRenewal(key string, lease *coordinationv1.Lease) renewal {
	last, seen := i.renewed[key]
	switch stamp := lease.Spec.RenewTime; {
	case seen && last.version == lease.ResourceVersion:
		return last
	case !seen && stamp != nil && time.Since(stamp.Time) > duration(lease)+timing.ReporterClockSkew:
		return renewal{lease.ResourceVersion, stamp.Time}
	default:
		return renewal{lease.ResourceVersion, time.Now()}
	}
}

// graceLeft is how long the reports of a process that is not alive are still kept.
func (i *Instances) graceLeft(instance string) time.Duration {
	i.mu.Lock()
	defer i.mu.Unlock()
	if _, known := i.missing[instance]; !known {
		maps.DeleteFunc(i.missing, func(_ string, since time.Time) bool { return time.Since(since) > time.Hour })
		i.missing[instance] = time.Now()
	}
	return timing.ReportGrace - time.Since(i.missing[instance])
}

// Stop stops following expiries.
func (i *Instances) Stop() {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.alive = nil
	i.stopTimer()
}

func (i *Instances) stopTimer() {
	if i.expiry != nil {
		i.expiry.Stop()
	}
}
