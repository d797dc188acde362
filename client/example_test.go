package client_test

import (
	"context"
	"fmt"
	"log"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/client"
	"github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned/fake"
)

func waitingTenant() *v1alpha1.TenantNamespace {
	return &v1alpha1.TenantNamespace{
		ObjectMeta: metav1.ObjectMeta{Name: "team-a", Generation: 1},
		Status: v1alpha1.TenantNamespaceStatus{
			ObservedGeneration: 1,
			Phase:              v1alpha1.PhasePending,
			Reason:             v1alpha1.ReasonWaitingForNamespace,
			Message:            "namespace team-a does not exist",
			Conditions: []metav1.Condition{
				{Type: v1alpha1.ConditionReconciling, Status: metav1.ConditionTrue, Reason: v1alpha1.ReasonWaitingForNamespace},
			},
		},
	}
}

// A wait that runs out of time says what the tenant was waiting for.
func ExampleWaitForPhase() {
	tenants := fake.NewSimpleClientset(waitingTenant()).TenancyV1alpha1().TenantNamespaces() // Or client.Connect().

	ctx, cancel := context.WithTimeout(context.Background(), 10*time.Millisecond)
	defer cancel()
	_, err := client.WaitForPhase(ctx, tenants, "team-a", v1alpha1.PhaseActive)
	fmt.Println(err)
	// Output: waiting for tenant "team-a": context deadline exceeded: it is Pending (WaitingForNamespace): namespace team-a does not exist
}

func ExampleWait() {
	tenants := fake.NewSimpleClientset(waitingTenant()).TenancyV1alpha1().TenantNamespaces() // Or client.Connect().

	tenant, err := client.Wait(context.Background(), tenants, "team-a", func(tenant *v1alpha1.TenantNamespace) bool {
		return client.Condition(tenant, v1alpha1.ConditionReconciling).Status == metav1.ConditionTrue
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(tenant.Status.Reason)
	// Output: WaitingForNamespace
}

// After an edit, the status counts again only once the controller has caught up.
func ExampleCondition() {
	tenant := waitingTenant()
	fmt.Println(client.Condition(tenant, v1alpha1.ConditionReconciling).Status)

	tenant.Generation++
	fmt.Println(client.Condition(tenant, v1alpha1.ConditionReconciling).Status)
	// Output:
	// True
	// Unknown
}
