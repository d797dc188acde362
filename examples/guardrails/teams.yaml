# The default profile, and the team's own people.
apiVersion: tenancy.fission.io/v1alpha1
kind: TenantNamespace
metadata:
  name: search
spec:
  members:
    - {kind: Group, name: search-leads, role: Owner}
    - {kind: Group, name: search-developers, role: Developer}
---
# The larger profile with one amount raised, and additions for a private
# registry, a cloud identity and cost reports.
apiVersion: tenancy.fission.io/v1alpha1
kind: TenantNamespace
metadata:
  name: payments
spec:
  profile: large
  deletionProtection: true
  members:
    - {kind: Group, name: payments-leads, role: Owner}
    - {kind: ServiceAccount, name: deployer, namespace: ci, role: Developer}
  quota:
    pods: 300
  serviceAccounts:
    annotations:
      identity.example.com/role: payments
    imagePullSecrets:
      - name: registry
  namespaceMetadata:
    labels:
      example.com/cost-center: "4100"
---
# No TenantNamespace to write: one label enrolls the namespace, the other picks its profile.
apiVersion: v1
kind: Namespace
metadata:
  name: analytics
  labels:
    fission.io/managed: "true"
    tenancy.fission.io/profile: large
