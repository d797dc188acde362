package informer_test

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/kubernetes/fake"

	"github.com/fission-tenancy/fission-tenancy/controllers/component"
	"github.com/fission-tenancy/fission-tenancy/controllers/informer"
)

func Example() {
	kube := fake.NewClientset(
		&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "team-a", Name: "settings"}},
		&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "no-tenant", Name: "settings"}},
	)
	source := informer.From[*corev1.ConfigMap](kube.CoreV1().ConfigMaps, "")
	configMaps := informer.NewSet("configmaps", source, func(event informer.Event[*corev1.ConfigMap]) {
		fmt.Println(event.Type, event.Object.Namespace, event.Object.Name)
	})
	defer configMaps.Stop()

	// In a real process, a follower.Follower calls Add and Remove.
	ctx, tenant := context.Background(), component.Tenant{Namespace: "team-a"}
	if err := configMaps.Add(ctx, tenant); err != nil {
		fmt.Println(err)
	}
	fmt.Println(len(configMaps.List(metav1.NamespaceAll, labels.Everything())), "cached")
	if err := configMaps.Remove(ctx, tenant); err != nil {
		fmt.Println(err)
	}
	fmt.Println(len(configMaps.List(metav1.NamespaceAll, labels.Everything())), "cached")
	// Output:
	// Added team-a settings
	// 1 cached
	// Dropped team-a settings
	// 0 cached
}
