# What a tenant of each stage gets. Each also holds the paths under its own name, unless it is given other routes.
apiVersion: tenancy.fission.io/v1alpha1
kind: TenantProfile
metadata: {name: dev}
spec:
  environmentsFrom: [node, python]
  quota: {requests.cpu: 1, pods: 20}
  containerDefaults: {requests: {cpu: 25m, memory: 64Mi}}
---
apiVersion: tenancy.fission.io/v1alpha1
kind: TenantProfile
metadata: {name: prod}
spec:
  environmentsFrom: [node, python]
  quota: {requests.cpu: 4, pods: 60}
  containerDefaults: {requests: {cpu: 25m, memory: 64Mi}}
  networkIsolation: Isolated
---
apiVersion: tenancy.fission.io/v1alpha1
kind: TenantProfile
metadata: {name: preview}
spec:
  environmentsFrom: [node, python]
  quota: {requests.cpu: 500m, pods: 10}
  containerDefaults: {requests: {cpu: 25m, memory: 64Mi}}
