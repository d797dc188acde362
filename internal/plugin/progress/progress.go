package progress

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	tenancyv1alpha1 "github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned/typed/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/plugin/inspect"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
	"github.com/fission-tenancy/fission-tenancy/internal/until"
)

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
	if len(f.open) > 0 {
		_, err = until.Done(ctx, f.Client, slices.Sorted(maps.Keys(f.open)), func(name string, tenant *v1alpha1.TenantNamespace) bool {
			if tenant == nil {
				f.deleted(name)
			} else {
				f.observe(tenant)
			}
			return len(f.open) == 0
		})
	}
	if err != nil {
		return f.missed, fmt.Errorf("the TenantNamespaces are written, but cannot be followed: %w", err)
	}
	for _, name := range slices.Sorted(maps.Keys(f.open)) {
		f.missed = append(f.missed, timedOut(f.open[name]))
	}
	return f.missed, nil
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
	if !standing.Current(tenant) {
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
	if !standing.Current(tenant) {
		return fmt.Errorf("timed out: the controller has not seen the change to %s; kubectl tenancy doctor says whether it runs", tenant.Name)
	}
	return fmt.Errorf("timed out, and the controller goes on: %s", describe(tenant))
}

func describe(tenant *v1alpha1.TenantNamespace) string {
	return fmt.Sprintf("%s is %s: %s", tenant.Name, inspect.Headline(tenant.Status.Phase, tenant.Status.Reason), tenant.Status.Message)
}
