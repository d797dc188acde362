package progress

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	tenancyv1alpha1 "github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned/typed/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/inspect"
)

// relistPause is the wait after a watch breaks off, and so the pace for a user who may not watch.
const relistPause = 500 * time.Millisecond

// Follower waits for tenants to reach a state.
type Follower struct {
	Client tenancyv1alpha1.TenantNamespaceInterface
	State  v1alpha1.State
	// Seen is called with each status that describes its TenantNamespace's latest spec.
	Seen func(*v1alpha1.TenantNamespace)
	// Gone is called for a TenantNamespace that was deleted.
	Gone func(name string)

	open   map[string]*v1alpha1.TenantNamespace
	missed []error
}

// Follow returns once each TenantNamespace has got there or never will, or ctx ends.
// missed says why, for each one that did not. err means that they could not be read.
func (f *Follower) Follow(ctx context.Context, tenants []*v1alpha1.TenantNamespace) (missed []error, err error) {
	f.open = map[string]*v1alpha1.TenantNamespace{}
	for _, tenant := range tenants {
		f.open[tenant.Name] = tenant
		f.observe(tenant)
	}
	for len(f.open) > 0 && ctx.Err() == nil {
		if listErr := f.listAndWatch(ctx); ctx.Err() == nil {
			err = listErr
		}
		if apierrors.IsForbidden(err) || apierrors.IsUnauthorized(err) || apierrors.IsNotFound(err) {
			break
		}
		if len(f.open) > 0 {
			select {
			case <-ctx.Done():
			case <-time.After(relistPause):
			}
		}
	}
	if err != nil {
		return f.missed, fmt.Errorf("the TenantNamespaces are written, but cannot be followed: %w", err)
	}
	for _, name := range slices.Sorted(maps.Keys(f.open)) {
		f.missed = append(f.missed, timedOut(f.open[name]))
	}
	return f.missed, nil
}

// listAndWatch returns only the error of the list: the next list makes up for a broken watch.
func (f *Follower) listAndWatch(ctx context.Context) error {
	var options metav1.ListOptions
	if len(f.open) == 1 {
		// RBAC may let the user see this TenantNamespace alone.
		options = cluster.Named(slices.Collect(maps.Keys(f.open))[0])
	}
	list, err := f.Client.List(ctx, options)
	if err != nil {
		return err
	}
	absent := maps.Clone(f.open)
	for i := range list.Items {
		delete(absent, list.Items[i].Name)
		f.observe(&list.Items[i])
	}
	for name := range absent {
		f.deleted(name)
	}
	if len(f.open) > 0 {
		options.ResourceVersion = list.ResourceVersion
		f.watch(ctx, options)
	}
	return nil
}

func (f *Follower) watch(ctx context.Context, options metav1.ListOptions) {
	watcher, err := f.Client.Watch(ctx, options)
	if err != nil {
		return
	}
	defer watcher.Stop()
	for event := range watcher.ResultChan() {
		tenant, ok := event.Object.(*v1alpha1.TenantNamespace)
		switch {
		case !ok:
			return
		case event.Type == watch.Deleted:
			f.deleted(tenant.Name)
		default:
			f.observe(tenant)
		}
		if len(f.open) == 0 {
			return
		}
	}
}

func (f *Follower) observe(tenant *v1alpha1.TenantNamespace) {
	name := tenant.Name
	if f.open[name] == nil {
		return
	}
	f.open[name] = tenant
	if tenant.Spec.State != f.State {
		f.finish(name, fmt.Errorf("somebody else has set the state of %s to %s", name, tenant.Spec.State))
		return
	}
	if !plan.Current(tenant) {
		return
	}
	f.Seen(tenant)
	switch phase := tenant.Status.Phase; {
	case f.State == v1alpha1.StateOnboarded && phase == v1alpha1.PhaseActive,
		f.State != v1alpha1.StateOnboarded && phase == v1alpha1.PhaseRemoved:
		f.finish(name, nil)
	case inspect.Stalled(tenant):
		f.finish(name, errors.New(describe(tenant)))
	}
}

func (f *Follower) deleted(name string) {
	if f.open[name] == nil {
		return
	}
	f.Gone(name)
	var err error
	if f.State == v1alpha1.StateOnboarded {
		err = fmt.Errorf("somebody has deleted the TenantNamespace of %s", name)
	}
	f.finish(name, err)
}

func (f *Follower) finish(name string, err error) {
	delete(f.open, name)
	if err != nil {
		f.missed = append(f.missed, err)
	}
}

func timedOut(tenant *v1alpha1.TenantNamespace) error {
	if !plan.Current(tenant) {
		return fmt.Errorf("timed out: the controller has not seen the change to %s; kubectl tenancy doctor says whether it runs", tenant.Name)
	}
	return fmt.Errorf("timed out, and the controller goes on: %s", describe(tenant))
}

func describe(tenant *v1alpha1.TenantNamespace) string {
	return fmt.Sprintf("%s is %s: %s", tenant.Name, inspect.WithReason(tenant.Status.Phase, tenant.Status.Reason), tenant.Status.Message)
}
