# What a tenant of each stage may use.
apiVersion: tenancy.fission.io/v1alpha1
kind: TenantProfile
metadata: {name: dev}
spec:
  quota: {requests.cpu: 1, pods: 20}
  containerDefaults: {requests: {cpu: 25m, memory: 64Mi}}
---
apiVersion: tenancy.fission.io/v1alpha1
kind: TenantProfile
metadata: {name: staging}
spec:
  quota: {requests.cpu: 2, pods: 20}
  containerDefaults: {requests: {cpu: 25m, memory: 64Mi}}
---
apiVersion: tenancy.fission.io/v1alpha1
kind: TenantProfile
metadata: {name: prod}
spec:
  quota: {requests.cpu: 4, pods: 60}
  containerDefaults: {requests: {cpu: 25m, memory: 64Mi}}
  networkIsolation: Isolated
---
apiVersion: tenancy.fission.io/v1alpha1
kind: TenantProfile
metadata: {name: preview}
spec:
  quota: {requests.cpu: 500m, pods: 10}
  containerDefaults: {requests: {cpu: 25m, memory: 64Mi}}
