// Package members shows a tenant's status to its members, in an annotation of its namespace.
//
// They may read their namespace, and not the TenantNamespace. A right to that would take a
// ClusterRoleBinding per tenant, which slows every request to the API server, and would
// show them messages that name other tenants.
package members
