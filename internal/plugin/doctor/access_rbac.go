package doctor

import (
	"context"
	"slices"
	"strings"

	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/auth/rbac/validation"

	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
)

// grants is the cluster's RBAC, as far as the user may read it. RBAC only ever adds rights, so what
// it is seen to grant needs no SubjectAccessReview. That saves ten requests for each tenant.
type grants struct {
	// rules has a ClusterRole under "/NAME", and a Role under "NAMESPACE/NAME".
	rules map[string][]rbacv1.PolicyRule
	// everywhere has the roles that ClusterRoleBindings give to each subject.
	everywhere map[rbacv1.Subject][]string
	inventory  *cluster.Inventory
}

// readGrants passes over a list that fails. The API server is then asked about more.
func (e *exam) readGrants(ctx context.Context) grants {
	g := grants{rules: map[string][]rbacv1.PolicyRule{}, everywhere: map[rbacv1.Subject][]string{}, inventory: e.inventory}
	rbac := e.client.Kube.RbacV1()
	if roles, err := rbac.ClusterRoles().List(ctx, metav1.ListOptions{}); err == nil {
		for _, role := range roles.Items {
			g.rules["/"+role.Name] = role.Rules
		}
	}
	if roles, err := rbac.Roles(metav1.NamespaceAll).List(ctx, metav1.ListOptions{}); err == nil {
		for _, role := range roles.Items {
			g.rules[role.Namespace+"/"+role.Name] = role.Rules
		}
	}
	if bindings, err := rbac.ClusterRoleBindings().List(ctx, metav1.ListOptions{}); err == nil {
		for _, binding := range bindings.Items {
			for _, subject := range binding.Subjects {
				subject.APIGroup = ""
				g.everywhere[subject] = append(g.everywhere[subject], "/"+binding.RoleRef.Name)
			}
		}
	}
	return g
}

// plainly says whether a binding names the subject itself, and its role has the right. False means only "ask".
func (g grants) plainly(q question) bool {
	roles := slices.Clone(g.everywhere[q.subject])
	for _, binding := range cluster.All[*rbacv1.RoleBinding](g.inventory, q.namespace) {
		if !slices.ContainsFunc(binding.Subjects, func(s rbacv1.Subject) bool { s.APIGroup = ""; return s == q.subject }) {
			continue
		}
		if binding.RoleRef.Kind == "Role" {
			roles = append(roles, q.namespace+"/"+binding.RoleRef.Name)
		} else {
			roles = append(roles, "/"+binding.RoleRef.Name)
		}
	}
	resource, group, _ := strings.Cut(q.resource, ".")
	needed := []rbacv1.PolicyRule{{Verbs: []string{q.verb}, APIGroups: []string{group}, Resources: []string{resource}}}
	return slices.ContainsFunc(roles, func(role string) bool {
		covered, _ := validation.Covers(g.rules[role], needed)
		return covered
	})
}
