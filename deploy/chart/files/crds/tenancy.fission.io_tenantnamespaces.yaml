---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    controller-gen.kubebuilder.io/version: v0.23.0
    kustomize.toolkit.fluxcd.io/prune: disabled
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
    - jsonPath: .status.profile
      name: Profile
      type: string
    - jsonPath: .status.team
      name: Team
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    - jsonPath: .status.url
      name: URL
      priority: 1
      type: string
    - jsonPath: .status.warnings
      name: Warnings
      priority: 1
      type: string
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
              containerDefaults:
                description: |-
                  containerDefaults are the requests and limits of containers that state
                  none, such as Fission's. A function pod has two containers.
                properties:
                  limits:
                    additionalProperties:
                      description: Quantity is a Kubernetes quantity that is not negative,
                        such as 10, 0.5, 500m or 20Gi.
                      x-kubernetes-preserve-unknown-fields: true
                    description: |-
                      limits are the default limits, such as {memory: 256Mi}. None may be below
                      its request. At most 32.
                    maxProperties: 32
                    type: object
                  requests:
                    additionalProperties:
                      description: Quantity is a Kubernetes quantity that is not negative,
                        such as 10, 0.5, 500m or 20Gi.
                      x-kubernetes-preserve-unknown-fields: true
                    description: |-
                      requests are the default requests, such as {cpu: 25m, memory: 64Mi}. One
                      that is left out equals its limit. At most 32.
                    maxProperties: 32
                    type: object
                type: object
              deletionProtection:
                description: |-
                  deletionProtection refuses to delete or offboard the TenantNamespace. Its
                  namespace can still be deleted.
                type: boolean
              environmentsFrom:
                description: |-
                  environmentsFrom names Environments in the controller's namespace that
                  have the label tenancy.fission.io/shared=true. The tenant gets a copy of
                  each, which follows its source and has no pod until it is used. At most 32.
                items:
                  maxLength: 63
                  type: string
                  x-kubernetes-validations:
                  - message: write the name of one Environment alone, in lower-case
                      letters, digits and dashes, with no namespace in front
                    rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?$')
                maxItems: 32
                type: array
                x-kubernetes-list-type: set
              members:
                description: |-
                  members may work with Fission's resources in the namespace. Whoever is
                  taken out loses access at once. At most 1000.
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
              namespaceMetadata:
                description: namespaceMetadata adds labels and annotations to the
                  namespace.
                properties:
                  annotations:
                    additionalProperties:
                      description: AnnotationValue is the value of an annotation,
                        of at most 4096 characters.
                      maxLength: 4096
                      type: string
                    description: |-
                      annotations are set on the namespace. Keys under fission.io and
                      meta.helm.sh are refused. At most 64, of 64 KiB in all.
                    maxProperties: 64
                    type: object
                    x-kubernetes-validations:
                    - message: keys must be names of at most 63 letters, digits, dashes,
                        underscores and dots, with an optional DNS prefix and a slash,
                        such as example.com/team
                      messageExpression: '''%s is refused: keys must be names of at
                        most 63 letters, digits, dashes, underscores and dots, with
                        an optional DNS prefix and a slash, such as example.com/team''.format([self.filter(k,
                        !(k.indexOf(''/'') <= 253 && k.matches(''^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'')))[0]])'
                      rule: self.all(k, k.indexOf('/') <= 253 && k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                    - message: keys under fission.io and meta.helm.sh belong to Fission,
                        the tenant controller and Helm
                      messageExpression: '''%s is refused: keys under fission.io and
                        meta.helm.sh belong to Fission, the tenant controller and
                        Helm''.format([self.filter(k, k.matches(''^(([^/]*[.])?fission[.]io|meta[.]helm[.]sh)/''))[0]])'
                      rule: self.all(k, !k.matches('^(([^/]*[.])?fission[.]io|meta[.]helm[.]sh)/'))
                    - message: keys and values may have at most 64 KiB in all
                      rule: self.map(k, size(k) + size(bytes(self[k]))).sum() <= 65536
                  labels:
                    additionalProperties:
                      description: LabelValue is the value of a label.
                      maxLength: 63
                      type: string
                      x-kubernetes-validations:
                      - message: write letters and digits, with only dashes, underscores
                          and dots between them; other text belongs in an annotation
                        rule: self.matches('^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$')
                    description: |-
                      labels are set on the namespace. A namespace that the controller creates
                      has them from the start. Keys under fission.io are refused. At most 64.
                    maxProperties: 64
                    type: object
                    x-kubernetes-validations:
                    - message: keys must be names of at most 63 letters, digits, dashes,
                        underscores and dots, with an optional DNS prefix and a slash,
                        such as example.com/team
                      messageExpression: '''%s is refused: keys must be names of at
                        most 63 letters, digits, dashes, underscores and dots, with
                        an optional DNS prefix and a slash, such as example.com/team''.format([self.filter(k,
                        !(k.indexOf(''/'') <= 253 && k.matches(''^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'')))[0]])'
                      rule: self.all(k, k.indexOf('/') <= 253 && k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                    - message: keys under fission.io belong to Fission and to the
                        tenant controller
                      messageExpression: '''%s is refused: keys under fission.io belong
                        to Fission and to the tenant controller''.format([self.filter(k,
                        k.matches(''^([^/]*[.])?fission[.]io/''))[0]])'
                      rule: self.all(k, !k.matches('^([^/]*[.])?fission[.]io/'))
                    - message: app.kubernetes.io/managed-by and kubernetes.io/metadata.name
                        cannot be set
                      rule: '!(''app.kubernetes.io/managed-by'' in self) && !(''kubernetes.io/metadata.name''
                        in self)'
                    - message: set podSecurity instead of pod-security.kubernetes.io/enforce
                      rule: '!(''pod-security.kubernetes.io/enforce'' in self)'
                type: object
              namespacePolicy:
                default: Create
                description: |-
                  namespacePolicy says what to do about a missing namespace. Create makes
                  it, unless the tenant has had one before. Existing waits for it.
                enum:
                - Create
                - Existing
                type: string
              networkIsolation:
                description: |-
                  networkIsolation says who may connect to the tenant's pods. Left out,
                  Fission's pods accept only the namespace itself and Fission. Isolated
                  extends that to every pod of the namespace, and Open limits nothing.
                enum:
                - Open
                - Isolated
                type: string
              podSecurity:
                description: |-
                  podSecurity is the Pod Security level that the namespace enforces.
                  Fission's pods pass baseline and fail restricted. Taking it out restores
                  the former level. Only privileged lets the pod specs of Environments and
                  Functions take from the node or outrank other pods.
                enum:
                - privileged
                - baseline
                - restricted
                type: string
              profile:
                description: |-
                  profile names the tenant's TenantProfile. Members and environmentsFrom
                  add up, maps merge by key, and otherwise the TenantNamespace wins. Left
                  out, the profile named default applies.
                maxLength: 253
                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                type: string
              pullSecretFrom:
                description: |-
                  pullSecretFrom names a pull Secret in the controller's namespace that has
                  the label tenancy.fission.io/shared=true. The tenant gets a copy named
                  fission-tenancy-pull, with which its function and build pods pull images.
                maxLength: 253
                type: string
                x-kubernetes-validations:
                - message: write the name of a Secret alone, in lower-case letters,
                    digits, dashes and dots, with no namespace in front
                  rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')
              quota:
                additionalProperties:
                  description: Quantity is a Kubernetes quantity that is not negative,
                    such as 10, 0.5, 500m or 20Gi.
                  x-kubernetes-preserve-unknown-fields: true
                description: |-
                  quota takes the keys and amounts of a ResourceQuota, such as {pods: 30,
                  requests.cpu: 2}. A quota on CPU or memory needs containerDefaults. At
                  most 128 entries.
                maxProperties: 128
                type: object
              removalStrategy:
                default: DispatchRemove
                description: |-
                  removalStrategy says what offboarding or deleting the TenantNamespace
                  does. DispatchRemove stops the tenant and revokes Fission's access.
                  TrackOnly changes nothing, so Fission may go on serving it.
                enum:
                - DispatchRemove
                - TrackOnly
                type: string
              routes:
                description: |-
                  routes are the hosts and paths that belong to the tenant. Its HTTPTriggers
                  must lie inside them, and no other tenant may route there. Left out, the
                  tenant holds the prefix /$(NAMESPACE).
                properties:
                  anywhere:
                    description: |-
                      anywhere is true for a trusted tenant, whose HTTPTriggers are not checked. They can then take
                      any tenant's requests. The hosts and pathPrefixes beside it are still kept from other tenants.
                    type: boolean
                  hosts:
                    description: |-
                      hosts are the tenant's own hosts, such as pay.example.com. *.pay.example.com is
                      every host below that name, at any depth. At most 100, of at most 10 labels each.
                    items:
                      maxLength: 253
                      type: string
                      x-kubernetes-validations:
                      - message: must be a lower-case host name of at most 10 labels,
                          with no scheme, port or path, such as pay.example.com, *.pay.example.com
                          or $(NAMESPACE).example.com
                        rule: self.replace('$(NAMESPACE)', 'a').matches('^([*]|[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)([.][a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?){0,9}$')
                      - message: 'is too wide: a * needs at least two labels after
                          it, as in *.example.com'
                        rule: '!self.matches(''^[*]([.][^.]*)?$'')'
                    maxItems: 100
                    type: array
                    x-kubernetes-list-type: set
                  pathPrefixes:
                    description: |-
                      pathPrefixes are the paths of the tenant's HTTPTriggers that name no host, such as /pay. A prefix
                      ends at a slash: /pay has /pay/cards, and not /payroll. At most 100, of at most 8 segments each.
                    items:
                      maxLength: 253
                      type: string
                      x-kubernetes-validations:
                      - message: must be a path of 1 to 8 segments of letters, digits
                          and -_.~:@, with no wildcard or variable but $(NAMESPACE),
                          such as /pay or /teams/$(NAMESPACE)
                        rule: self.replace('$(NAMESPACE)', 'a').matches('^(/[.]*[-A-Za-z0-9_~:@][-A-Za-z0-9_~:@.]*){1,8}/?$')
                      - message: /fission-function is the router's own path to every
                          function
                        rule: '!self.matches(''^/fission-function(/|$)'')'
                    maxItems: 100
                    type: array
                    x-kubernetes-list-type: set
                type: object
              serviceAccounts:
                description: |-
                  serviceAccounts adds to fission-fetcher and fission-builder, the accounts
                  that functions and builds run as.
                properties:
                  annotations:
                    additionalProperties:
                      description: AnnotationValue is the value of an annotation,
                        of at most 4096 characters.
                      maxLength: 4096
                      type: string
                    description: |-
                      annotations are set on both accounts, for example to give functions a
                      cloud identity. At most 64, of 64 KiB in all.
                    maxProperties: 64
                    type: object
                    x-kubernetes-validations:
                    - message: keys must be names of at most 63 letters, digits, dashes,
                        underscores and dots, with an optional DNS prefix and a slash,
                        such as example.com/team
                      messageExpression: '''%s is refused: keys must be names of at
                        most 63 letters, digits, dashes, underscores and dots, with
                        an optional DNS prefix and a slash, such as example.com/team''.format([self.filter(k,
                        !(k.indexOf(''/'') <= 253 && k.matches(''^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'')))[0]])'
                      rule: self.all(k, k.indexOf('/') <= 253 && k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                    - message: keys under fission.io and meta.helm.sh belong to Fission,
                        the tenant controller and Helm
                      messageExpression: '''%s is refused: keys under fission.io and
                        meta.helm.sh belong to Fission, the tenant controller and
                        Helm''.format([self.filter(k, k.matches(''^(([^/]*[.])?fission[.]io|meta[.]helm[.]sh)/''))[0]])'
                      rule: self.all(k, !k.matches('^(([^/]*[.])?fission[.]io|meta[.]helm[.]sh)/'))
                    - message: keys and values may have at most 64 KiB in all
                      rule: self.map(k, size(k) + size(bytes(self[k]))).sum() <= 65536
                  imagePullSecrets:
                    description: |-
                      imagePullSecrets name Secrets in the tenant's namespace with which its
                      pods pull images. You create the Secrets. A tenant's list replaces its
                      profile's. At most 64.
                    items:
                      description: SecretReference names a Secret in the tenant's
                        namespace.
                      properties:
                        name:
                          description: name is the name of the Secret.
                          maxLength: 253
                          type: string
                          x-kubernetes-validations:
                          - message: write the name of a Secret alone, in lower-case
                              letters, digits, dashes and dots, with no namespace
                              in front
                            rule: self.matches('^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$')
                      required:
                      - name
                      type: object
                    maxItems: 64
                    type: array
                    x-kubernetes-list-map-keys:
                    - name
                    x-kubernetes-list-type: map
                type: object
              state:
                default: Onboarded
                description: |-
                  state is Onboarded to have Fission serve the namespace. Suspended stops
                  its triggers and workloads. Offboarded also removes its members and
                  guardrails. Neither deletes user data.
                enum:
                - Onboarded
                - Suspended
                - Offboarded
                type: string
              team:
                description: team names the TenantTeam whose members and budget apply.
                maxLength: 63
                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                type: string
              unset:
                description: |-
                  unset lists the profile's entries to do without, such as quota.pods or
                  networkIsolation. members.NAME also leaves out a member of the team.
                items:
                  description: ProfileEntry names a guardrail of a profile, or one
                    key of it, such as quota.pods.
                  maxLength: 400
                  type: string
                  x-kubernetes-validations:
                  - message: write a field of the profile, such as podSecurity or
                      containerDefaults.limits, or a field, a dot and one of its keys,
                      such as quota.pods
                    messageExpression: '''%s is not an entry: write a field of the
                      profile, such as podSecurity or containerDefaults.limits, or
                      a field, a dot and one of its keys, such as quota.pods''.format([self])'
                    rule: self.matches('^(networkIsolation|podSecurity|pullSecretFrom|containerDefaults|serviceAccounts|namespaceMetadata|routes|routes[.]anywhere|(members|environmentsFrom|quota|containerDefaults[.](requests|limits)|serviceAccounts[.](annotations|imagePullSecrets)|namespaceMetadata[.](labels|annotations)|routes[.](hosts|pathPrefixes))([.].+)?)$')
                maxItems: 128
                type: array
                x-kubernetes-list-type: set
            type: object
            x-kubernetes-validations:
            - message: 'a tenant with deletionProtection cannot be offboarded: set
                spec.deletionProtection to false first'
              rule: '!(has(self.deletionProtection) && self.deletionProtection &&
                has(self.state) && self.state == ''Offboarded'')'
          status:
            default: {}
            description: status says what the tenant is, as the controller last saw
              it.
            properties:
              additions:
                description: |-
                  additions is no longer written. The controller moves what it finds here
                  to the annotation tenancy.fission.io/guardrails, and clears it.
                items:
                  maxLength: 16
                  type: string
                maxItems: 1024
                type: array
                x-kubernetes-list-type: atomic
              allotted:
                additionalProperties:
                  description: Quantity is a Kubernetes quantity that is not negative,
                    such as 10, 0.5, 500m or 20Gi.
                  x-kubernetes-preserve-unknown-fields: true
                description: allotted is what the tenant's quota takes of its team's
                  budget.
                maxProperties: 128
                type: object
              conditions:
                description: |-
                  conditions are Ready, its parts, and any warnings. A wait is Unknown, and
                  only a failure is False.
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
                  fissionMode is the tenancy mode of the Fission that serves the tenant. It
                  is empty without Fission.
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
                description: message gives the cause in full, and any fix.
                maxLength: 4096
                type: string
              namespaceUID:
                description: namespaceUID is the UID of the namespace that this status
                  describes.
                type: string
              observedGeneration:
                default: -1
                description: observedGeneration is the metadata.generation that this
                  status describes.
                format: int64
                type: integer
              phase:
                default: Pending
                description: |-
                  phase is Active when a function put in the namespace now would run.
                  Pending is a wait, and Failed a fault. Removed means offboarded,
                  suspended, or that the namespace was deleted.
                enum:
                - Pending
                - Active
                - Failed
                - Removed
                type: string
              profile:
                description: |-
                  profile is the TenantProfile in force. While that is missing, the tenant
                  keeps its guardrails.
                maxLength: 253
                type: string
              profileDefinitionUID:
                description: |-
                  profileDefinitionUID is the UID of the profiles' CRD. The controller uses
                  it to tell a deleted profile from a deleted CRD.
                type: string
              profileSource:
                description: |-
                  profileSource says whether spec.profile, the namespace's label or the
                  default picked the profile.
                enum:
                - Spec
                - Label
                - Default
                type: string
              reason:
                description: reason is the cause of the phase, in one word.
                maxLength: 128
                type: string
              removalStartTime:
                description: removalStartTime is when the controller began to remove
                  the tenant.
                format: date-time
                type: string
              reports:
                description: reports are what components in other processes say about
                  the tenant.
                items:
                  description: |-
                    Report is what one component in one process says about a tenant. It counts
                    while that process renews its Lease.
                  properties:
                    component:
                      description: component is the component's name, such as router.
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      type: string
                    instance:
                      description: instance is the holderIdentity of the process's
                        Lease.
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
                      description: observedGeneration is the metadata.generation that
                        the process saw.
                      format: int64
                      type: integer
                    state:
                      description: |-
                        state says whether the component serves the tenant, is retrying, or has
                        stopped.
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
              routes:
                description: routes are the hosts and path prefixes that the tenant
                  holds.
                properties:
                  anywhere:
                    description: |-
                      anywhere is true for a trusted tenant, whose HTTPTriggers are not checked. They can then take
                      any tenant's requests. The hosts and pathPrefixes beside it are still kept from other tenants.
                    type: boolean
                  hosts:
                    description: |-
                      hosts are the tenant's own hosts, such as pay.example.com. *.pay.example.com is
                      every host below that name, at any depth. At most 100, of at most 10 labels each.
                    items:
                      maxLength: 253
                      type: string
                      x-kubernetes-validations:
                      - message: must be a lower-case host name of at most 10 labels,
                          with no scheme, port or path, such as pay.example.com, *.pay.example.com
                          or $(NAMESPACE).example.com
                        rule: self.replace('$(NAMESPACE)', 'a').matches('^([*]|[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?)([.][a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?){0,9}$')
                      - message: 'is too wide: a * needs at least two labels after
                          it, as in *.example.com'
                        rule: '!self.matches(''^[*]([.][^.]*)?$'')'
                    maxItems: 100
                    type: array
                    x-kubernetes-list-type: set
                  pathPrefixes:
                    description: |-
                      pathPrefixes are the paths of the tenant's HTTPTriggers that name no host, such as /pay. A prefix
                      ends at a slash: /pay has /pay/cards, and not /payroll. At most 100, of at most 8 segments each.
                    items:
                      maxLength: 253
                      type: string
                      x-kubernetes-validations:
                      - message: must be a path of 1 to 8 segments of letters, digits
                          and -_.~:@, with no wildcard or variable but $(NAMESPACE),
                          such as /pay or /teams/$(NAMESPACE)
                        rule: self.replace('$(NAMESPACE)', 'a').matches('^(/[.]*[-A-Za-z0-9_~:@][-A-Za-z0-9_~:@.]*){1,8}/?$')
                      - message: /fission-function is the router's own path to every
                          function
                        rule: '!self.matches(''^/fission-function(/|$)'')'
                    maxItems: 100
                    type: array
                    x-kubernetes-list-type: set
                type: object
              served:
                description: |-
                  served is true from when Fission first serves the tenant until it is
                  Removed.
                type: boolean
              servedBeforeSuspension:
                description: |-
                  servedBeforeSuspension is true while a tenant that Fission served is
                  suspended. It is served again when it resumes, even if its guardrails have
                  a fault.
                type: boolean
              stillServedBy:
                description: |-
                  stillServedBy is what keeps Fission serving the tenant, while the reason
                  is StillServed.
                enum:
                - StaticList
                - OldPods
                - PodNamespace
                - FissionController
                - FissionTenant
                type: string
              team:
                description: team is the TenantTeam in force.
                maxLength: 63
                type: string
              url:
                description: |-
                  url is where those routes are: the tenant's first host, or else the
                  router's URL and its first prefix.
                maxLength: 1024
                type: string
              warnings:
                description: |-
                  warnings names the conditions that warn, with commas between them, for
                  kubectl get to show.
                maxLength: 1024
                type: string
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
    - jsonPath: .status.profile
    - jsonPath: .status.team
    served: true
    storage: true
    subresources:
      status: {}
