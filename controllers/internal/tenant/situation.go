package tenant

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// situation is the case that a sync has to deal with. Each has one function, which syncer.act names.
type situation string

const (
	refused              situation = "the namespace is never onboarded"
	uninstalling         situation = "the TenantNamespace is deleted with its CRD"
	namespaceMissing     situation = "the namespace does not exist, and is not ours to make"
	namespaceTerminating situation = "the namespace is being deleted"
	deletionProtected    situation = "the TenantNamespace is deleted in spite of its protection"
	stillEnrolled        situation = "the TenantNamespace is deleted, and enrollment will make it again"
	namespaceReplaced    situation = "the tenant leaves, and its name belongs to a namespace that it never had"
	released             situation = "the tenant leaves, and its objects stay"
	stopping             situation = "the tenant is suspended or offboarded"
	onboarding           situation = "Fission is to serve the tenant"
)

// situationOf picks the first case that fits. It is pure.
func situationOf(f facts) situation {
	spec, deleted := f.Tenant.Spec, f.Tenant.DeletionTimestamp != nil
	// A namespace that the tenant has had is never made again.
	mayCreateNamespace := !f.leaving() && f.Tenant.Status.NamespaceUID == "" && spec.NamespacePolicy != v1alpha1.NamespacePolicyExisting
	switch {
	case f.refusal != nil:
		return refused
	case f.uninstalling:
		return uninstalling
	case f.Namespace == nil && !mayCreateNamespace:
		return namespaceMissing
	case f.Namespace != nil && f.Namespace.DeletionTimestamp != nil:
		return namespaceTerminating
	case f.leaving():
		return situationOfLeaver(f, deleted)
	case spec.State == v1alpha1.StateSuspended:
		return stopping
	default:
		return onboarding
	}
}

// situationOfLeaver is for a tenant that leaves a namespace which stays.
func situationOfLeaver(f facts, deleted bool) situation {
	orphaned := deleted && slices.Contains(f.Tenant.Finalizers, metav1.FinalizerOrphanDependents)
	switch {
	case deleted && f.Tenant.Spec.DeletionProtection:
		return deletionProtected
	case deleted && f.askedFor:
		return stillEnrolled
	case f.replaced && !f.provisioned:
		return namespaceReplaced
	case orphaned || f.Tenant.Spec.RemovalStrategy == v1alpha1.RemovalStrategyTrackOnly:
		return released
	default:
		return stopping
	}
}
