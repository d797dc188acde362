package plan

import (
	"encoding/json"
	"fmt"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

// The controller and the plugin judge a tenant by the predicates in this file, so that they never disagree.

// Current says whether a tenant's status describes its spec as it now is.
func Current(tenant *v1alpha1.TenantNamespace) bool {
	return tenant.Status.ObservedGeneration == tenant.Generation
}

// Leaving says whether a tenant is to be offboarded, because its spec says so or because it is deleted.
func Leaving(tenant *v1alpha1.TenantNamespace) bool {
	return tenant.DeletionTimestamp != nil || tenant.Spec.State == v1alpha1.StateOffboarded
}

// StoppedAs is Suspended or Offboarded for a tenant that Fission is to stop serving, and otherwise empty.
func StoppedAs(tenant *v1alpha1.TenantNamespace) v1alpha1.State {
	switch {
	case Leaving(tenant):
		return v1alpha1.StateOffboarded
	case tenant.Spec.State == v1alpha1.StateSuspended:
		return v1alpha1.StateSuspended
	}
	return ""
}

// TornDown says whether a status tells that Fission's access is revoked and the workloads are stopped.
func TornDown(status v1alpha1.TenantNamespaceStatus) bool {
	return status.Phase == v1alpha1.PhaseRemoved && (status.Reason == v1alpha1.ReasonOffboarded || status.Reason == v1alpha1.ReasonSuspended)
}

// FunctionRef is the part of a trigger's function reference that tells a parked trigger from others.
type FunctionRef struct {
	Type string `json:"type"`
	Name string `json:"name"`
}

// Nowhere names a function that does not exist, which makes the router drop a route.
var Nowhere = FunctionRef{Type: "name", Name: "fission-tenancy-parked"}

// Parked says whether a trigger is out of service. Its annotations do not tell: they outlast a user's edit of the reference.
func Parked(trigger *fission.Trigger) bool {
	var ref FunctionRef
	return json.Unmarshal(trigger.Spec.FunctionRef, &ref) == nil && ref == Nowhere
}

// BindingLacks says what keeps a RoleBinding from granting all that want does. It is empty for a sound one.
func BindingLacks(have, want *rbacv1.RoleBinding) string {
	if have.RoleRef.Kind != want.RoleRef.Kind || have.RoleRef.Name != want.RoleRef.Name {
		return fmt.Sprintf("binds %s %q, not %s %q", have.RoleRef.Kind, have.RoleRef.Name, want.RoleRef.Kind, want.RoleRef.Name)
	}
	for _, wanted := range want.Subjects {
		if !slices.ContainsFunc(have.Subjects, func(subject rbacv1.Subject) bool {
			if subject.Kind == rbacv1.ServiceAccountKind && subject.Namespace == "" {
				subject.Namespace = have.Namespace
			}
			return subject.Kind == wanted.Kind && subject.Name == wanted.Name && subject.Namespace == wanted.Namespace
		}) {
			return fmt.Sprintf("does not bind %s %q", wanted.Kind, wanted.Name)
		}
	}
	return ""
}

// MemberBindingLacks is BindingLacks for the RoleBinding of a member role. One with
// more subjects is not sound: whoever is taken out of the members would keep access.
func MemberBindingLacks(have, want *rbacv1.RoleBinding) string {
	if have.RoleRef == want.RoleRef && sets.New(have.Subjects...).Equal(sets.New(want.Subjects...)) {
		return ""
	}
	return "does not bind ClusterRole " + want.RoleRef.Name + " to exactly the tenant's members"
}
