---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    controller-gen.kubebuilder.io/version: v0.23.0
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: tenantclaims.tenancy.fission.io
spec:
  group: tenancy.fission.io
  names:
    kind: TenantClaim
    listKind: TenantClaimList
    plural: tenantclaims
    singular: tenantclaim
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.namespace
      name: Preview
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].reason
      name: Reason
      type: string
    - jsonPath: .status.expiresAt
      name: Expires
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.url
      name: URL
      priority: 1
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          TenantClaim asks for a preview: a short-lived tenant named TEAM-NAME, for the team of
          the tenant that the claim is in. When the claim expires or is deleted, the preview's
          namespace is deleted with everything in it.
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
            description: spec says how long the preview is needed.
            properties:
              lifetime:
                description: |-
                  lifetime is how long after its creation or renewal the claim expires, such as
                  90m or 24h. Left out, it is the team's maxLifetime.
                maxLength: 32
                type: string
                x-kubernetes-validations:
                - message: must be a time above zero in h, m and s, such as 90m or
                    24h; write 7 days as 168h
                  rule: self.matches('^([0-9]{1,5}([.][0-9]{1,3})?[hms]){1,3}$') &&
                    self.matches('[1-9]')
              renewTime:
                description: |-
                  renewTime renews the claim: the lifetime counts from then, if that is after
                  the creation and not in the future. A claim that has expired gets a new preview.
                format: date-time
                pattern: ^[0-9]{4}-[0-9]{2}-[0-9]{2}T([01][0-9]|2[0-3])(:[0-5][0-9]){2}([.][0-9]{1,9})?(Z|[+-]([01][0-9]|2[0-3]):[0-5][0-9])$
                type: string
            type: object
          status:
            default: {}
            description: status says where the preview is, and whether it is ready.
            properties:
              conditions:
                description: |-
                  conditions holds Ready, which is True while the preview is Active, and
                  Expiring, which is present shortly before expiresAt.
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
              expiresAt:
                description: expiresAt is when the preview is deleted.
                format: date-time
                type: string
              namespace:
                description: namespace is the name of the preview. It is empty while
                  the claim has none.
                maxLength: 63
                type: string
              namespaceUID:
                description: namespaceUID is the UID of the namespace that was made
                  for this claim. No other is ever deleted.
                type: string
              observedGeneration:
                default: -1
                description: observedGeneration is the metadata.generation that this
                  status describes.
                format: int64
                type: integer
              restoredFromUID:
                description: restoredFromUID is the UID that this claim had before
                  Velero restored it, and by which its preview still names it.
                type: string
              team:
                description: team is the TenantTeam that the preview belongs to.
                maxLength: 63
                type: string
              url:
                description: url is where the preview's routes are.
                maxLength: 1024
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
