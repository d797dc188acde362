package component_test

import (
	"context"
	"fmt"
	"sync"

	"github.com/fission-tenancy/fission-tenancy/controllers/component"
)

// topics is a trigger that holds one subscription for each tenant.
type topics struct{ open sync.Map }

func (*topics) Name() string { return "topics" }

func (t *topics) Add(_ context.Context, tenant component.Tenant) error {
	if _, open := t.open.LoadOrStore(tenant, true); !open {
		fmt.Println("subscribed to", tenant.Namespace)
	}
	return nil
}

func (t *topics) Resync(ctx context.Context, tenant component.Tenant) error {
	return t.Add(ctx, tenant)
}

func (t *topics) Remove(_ context.Context, tenant component.Tenant) error {
	if _, open := t.open.LoadAndDelete(tenant); open {
		fmt.Println("unsubscribed from", tenant.Namespace)
	}
	return nil
}

// Every method is safe to repeat. In a real process, a follower.Follower makes the calls.
func Example() {
	var trigger component.Component = &topics{}
	for _, call := range []func(context.Context, component.Tenant) error{trigger.Add, trigger.Resync, trigger.Remove, trigger.Remove} {
		if err := call(context.Background(), component.Tenant{Namespace: "team-a"}); err != nil {
			fmt.Println(err)
		}
	}
	// Output:
	// subscribed to team-a
	// unsubscribed from team-a
}
