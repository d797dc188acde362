# The account of the example process. Apply deploy/install.yaml first.
apiVersion: v1
kind: Namespace
metadata:
  name: fission
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: embedded
  namespace: fission
---
# To follow tenants and report on them.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: embedded-reporter
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: fission-tenancy-reporter
subjects:
- kind: ServiceAccount
  name: embedded
  namespace: fission
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: embedded
  namespace: fission
rules:
# The Lease that makes its reports count.
- apiGroups: [coordination.k8s.io]
  resources: [leases]
  verbs: [create, patch, list, delete]
# Only the example needs the rest. It acts as the three accounts that the
# controller grants in each tenant's namespace, and has no other right there.
- apiGroups: [""]
  resources: [serviceaccounts]
  resourceNames: [fission-executor, fission-router, fission-buildermgr]
  verbs: [impersonate]
# It refuses to run its executor beside Fission's.
- apiGroups: [apps]
  resources: [deployments]
  resourceNames: [executor]
  verbs: [get]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: embedded
  namespace: fission
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: embedded
subjects:
- kind: ServiceAccount
  name: embedded
  namespace: fission
