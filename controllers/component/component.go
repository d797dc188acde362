package component

import (
	"context"

	"k8s.io/apimachinery/pkg/types"
)

// Tenant is one life of one namespace.
type Tenant struct {
	// Namespace is the name of the namespace, and of its TenantNamespace.
	Namespace string
	// UID is the UID of the namespace. A name that is reused has another.
	UID types.UID
}

// Component does one job for every tenant.
//
// Calls for different tenants may run at the same time; calls for one tenant
// never do. Each has a deadline in its context. An error, a panic or a missed
// deadline fails this component for this tenant alone, and the call is made
// again later, so every method must be safe to repeat.
type Component interface {
	// Name is a DNS label that is unique in the process, such as "router".
	Name() string
	// Add starts serving the tenant.
	Add(ctx context.Context, tenant Tenant) error
	// Resync checks a tenant that was added, and repairs what has drifted.
	Resync(ctx context.Context, tenant Tenant) error
	// Remove stops serving the tenant. It may follow an Add that failed.
	Remove(ctx context.Context, tenant Tenant) error
}
