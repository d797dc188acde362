package tenant

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/outcome"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pass"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
)

// makesNamespace says whether a missing namespace is this record's to make.
func (r *run) makesNamespace() bool {
	return !r.leaving && r.record.Spec.NamespacePolicy != v1alpha1.NamespacePolicyExisting && r.record.Status.NamespaceUID == ""
}

// replaced says whether the namespace is another of the name that the status is about.
func (r *run) replaced() bool {
	known := r.record.Status.NamespaceUID
	return known != "" && r.p.Namespace != nil && r.p.Namespace.UID != known
}

// findNamespace reads the cache, and the API server where the cache alone would make, tear down or reset something.
func (r *run) findNamespace(ctx context.Context) (err error) {
	r.p.Namespace, _ = r.Namespaces.Named(r.p.Name)
	stored := r.record.Status
	settled := seen(r.record) && (stored.Phase == v1alpha1.PhaseRemoved || stored.Reason == v1alpha1.ReasonWaitingForNamespace)
	missing := r.p.Namespace == nil
	if r.deleting() || ((missing || r.replaced()) && !settled) {
		if r.p.Namespace, err = r.readNamespace(ctx); err != nil {
			return err
		}
	}
	if r.replaced() {
		r.p.Before = v1alpha1.TenantNamespaceStatus{}
		// Enrollment is about to say the same, but nothing may be made meanwhile.
		r.leaving = r.leaving || r.Enrollment.Drops(r.record, r.p.Namespace)
	}
	return nil
}

func (r *run) readNamespace(ctx context.Context) (*corev1.Namespace, error) {
	namespace, _, err := r.Namespaces.Refresh(ctx, r.NamespaceClient, r.p.Name, r.p.Name)
	if err != nil {
		return nil, fmt.Errorf("cannot read namespace %s: %w", r.p.Name, err)
	}
	return namespace, nil
}

// createNamespace puts none of our marks on it: it is the user's, and is never deleted.
func (r *run) createNamespace(ctx context.Context) error {
	namespace, err := r.NamespaceClient.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: r.p.Name}}, apply.CreateOptions)
	switch {
	case apierrors.IsAlreadyExists(err):
		if _, err := r.readNamespace(ctx); err != nil {
			return err
		}
		return pass.ErrStale
	case err != nil:
		return fmt.Errorf("cannot create namespace %s: %w", r.p.Name, err)
	}
	r.Namespaces.Observe(namespace)
	r.p.Namespace = namespace
	return nil
}

// namespaceWent says whether a write failed because the namespace is going, which the cache did not know.
func (r *run) namespaceWent(ctx context.Context, err error) bool {
	if !apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) && !apierrors.IsNotFound(err) {
		return false
	}
	return r.p.Namespace != nil && r.step(ctx, func(ctx context.Context) error {
		live, err := r.readNamespace(ctx)
		if err == nil && live != nil && live.ResourceVersion == r.p.Namespace.ResourceVersion {
			return pass.ErrStale
		}
		return err
	}) == nil
}

func (r *run) withoutNamespace(ctx context.Context) error {
	hadOne := r.namespaceUID != ""
	leave := r.Membership.Withdraw
	if hadOne && r.record.Status.Phase != v1alpha1.PhaseRemoved {
		leave = r.Membership.Leave
	}
	if err := r.step(ctx, func(ctx context.Context) error { return leave(ctx, r.p) }); err != nil {
		return r.reportAll(ctx, err)
	}
	if !hadOne && !r.leaving {
		return r.reportAll(ctx, outcome.Wait(v1alpha1.ReasonWaitingForNamespace,
			"Namespace %[1]s does not exist, and spec.namespacePolicy is Existing. Create it: kubectl create namespace %[1]s", r.p.Name))
	}
	if err := r.finish(ctx, r.ending()); err != nil {
		return err
	}
	// Nothing is left to tear down.
	return r.release(ctx)
}

// ending is the outcome of a tenant whose namespace is gone.
func (r *run) ending() *outcome.Outcome {
	stored, enrolled := r.record.Status, marks.Enrolled(r.record)
	switch {
	case r.leaving && r.wasOffboarded():
		return outcome.Done(stored.Reason, stored.Message)
	case r.leaving && (r.namespaceUID == "" || (!enrolled && !r.deleting())):
		return outcome.Done(v1alpha1.ReasonOffboarded, "The tenant's namespace is gone, so there was nothing to remove.")
	case enrolled:
		return outcome.Of(outcome.Stall(v1alpha1.ReasonNamespaceDeleted,
			"Namespace %s was deleted. A new one of that name is onboarded afresh if it is enrolled.", r.p.Name))
	default:
		return outcome.Of(outcome.Stall(v1alpha1.ReasonNamespaceDeleted,
			"Namespace %s was deleted, and is not made again. Create it to onboard it afresh, or delete this record.", r.p.Name))
	}
}

func (r *run) wasOffboarded() bool {
	return r.record.Status.Phase == v1alpha1.PhaseRemoved && r.record.Status.Reason != v1alpha1.ReasonNamespaceDeleted
}

// withTerminatingNamespace clears the way for the namespace controller, and leaves the rest to it.
func (r *run) withTerminatingNamespace(ctx context.Context) error {
	err := r.step(ctx, r.clearTheWay)
	switch {
	case r.deleting() && (err == nil || r.givesUpOn(err)):
		r.warnOfHazards()
		return r.release(ctx)
	case err != nil:
		return r.reportAll(ctx, err)
	case r.leaving && r.record.Status.Phase == v1alpha1.PhaseRemoved:
		return r.finish(ctx, r.ending())
	default:
		return r.reportAll(ctx, outcome.Wait(v1alpha1.ReasonNamespaceTerminating,
			"Namespace %[1]s is being deleted. If that does not end, see what holds it: kubectl describe namespace %[1]s", r.p.Name))
	}
}

func (r *run) clearTheWay(ctx context.Context) error {
	leave := r.Membership.Leave
	if r.p.Fission.Enrolls(r.p.Namespace) && r.p.Before.Phase != v1alpha1.PhaseActive {
		// Fission's own controller would make its FissionTenant again.
		leave = r.Membership.Withdraw
	}
	left := leave(ctx, r.p)
	return outcome.Worst(left, r.Offboarder.FreeFunctions(ctx, r.p, r.Membership.Serves(r.p) && !r.deleting()))
}
