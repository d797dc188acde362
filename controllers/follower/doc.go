// Package follower tells the components of a process when tenants come and go,
// and reports their results in each tenant's status.
//
// A namespace is a tenant while it exists, is not terminating, and has an
// Onboarded TenantNamespace, or has the label fission.io/managed=true and no
// TenantNamespace yet. Suspending a tenant removes it, whatever its removalStrategy.
//
// Subscribers run in parallel, and so do tenants. Changes that come faster than a
// subscriber follows them are merged, and the last state wins. A static namespace that
// is added before it could be read has an empty UID.
//
// A subscriber's Forbidden error is held back while the controller has yet to grant that
// component's access, and for five seconds after. The grant brings a retry at once.
package follower
