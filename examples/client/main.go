// Command client onboards the tenant team-go, waits until it is Active, and prints its conditions.
//
//	go run ./examples/client
package main

import (
	"context"
	"fmt"
	"log"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/client"
	apply "github.com/fission-tenancy/fission-tenancy/generated/applyconfiguration/tenancy/v1alpha1"
)

func main() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()

	tenants, err := client.Connect()
	check(err)
	_, err = tenants.Apply(ctx, apply.TenantNamespace("team-go"), metav1.ApplyOptions{FieldManager: "example"})
	check(err)
	tenant, err := client.WaitForPhase(ctx, tenants, "team-go", v1alpha1.PhaseActive)
	check(err)
	for _, condition := range tenant.Status.Conditions {
		fmt.Printf("%s=%s (%s)\n", condition.Type, condition.Status, condition.Reason)
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
