// Command consumer is a program of another module, which applies a TenantNamespace with the generated clients.
package main

import (
	"context"
	"fmt"
	"log"
	"os"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/clientcmd"

	applyv1alpha1 "github.com/fission-tenancy/fission-tenancy/generated/applyconfiguration/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned"
)

func main() {
	config, err := clientcmd.BuildConfigFromFlags("", os.Getenv("KUBECONFIG"))
	if err != nil {
		log.Fatal(err)
	}
	tenants := versioned.NewForConfigOrDie(config).TenancyV1alpha1().TenantNamespaces()
	tenant, err := tenants.Apply(context.Background(), applyv1alpha1.TenantNamespace("from-module"), metav1.ApplyOptions{FieldManager: "consumer"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(tenant.Name, tenant.Spec.RemovalStrategy)
}
