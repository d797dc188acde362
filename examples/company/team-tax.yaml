# The team tax, whose production answers under the router's path /tax.
# Its two tenants take 5 CPUs and 80 pods of the budget, which leaves room for ten previews.
apiVersion: tenancy.fission.io/v1alpha1
kind: TenantTeam
metadata: {name: tax}
spec:
  members:
    - {kind: Group, name: tax-leads, role: Owner}
    - {kind: Group, name: tax-developers, role: Viewer}
  budget: {requests.cpu: 10, pods: 180}
  previews:
    profile: preview
    members:
      - {kind: Group, name: tax-developers, role: Developer}
      - {kind: ServiceAccount, namespace: ci, name: tax, role: Owner}
---
# CI claims its previews here.
apiVersion: tenancy.fission.io/v1alpha1
kind: TenantNamespace
metadata: {name: tax-dev}
spec:
  team: tax
  profile: dev
  members:
    - {kind: Group, name: tax-developers, role: Developer}
    - {kind: ServiceAccount, namespace: ci, name: tax, role: Developer}
---
# Only the leads can change production, and CI has no right in it.
apiVersion: tenancy.fission.io/v1alpha1
kind: TenantNamespace
metadata: {name: tax-prod}
spec:
  team: tax
  profile: prod
  routes: {pathPrefixes: [/tax]}
