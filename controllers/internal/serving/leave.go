package serving

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
)

// Leave deletes every FissionTenant of the namespace.
func (s *Serving) Leave(ctx context.Context, scope *apply.Scope) error {
	return s.deleteWhere(ctx, scope, func(tenant *fission.Tenant) bool {
		// One that has come since this sync looked is for the next to judge: after a removal, it is reported and not deleted.
		judged := slices.ContainsFunc(scope.FissionTenants, func(seen *fission.Tenant) bool { return seen.UID == tenant.UID })
		return living(tenant) && (judged || !scope.TornDown() || marks.OwnerOf(tenant) == marks.Ours)
	})
}

// Withdraw deletes only the FissionTenant that we made.
func (s *Serving) Withdraw(ctx context.Context, scope *apply.Scope) error {
	return s.deleteWhere(ctx, scope, func(tenant *fission.Tenant) bool { return living(tenant) && marks.OwnerOf(tenant) == marks.Ours })
}

func (s *Serving) deleteWhere(ctx context.Context, scope *apply.Scope, matches func(*fission.Tenant) bool) error {
	if err := s.tenants.Sync(ctx); err != nil {
		return err
	}
	if scope.CacheMayLag && scope.Fission.Dynamic() && len(s.tenants.In(scope.Name)) == 0 {
		if err := apply.Each(names(scope.Name), func(name string) error {
			_, _, err := s.refresh(ctx, scope, name)
			return err
		}); err != nil {
			return err
		}
	}
	doomed := slices.DeleteFunc(s.tenants.In(scope.Name), func(tenant *fission.Tenant) bool { return !matches(tenant) })
	if err := apply.Each(doomed, func(tenant *fission.Tenant) error { return s.delete(ctx, scope, tenant) }); err != nil {
		return err
	}
	return s.freeOrphans(ctx, scope)
}

func (s *Serving) delete(ctx context.Context, scope *apply.Scope, tenant *fission.Tenant) error {
	err := scope.Write(apply.Change{Verb: "delete", Kind: kindTenant, Name: tenant.Name}, func() error {
		return scope.Cluster.Fission.Tenants().Delete(ctx, tenant.Name, metav1.DeleteOptions{Preconditions: &metav1.Preconditions{UID: &tenant.UID}})
	})
	switch {
	case err == nil && len(tenant.Finalizers) == 0 && !scope.Fission.OwnControllerRuns():
		s.tenants.Forget(tenant)
		return nil
	case err != nil && !apierrors.IsNotFound(err) && !apierrors.IsConflict(err):
		return err
	}
	if _, _, readErr := s.refresh(ctx, scope, tenant.Name); readErr != nil || !apierrors.IsConflict(err) {
		return readErr
	}
	return watch.ErrStale
}

// freeOrphans takes Fission's finalizer off deleted FissionTenants while nobody runs who would.
func (s *Serving) freeOrphans(ctx context.Context, scope *apply.Scope) error {
	if scope.Fission.OwnControllerRuns() {
		return nil
	}
	return apply.Each(s.tenants.In(scope.Name), func(tenant *fission.Tenant) error {
		if living(tenant) || !slices.Contains(tenant.Finalizers, fission.FinalizerTenant) {
			return nil
		}
		if _, _, err := apply.Edit(ctx, scope, kindTenant, scope.Cluster.Fission.Tenants(), tenant.Name, func(tenant *fission.Tenant) []apply.Op {
			if living(tenant) {
				return nil
			}
			return apply.WithoutFinalizer(tenant, fission.FinalizerTenant)
		}); err != nil {
			return err
		}
		_, _, err := s.refresh(ctx, scope, tenant.Name)
		return err
	})
}

// gone waits until the namespace's deleted FissionTenants have gone.
func (s *Serving) gone(ctx context.Context, scope *apply.Scope) error {
	if err := s.freeOrphans(ctx, scope); err != nil {
		return err
	}
	for _, tenant := range s.tenants.In(scope.Name) {
		if !living(tenant) {
			return apply.Terminating(kindTenant+" "+tenant.Name, tenant)
		}
	}
	return nil
}
