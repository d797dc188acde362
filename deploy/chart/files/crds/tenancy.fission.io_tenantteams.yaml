---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    controller-gen.kubebuilder.io/version: v0.23.0
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: tenantteams.tenancy.fission.io
spec:
  group: tenancy.fission.io
  names:
    kind: TenantTeam
    listKind: TenantTeamList
    plural: tenantteams
    singular: tenantteam
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.tenants
      name: Tenants
      type: integer
    - jsonPath: .status.previews
      name: Previews
      type: integer
    - jsonPath: .status.summary
      name: Allotted
      type: string
    - jsonPath: .status.conditions[?(@.type=="WithinBudget")].status
      name: WithinBudget
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          TenantTeam gives the tenants that name it in spec.team the same members and one budget.
          It also says whether its members may claim previews.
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
            default: {}
            description: spec says what the team's tenants share. Every field is optional.
            properties:
              budget:
                additionalProperties:
                  description: Quantity is a Kubernetes quantity that is not negative,
                    such as 10, 0.5, 500m or 20Gi.
                  x-kubernetes-preserve-unknown-fields: true
                description: |-
                  budget is the most that the quotas of the team's tenants may add up to. Each
                  tenant needs a quota on each of its keys. At most 128 entries.
                maxProperties: 128
                type: object
              members:
                description: members are members of each of the team's tenants. At
                  most 1000.
                items:
                  description: Member gives one subject one role in a tenant.
                  properties:
                    kind:
                      description: kind is User, Group or ServiceAccount.
                      enum:
                      - User
                      - Group
                      - ServiceAccount
                      type: string
                    name:
                      description: name is the subject's name, as the API server authenticates
                        it.
                      maxLength: 512
                      minLength: 1
                      type: string
                    namespace:
                      description: |-
                        namespace is the namespace of a ServiceAccount. Left out, it is the
                        tenant's.
                      maxLength: 63
                      type: string
                      x-kubernetes-validations:
                      - message: write the name of a namespace, in lower-case letters,
                          digits and dashes
                        rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
                    role:
                      description: |-
                        role is Viewer to read Fission's resources and logs, Developer to also do
                        what the fission CLI does, or Owner to also manage Secrets and ConfigMaps.
                      enum:
                      - Owner
                      - Developer
                      - Viewer
                      type: string
                  required:
                  - kind
                  - name
                  - role
                  type: object
                  x-kubernetes-validations:
                  - message: only a ServiceAccount has a namespace
                    rule: self.kind == 'ServiceAccount' || !has(self.__namespace__)
                  - message: the name of a ServiceAccount must be a lower-case DNS
                      subdomain; give its namespace in the namespace field
                    rule: self.kind != 'ServiceAccount' || (size(self.name) <= 253
                      && self.name.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'))
                maxItems: 1000
                type: array
                x-kubernetes-list-type: atomic
              previews:
                description: previews lets the team's Owners and Developers make TenantClaims.
                  Left out, it allows none.
                properties:
                  max:
                    default: 10
                    description: max is how many previews the team may have at a time.
                    format: int32
                    minimum: 0
                    type: integer
                  maxLifetime:
                    default: 72h
                    description: maxLifetime is the longest lifetime that a TenantClaim
                      may ask for.
                    maxLength: 32
                    type: string
                    x-kubernetes-validations:
                    - message: must be a time above zero in h, m and s, such as 90m
                        or 24h; write 7 days as 168h
                      rule: self.matches('^([0-9]{1,5}([.][0-9]{1,3})?[hms]){1,3}$')
                        && self.matches('[1-9]')
                  members:
                    description: members are members of the team's previews alone.
                      A ServiceAccount needs its namespace. At most 1000.
                    items:
                      description: Member gives one subject one role in a tenant.
                      properties:
                        kind:
                          description: kind is User, Group or ServiceAccount.
                          enum:
                          - User
                          - Group
                          - ServiceAccount
                          type: string
                        name:
                          description: name is the subject's name, as the API server
                            authenticates it.
                          maxLength: 512
                          minLength: 1
                          type: string
                        namespace:
                          description: |-
                            namespace is the namespace of a ServiceAccount. Left out, it is the
                            tenant's.
                          maxLength: 63
                          type: string
                          x-kubernetes-validations:
                          - message: write the name of a namespace, in lower-case
                              letters, digits and dashes
                            rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
                        role:
                          description: |-
                            role is Viewer to read Fission's resources and logs, Developer to also do
                            what the fission CLI does, or Owner to also manage Secrets and ConfigMaps.
                          enum:
                          - Owner
                          - Developer
                          - Viewer
                          type: string
                      required:
                      - kind
                      - name
                      - role
                      type: object
                      x-kubernetes-validations:
                      - message: only a ServiceAccount has a namespace
                        rule: self.kind == 'ServiceAccount' || !has(self.__namespace__)
                      - message: the name of a ServiceAccount must be a lower-case
                          DNS subdomain; give its namespace in the namespace field
                        rule: self.kind != 'ServiceAccount' || (size(self.name) <=
                          253 && self.name.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$'))
                    maxItems: 1000
                    type: array
                    x-kubernetes-list-type: atomic
                  profile:
                    description: profile names the TenantProfile of each new preview.
                      Left out, the profile named default applies.
                    maxLength: 253
                    pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                    type: string
                type: object
            type: object
          status:
            default: {}
            description: status says how much of the budget is given out.
            properties:
              allotted:
                additionalProperties:
                  description: Quantity is a Kubernetes quantity that is not negative,
                    such as 10, 0.5, 500m or 20Gi.
                  x-kubernetes-preserve-unknown-fields: true
                description: allotted is the sum of the tenants' quotas, for each
                  key of the budget.
                maxProperties: 128
                type: object
              conditions:
                description: conditions holds WithinBudget.
                items:
                  description: Condition contains details for one aspect of the current
                    state of this API Resource.
                  properties:
                    lastTransitionTime:
                      description: |-
                        lastTransitionTime is the last time the condition transitioned from one status to another.
                        This should be when the underlying condition changed.  If that is not known, then using the time when the API field changed is acceptable.
                      format: date-time
                      type: string
                    message:
                      description: |-
                        message is a human readable message indicating details about the transition.
                        This may be an empty string.
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      description: |-
                        observedGeneration represents the .metadata.generation that the condition was set based upon.
                        For instance, if .metadata.generation is currently 12, but the .status.conditions[x].observedGeneration is 9, the condition is out of date
                        with respect to the current state of the instance.
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      description: |-
                        reason contains a programmatic identifier indicating the reason for the condition's last transition.
                        Producers of specific condition types may define expected values and meanings for this field,
                        and whether the values are considered a guaranteed API.
                        The value should be a CamelCase string.
                        This field may not be empty.
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      description: status of the condition, one of True, False, Unknown.
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      description: type of condition in CamelCase or in foo.example.com/CamelCase.
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                maxItems: 8
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              observedGeneration:
                default: -1
                description: observedGeneration is the metadata.generation that this
                  status describes.
                format: int64
                type: integer
              previews:
                default: 0
                description: previews is how many of those are previews.
                format: int32
                type: integer
              summary:
                description: summary sets allotted against the budget in one line,
                  for kubectl get.
                type: string
              tenants:
                default: 0
                description: tenants is the number of the team's tenants, with its
                  previews and without those that are offboarded.
                format: int32
                type: integer
            type: object
        type: object
        x-kubernetes-validations:
        - message: 'metadata.name begins the names of the team''s previews: use at
            most 63 characters, and no dots'
          rule: size(self.metadata.name) <= 63 && !self.metadata.name.contains('.')
    served: true
    storage: true
    subresources:
      status: {}
