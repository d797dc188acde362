package doctor

import (
	"testing"

	rbacv1 "k8s.io/api/rbac/v1"

	"github.com/fission-tenancy/fission-tenancy/internal/plugin/cluster"
)

func TestOnlyWhatRBACPlainlyGrantsGoesUnasked(t *testing.T) {
	ada, router := rbacv1.Subject{Kind: rbacv1.UserKind, Name: "ada"}, serviceAccount("fission", "fission-router")
	bind := func(kind, role string) []cluster.Object {
		subject := rbacv1.Subject{APIGroup: rbacv1.GroupName, Kind: ada.Kind, Name: ada.Name}
		return []cluster.Object{{Object: &rbacv1.RoleBinding{RoleRef: rbacv1.RoleRef{Kind: kind, Name: role}, Subjects: []rbacv1.Subject{subject}}}}
	}
	rule := rbacv1.PolicyRule{Verbs: []string{"list"}, APIGroups: []string{"fission.io"}, Resources: []string{"*"}}
	narrow := rule
	narrow.ResourceNames = []string{"one"}
	g := grants{
		rules:      map[string][]rbacv1.PolicyRule{"/reader": {rule}, "/narrow": {narrow}, "own-role/local": {rule}},
		everywhere: map[rbacv1.Subject][]string{router: {"/reader"}},
		inventory: &cluster.Inventory{ByNamespace: map[string][]cluster.Object{
			"bound": bind("ClusterRole", "reader"), "by-name": bind("ClusterRole", "narrow"), "own-role": bind("Role", "local"), "no-role": bind("Role", "reader"),
		}},
	}
	list := right{"list", "functions.fission.io"}
	for q, want := range map[question]bool{
		{ada, "bound", list}: true, {ada, "own-role", list}: true, {router, "anywhere", list}: true,
		{ada, "anywhere", list}: false, {ada, "by-name", list}: false, {ada, "no-role", list}: false,
		{ada, "bound", right{"create", "functions.fission.io"}}: false, {ada, "bound", right{"list", "secrets"}}: false,
		{rbacv1.Subject{Kind: rbacv1.GroupKind, Name: "ada"}, "bound", list}: false,
	} {
		if got := g.plainly(q); got != want {
			t.Errorf("%+v: got %t", q, got)
		}
	}
}
