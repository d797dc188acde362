package plan

import (
	"fmt"
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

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

// BindingLacks says what keeps a RoleBinding from standing in for the object, which must be a RoleBinding that is wanted.
func (o Object) BindingLacks(have *rbacv1.RoleBinding) string {
	if o.IsGuardrail() {
		return MemberBindingLacks(have, o.Want.(*rbacv1.RoleBinding))
	}
	return BindingLacks(have, o.Want.(*rbacv1.RoleBinding))
}

// Conflict is the problem of somebody else's object that has one of our names, and lacks something. It is nil where that lacks nothing.
func Conflict(kind string, have metav1.Object, lack string) *status.Problem {
	if lack == "" {
		return nil
	}
	return status.Problemf(v1alpha1.ReasonConflict, "%s %s/%s is somebody else's, and %s. It is left as it is: delete it, or make it serve",
		kind, have.GetNamespace(), have.GetName(), lack)
}
