package guardrails

import (
	"context"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/outcome"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/pass"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// memberKind adapts the kind of every RoleBinding to those of members.
func memberKind(kind apply.Kind[*rbacv1.RoleBinding]) *apply.Kind[*rbacv1.RoleBinding] {
	mergeSubjects := kind.Merge
	kind.Merge = func(have, want *rbacv1.RoleBinding) bool {
		changed := mergeSubjects(have, want)
		for key, value := range want.Annotations {
			changed = changed || have.Annotations[key] != value
			metav1.SetMetaDataAnnotation(&have.ObjectMeta, key, value)
		}
		return changed
	}
	// One with more subjects does not serve: whoever is taken out of the list would keep access.
	kind.Lacks = func(have, want *rbacv1.RoleBinding) string {
		if have.RoleRef == want.RoleRef && sets.New(have.Subjects...).Equal(sets.New(want.Subjects...)) {
			return ""
		}
		return "does not bind ClusterRole " + want.RoleRef.Name + " to exactly the tenant's members"
	}
	return &kind
}

func (w *part) setMembers(ctx context.Context, own, inherited []v1alpha1.Member) error {
	return pass.Each(plan.Roles, func(role v1alpha1.MemberRole) error {
		name, want := plan.RoleName(role), plan.MemberBinding(w.pass.Name, role, own, inherited)
		if err := set(ctx, w.pass, w.members, name, want); err != nil || want == nil {
			return err
		}
		return w.checkRole(ctx, name)
	})
}

// narrowMembers takes out those whom the record no longer lists, and adds nobody.
func (w *part) narrowMembers(ctx context.Context, own []v1alpha1.Member) error {
	return pass.Each(plan.Roles, func(role v1alpha1.MemberRole) error {
		name := plan.RoleName(role)
		have, found, err := w.members.Cache.Get(ctx, w.pass.Name, name)
		if !found || marks.OwnerOf(have) != marks.Ours {
			return err
		}
		return set(ctx, w.pass, w.members, name, plan.NarrowedBinding(have, role, own))
	})
}

func (w *part) checkRole(ctx context.Context, name string) error {
	role, found, err := w.options.ClusterRoles.Get(ctx, "", name)
	if err != nil || (found && len(role.Rules) > 0) {
		return err
	}
	return outcome.Fail(v1alpha1.ReasonClusterRoleMissing,
		"ClusterRole %s is missing or empty, so its members have no access. Apply deploy/install.yaml or upgrade the chart.", name)
}
