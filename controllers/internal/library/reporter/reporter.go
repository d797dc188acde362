package reporter

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"go.uber.org/zap"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/kubernetes"
	coordinationv1 "k8s.io/client-go/kubernetes/typed/coordination/v1"
	"k8s.io/client-go/util/workqueue"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	v1alpha1ac "github.com/fission-tenancy/fission-tenancy/generated/applyconfiguration/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned"
)

const (
	workers      = 8
	writeTimeout = 10 * time.Second
	firstRetry   = 50 * time.Millisecond
	// gathering is how long a result waits for the other subscribers', so that they share a write.
	gathering = 500 * time.Millisecond
	// repeatInterval spaces the writes of a report that somebody keeps removing.
	repeatInterval = time.Second
)

// View is what the process has to say about one TenantNamespace.
type View struct {
	// Tenant is as cached, or nil where there is none.
	Tenant *v1alpha1.TenantNamespace
	// Reports are the entries that the TenantNamespace should hold, without their Instance.
	Reports []v1alpha1.Report
	// Undecided names the components with no result yet. Their entries stay as they are.
	Undecided []string
	// OnlyCorrect means that nobody waits for an entry that is not there.
	OnlyCorrect bool
}

// Options configure a Reporter. Every field is required.
type Options struct {
	Kube                         kubernetes.Interface
	Tenancy                      versioned.Interface
	Logger                       *zap.Logger
	Instance, LeaseNamespace     string
	Components                   []string
	LeaseDuration, RetryInterval time.Duration
	View                         func(namespace string) View
}

// Reporter keeps the reports of one instance right.
type Reporter struct {
	options Options
	leases  coordinationv1.LeaseInterface
	queue   workqueue.TypedRateLimitingInterface[string]

	mu        sync.Mutex
	heldUntil time.Time
	withheld  sets.Set[string]
	written   map[string]write
}

// write is the last write to a TenantNamespace, which the cache may not show yet.
type write struct {
	reports         []v1alpha1.Report
	resourceVersion string
	at              time.Time
}

// New returns a Reporter, which must be Run.
func New(options Options) *Reporter {
	return &Reporter{
		options:  options,
		leases:   options.Kube.CoordinationV1().Leases(options.LeaseNamespace),
		queue:    workqueue.NewTypedRateLimitingQueue(workqueue.NewTypedItemExponentialFailureRateLimiter[string](firstRetry, options.RetryInterval)),
		withheld: sets.New[string](),
		written:  map[string]write{},
	}
}

// Changed has a TenantNamespace's reports checked: at once if every subscriber has a result, else soon.
func (r *Reporter) Changed(namespace string) {
	if len(r.options.View(namespace).Undecided) > 0 {
		r.queue.AddAfter(namespace, gathering)
	} else {
		r.queue.Add(namespace)
	}
}

// Run reports until ctx ends, and then deletes the Lease.
func (r *Reporter) Run(ctx context.Context) {
	context.AfterFunc(ctx, r.queue.ShutDown)
	var running sync.WaitGroup
	running.Go(func() { r.holdLease(ctx) })
	running.Go(func() { r.sweep(ctx) })
	for range workers {
		running.Go(func() {
			for ctx.Err() == nil {
				r.work(ctx)
			}
		})
	}
	running.Wait()
	r.release(ctx)
}

func (r *Reporter) work(ctx context.Context) {
	namespace, shutDown := r.queue.Get()
	if shutDown {
		return
	}
	defer r.queue.Done(namespace)
	if err := r.sync(ctx, namespace); err == nil {
		r.queue.Forget(namespace)
	} else if ctx.Err() == nil {
		r.options.Logger.Warn("Cannot report, will retry", zap.String("namespace", namespace), zap.Error(err))
		r.queue.AddRateLimited(namespace)
	}
}

func (r *Reporter) sync(ctx context.Context, namespace string) error {
	view := r.options.View(namespace)
	r.mu.Lock()
	last := r.written[namespace]
	if view.Tenant == nil {
		delete(r.written, namespace)
		r.withheld.Delete(namespace)
	}
	r.mu.Unlock()
	if view.Tenant == nil {
		return nil
	}
	stored := r.stored(view.Tenant, last)
	wanted := r.wanted(view, stored)
	if slices.Equal(stored, wanted) || r.withhold(namespace) {
		return nil
	}
	if pause := repeatInterval - time.Since(last.at); pause > 0 && slices.Equal(last.reports, wanted) {
		r.queue.AddAfter(namespace, pause)
		return nil
	}
	return r.apply(ctx, view.Tenant, wanted)
}

// stored returns this instance's entries as the API server has them.
func (r *Reporter) stored(tenant *v1alpha1.TenantNamespace, last write) []v1alpha1.Report {
	if order, err := resourceversion.CompareResourceVersion(tenant.ResourceVersion, last.resourceVersion); err == nil && order < 0 {
		return last.reports
	}
	own := slices.DeleteFunc(slices.Clone(tenant.Status.Reports), func(report v1alpha1.Report) bool { return report.Instance != r.options.Instance })
	return sorted(own)
}

func (r *Reporter) wanted(view View, stored []v1alpha1.Report) []v1alpha1.Report {
	if view.OnlyCorrect && len(stored) == 0 {
		return nil
	}
	wanted := slices.Clone(view.Reports)
	for i := range wanted {
		wanted[i].Instance = r.options.Instance
	}
	for _, report := range stored {
		if slices.Contains(view.Undecided, report.Component) {
			wanted = append(wanted, report)
		}
	}
	return sorted(wanted)
}

func sorted(reports []v1alpha1.Report) []v1alpha1.Report {
	slices.SortFunc(reports, func(a, b v1alpha1.Report) int { return strings.Compare(a.Component, b.Component) })
	return reports
}

func (r *Reporter) apply(ctx context.Context, tenant *v1alpha1.TenantNamespace, reports []v1alpha1.Report) error {
	ctx, cancel := context.WithTimeout(ctx, writeTimeout)
	defer cancel()
	applied, err := r.options.Tenancy.TenancyV1alpha1().TenantNamespaces().ApplyStatus(ctx, configuration(tenant, reports), r.applyOptions())
	if apierrors.IsNotFound(err) {
		return nil
	}
	if err != nil {
		return err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.written[tenant.Name] = write{reports: reports, resourceVersion: applied.ResourceVersion, at: time.Now()}
	return nil
}

// configuration names nothing but the reports, so that their field manager goes when they do.
func configuration(tenant *v1alpha1.TenantNamespace, reports []v1alpha1.Report) *v1alpha1ac.TenantNamespaceApplyConfiguration {
	configuration := v1alpha1ac.TenantNamespace(tenant.Name).WithUID(tenant.UID)
	if len(reports) == 0 {
		return configuration
	}
	status := v1alpha1ac.TenantNamespaceStatus()
	for _, report := range reports {
		entry := v1alpha1ac.Report().WithComponent(report.Component).WithInstance(report.Instance).
			WithState(report.State).WithObservedGeneration(report.ObservedGeneration)
		if report.NamespaceUID != "" {
			entry.WithNamespaceUID(report.NamespaceUID)
		}
		if report.Message != "" {
			entry.WithMessage(report.Message)
		}
		status.WithReports(entry)
	}
	return configuration.WithStatus(status)
}

func (r *Reporter) applyOptions() metav1.ApplyOptions {
	return metav1.ApplyOptions{FieldManager: "reporter-" + r.options.Instance, Force: true}
}
