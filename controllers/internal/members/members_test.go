package members

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/fakecluster"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
)

func TestOnlyTheNamespaceOfATenantWithMembersShowsItsStatus(t *testing.T) {
	active := v1alpha1.TenantNamespaceStatus{Phase: v1alpha1.PhaseActive, NamespaceUID: "now"}
	for name, c := range map[string]struct {
		binding string
		status  v1alpha1.TenantNamespaceStatus
		shown   bool
	}{
		"with a Viewer":                    {plan.RoleName(v1alpha1.RoleViewer), active, true},
		"without members":                  {"", active, false},
		"a status of an earlier namespace": {plan.RoleName(v1alpha1.RoleOwner), v1alpha1.TenantNamespaceStatus{NamespaceUID: "before"}, false},
	} {
		t.Run(name, func(t *testing.T) {
			tenant := &v1alpha1.TenantNamespace{ObjectMeta: metav1.ObjectMeta{Name: "pay"}, Status: c.status}
			fake := fakecluster.New(cluster.Settings{}, tenant,
				&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "pay", UID: "now", Annotations: map[string]string{v1alpha1.AnnotationStatus: "old", "theirs": "kept"}}},
				&rbacv1.RoleBinding{ObjectMeta: metav1.ObjectMeta{Namespace: "pay", Name: c.binding}})
			controller, ctx := New(fake.Cluster, fake.Kinds), t.Context()
			fake.Run(t)

			if err := controller.sync(ctx, "pay"); err != nil {
				t.Fatal(err)
			}
			namespace, _ := fake.Kube.CoreV1().Namespaces().Get(ctx, "pay", metav1.GetOptions{})
			text, shown := namespace.Annotations[v1alpha1.AnnotationStatus]
			if shown != c.shown || (shown && text != standing.ShownToMembers(tenant)) || namespace.Annotations["theirs"] != "kept" {
				t.Errorf("the annotations are %v", namespace.Annotations)
			}
		})
	}
}
