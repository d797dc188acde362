// Package enrollment keeps a record for every namespace that its label or the static list asks for.
package enrollment

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"go.uber.org/zap"
	corev1 "k8s.io/api/core/v1"
	typedcorev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/util/workqueue"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cache"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/events"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/queue"
	tenancyclient "github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned/typed/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
)

// Options configures an Enrollment.
type Options struct {
	Log     *zap.Logger
	Metrics workqueue.MetricsProvider
	Events  *events.Recorder

	RecordClient    tenancyclient.TenantNamespaceInterface
	NamespaceClient typedcorev1.NamespaceInterface
	Records         *cache.Store[*v1alpha1.TenantNamespace]
	Namespaces      *cache.Store[*corev1.Namespace]
	// Wake hears of what enrollment wrote or read live, which the caches then do not announce.
	Wake func(tenant string)

	FissionNamespace, OwnNamespace string
	// Static is nil where no list was given, which offboards nobody.
	Static        []string
	Strategy      v1alpha1.RemovalStrategy
	Retention     time.Duration
	RetryInterval time.Duration
	Workers       int
	Pace          time.Duration
}

// Enrollment makes, offboards and prunes enrolled records. It never edits a declared one.
type Enrollment struct {
	options Options
	work    atomic.Pointer[queue.Queue]
	// owed holds the namespace UID of each record that was let go untouched because it is to be made again.
	owed sync.Map
}

// New makes an Enrollment. Call it before the caches start.
func New(options Options) *Enrollment {
	options.Static = slices.Clone(options.Static)
	slices.Sort(options.Static)
	e := &Enrollment{options: options}
	options.Records.OnChange(e.wake)
	options.Records.OnWrite(e.wake)
	options.Namespaces.OnChange(e.wake)
	options.Namespaces.OnWrite(e.wake)
	return e
}

func (e *Enrollment) wake(name string) {
	if work := e.work.Load(); work != nil {
		work.Add(name, queue.Urgent)
	}
}

// Run enrolls until ctx ends. The caches must have synced.
func (e *Enrollment) Run(ctx context.Context) {
	work := queue.New(queue.Options{
		Name: "enrollment", Workers: e.options.Workers, MaxBackoff: e.options.RetryInterval, Pace: e.options.Pace, Metrics: e.options.Metrics,
		Done: func(name string, err error) {
			if err != nil {
				e.options.Log.Warn("Cannot enroll a namespace, and will retry", zap.String("namespace", name), zap.Error(err))
			}
		},
	})
	e.work.Store(work)
	defer e.work.Store(nil)
	for _, name := range slices.Concat(e.options.Static, e.options.Namespaces.Groups(), e.options.Records.Groups()) {
		work.Add(name, queue.Resync)
	}
	work.Run(ctx, func(ctx context.Context, name string, _ queue.Lane) error { return e.sync(ctx, work, name) })
}

// source says what asks for a tenant, if anything. The namespace may be nil.
func (e *Enrollment) source(name string, namespace *corev1.Namespace) string {
	if _, listed := slices.BinarySearch(e.options.Static, name); listed {
		return v1alpha1.SourceStatic
	}
	if namespace != nil {
		if managed, _ := marks.Managed(namespace); managed {
			return v1alpha1.SourceLabel
		}
	}
	return ""
}

// Drops says whether a record is an enrolled one that nothing asks for any more.
func (e *Enrollment) Drops(record *v1alpha1.TenantNamespace, namespace *corev1.Namespace) bool {
	listUnknown := record.Labels[v1alpha1.LabelSource] == v1alpha1.SourceStatic && e.options.Static == nil
	return marks.Enrolled(record) && !listUnknown && !record.Spec.DeletionProtection && e.source(record.Name, namespace) == ""
}

// Reclaim says whether a deleted record will be made again, so that nothing is to be
// torn down. That is a promise: if the label goes first, the new record is an offboarded one.
func (e *Enrollment) Reclaim(namespace *corev1.Namespace) bool {
	if e.source(namespace.Name, namespace) == "" {
		e.owed.Delete(namespace.Name)
		return false
	}
	e.owed.Store(namespace.Name, namespace.UID)
	return true
}
