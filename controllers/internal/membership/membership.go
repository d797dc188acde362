// Package membership tells a dynamic Fission which namespaces to serve, through
// FissionTenants, and knows whether and at what risk Fission serves one.
package membership

import (
	"context"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cache"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/installation"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/outcome"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pass"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
)

const kind = "FissionTenant"

// Membership manages the FissionTenants. It never updates a living one, since
// Fission answers any update by deleting the tenant's specialised pods.
type Membership struct {
	client        *fission.Client
	tenants       *cache.Store[*fission.Tenant]
	acceptPruning bool
}

// New makes a Membership, and starts its watch. drift hears of changes by others.
func New(client *fission.Client, definitions *installation.Definitions, acceptPruning bool, drift func(tenant string)) *Membership {
	tenants := installation.FissionStore(definitions, cache.Source[*fission.Tenant]{
		Resource: fission.ResourceTenants, Client: cache.From(client.Tenants()),
		Group: func(tenant *fission.Tenant) string { return tenant.Spec.Namespace }, Trim: trim,
	})
	tenants.OnChange(drift)
	tenants.Start()
	return &Membership{client: client, tenants: tenants, acceptPruning: acceptPruning}
}

// ourMark stands in for the labels and annotations of every cached FissionTenant of ours.
var ourMark = map[string]string{v1alpha1.LabelManagedBy: v1alpha1.ManagedBy}

func trim(tenant *fission.Tenant) {
	if tenant.ManagedFields = nil; marks.OwnerOf(tenant) == marks.Ours {
		tenant.Labels, tenant.Annotations = ourMark, nil
	}
}

// names are the names that a tenant's FissionTenant can have. The second is for
// when the first stands for another namespace; with its dot, it is nobody's first.
func names(tenant string) []string { return []string{tenant, tenant + ".tenancy"} }

func living(tenant *fission.Tenant) bool { return tenant.DeletionTimestamp == nil }

// Member says whether any FissionTenant names the namespace. Fission counts one that is terminating too.
func (m *Membership) Member(p *pass.Pass) bool { return len(m.tenants.In(p.Name)) > 0 }

// Serves says whether Fission has been told to serve the namespace.
func (m *Membership) Serves(p *pass.Pass) bool {
	executor, _ := p.Fission.Deployment(v1alpha1.ComponentExecutor)
	return executor.Lists(p.Name) || (p.Fission.Dynamic() && m.Member(p))
}

// Admit says whether a dynamic Fission may serve the tenant, given whether its access is complete.
func (m *Membership) Admit(ctx context.Context, p *pass.Pass, accessReady bool) error {
	if err := m.tenants.Sync(ctx); err != nil {
		return err
	}
	switch {
	case m.Serves(p):
		return nil
	case !accessReady:
		return outcome.Wait(v1alpha1.ReasonWaitingForComponents, "Fission is told of the namespace once every other component is ready. See their conditions.")
	case m.acceptPruning || p.Before.Served:
		return nil
	case p.Fission.Prunes(p.Name):
		return outcome.Wait(v1alpha1.ReasonArchivePrunerEnabled,
			"Fission's archive pruner would delete the archives of namespace %s, so it is not served yet. Start the controller with --accept-archive-pruning, or turn the pruner off: %s",
			p.Name, p.Fission.StopPrunerCommand())
	default:
		return awaitStorage(p)
	}
}

// installTime is how long an install may take from one of Fission's Deployments to the next.
const installTime = 5 * time.Second

// awaitStorage keeps a Fission that is half installed from passing for one without a pruner.
func awaitStorage(p *pass.Pass) error {
	left := installTime - time.Since(p.Fission.Newest)
	if _, found := p.Fission.Deployment(fission.Storage); found || left <= 0 {
		return nil
	}
	p.AgainIn(left)
	return outcome.Wait(v1alpha1.ReasonFissionNotFound, "Fission is being installed. Waiting a moment for Deployment %s/%s, which says whether archives are pruned.",
		p.Fission.Namespace, fission.Storage)
}

// Join makes sure that a FissionTenant names the namespace, whoever made it.
func (m *Membership) Join(ctx context.Context, p *pass.Pass) error {
	tenants := m.tenants.In(p.Name)
	if at := slices.IndexFunc(tenants, living); at >= 0 {
		p.Trust(func(ctx context.Context) error { return m.confirm(ctx, p, tenants[at].Name) })
		return nil
	}
	// Fission's cleanup of an old one would take the new one's keys with it.
	if err := m.Gone(ctx, p); err != nil {
		return err
	}
	for _, name := range names(p.Name) {
		if joined, err := m.create(ctx, p, name); joined || err != nil {
			return err
		}
	}
	return outcome.Fail(v1alpha1.ReasonConflict, "The FissionTenants %s stand for other namespaces. Delete one, or make one of any name for namespace %s.",
		outcome.Names(names(p.Name)), p.Name)
}

func (m *Membership) create(ctx context.Context, p *pass.Pass, name string) (joined bool, err error) {
	want := &fission.Tenant{
		TypeMeta:   metav1.TypeMeta{APIVersion: fission.GroupVersion.String(), Kind: kind},
		ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: fission.TenantSpec{Namespace: p.Name},
	}
	marks.Claim(want, p.Name)
	err = p.Write(pass.Change{Verb: "create", Kind: kind, Name: name}, func() error {
		stored, err := m.client.Tenants().Create(ctx, want, apply.CreateOptions)
		if err == nil {
			m.tenants.Observe(stored)
		}
		return err
	})
	if !apierrors.IsAlreadyExists(err) {
		return err == nil, err
	}
	existing, found, err := m.refresh(ctx, p, name)
	switch {
	case err != nil:
		return false, err
	case found && existing.Spec.Namespace != p.Name:
		return false, nil
	case found && living(existing):
		return true, nil
	default:
		return false, pass.ErrStale
	}
}

func (m *Membership) refresh(ctx context.Context, p *pass.Pass, name string) (*fission.Tenant, bool, error) {
	tenant, found, err := m.tenants.Refresh(ctx, m.client.Tenants(), p.Name, name)
	if err != nil {
		err = fmt.Errorf("cannot read %s %s: %w", kind, name, err)
	}
	return tenant, found, err
}

func (m *Membership) confirm(ctx context.Context, p *pass.Pass, name string) error {
	tenant, found, err := m.refresh(ctx, p, name)
	if err == nil && (!found || !living(tenant) || tenant.Spec.Namespace != p.Name) {
		return pass.ErrStale
	}
	return err
}
