---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: tenantroutetables.tenancy.fission.io
spec:
  group: tenancy.fission.io
  names:
    kind: TenantRouteTable
    listKind: TenantRouteTableList
    plural: tenantroutetables
    singular: tenantroutetable
  scope: Cluster
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          TenantRouteTable holds the routes of all tenants, in the form that the admission policy on
          HTTPTriggers reads. The controller alone writes it. Read a tenant's status.routes instead.
        properties:
          apiVersion:
            description: |-
              APIVersion defines the versioned schema of this representation of an object.
              Servers should convert recognized schemas to the latest internal value, and
              may reject unrecognized values.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#resources
            type: string
          kind:
            description: |-
              Kind is a string value representing the REST resource this object represents.
              Servers may infer this from the endpoint the client submits requests to.
              Cannot be updated.
              In CamelCase.
              More info: https://git.k8s.io/community/contributors/devel/sig-architecture/api-conventions.md#types-kinds
            type: string
          metadata:
            type: object
          spec:
            description: spec says who holds which routes.
            properties:
              index:
                additionalProperties:
                  format: int32
                  type: integer
                description: |-
                  index lets the policy find an overlap without a search. It counts the entries that are a
                  host or prefix, that lie below a domain (.example.com), or that lie below a path (/teams/).
                type: object
                x-kubernetes-map-type: atomic
              tenants:
                additionalProperties:
                  type: string
                description: |-
                  tenants gives each tenant that has routes its hosts and path prefixes, with spaces between
                  them and $ for its name. An empty value is a tenant that may route nothing.
                type: object
                x-kubernetes-map-type: atomic
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: the one TenantRouteTable is named cluster
          rule: self.metadata.name == 'cluster'
    served: true
    storage: true
