package cluster

import (
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/kubernetes/fake"
)

func TestOnlyTheBoundNamespaceHoldsTheController(t *testing.T) {
	deployment := func(namespace string) runtime.Object {
		return &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: ControllerName}}
	}
	binding := &rbacv1.ClusterRoleBinding{
		ObjectMeta: metav1.ObjectMeta{Name: controllerBinding},
		Subjects:   []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Namespace: "platform", Name: ControllerName}},
	}
	for want, objects := range map[string][]runtime.Object{
		"platform":        {deployment("a-tenant"), deployment("fission-tenancy"), deployment("platform"), binding},
		"fission-tenancy": {deployment("a-tenant"), deployment("fission-tenancy")},
	} {
		client := &Client{Kube: fake.NewClientset(objects...)}
		got, err := client.Controller(t.Context(), Overrides{})
		if err != nil || got.Namespace != want || got.Deployment == nil || got.Deployment.Namespace != want {
			t.Errorf("want the controller in %s, got %+v, %v", want, got, err)
		}
	}
}
