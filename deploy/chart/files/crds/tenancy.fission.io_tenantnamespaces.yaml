---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
  name: tenantnamespaces.tenancy.fission.io
spec:
  group: tenancy.fission.io
  names:
    kind: TenantNamespace
    listKind: TenantNamespaceList
    plural: tenantnamespaces
    shortNames:
    - tns
    singular: tenantnamespace
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.phase
      name: Phase
      type: string
    - jsonPath: .status.conditions[?(@.type=="ExecutorReady")].status
      name: Executor
      type: string
    - jsonPath: .status.conditions[?(@.type=="RouterReady")].status
      name: Router
      type: string
    - jsonPath: .status.conditions[?(@.type=="BuilderMgrReady")].status
      name: BuilderMgr
      type: string
    - jsonPath: .status.reason
      name: Reason
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.message
      name: Message
      priority: 1
      type: string
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          TenantNamespace onboards one namespace to Fission and shows whether that worked.
          Its name is the name of the namespace.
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
            description: spec says what the tenant should be. Every field is optional.
            properties:
              namespacePolicy:
                default: Create
                description: |-
                  namespacePolicy says what to do when the namespace does not exist. Create
                  makes it, unless this record has had a namespace before. Existing waits
                  for it in phase Pending.
                enum:
                - Create
                - Existing
                type: string
              removalStrategy:
                default: DispatchRemove
                description: |-
                  removalStrategy says what offboarding, or deleting this record, does.
                  DispatchRemove stops the tenant's routes and workloads and revokes Fission's
                  access. TrackOnly leaves every object in place, so Fission may go on
                  serving the namespace.
                enum:
                - DispatchRemove
                - TrackOnly
                type: string
              state:
                default: Onboarded
                description: |-
                  state is Onboarded to have Fission serve the namespace, or Offboarded to
                  stop that and keep this record. Offboarding deletes no user data.
                enum:
                - Onboarded
                - Offboarded
                type: string
            type: object
          status:
            default: {}
            description: status says what the tenant is, as the controller last saw
              it.
            properties:
              conditions:
                description: |-
                  conditions has one entry per component (ExecutorReady, RouterReady,
                  BuilderMgrReady, and GuardrailsReady where guardrails are set), and Ready,
                  derived from them. A wait is Unknown; only a failure is False. Reconciling,
                  Stalled, ArchivesAtRisk and FissionRestartBlocked are present only while True.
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
                maxItems: 32
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              fissionMode:
                description: |-
                  fissionMode is the tenancy mode of the Fission that the tenant was provisioned
                  for: Static, Dynamic or Cluster. It is empty where no Fission was installed.
                enum:
                - Static
                - Dynamic
                - Cluster
                type: string
              lastTransitionTime:
                description: lastTransitionTime is when the phase last changed.
                format: date-time
                type: string
              message:
                description: message gives the cause of the phase and, where something
                  is wrong, the fix.
                maxLength: 4096
                type: string
              namespaceUID:
                description: |-
                  namespaceUID is the UID of the namespace that this status describes. A new
                  namespace of the same name has another UID, and starts afresh.
                type: string
              observedGeneration:
                default: -1
                description: |-
                  observedGeneration is the metadata.generation that this status describes.
                  It is -1 until the controller has seen the record.
                format: int64
                type: integer
              phase:
                default: Pending
                description: |-
                  phase sums up the conditions. Pending: work or a wait is under way. Active:
                  every component is ready. Failed: a component failed, and is retried.
                  Removed: offboarded and torn down, or the namespace is gone.
                enum:
                - Pending
                - Active
                - Failed
                - Removed
                type: string
              reason:
                description: reason says in one word why the tenant is in its phase.
                maxLength: 128
                type: string
              removalStartTime:
                description: |-
                  removalStartTime is when the controller began to remove the tenant.
                  Onboarding again clears it.
                format: date-time
                type: string
              reports:
                description: |-
                  reports holds what components in other processes say about this tenant,
                  one entry per component and process.
                items:
                  description: |-
                    Report is what one component in one process says about a tenant. It counts
                    while that process renews its Lease.
                  properties:
                    component:
                      description: component is the name of the component, such as
                        executor, router or buildermgr.
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      type: string
                    instance:
                      description: instance names the process. It is the holderIdentity
                        of the process's Lease.
                      maxLength: 253
                      minLength: 1
                      type: string
                    message:
                      description: message gives the cause of a failure.
                      maxLength: 4096
                      type: string
                    namespaceUID:
                      description: namespaceUID is the UID of the namespace that the
                        process saw.
                      type: string
                    observedGeneration:
                      description: observedGeneration is the metadata.generation of
                        the record that the process saw.
                      format: int64
                      type: integer
                    state:
                      description: |-
                        state is Ready when the component serves the tenant, Removed when it has
                        stopped, and Failed when it could not do either and is retrying.
                      enum:
                      - Ready
                      - Failed
                      - Removed
                      type: string
                  required:
                  - component
                  - instance
                  - observedGeneration
                  - state
                  type: object
                maxItems: 256
                type: array
                x-kubernetes-list-map-keys:
                - component
                - instance
                x-kubernetes-list-type: map
              served:
                description: |-
                  served is true from the time Fission first serves the namespace until the
                  tenant is Removed. A fault in between does not clear it.
                type: boolean
            type: object
        type: object
        x-kubernetes-validations:
        - message: 'metadata.name must be a namespace name: at most 63 characters,
            and no dots'
          rule: size(self.metadata.name) <= 63 && !self.metadata.name.contains('.')
        - message: namespaces named kube-* are reserved for the Kubernetes system
            and are never onboarded
          rule: '!self.metadata.name.startsWith(''kube-'')'
    selectableFields:
    - jsonPath: .status.phase
    served: true
    storage: true
    subresources:
      status: {}
