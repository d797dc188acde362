package follower_test

import (
	"context"
	"fmt"
	"log"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes/fake"

	"github.com/fission-tenancy/fission-tenancy/controllers/follower"
	"github.com/fission-tenancy/fission-tenancy/controllers/informer"
	tenancyfake "github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned/fake"
)

func Example() {
	kube := fake.NewClientset(
		&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "team-a", Labels: map[string]string{"fission.io/managed": "true"}}},
		&corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "team-a", Name: "settings"}},
	)
	tenants, err := follower.New(follower.Config{Kube: kube, Tenancy: tenancyfake.NewSimpleClientset(), StaticNamespaces: []string{"default"}})
	if err != nil {
		log.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	tenants.PreRegister(ctx)
	fmt.Println(tenants.Resolver().Snapshot())

	source := informer.From[*corev1.ConfigMap](kube.CoreV1().ConfigMaps, "")
	configMaps := informer.NewSet("configmaps", source, func(event informer.Event[*corev1.ConfigMap]) {
		if event.Type == informer.Added && ctx.Err() == nil {
			fmt.Println(event.Object.Namespace, "has", event.Object.Name)
			stop()
		}
	})
	if err := tenants.Run(ctx, configMaps); err != nil {
		log.Fatal(err)
	}
	// Output:
	// [default team-a]
	// team-a has settings
}
