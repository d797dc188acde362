# Rights that Fission's chart gives and the stand-in leaves out. doctor asks about them.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: fission-rest}
rules:
  - {apiGroups: [fission.io], resources: [functions, packages, httptriggers], verbs: [watch]}
  - {apiGroups: [""], resources: [secrets], verbs: [get]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: fission-rest}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: fission-rest}
subjects:
  - {kind: Group, name: "system:serviceaccounts:fission"}
  - {kind: ServiceAccount, namespace: well-a, name: fission-fetcher}
  - {kind: ServiceAccount, namespace: well-b, name: fission-fetcher}
  - {kind: ServiceAccount, namespace: private, name: fission-fetcher}
