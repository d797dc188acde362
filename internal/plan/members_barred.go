package plan

import (
	"slices"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// Bar says why a role of the tenant takes no new member, or returns nil.
func (in Input) Bar(role v1alpha1.MemberRole) *status.Problem {
	// A static Fission that is being installed again has left its key behind.
	sharedKey := in.Fission.SharesKey() || in.NoMaster || (!in.Fission.Installed() && in.Tenant.Status.FissionMode == v1alpha1.FissionModeStatic)
	switch {
	case in.Tenant.Name == metav1.NamespaceDefault:
		return status.Problemf(v1alpha1.ReasonMembersInDefault,
			"The tenant default takes no new member, since its members can read every tenant's Events, and its Functions can take other tenants' internal calls. "+
				"Give them a tenant of their own. To do without those of a profile, set spec.unset to [members]")
	case sharedKey && !in.AcceptSharedKey && role != v1alpha1.RoleViewer:
		return status.Problemf(v1alpha1.ReasonSharedKey,
			"Fission shares its master key with tenants or has none, so an Owner or Developer can pass for Fission toward every tenant, and no new one is given access. "+
				"Run Fission 1.27 or later in cluster or dynamic mode with internalAuth, or set the chart value fission.acceptSharedKey if the tenants trust each other")
	}
	return nil
}

// withoutNewcomers narrows the wanted RoleBinding of a barred role to those whom the present one binds, and says whether it left anybody out.
// Either may be nil, and so is the result where nobody stays.
func withoutNewcomers(want, have *rbacv1.RoleBinding) (narrowed *rbacv1.RoleBinding, leftOut bool) {
	if want == nil {
		return nil, false
	}
	narrowed = want.DeepCopy()
	narrowed.Subjects = slices.DeleteFunc(narrowed.Subjects, func(subject rbacv1.Subject) bool {
		return have == nil || have.RoleRef != want.RoleRef || !slices.Contains(have.Subjects, subject)
	})
	if leftOut = len(narrowed.Subjects) < len(want.Subjects); len(narrowed.Subjects) == 0 {
		return nil, leftOut
	}
	return narrowed, leftOut
}
