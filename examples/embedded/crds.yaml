# Stand-ins for the four CRDs of Fission that the example reads, for a cluster with no
# Fission. Use kubectl create, which leaves real ones alone; kubectl apply would replace them.
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: environments.fission.io}
spec:
  group: fission.io
  scope: Namespaced
  names: {kind: Environment, plural: environments}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: functions.fission.io}
spec:
  group: fission.io
  scope: Namespaced
  names: {kind: Function, plural: functions}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: httptriggers.fission.io}
spec:
  group: fission.io
  scope: Namespaced
  names: {kind: HTTPTrigger, plural: httptriggers}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: packages.fission.io}
spec:
  group: fission.io
  scope: Namespaced
  names: {kind: Package, plural: packages}
  versions:
  - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
