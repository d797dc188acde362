# A tenant whose namespace somebody else makes. The TenantNamespace waits for it.
apiVersion: tenancy.fission.io/v1alpha1
kind: TenantNamespace
metadata:
  name: team-b
spec:
  namespacePolicy: Existing
---
apiVersion: v1
kind: Namespace
metadata:
  name: team-b
