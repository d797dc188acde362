# Flux applies the TenantNamespaces in ./tenants, waits until each is Active, and only then applies
# a tenant's functions. It reads the status as it is, with no custom health check.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: tenants
  namespace: flux-system
spec:
  sourceRef:
    kind: GitRepository
    name: flux-system
  path: ./tenants
  interval: 10m
  retryInterval: 1m
  wait: true
  timeout: 2m
  # Deleting a TenantNamespace from Git offboards the tenant. Its namespace and functions stay.
  prune: true
---
# Each tenant has a Kustomization of its own, because a suspended tenant refuses its triggers, and Flux then applies nothing of that Kustomization.
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata:
  name: team-a
  namespace: flux-system
spec:
  dependsOn:
    - name: tenants
  sourceRef:
    kind: GitRepository
    name: flux-system
  path: ./functions/team-a
  targetNamespace: team-a
  interval: 10m
  retryInterval: 1m
  prune: true
