# The team pay, whose production has a host of its own.
# Its two tenants take 5 CPUs and 80 pods of the budget, which leaves room for ten previews.
apiVersion: tenancy.fission.io/v1alpha1
kind: TenantTeam
metadata: {name: pay}
spec:
  members:
    - {kind: Group, name: pay-leads, role: Owner}
    - {kind: Group, name: pay-developers, role: Viewer}
  budget: {requests.cpu: 10, pods: 180}
  previews:
    profile: preview
    members:
      - {kind: Group, name: pay-developers, role: Developer}
      - {kind: ServiceAccount, namespace: ci, name: pay, role: Owner}
---
# CI claims its previews here.
apiVersion: tenancy.fission.io/v1alpha1
kind: TenantNamespace
metadata: {name: pay-dev}
spec:
  team: pay
  profile: dev
  members:
    - {kind: Group, name: pay-developers, role: Developer}
    - {kind: ServiceAccount, namespace: ci, name: pay, role: Developer}
---
# Only the leads can change production, and CI has no right in it.
apiVersion: tenancy.fission.io/v1alpha1
kind: TenantNamespace
metadata: {name: pay-prod}
spec:
  team: pay
  profile: prod
  routes: {hosts: [pay.example.com]}
