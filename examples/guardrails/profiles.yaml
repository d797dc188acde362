# The profile named default applies to every tenant that names no other,
# including the tenants that exist already.
apiVersion: tenancy.fission.io/v1alpha1
kind: TenantProfile
metadata:
  name: default
spec:
  members:
    - {kind: Group, name: platform, role: Viewer}
  quota:
    requests.cpu: 2
    limits.memory: 8Gi
    pods: 30
    count/functions.fission.io: 50
  # A CPU or memory quota admits Fission's pods only with these.
  containerDefaults:
    requests: {cpu: 25m, memory: 64Mi}
    limits: {memory: 256Mi}
  networkIsolation: Isolated
  podSecurity: baseline
---
# A tenant has one profile: this one inherits nothing from default.
apiVersion: tenancy.fission.io/v1alpha1
kind: TenantProfile
metadata:
  name: large
spec:
  allowLabelSelection: true
  members:
    - {kind: Group, name: platform, role: Viewer}
  quota:
    requests.cpu: 16
    limits.memory: 64Gi
    pods: 200
    count/functions.fission.io: 500
  containerDefaults:
    requests: {cpu: 50m, memory: 128Mi}
    limits: {memory: 512Mi}
  networkIsolation: Isolated
  podSecurity: baseline
