package testenv

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	tenancyclient "github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned/typed/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/invariant"
)

// statusWatcher checks every version of every TenantNamespace. It outlasts restarts of
// the API server, and waits for a CRD that is missing.
type statusWatcher struct {
	tenants tenancyclient.TenantNamespaceInterface
	running bool
	version string
	ignored sync.Map // Of names.

	mu      sync.Mutex
	history map[string][]v1alpha1.TenantNamespaceStatus
	broken  map[string]error
}

// IgnoreStatus exempts one TenantNamespace from the check of statuses, for a test that writes its own.
func (e *Env) IgnoreStatus(name string) { e.statuses.ignored.Store(name, true) }

// History returns the status of every version seen so far of the TenantNamespaces of one
// name, oldest first. It may trail the API server by a moment.
func (e *Env) History(name string) []v1alpha1.TenantNamespaceStatus {
	e.statuses.mu.Lock()
	defer e.statuses.mu.Unlock()
	return append([]v1alpha1.TenantNamespaceStatus(nil), e.statuses.history[name]...)
}

func (w *statusWatcher) start(t testing.TB) {
	w.running, w.history, w.broken = true, map[string][]v1alpha1.TenantNamespaceStatus{}, map[string]error{}
	ctx, cancel := context.WithCancel(context.Background())
	var group sync.WaitGroup
	group.Go(func() { wait.UntilWithContext(ctx, w.watch, 100*time.Millisecond) })
	t.Cleanup(func() {
		cancel()
		group.Wait()
		for _, err := range w.broken {
			t.Error(err)
		}
	})
}

func (w *statusWatcher) watch(ctx context.Context) {
	// With etcd 3.4, a watch that names no version times out. "0" starts from the server's cache.
	events, err := w.tenants.Watch(ctx, metav1.ListOptions{ResourceVersion: cmp.Or(w.version, "0")})
	if err != nil {
		if apierrors.IsResourceExpired(err) {
			w.version = ""
		}
		return
	}
	defer events.Stop()
	for event := range events.ResultChan() {
		tenant, ok := event.Object.(*v1alpha1.TenantNamespace)
		if !ok {
			w.version = ""
			return
		}
		w.version = tenant.ResourceVersion
		w.record(tenant)
	}
}

func (w *statusWatcher) record(tenant *v1alpha1.TenantNamespace) {
	err := w.check(tenant)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.history[tenant.Name] = append(w.history[tenant.Name], tenant.Status)
	if err != nil && w.broken[tenant.Name] == nil {
		w.broken[tenant.Name] = err
	}
}

func (w *statusWatcher) check(tenant *v1alpha1.TenantNamespace) error {
	if _, ignored := w.ignored.Load(tenant.Name); ignored || !w.running {
		return nil
	}
	if err := invariant.Check(tenant); err != nil {
		return fmt.Errorf("a status breaks the invariants: %w\n%s", err, Describe(tenant))
	}
	return nil
}

// Describe prints a TenantNamespace's status for a failure message.
func Describe(tenant *v1alpha1.TenantNamespace) string {
	var text strings.Builder
	status := tenant.Status
	fmt.Fprintf(&text, "%s is %s (%s) at generation %d of %d, deleting=%t: %s", tenant.Name, status.Phase, status.Reason,
		status.ObservedGeneration, tenant.Generation, tenant.DeletionTimestamp != nil, status.Message)
	for _, c := range status.Conditions {
		fmt.Fprintf(&text, "\n  %s=%s (%s) %s", c.Type, c.Status, c.Reason, c.Message)
	}
	for _, r := range status.Reports {
		fmt.Fprintf(&text, "\n  report of %s from %s: %s at generation %d %s", r.Component, r.Instance, r.State, r.ObservedGeneration, r.Message)
	}
	return text.String()
}
