package membership

import (
	"context"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/outcome"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pass"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// StillServed names what would have Fission go on serving a tenant that leaves, if anything.
func (m *Membership) StillServed(ctx context.Context, p *pass.Pass) error {
	if err := m.tenants.Sync(ctx); err != nil {
		return err
	}
	installation := p.Fission
	listing := installation.ListedBy(p.Name)
	if !installation.Installed() && (len(listing) > 0 || (blames(p, blameList) && p.Record.DeletionTimestamp == nil)) {
		return outcome.Fail(v1alpha1.ReasonStillServed,
			blameList+"%s, as far as can be seen while its executor is missing. Install Fission again and unlist it. If Fission is gone for good, delete this record.", p.Name)
	}
	if len(listing) > 0 {
		return outcome.Fail(v1alpha1.ReasonStillServed,
			blameList+"%s in FISSION_RESOURCE_NAMESPACES of %s, and revoking its access would keep Fission from starting. Unlist it: %s",
			p.Name, outcome.Names(listing), installation.UnlistCommand(p.Name))
	}
	if functions, builders := installation.PodNamespaces(metav1.NamespaceDefault); p.Name != metav1.NamespaceDefault && (p.Name == functions || p.Name == builders) {
		return outcome.Fail(v1alpha1.ReasonStillServed,
			"Fission runs the pods of namespace default in namespace %s. Change its Helm values functionNamespace and builderNamespace first.", p.Name)
	}
	if installation.Enrolls(p.Namespace) {
		return outcome.Fail(v1alpha1.ReasonStillServed,
			"Fission's own tenant controller enrolls namespace %[1]s by its label %[2]s. Stop that: kubectl label namespace %[1]s %[2]s=false --overwrite",
			p.Name, fission.LabelEnabled)
	}
	if name, found := m.madeByOthers(p); found && p.Before.RemovalStartTime != nil && (p.TornDown() || blames(p, blameTenant)) {
		return outcome.Fail(v1alpha1.ReasonStillServed,
			"%[1]s%[2]s was made after the tenant was removed, and has Fission serve namespace %[3]s. Onboard the tenant, or run: kubectl delete fissiontenant %[2]s",
			blameTenant, name, p.Name)
	}
	return m.awaitRestart(p)
}

// The starts of the messages by which a later pass tells which source was named.
const (
	blameList    = "Fission still lists namespace "
	blameOldPods = "Deployment "
	blameTenant  = kind + " "
)

func blames(p *pass.Pass, source string) bool {
	return p.Before.Reason == v1alpha1.ReasonStillServed && strings.HasPrefix(p.Before.Message, source)
}

func (m *Membership) madeByOthers(p *pass.Pass) (name string, found bool) {
	for _, tenant := range m.tenants.In(p.Name) {
		if living(tenant) && marks.OwnerOf(tenant) != marks.Ours && !tenant.CreationTimestamp.Before(p.Before.RemovalStartTime) {
			return tenant.Name, true
		}
	}
	return "", false
}

// awaitRestart waits for the pods that read the static list while it had the namespace.
// A deleted record cannot wait, and no pod that starts from now on needs the access.
func (m *Membership) awaitRestart(p *pass.Pass) error {
	wasListed := p.Before.FissionMode == v1alpha1.FissionModeStatic || blames(p, blameList) || blames(p, blameOldPods)
	if !wasListed || !p.Before.Served || m.Serves(p) || p.Record.DeletionTimestamp != nil {
		return nil
	}
	for _, component := range plan.Components {
		if workload, _ := p.Fission.Deployment(component.Name); workload.OldPods {
			return outcome.Fail(v1alpha1.ReasonStillServed,
				blameOldPods+"%[1]s/%[2]s no longer lists the namespace, but its old pods do. Follow it with: kubectl rollout status --namespace %[1]s deployment/%[2]s",
				p.Fission.Namespace, workload.Name)
		}
	}
	return nil
}

// Leave deletes every FissionTenant of the namespace.
func (m *Membership) Leave(ctx context.Context, p *pass.Pass) error {
	return m.deleteWhere(ctx, p, living)
}

// Withdraw deletes only the FissionTenant that we made.
func (m *Membership) Withdraw(ctx context.Context, p *pass.Pass) error {
	return m.deleteWhere(ctx, p, func(tenant *fission.Tenant) bool { return living(tenant) && marks.OwnerOf(tenant) == marks.Ours })
}

func (m *Membership) deleteWhere(ctx context.Context, p *pass.Pass, matches func(*fission.Tenant) bool) error {
	if err := m.tenants.Sync(ctx); err != nil {
		return err
	}
	if p.Doubtful && p.Fission.Dynamic() && !m.Member(p) {
		if err := pass.Each(names(p.Name), func(name string) error {
			_, _, err := m.refresh(ctx, p, name)
			return err
		}); err != nil {
			return err
		}
	}
	doomed := slices.DeleteFunc(m.tenants.In(p.Name), func(tenant *fission.Tenant) bool { return !matches(tenant) })
	if err := pass.Each(doomed, func(tenant *fission.Tenant) error { return m.delete(ctx, p, tenant) }); err != nil {
		return err
	}
	return m.freeOrphans(ctx, p)
}

func (m *Membership) delete(ctx context.Context, p *pass.Pass, tenant *fission.Tenant) error {
	err := p.Write(pass.Change{Verb: "delete", Kind: kind, Name: tenant.Name}, func() error {
		return m.client.Tenants().Delete(ctx, tenant.Name, metav1.DeleteOptions{Preconditions: &metav1.Preconditions{UID: &tenant.UID}})
	})
	switch {
	case err == nil && len(tenant.Finalizers) == 0 && !p.Fission.OwnControllerRuns():
		m.tenants.Forget(tenant)
		return nil
	case err != nil && !apierrors.IsNotFound(err) && !apierrors.IsConflict(err):
		return err
	}
	if _, _, readErr := m.refresh(ctx, p, tenant.Name); readErr != nil || !apierrors.IsConflict(err) {
		return readErr
	}
	return pass.ErrStale
}

// freeOrphans takes Fission's finalizer off deleted FissionTenants while nobody runs who would.
func (m *Membership) freeOrphans(ctx context.Context, p *pass.Pass) error {
	if p.Fission.OwnControllerRuns() {
		return nil
	}
	return pass.Each(m.tenants.In(p.Name), func(tenant *fission.Tenant) error {
		if living(tenant) || !slices.Contains(tenant.Finalizers, fission.FinalizerTenant) {
			return nil
		}
		if _, _, err := apply.Edit(ctx, p, kind, m.client.Tenants(), tenant, func(tenant *fission.Tenant) []apply.Op {
			if living(tenant) {
				return nil
			}
			return apply.WithoutFinalizer(tenant, fission.FinalizerTenant)
		}); err != nil {
			return err
		}
		_, _, err := m.refresh(ctx, p, tenant.Name)
		return err
	})
}

// Gone waits until the namespace's deleted FissionTenants have gone.
func (m *Membership) Gone(ctx context.Context, p *pass.Pass) error {
	if err := m.freeOrphans(ctx, p); err != nil {
		return err
	}
	for _, tenant := range m.tenants.In(p.Name) {
		if !living(tenant) {
			return apply.Held(kind+" "+tenant.Name, tenant)
		}
	}
	return nil
}
