package serving

import (
	"context"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/timing"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

const kindTenant = "FissionTenant"

// ourMark stands in for the labels and annotations of every cached FissionTenant of ours.
var ourMark = map[string]string{v1alpha1.LabelManagedBy: v1alpha1.ManagedBy}

func trimTenant(tenant *fission.Tenant) {
	if tenant.ManagedFields = nil; marks.OwnerOf(tenant) == marks.Ours {
		tenant.Labels, tenant.Annotations = ourMark, nil
	}
}

// names are the names that a tenant's FissionTenant can have. The second is for
// when the first stands for another namespace; with its dot, it is nobody's first.
func names(tenant string) []string { return []string{tenant, tenant + ".tenancy"} }

func living(tenant *fission.Tenant) bool { return tenant.DeletionTimestamp == nil }

// Admit says whether a dynamic Fission may serve the tenant, given whether its access is complete.
func Admit(scope *apply.Scope, accessReady bool) error {
	switch {
	case scope.Served():
		return nil
	case !accessReady:
		return status.Wait(v1alpha1.ReasonWaitingForComponents, "Fission is told of the namespace once every other component is ready. See their conditions.")
	case scope.Cluster.AcceptArchivePruning || scope.Before.Served:
		return nil
	case scope.Fission.Prunes(scope.Name):
		return status.Wait(v1alpha1.ReasonArchivePrunerEnabled,
			"Fission's archive pruner would delete the archives of namespace %s, so it is not served yet. Start the controller with --accept-archive-pruning, or turn the pruner off: %s",
			scope.Name, scope.Fission.StopPrunerCommand())
	default:
		return awaitStorage(scope)
	}
}

// awaitStorage keeps a Fission that is half installed from passing for one without a pruner.
func awaitStorage(scope *apply.Scope) error {
	left := timing.FissionInstall - time.Since(scope.Fission.Newest)
	if _, found := scope.Fission.Deployment(fission.Storage); found || left <= 0 {
		return nil
	}
	scope.AgainIn(left)
	return status.Wait(v1alpha1.ReasonFissionNotFound, "Fission is being installed. Waiting a moment for Deployment %s/%s, which says whether archives are pruned.",
		scope.Fission.Namespace, fission.Storage)
}

// Join makes sure that a FissionTenant names the namespace, whoever made it. It never updates one,
// since Fission answers any update by deleting the tenant's specialised pods.
func (s *Serving) Join(ctx context.Context, scope *apply.Scope) error {
	tenants := s.tenants.In(scope.Name)
	if at := slices.IndexFunc(tenants, living); at >= 0 {
		scope.Trust(func(ctx context.Context) error { return s.confirm(ctx, scope, tenants[at].Name) })
		return nil
	}
	// Fission's cleanup of an old one would take the new one's keys with it.
	if err := s.gone(ctx, scope); err != nil {
		return err
	}
	for _, name := range names(scope.Name) {
		if joined, err := s.create(ctx, scope, name); joined || err != nil {
			return err
		}
	}
	return status.Fail(v1alpha1.ReasonConflict, "The FissionTenants %s stand for other namespaces. Delete one, or make one of any name for namespace %s.",
		status.Names(names(scope.Name)), scope.Name)
}

func (s *Serving) create(ctx context.Context, scope *apply.Scope, name string) (joined bool, err error) {
	want := &fission.Tenant{
		TypeMeta:   metav1.TypeMeta{APIVersion: fission.GroupVersion.String(), Kind: kindTenant},
		ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: fission.TenantSpec{Namespace: scope.Name},
	}
	marks.Claim(want, scope.Name)
	err = scope.Write(apply.Change{Verb: "create", Kind: kindTenant, Name: name}, func() error {
		stored, err := scope.Cluster.Fission.Tenants().Create(ctx, want, apply.CreateOptions)
		if err == nil {
			s.tenants.Observe(stored)
		}
		return err
	})
	if !apierrors.IsAlreadyExists(err) {
		return err == nil, err
	}
	existing, found, err := s.refresh(ctx, scope, name)
	switch {
	case err != nil:
		return false, err
	case found && existing.Spec.Namespace != scope.Name:
		return false, nil
	case found && living(existing):
		return true, nil
	default:
		return false, watch.ErrStale
	}
}

func (s *Serving) refresh(ctx context.Context, scope *apply.Scope, name string) (*fission.Tenant, bool, error) {
	tenant, found, err := s.tenants.Refresh(ctx, scope.Cluster.Fission.Tenants(), "", name)
	if err != nil {
		err = fmt.Errorf("cannot read %s %s: %w", kindTenant, name, err)
	}
	return tenant, found, err
}

func (s *Serving) confirm(ctx context.Context, scope *apply.Scope, name string) error {
	tenant, found, err := s.refresh(ctx, scope, name)
	if err == nil && (!found || !living(tenant) || tenant.Spec.Namespace != scope.Name) {
		return watch.ErrStale
	}
	return err
}
