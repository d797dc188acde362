package provision

import (
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/fakecluster"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
)

var buildermgr = plan.Components[2]

func start(t *testing.T, objects ...runtime.Object) (*fakecluster.Cluster, func() *apply.Scope) {
	fake := fakecluster.New(cluster.Settings{}, objects...)
	fake.Run(t)
	return fake, func() *apply.Scope {
		return fake.Scope(t, &v1alpha1.TenantNamespace{ObjectMeta: metav1.ObjectMeta{Name: "a"}})
	}
}

func roles() []runtime.Object {
	return []runtime.Object{fakecluster.Role("fission-tenancy-builder"), fakecluster.Role("fission-tenancy-buildermgr")}
}

func TestAccessIsGrantedOnceAndRevokedWhole(t *testing.T) {
	fake, scope := start(t, roles()...)
	expect.Equal(t, nil, Grant(t.Context(), scope(), buildermgr))
	expect.Equal(t, []string{"create rolebindings fission-builder", "create rolebindings fission-buildermgr-workload", "create serviceaccounts fission-builder"}, fake.Writes())

	expect.Equal(t, nil, Grant(t.Context(), scope(), buildermgr))
	expect.Equal(t, nil, fake.Writes())

	expect.Equal(t, nil, Revoke(t.Context(), scope(), buildermgr))
	expect.Equal(t, []string{"delete rolebindings fission-builder", "delete rolebindings fission-buildermgr-workload", "delete serviceaccounts fission-builder"}, fake.Writes())
}

func TestKeysThatNoFissionAsksForArePruned(t *testing.T) {
	fake, scope := start(t, append(roles(), &corev1.Secret{ObjectMeta: marks.Meta("a", fission.KeysSecret)})...)
	expect.Equal(t, nil, Grant(t.Context(), scope(), buildermgr))
	expect.Equal(t, true, slices.Contains(fake.Writes(), "delete secrets "+fission.KeysSecret))
}

func TestAMissingClusterRoleFailsTheComponent(t *testing.T) {
	_, scope := start(t, roles()[0])
	expect.Equal(t, true, status.Is(Grant(t.Context(), scope(), buildermgr), v1alpha1.ReasonClusterRoleMissing))
}

func TestSomebodyElsesRoleBindingIsReportedAndLeft(t *testing.T) {
	theirs := &rbacv1.RoleBinding{ObjectMeta: metav1.ObjectMeta{Namespace: "a", Name: "fission-builder"}, RoleRef: rbacv1.RoleRef{Kind: "ClusterRole", Name: "view"}}
	fake, scope := start(t, append(roles(), theirs)...)
	expect.Equal(t, true, status.Is(Grant(t.Context(), scope(), buildermgr), v1alpha1.ReasonConflict))
	expect.Equal(t, nil, Revoke(t.Context(), scope(), buildermgr))
	expect.Equal(t, false, slices.ContainsFunc(fake.Writes(), func(write string) bool { return strings.HasSuffix(write, "rolebindings fission-builder") }))
}
