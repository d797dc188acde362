# Generated from deploy/chart by hack/update-manifests.sh. DO NOT EDIT.
---
apiVersion: v1
kind: Namespace
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
    pod-security.kubernetes.io/enforce: restricted
    pod-security.kubernetes.io/warn: restricted
  name: fission-tenancy
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    controller-gen.kubebuilder.io/version: v0.23.0
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: fission-tenancy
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
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    controller-gen.kubebuilder.io/version: v0.23.0
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: fission-tenancy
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
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    controller-gen.kubebuilder.io/version: v0.23.0
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: tenantprofiles.tenancy.fission.io
spec:
  group: tenancy.fission.io
  names:
    kind: TenantProfile
    listKind: TenantProfileList
    plural: tenantprofiles
    singular: tenantprofile
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.tenants
      name: Tenants
      type: integer
    - jsonPath: .spec.networkIsolation
      name: Network
      type: string
    - jsonPath: .spec.podSecurity
      name: PodSecurity
      type: string
    - jsonPath: .spec.allowLabelSelection
      name: LabelSelection
      type: boolean
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: |-
          TenantProfile holds guardrails that many tenants share. An edit reaches them all.
          The profile named default applies to every tenant that names none.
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
            description: spec holds the guardrails. Every field is optional.
            properties:
              allowLabelSelection:
                description: |-
                  allowLabelSelection lets whoever can label an enrolled namespace pick this
                  profile, with the label tenancy.fission.io/profile.
                type: boolean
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
            type: object
          status:
            default: {}
            description: status says how the profile is used.
            properties:
              observedGeneration:
                default: -1
                description: observedGeneration is the metadata.generation that the
                  controller has seen.
                format: int64
                type: integer
              tenants:
                description: tenants is how many tenants use the profile.
                format: int32
                type: integer
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    controller-gen.kubebuilder.io/version: v0.23.0
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: fission-tenancy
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
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-amounts
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: oldObject == null || dyn(object).?spec != dyn(oldObject).?spec
    name: changes-the-spec
  matchConstraints:
    resourceRules:
    - apiGroups:
      - tenancy.fission.io
      apiVersions:
      - v1alpha1
      operations:
      - CREATE
      - UPDATE
      resources:
      - tenantnamespaces
      - tenantprofiles
      - tenantteams
  validations:
  - expression: size(variables.badKeys) == 0
    message: a key of quota, containerDefaults or budget is not the name of a resource,
      such as cpu
    messageExpression: 'size(variables.badKeys) > 8 ? variables.badKeys[0] : variables.badKeys.join('';
      '')'
  - expression: size(variables.badAmounts) == 0
    message: an amount of quota, containerDefaults or budget is not a quantity, such
      as 10, 500m or 4Gi
    messageExpression: 'size(variables.badAmounts) > 8 ? variables.badAmounts[0] :
      variables.badAmounts.join(''; '')'
  variables:
  - expression: 'oldObject == null ? dyn({}) : dyn(oldObject)'
    name: before
  - expression: 'dyn(object).?spec.?budget.orValue({}).map(key, {''field'': ''budget'',
      ''key'': string(key), ''text'': dyn(object).?spec.?budget[?key].optMap(value,
      type(dyn(value)) == map || type(dyn(value)) == list ? ''{...}'' : string(dyn(value))).orValue(''(none)''),
      ''before'': variables.before.?spec.?budget[?key].optMap(value, type(dyn(value))
      == map || type(dyn(value)) == list ? ''{...}'' : string(dyn(value))).orValue(''(none)'')})'
    name: budget
  - expression: 'dyn(object).?spec.?containerDefaults.?limits.orValue({}).map(key,
      {''field'': ''containerDefaults.limits'', ''key'': string(key), ''text'': dyn(object).?spec.?containerDefaults.?limits[?key].optMap(value,
      type(dyn(value)) == map || type(dyn(value)) == list ? ''{...}'' : string(dyn(value))).orValue(''(none)''),
      ''before'': variables.before.?spec.?containerDefaults.?limits[?key].optMap(value,
      type(dyn(value)) == map || type(dyn(value)) == list ? ''{...}'' : string(dyn(value))).orValue(''(none)'')})'
    name: limits
  - expression: 'dyn(object).?spec.?quota.orValue({}).map(key, {''field'': ''quota'',
      ''key'': string(key), ''text'': dyn(object).?spec.?quota[?key].optMap(value,
      type(dyn(value)) == map || type(dyn(value)) == list ? ''{...}'' : string(dyn(value))).orValue(''(none)''),
      ''before'': variables.before.?spec.?quota[?key].optMap(value, type(dyn(value))
      == map || type(dyn(value)) == list ? ''{...}'' : string(dyn(value))).orValue(''(none)'')})'
    name: quota
  - expression: 'dyn(object).?spec.?containerDefaults.?requests.orValue({}).map(key,
      {''field'': ''containerDefaults.requests'', ''key'': string(key), ''text'':
      dyn(object).?spec.?containerDefaults.?requests[?key].optMap(value, type(dyn(value))
      == map || type(dyn(value)) == list ? ''{...}'' : string(dyn(value))).orValue(''(none)''),
      ''before'': variables.before.?spec.?containerDefaults.?requests[?key].optMap(value,
      type(dyn(value)) == map || type(dyn(value)) == list ? ''{...}'' : string(dyn(value))).orValue(''(none)'')})'
    name: requests
  - expression: '(variables.quota + variables.budget + variables.requests + variables.limits).filter(e,
      e.text != e.before).map(e, { ''field'': string(e.field), ''key'': string(e.key),
      ''text'': string(e.text), ''number'': e.text.trim().matches(''^[0-9]+([.][0-9]+)?
      *[A-Za-z]*$'') ? e.text.find(''[0-9.]+'') : '''', ''unit'': e.text.trim().matches(''^[0-9]+([.][0-9]+)?
      *[A-Za-z]*$'') ? e.text.find(''[A-Za-z]+'') : '''', ''quantity'': e.text.matches(''^[+]?([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,2})?$'')
      ? string(e.text) : ''''})'
    name: entries
  - expression: 'variables.entries.map(e, ''spec.'' + e.field + ''['' + e.key + '']
      '' + ( e.key.indexOf(''/'') > 253 || !e.key.matches(''^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'')
      ? ''is no resource: keys must be names such as cpu or count/functions.fission.io''
      : e.key.contains(''/'') ? '''' : e.field.startsWith(''containerDefaults'') ?
      (e.key.matches(''^(cpu|memory|ephemeral-storage|hugepages-.+)$'') ? '''' : ''is
      not among the resources of a container: write one such as cpu, memory or ephemeral-storage'')
      : e.key.matches(''^((requests[.]|limits[.])?(cpu|memory|ephemeral-storage)|(requests[.])?hugepages-.+|requests[.]storage|pods|services([.](nodeports|loadbalancers))?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims)$'')
      ? '''' : ''is not among the resources that a ResourceQuota knows: write one
      such as pods, requests.cpu, limits.memory, requests.storage or count/functions.fission.io''
      )).filter(mistake, !mistake.endsWith(''] ''))'
    name: badKeys
  - expression: 'variables.entries.map(e, ''spec.'' + e.field + ''['' + e.key + '']
      is '' + strings.quote(size(e.text) > 40 ? e.text.substring(0, 40) : e.text)
      + '': '' + ( e.quantity != '''' && quantity(e.quantity).compareTo(quantity(''0''))
      == 0 ? '''' : e.key.matches(''^(requests[.]|limits[.])?cpu$'') ? (e.quantity
      == '''' || e.unit.matches(''^[KkMGTPE]'') ? ''write cores, such as 2 or 0.5,
      or thousandths of a core, such as 500m'' : '''') : e.key.matches(''^(requests[.]|limits[.])?(memory|storage|ephemeral-storage|hugepages-.+)$|/requests[.]storage$'')
      ? ( e.quantity == '''' ? (e.unit.matches(''^[KkMmGgTt]'') ? ''write '' + e.number
      + e.unit.charAt(0).upperAscii() + ''i'' : ''write an amount of bytes, such as
      512Mi or 4Gi'') : !quantity(e.quantity).isLessThan(quantity(''1Mi'')) ? ''''
      : e.unit == ''m'' ? ''m means thousandths of a byte, so write '' + e.number
      + ''Mi'' : e.number != '''' && e.unit == '''' && e.field != ''containerDefaults.requests''
      ? ''that is a number of bytes, so write '' + e.number + ''Mi or '' + e.number
      + ''Gi'' : '''') : e.quantity == '''' || (quantity(e.quantity).isLessThan(quantity(''1P''))
      && [quantity(e.quantity).asApproximateFloat()].exists(n, n - double(int(n +
      0.0001)) > 0.0001)) ? ''write a whole number, such as 10'' : '''' )).filter(mistake,
      !mistake.endsWith('': ''))'
    name: badAmounts
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-bindings
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: 'request.userInfo.username == ''system:serviceaccount:fission-tenancy:tenant-controller''
      && !((!(request.name in ["fission-tenancy-storage-0","fission-tenancy-storage-1","fission-tenancy-storage-2","fission-tenancy-storage-3","fission-tenancy-storage-4","fission-tenancy-storage-5","fission-tenancy-storage-6","fission-tenancy-storage-7"]
      && request.namespace == ''fission'' ? '''' : request.namespace).matches("^(fission|fission-tenancy|kube-.*)$")
      || ((request.operation == ''UPDATE'' && request.kind.kind == ''ServiceAccount''
      && request.name == ''default'') ? dyn(object).?imagePullSecrets.orValue([]).all(s,
      s in dyn(oldObject).?imagePullSecrets.orValue([])) : oldObject != null && (oldObject.metadata.?labels[?''app.kubernetes.io/managed-by''].orValue('''')
      == ''fission-tenancy'' || oldObject.metadata.?labels[?''tenancy.fission.io/tenant''].hasValue()
      || oldObject.metadata.?annotations[?''tenancy.fission.io/tenant''].hasValue())
      && (object == null || (request.kind.kind == ''RoleBinding'' && dyn(object).?subjects.orValue([]).all(s,
      s in dyn(oldObject).?subjects.orValue([])))))) && (oldObject == null || (oldObject.metadata.?labels[?''app.kubernetes.io/managed-by''].orValue('''')
      == ''fission-tenancy'' || oldObject.metadata.?labels[?''tenancy.fission.io/tenant''].hasValue()
      || oldObject.metadata.?annotations[?''tenancy.fission.io/tenant''].hasValue())
      || (request.operation == ''UPDATE'' && request.kind.kind == ''ServiceAccount''
      && request.name == ''default'') || oldObject.metadata.?labels[?''app.kubernetes.io/managed-by''].orValue('''')
      == ''fission-tenant-controller'') && (object == null || (object.roleRef.kind
      == ''ClusterRole'' && object.roleRef.name in {"fission-builder":["fission-tenancy-builder","fission-builder-tenant-workload"],"fission-buildermgr-workload":["fission-tenancy-buildermgr","fission-buildermgr-tenant-workload"],"fission-executor-workload":["fission-tenancy-executor","fission-executor-tenant-workload"],"fission-fetcher":["fission-tenancy-fetcher","fission-fetcher-tenant-workload"],"fission-fetcher-websocket":["fission-tenancy-fetcher-websocket","fission-fetcher-websocket-tenant-workload"],"fission-router-dataplane":["fission-tenancy-router","fission-router-dataplane-tenant"],"fission-tenancy-developer":["fission-tenancy-developer"],"fission-tenancy-keda":["fission-tenancy-keda"],"fission-tenancy-kubewatcher":["fission-tenancy-kubewatcher"],"fission-tenancy-owner":["fission-tenancy-owner"],"fission-tenancy-storage-0":["fission-tenancy-storage"],"fission-tenancy-storage-1":["fission-tenancy-storage"],"fission-tenancy-storage-2":["fission-tenancy-storage"],"fission-tenancy-storage-3":["fission-tenancy-storage"],"fission-tenancy-storage-4":["fission-tenancy-storage"],"fission-tenancy-storage-5":["fission-tenancy-storage"],"fission-tenancy-storage-6":["fission-tenancy-storage"],"fission-tenancy-storage-7":["fission-tenancy-storage"],"fission-tenancy-viewer":["fission-tenancy-viewer"]}[?object.metadata.name].orValue([])))
      && (object == null || !(object.metadata.name in ["fission-builder","fission-buildermgr-workload","fission-executor-workload","fission-fetcher","fission-fetcher-websocket","fission-router-dataplane","fission-tenancy-keda","fission-tenancy-kubewatcher"])
      || object.?subjects.orValue([]).all(s, s.kind == ''ServiceAccount'' && s.name
      == {"fission-builder":"fission-builder","fission-buildermgr-workload":"fission-buildermgr","fission-executor-workload":"fission-executor","fission-fetcher":"fission-fetcher","fission-fetcher-websocket":"fission-fetcher","fission-router-dataplane":"fission-router","fission-tenancy-keda":"fission-keda","fission-tenancy-kubewatcher":"fission-kubewatcher"}[object.metadata.name]
      && (s.?namespace.orValue(request.namespace) == request.namespace) != (object.metadata.name
      in ["fission-buildermgr-workload","fission-executor-workload","fission-router-dataplane","fission-tenancy-keda","fission-tenancy-kubewatcher"]))))'
    name: breaks-a-rule
  matchConstraints:
    resourceRules:
    - apiGroups:
      - rbac.authorization.k8s.io
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      - DELETE
      resources:
      - rolebindings
  validations:
  - expression: '!(request.name in ["fission-tenancy-storage-0","fission-tenancy-storage-1","fission-tenancy-storage-2","fission-tenancy-storage-3","fission-tenancy-storage-4","fission-tenancy-storage-5","fission-tenancy-storage-6","fission-tenancy-storage-7"]
      && request.namespace == ''fission'' ? '''' : request.namespace).matches("^(fission|fission-tenancy|kube-.*)$")
      || ((request.operation == ''UPDATE'' && request.kind.kind == ''ServiceAccount''
      && request.name == ''default'') ? dyn(object).?imagePullSecrets.orValue([]).all(s,
      s in dyn(oldObject).?imagePullSecrets.orValue([])) : oldObject != null && (oldObject.metadata.?labels[?''app.kubernetes.io/managed-by''].orValue('''')
      == ''fission-tenancy'' || oldObject.metadata.?labels[?''tenancy.fission.io/tenant''].hasValue()
      || oldObject.metadata.?annotations[?''tenancy.fission.io/tenant''].hasValue())
      && (object == null || (request.kind.kind == ''RoleBinding'' && dyn(object).?subjects.orValue([]).all(s,
      s in dyn(oldObject).?subjects.orValue([])))))'
    message: the tenant controller may not write to a protected namespace (kube-*,
      Fission's, its own, or one in the chart value security.protectedNamespaces)
    reason: Forbidden
  - expression: oldObject == null || (oldObject.metadata.?labels[?'app.kubernetes.io/managed-by'].orValue('')
      == 'fission-tenancy' || oldObject.metadata.?labels[?'tenancy.fission.io/tenant'].hasValue()
      || oldObject.metadata.?annotations[?'tenancy.fission.io/tenant'].hasValue())
      || (request.operation == 'UPDATE' && request.kind.kind == 'ServiceAccount' &&
      request.name == 'default') || oldObject.metadata.?labels[?'app.kubernetes.io/managed-by'].orValue('')
      == 'fission-tenant-controller'
    message: the tenant controller may change or delete only objects that it, or Fission's
      tenant controller, made
    reason: Forbidden
  - expression: object == null || (object.roleRef.kind == 'ClusterRole' && object.roleRef.name
      in {"fission-builder":["fission-tenancy-builder","fission-builder-tenant-workload"],"fission-buildermgr-workload":["fission-tenancy-buildermgr","fission-buildermgr-tenant-workload"],"fission-executor-workload":["fission-tenancy-executor","fission-executor-tenant-workload"],"fission-fetcher":["fission-tenancy-fetcher","fission-fetcher-tenant-workload"],"fission-fetcher-websocket":["fission-tenancy-fetcher-websocket","fission-fetcher-websocket-tenant-workload"],"fission-router-dataplane":["fission-tenancy-router","fission-router-dataplane-tenant"],"fission-tenancy-developer":["fission-tenancy-developer"],"fission-tenancy-keda":["fission-tenancy-keda"],"fission-tenancy-kubewatcher":["fission-tenancy-kubewatcher"],"fission-tenancy-owner":["fission-tenancy-owner"],"fission-tenancy-storage-0":["fission-tenancy-storage"],"fission-tenancy-storage-1":["fission-tenancy-storage"],"fission-tenancy-storage-2":["fission-tenancy-storage"],"fission-tenancy-storage-3":["fission-tenancy-storage"],"fission-tenancy-storage-4":["fission-tenancy-storage"],"fission-tenancy-storage-5":["fission-tenancy-storage"],"fission-tenancy-storage-6":["fission-tenancy-storage"],"fission-tenancy-storage-7":["fission-tenancy-storage"],"fission-tenancy-viewer":["fission-tenancy-viewer"]}[?object.metadata.name].orValue([]))
    message: the tenant controller may make only its fixed RoleBindings, each to its
      own ClusterRole
    reason: Forbidden
  - expression: object == null || !(object.metadata.name in ["fission-builder","fission-buildermgr-workload","fission-executor-workload","fission-fetcher","fission-fetcher-websocket","fission-router-dataplane","fission-tenancy-keda","fission-tenancy-kubewatcher"])
      || object.?subjects.orValue([]).all(s, s.kind == 'ServiceAccount' && s.name
      == {"fission-builder":"fission-builder","fission-buildermgr-workload":"fission-buildermgr","fission-executor-workload":"fission-executor","fission-fetcher":"fission-fetcher","fission-fetcher-websocket":"fission-fetcher","fission-router-dataplane":"fission-router","fission-tenancy-keda":"fission-keda","fission-tenancy-kubewatcher":"fission-kubewatcher"}[object.metadata.name]
      && (s.?namespace.orValue(request.namespace) == request.namespace) != (object.metadata.name
      in ["fission-buildermgr-workload","fission-executor-workload","fission-router-dataplane","fission-tenancy-keda","fission-tenancy-kubewatcher"]))
    message: the tenant controller may bind a component's role only to that component's
      ServiceAccount
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-claim-writes
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: 'request.userInfo.username == ''system:serviceaccount:fission-tenancy:tenant-controller''
      && !((request.operation != ''UPDATE'' || (dyn(object).metadata.?ownerReferences
      == dyn(oldObject).metadata.?ownerReferences && [dyn(object).metadata.?managedFields.orValue([])].all(entries,
      [size(entries) > 0 && request.?options.?fieldManager.orValue('''') != ''kubectl''
      && (oldObject == null || entries != dyn(oldObject).metadata.?managedFields.orValue([]))].all(booked,
      [entries.filter(e, request.?options.?fieldManager.orValue('''') != ''tenant-controller''
      || e.?manager.orValue('''') in [''tenant-controller'', ''ancient-changes''])].all(sent,
      true && [dyn(object).?metadata.?annotations.orValue({})].all(now, [dyn(oldObject
      == null ? {} : dyn(oldObject).?metadata.?annotations.orValue({}))].all(was,
      now == was || (was.all(k, k in now || false) && now.all(k, false || (k in was
      && now[k] == was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:annotations''][?''f:''
      + k].hasValue())))))) && [dyn(object).?metadata.?finalizers.orValue([])].all(now,
      [dyn(oldObject == null ? [] : dyn(oldObject).?metadata.?finalizers.orValue([]))].all(was,
      now == was || (was.all(k, k in now || k == ''tenancy.fission.io/preview'') &&
      now.all(k, k == ''tenancy.fission.io/preview'' || (k in was ? true : (booked
      && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:finalizers''][?''v:"''
      + k + ''"''].hasValue()))))))) && [dyn(object).?metadata.?labels.orValue({})].all(now,
      [dyn(oldObject == null ? {} : dyn(oldObject).?metadata.?labels.orValue({}))].all(was,
      now == was || (was.all(k, k in now || false) && now.all(k, false || (k in was
      && now[k] == was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:labels''][?''f:''
      + k].hasValue())))))) && [dyn(object).?spec.orValue({})].all(now, [dyn(oldObject
      == null ? {} : dyn(oldObject).?spec.orValue({}))].all(was, now == was || (was.all(k,
      k in now || false) && now.all(k, false || (k in was ? now[k] == was[k] : (booked
      && !sent.exists(e, e.?fieldsV1[?''f:spec''][?''f:'' + k].hasValue()))))))))))))
      && (request.operation != ''CREATE'' || request.namespace == ''default'' || dyn(object).involvedObject.?kind.orValue('''')
      == ''TenantClaim''))'
    name: breaks-a-rule
  matchConstraints:
    resourceRules:
    - apiGroups:
      - tenancy.fission.io
      apiVersions:
      - v1alpha1
      operations:
      - UPDATE
      resources:
      - tenantclaims
  validations:
  - expression: 'request.operation != ''UPDATE'' || (dyn(object).metadata.?ownerReferences
      == dyn(oldObject).metadata.?ownerReferences && [dyn(object).metadata.?managedFields.orValue([])].all(entries,
      [size(entries) > 0 && request.?options.?fieldManager.orValue('''') != ''kubectl''
      && (oldObject == null || entries != dyn(oldObject).metadata.?managedFields.orValue([]))].all(booked,
      [entries.filter(e, request.?options.?fieldManager.orValue('''') != ''tenant-controller''
      || e.?manager.orValue('''') in [''tenant-controller'', ''ancient-changes''])].all(sent,
      true && [dyn(object).?metadata.?annotations.orValue({})].all(now, [dyn(oldObject
      == null ? {} : dyn(oldObject).?metadata.?annotations.orValue({}))].all(was,
      now == was || (was.all(k, k in now || false) && now.all(k, false || (k in was
      && now[k] == was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:annotations''][?''f:''
      + k].hasValue())))))) && [dyn(object).?metadata.?finalizers.orValue([])].all(now,
      [dyn(oldObject == null ? [] : dyn(oldObject).?metadata.?finalizers.orValue([]))].all(was,
      now == was || (was.all(k, k in now || k == ''tenancy.fission.io/preview'') &&
      now.all(k, k == ''tenancy.fission.io/preview'' || (k in was ? true : (booked
      && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:finalizers''][?''v:"''
      + k + ''"''].hasValue()))))))) && [dyn(object).?metadata.?labels.orValue({})].all(now,
      [dyn(oldObject == null ? {} : dyn(oldObject).?metadata.?labels.orValue({}))].all(was,
      now == was || (was.all(k, k in now || false) && now.all(k, false || (k in was
      && now[k] == was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:labels''][?''f:''
      + k].hasValue())))))) && [dyn(object).?spec.orValue({})].all(now, [dyn(oldObject
      == null ? {} : dyn(oldObject).?spec.orValue({}))].all(was, now == was || (was.all(k,
      k in now || false) && now.all(k, false || (k in was ? now[k] == was[k] : (booked
      && !sent.exists(e, e.?fieldsV1[?''f:spec''][?''f:'' + k].hasValue())))))))))))'
    message: the tenant controller may change only its own finalizer on a TenantClaim
    reason: Forbidden
  - expression: request.operation != 'CREATE' || request.namespace == 'default' ||
      dyn(object).involvedObject.?kind.orValue('') == 'TenantClaim'
    message: the tenant controller may record only Events about TenantClaims outside
      the namespace default
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-claims
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups:
      - tenancy.fission.io
      apiVersions:
      - v1alpha1
      operations:
      - CREATE
      - UPDATE
      resources:
      - tenantclaims
  validations:
  - expression: oldObject == null || !('tenancy.fission.io/preview' in oldObject.metadata.?finalizers.orValue([]))
      || 'tenancy.fission.io/preview' in object.metadata.?finalizers.orValue([]) ||
      authorizer.group('tenancy.fission.io').resource('tenantnamespaces').check('patch').allowed()
    message: only an administrator may remove the finalizer tenancy.fission.io/preview;
      change a claim with kubectl apply or patch, not with replace
    reason: Forbidden
  - expression: '!object.metadata.?labels[?''velero.io/restore-name''].hasValue()
      || (oldObject != null && oldObject.metadata.?labels[?''velero.io/restore-name'']
      == object.metadata.?labels[?''velero.io/restore-name'']) || authorizer.group(''tenancy.fission.io'').resource(''tenantnamespaces'').check(''patch'').allowed()'
    message: only a restore may give a claim the label velero.io/restore-name. Take
      it out
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-copies
spec:
  failurePolicy: Fail
  matchConstraints:
    namespaceSelector:
      matchExpressions:
      - key: tenancy.fission.io/tenant
        operator: Exists
    resourceRules:
    - apiGroups:
      - fission.io
      apiVersions:
      - '*'
      operations:
      - CREATE
      - UPDATE
      - DELETE
      resources:
      - environments
  validations:
  - expression: '!variables.isCopy || variables.allowed'
    messageExpression: '''Environment '' + oldObject.metadata.name + '' is a copy
      of one that the platform team shares, and follows that. '' + ''Use it as it
      is, and take it out of your specs. For an Environment of your own, choose another
      name'''
    reason: Forbidden
  - expression: object == null || variables.isCopy || !(object.metadata.?labels[?'app.kubernetes.io/managed-by'].orValue('')
      == 'fission-tenancy' || object.metadata.?labels[?'tenancy.fission.io/tenant'].hasValue()
      || object.metadata.?annotations[?'tenancy.fission.io/tenant'].hasValue()) ||
      variables.allowed
    message: tenancy.fission.io/tenant and app.kubernetes.io/managed-by=fission-tenancy
      mark the copies of shared Environments. Take them out of the labels and annotations
    reason: Forbidden
  variables:
  - expression: oldObject != null && (oldObject.metadata.?labels[?'app.kubernetes.io/managed-by'].orValue('')
      == 'fission-tenancy' || oldObject.metadata.?labels[?'tenancy.fission.io/tenant'].hasValue()
      || oldObject.metadata.?annotations[?'tenancy.fission.io/tenant'].hasValue())
    name: isCopy
  - expression: has(namespaceObject.metadata.deletionTimestamp) || authorizer.group('tenancy.fission.io').resource('tenantnamespaces').check('patch').allowed()
    name: allowed
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-deletion-protection
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups:
      - tenancy.fission.io
      apiVersions:
      - v1alpha1
      operations:
      - DELETE
      resources:
      - tenantnamespaces
  validations:
  - expression: '!oldObject.?spec.?deletionProtection.orValue(false)'
    message: the tenant has deletionProtection; to lift it, set spec.deletionProtection
      to false
    messageExpression: '''tenant '' + oldObject.metadata.name + '' has deletionProtection;
      to lift it, run: kubectl patch tns '' + oldObject.metadata.name + '' --type=merge
      -p \''{"spec":{"deletionProtection":false}}\'''''
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-endpoints
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: dyn(object).metadata.?labels.?functionNamespace.orValue(request.namespace)
      != request.namespace
    name: names-another-namespace
  - expression: oldObject == null || dyn(object).metadata.?labels != dyn(oldObject).metadata.?labels
    name: changes-the-labels
  matchConstraints:
    objectSelector:
      matchExpressions:
      - key: functionNamespace
        operator: Exists
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      resources:
      - services
      - services/status
      - endpoints
      - pods
    - apiGroups:
      - discovery.k8s.io
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      resources:
      - endpointslices
  validations:
  - expression: dyn(object).metadata.labels.functionNamespace == 'default' && authorizer.group(request.resource.group).resource(request.resource.resource).namespace('default').check('create').allowed()
    messageExpression: '''label functionNamespace='' + string(dyn(object).metadata.labels.functionNamespace)
      + '' would have Fission send the calls of another namespace here. Take it out,
      or set it to '' + request.namespace'
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-environments
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: 'request.userInfo.username == ''system:serviceaccount:fission-tenancy:tenant-controller''
      && !((!request.namespace.matches("^(fission|fission-tenancy|kube-.*)$") || ((request.operation
      == ''UPDATE'' && request.kind.kind == ''ServiceAccount'' && request.name ==
      ''default'') ? dyn(object).?imagePullSecrets.orValue([]).all(s, s in dyn(oldObject).?imagePullSecrets.orValue([]))
      : oldObject != null && (oldObject.metadata.?labels[?''app.kubernetes.io/managed-by''].orValue('''')
      == ''fission-tenancy'' || oldObject.metadata.?labels[?''tenancy.fission.io/tenant''].hasValue()
      || oldObject.metadata.?annotations[?''tenancy.fission.io/tenant''].hasValue())
      && (object == null || (request.kind.kind == ''RoleBinding'' && dyn(object).?subjects.orValue([]).all(s,
      s in dyn(oldObject).?subjects.orValue([])))))) && (oldObject == null ? object.metadata.?labels[?''tenancy.fission.io/tenant''].orValue('''')
      == request.namespace : (oldObject.metadata.?labels[?''app.kubernetes.io/managed-by''].orValue('''')
      == ''fission-tenancy'' || oldObject.metadata.?labels[?''tenancy.fission.io/tenant''].hasValue()
      || oldObject.metadata.?annotations[?''tenancy.fission.io/tenant''].hasValue()))
      && (request.operation != ''UPDATE'' || (dyn(object).metadata.?ownerReferences
      == dyn(oldObject).metadata.?ownerReferences && [dyn(object).metadata.?managedFields.orValue([])].all(entries,
      [size(entries) > 0 && request.?options.?fieldManager.orValue('''') != ''kubectl''
      && (oldObject == null || entries != dyn(oldObject).metadata.?managedFields.orValue([]))].all(booked,
      [entries.filter(e, request.?options.?fieldManager.orValue('''') != ''tenant-controller''
      || e.?manager.orValue('''') in [''tenant-controller'', ''ancient-changes''])].all(sent,
      true && [dyn(object).?metadata.?annotations.orValue({})].all(now, [dyn(oldObject
      == null ? {} : dyn(oldObject).?metadata.?annotations.orValue({}))].all(was,
      now == was || (was.all(k, k in now || false) && now.all(k, false || (k in was
      && now[k] == was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:annotations''][?''f:''
      + k].hasValue())))))) && [dyn(object).?metadata.?finalizers.orValue([])].all(now,
      [dyn(oldObject == null ? [] : dyn(oldObject).?metadata.?finalizers.orValue([]))].all(was,
      now == was || (was.all(k, k in now || false) && now.all(k, false || (k in was
      ? true : (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:finalizers''][?''v:"''
      + k + ''"''].hasValue()))))))) && [dyn(object).?metadata.?labels.orValue({})].all(now,
      [dyn(oldObject == null ? {} : dyn(oldObject).?metadata.?labels.orValue({}))].all(was,
      now == was || (was.all(k, k in now || false) && now.all(k, false || (k in was
      && now[k] == was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:labels''][?''f:''
      + k].hasValue()))))))))))))'
    name: breaks-a-rule
  matchConstraints:
    resourceRules:
    - apiGroups:
      - fission.io
      apiVersions:
      - '*'
      operations:
      - CREATE
      - UPDATE
      - DELETE
      resources:
      - environments
  validations:
  - expression: '!request.namespace.matches("^(fission|fission-tenancy|kube-.*)$")
      || ((request.operation == ''UPDATE'' && request.kind.kind == ''ServiceAccount''
      && request.name == ''default'') ? dyn(object).?imagePullSecrets.orValue([]).all(s,
      s in dyn(oldObject).?imagePullSecrets.orValue([])) : oldObject != null && (oldObject.metadata.?labels[?''app.kubernetes.io/managed-by''].orValue('''')
      == ''fission-tenancy'' || oldObject.metadata.?labels[?''tenancy.fission.io/tenant''].hasValue()
      || oldObject.metadata.?annotations[?''tenancy.fission.io/tenant''].hasValue())
      && (object == null || (request.kind.kind == ''RoleBinding'' && dyn(object).?subjects.orValue([]).all(s,
      s in dyn(oldObject).?subjects.orValue([])))))'
    message: the tenant controller may not write to a protected namespace (kube-*,
      Fission's, its own, or one in the chart value security.protectedNamespaces)
    reason: Forbidden
  - expression: 'oldObject == null ? object.metadata.?labels[?''tenancy.fission.io/tenant''].orValue('''')
      == request.namespace : (oldObject.metadata.?labels[?''app.kubernetes.io/managed-by''].orValue('''')
      == ''fission-tenancy'' || oldObject.metadata.?labels[?''tenancy.fission.io/tenant''].hasValue()
      || oldObject.metadata.?annotations[?''tenancy.fission.io/tenant''].hasValue())'
    message: the tenant controller may make, change and delete only Environments that
      are marked as its copies
    reason: Forbidden
  - expression: 'request.operation != ''UPDATE'' || (dyn(object).metadata.?ownerReferences
      == dyn(oldObject).metadata.?ownerReferences && [dyn(object).metadata.?managedFields.orValue([])].all(entries,
      [size(entries) > 0 && request.?options.?fieldManager.orValue('''') != ''kubectl''
      && (oldObject == null || entries != dyn(oldObject).metadata.?managedFields.orValue([]))].all(booked,
      [entries.filter(e, request.?options.?fieldManager.orValue('''') != ''tenant-controller''
      || e.?manager.orValue('''') in [''tenant-controller'', ''ancient-changes''])].all(sent,
      true && [dyn(object).?metadata.?annotations.orValue({})].all(now, [dyn(oldObject
      == null ? {} : dyn(oldObject).?metadata.?annotations.orValue({}))].all(was,
      now == was || (was.all(k, k in now || false) && now.all(k, false || (k in was
      && now[k] == was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:annotations''][?''f:''
      + k].hasValue())))))) && [dyn(object).?metadata.?finalizers.orValue([])].all(now,
      [dyn(oldObject == null ? [] : dyn(oldObject).?metadata.?finalizers.orValue([]))].all(was,
      now == was || (was.all(k, k in now || false) && now.all(k, false || (k in was
      ? true : (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:finalizers''][?''v:"''
      + k + ''"''].hasValue()))))))) && [dyn(object).?metadata.?labels.orValue({})].all(now,
      [dyn(oldObject == null ? {} : dyn(oldObject).?metadata.?labels.orValue({}))].all(was,
      now == was || (was.all(k, k in now || false) && now.all(k, false || (k in was
      && now[k] == was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:labels''][?''f:''
      + k].hasValue()))))))))))'
    message: the tenant controller may change only the spec of a copy of an Environment
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-fission
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: 'request.userInfo.username == ''system:serviceaccount:fission-tenancy:tenant-controller''
      && !((!(request.kind.kind == ''FissionTenant'' ? dyn(object == null ? oldObject
      : object).spec.namespace : request.namespace).matches("^(fission|fission-tenancy|kube-.*)$")
      || ((request.operation == ''UPDATE'' && request.kind.kind == ''ServiceAccount''
      && request.name == ''default'') ? dyn(object).?imagePullSecrets.orValue([]).all(s,
      s in dyn(oldObject).?imagePullSecrets.orValue([])) : oldObject != null && (oldObject.metadata.?labels[?''app.kubernetes.io/managed-by''].orValue('''')
      == ''fission-tenancy'' || oldObject.metadata.?labels[?''tenancy.fission.io/tenant''].hasValue()
      || oldObject.metadata.?annotations[?''tenancy.fission.io/tenant''].hasValue())
      && (object == null || (request.kind.kind == ''RoleBinding'' && dyn(object).?subjects.orValue([]).all(s,
      s in dyn(oldObject).?subjects.orValue([])))))) && (request.operation != ''CREATE''
      || [dyn(object).metadata.?managedFields.orValue([])].all(entries, [size(entries)
      > 0 && request.?options.?fieldManager.orValue('''') != ''kubectl'' && (oldObject
      == null || entries != dyn(oldObject).metadata.?managedFields.orValue([]))].all(booked,
      [entries.filter(e, request.?options.?fieldManager.orValue('''') != ''tenant-controller''
      || e.?manager.orValue('''') in [''tenant-controller'', ''ancient-changes''])].all(sent,
      true && [dyn(object).?spec.orValue({})].all(now, [dyn(oldObject == null ? {}
      : dyn(oldObject).?spec.orValue({}))].all(was, now == was || (was.all(k, k in
      now || now[k] == now.namespace) && now.all(k, now[k] == now.namespace || (k
      in was ? now[k] == was[k] : (booked && !sent.exists(e, e.?fieldsV1[?''f:spec''][?''f:''
      + k].hasValue()))))))))))) && (request.operation != ''UPDATE'' || request.kind.kind.endsWith(''Trigger'')
      || (dyn(object).metadata.?ownerReferences == dyn(oldObject).metadata.?ownerReferences
      && [dyn(object).metadata.?managedFields.orValue([])].all(entries, [size(entries)
      > 0 && request.?options.?fieldManager.orValue('''') != ''kubectl'' && (oldObject
      == null || entries != dyn(oldObject).metadata.?managedFields.orValue([]))].all(booked,
      [entries.filter(e, request.?options.?fieldManager.orValue('''') != ''tenant-controller''
      || e.?manager.orValue('''') in [''tenant-controller'', ''ancient-changes''])].all(sent,
      true && [dyn(object).?metadata.?annotations.orValue({})].all(now, [dyn(oldObject
      == null ? {} : dyn(oldObject).?metadata.?annotations.orValue({}))].all(was,
      now == was || (was.all(k, k in now || false) && now.all(k, false || (k in was
      && now[k] == was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:annotations''][?''f:''
      + k].hasValue())))))) && [dyn(object).?metadata.?finalizers.orValue([])].all(now,
      [dyn(oldObject == null ? [] : dyn(oldObject).?metadata.?finalizers.orValue([]))].all(was,
      now == was || (was.all(k, k in now || k == (request.kind.kind == ''Function''
      ? ''fission.io/function-cleanup'' : ''fission.io/tenant-cleanup'')) && now.all(k,
      k == (request.kind.kind == ''Function'' ? ''fission.io/function-cleanup'' :
      ''fission.io/tenant-cleanup'') || (k in was ? true : (booked && !sent.exists(e,
      e.?fieldsV1[?''f:metadata''][?''f:finalizers''][?''v:"'' + k + ''"''].hasValue())))))))
      && [dyn(object).?metadata.?labels.orValue({})].all(now, [dyn(oldObject == null
      ? {} : dyn(oldObject).?metadata.?labels.orValue({}))].all(was, now == was ||
      (was.all(k, k in now || false) && now.all(k, false || (k in was && now[k] ==
      was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:labels''][?''f:''
      + k].hasValue())))))) && [dyn(object).?spec.orValue({})].all(now, [dyn(oldObject
      == null ? {} : dyn(oldObject).?spec.orValue({}))].all(was, now == was || (was.all(k,
      k in now || false) && now.all(k, false || (k in was ? now[k] == was[k] : (booked
      && !sent.exists(e, e.?fieldsV1[?''f:spec''][?''f:'' + k].hasValue()))))))))))))
      && (!request.kind.kind.endsWith(''Trigger'') || (dyn(object).metadata.?ownerReferences
      == dyn(oldObject).metadata.?ownerReferences && [dyn(object).metadata.?managedFields.orValue([])].all(entries,
      [size(entries) > 0 && request.?options.?fieldManager.orValue('''') != ''kubectl''
      && (oldObject == null || entries != dyn(oldObject).metadata.?managedFields.orValue([]))].all(booked,
      [entries.filter(e, request.?options.?fieldManager.orValue('''') != ''tenant-controller''
      || e.?manager.orValue('''') in [''tenant-controller'', ''ancient-changes''])].all(sent,
      true && [dyn(object).?metadata.?annotations.orValue({})].all(now, [dyn(oldObject
      == null ? {} : dyn(oldObject).?metadata.?annotations.orValue({}))].all(was,
      now == was || (was.all(k, k in now || k.startsWith(''tenancy.fission.io/parked-''))
      && now.all(k, k.startsWith(''tenancy.fission.io/parked-'') || (k in was && now[k]
      == was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:annotations''][?''f:''
      + k].hasValue())))))) && [dyn(object).?metadata.?finalizers.orValue([])].all(now,
      [dyn(oldObject == null ? [] : dyn(oldObject).?metadata.?finalizers.orValue([]))].all(was,
      now == was || (was.all(k, k in now || false) && now.all(k, false || (k in was
      ? true : (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:finalizers''][?''v:"''
      + k + ''"''].hasValue()))))))) && [dyn(object).?metadata.?labels.orValue({})].all(now,
      [dyn(oldObject == null ? {} : dyn(oldObject).?metadata.?labels.orValue({}))].all(was,
      now == was || (was.all(k, k in now || false) && now.all(k, false || (k in was
      && now[k] == was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:labels''][?''f:''
      + k].hasValue())))))) && [dyn(object).?spec.orValue({})].all(now, [dyn(oldObject
      == null ? {} : dyn(oldObject).?spec.orValue({}))].all(was, now == was || (was.all(k,
      k in now || k == (request.kind.kind == ''TimeTrigger'' ? ''cron'' : ''functionref''))
      && now.all(k, k == (request.kind.kind == ''TimeTrigger'' ? ''cron'' : ''functionref'')
      || (k in was ? now[k] == was[k] : (booked && !sent.exists(e, e.?fieldsV1[?''f:spec''][?''f:''
      + k].hasValue())))))))))))))'
    name: breaks-a-rule
  matchConstraints:
    resourceRules:
    - apiGroups:
      - fission.io
      apiVersions:
      - '*'
      operations:
      - CREATE
      - UPDATE
      - DELETE
      resources:
      - fissiontenants
    - apiGroups:
      - fission.io
      apiVersions:
      - '*'
      operations:
      - UPDATE
      resources:
      - functions
      - httptriggers
      - timetriggers
      - kuberneteswatchtriggers
  validations:
  - expression: '!(request.kind.kind == ''FissionTenant'' ? dyn(object == null ? oldObject
      : object).spec.namespace : request.namespace).matches("^(fission|fission-tenancy|kube-.*)$")
      || ((request.operation == ''UPDATE'' && request.kind.kind == ''ServiceAccount''
      && request.name == ''default'') ? dyn(object).?imagePullSecrets.orValue([]).all(s,
      s in dyn(oldObject).?imagePullSecrets.orValue([])) : oldObject != null && (oldObject.metadata.?labels[?''app.kubernetes.io/managed-by''].orValue('''')
      == ''fission-tenancy'' || oldObject.metadata.?labels[?''tenancy.fission.io/tenant''].hasValue()
      || oldObject.metadata.?annotations[?''tenancy.fission.io/tenant''].hasValue())
      && (object == null || (request.kind.kind == ''RoleBinding'' && dyn(object).?subjects.orValue([]).all(s,
      s in dyn(oldObject).?subjects.orValue([])))))'
    message: the tenant controller may not write to a protected namespace (kube-*,
      Fission's, its own, or one in the chart value security.protectedNamespaces)
    reason: Forbidden
  - expression: 'request.operation != ''CREATE'' || [dyn(object).metadata.?managedFields.orValue([])].all(entries,
      [size(entries) > 0 && request.?options.?fieldManager.orValue('''') != ''kubectl''
      && (oldObject == null || entries != dyn(oldObject).metadata.?managedFields.orValue([]))].all(booked,
      [entries.filter(e, request.?options.?fieldManager.orValue('''') != ''tenant-controller''
      || e.?manager.orValue('''') in [''tenant-controller'', ''ancient-changes''])].all(sent,
      true && [dyn(object).?spec.orValue({})].all(now, [dyn(oldObject == null ? {}
      : dyn(oldObject).?spec.orValue({}))].all(was, now == was || (was.all(k, k in
      now || now[k] == now.namespace) && now.all(k, now[k] == now.namespace || (k
      in was ? now[k] == was[k] : (booked && !sent.exists(e, e.?fieldsV1[?''f:spec''][?''f:''
      + k].hasValue()))))))))))'
    message: the tenant controller may make only FissionTenants that name one namespace
    reason: Forbidden
  - expression: 'request.operation != ''UPDATE'' || request.kind.kind.endsWith(''Trigger'')
      || (dyn(object).metadata.?ownerReferences == dyn(oldObject).metadata.?ownerReferences
      && [dyn(object).metadata.?managedFields.orValue([])].all(entries, [size(entries)
      > 0 && request.?options.?fieldManager.orValue('''') != ''kubectl'' && (oldObject
      == null || entries != dyn(oldObject).metadata.?managedFields.orValue([]))].all(booked,
      [entries.filter(e, request.?options.?fieldManager.orValue('''') != ''tenant-controller''
      || e.?manager.orValue('''') in [''tenant-controller'', ''ancient-changes''])].all(sent,
      true && [dyn(object).?metadata.?annotations.orValue({})].all(now, [dyn(oldObject
      == null ? {} : dyn(oldObject).?metadata.?annotations.orValue({}))].all(was,
      now == was || (was.all(k, k in now || false) && now.all(k, false || (k in was
      && now[k] == was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:annotations''][?''f:''
      + k].hasValue())))))) && [dyn(object).?metadata.?finalizers.orValue([])].all(now,
      [dyn(oldObject == null ? [] : dyn(oldObject).?metadata.?finalizers.orValue([]))].all(was,
      now == was || (was.all(k, k in now || k == (request.kind.kind == ''Function''
      ? ''fission.io/function-cleanup'' : ''fission.io/tenant-cleanup'')) && now.all(k,
      k == (request.kind.kind == ''Function'' ? ''fission.io/function-cleanup'' :
      ''fission.io/tenant-cleanup'') || (k in was ? true : (booked && !sent.exists(e,
      e.?fieldsV1[?''f:metadata''][?''f:finalizers''][?''v:"'' + k + ''"''].hasValue())))))))
      && [dyn(object).?metadata.?labels.orValue({})].all(now, [dyn(oldObject == null
      ? {} : dyn(oldObject).?metadata.?labels.orValue({}))].all(was, now == was ||
      (was.all(k, k in now || false) && now.all(k, false || (k in was && now[k] ==
      was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:labels''][?''f:''
      + k].hasValue())))))) && [dyn(object).?spec.orValue({})].all(now, [dyn(oldObject
      == null ? {} : dyn(oldObject).?spec.orValue({}))].all(was, now == was || (was.all(k,
      k in now || false) && now.all(k, false || (k in was ? now[k] == was[k] : (booked
      && !sent.exists(e, e.?fieldsV1[?''f:spec''][?''f:'' + k].hasValue())))))))))))'
    message: the tenant controller may change only Fission's own finalizer on a Function
      or FissionTenant
    reason: Forbidden
  - expression: '!request.kind.kind.endsWith(''Trigger'') || (dyn(object).metadata.?ownerReferences
      == dyn(oldObject).metadata.?ownerReferences && [dyn(object).metadata.?managedFields.orValue([])].all(entries,
      [size(entries) > 0 && request.?options.?fieldManager.orValue('''') != ''kubectl''
      && (oldObject == null || entries != dyn(oldObject).metadata.?managedFields.orValue([]))].all(booked,
      [entries.filter(e, request.?options.?fieldManager.orValue('''') != ''tenant-controller''
      || e.?manager.orValue('''') in [''tenant-controller'', ''ancient-changes''])].all(sent,
      true && [dyn(object).?metadata.?annotations.orValue({})].all(now, [dyn(oldObject
      == null ? {} : dyn(oldObject).?metadata.?annotations.orValue({}))].all(was,
      now == was || (was.all(k, k in now || k.startsWith(''tenancy.fission.io/parked-''))
      && now.all(k, k.startsWith(''tenancy.fission.io/parked-'') || (k in was && now[k]
      == was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:annotations''][?''f:''
      + k].hasValue())))))) && [dyn(object).?metadata.?finalizers.orValue([])].all(now,
      [dyn(oldObject == null ? [] : dyn(oldObject).?metadata.?finalizers.orValue([]))].all(was,
      now == was || (was.all(k, k in now || false) && now.all(k, false || (k in was
      ? true : (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:finalizers''][?''v:"''
      + k + ''"''].hasValue()))))))) && [dyn(object).?metadata.?labels.orValue({})].all(now,
      [dyn(oldObject == null ? {} : dyn(oldObject).?metadata.?labels.orValue({}))].all(was,
      now == was || (was.all(k, k in now || false) && now.all(k, false || (k in was
      && now[k] == was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:labels''][?''f:''
      + k].hasValue())))))) && [dyn(object).?spec.orValue({})].all(now, [dyn(oldObject
      == null ? {} : dyn(oldObject).?spec.orValue({}))].all(was, now == was || (was.all(k,
      k in now || k == (request.kind.kind == ''TimeTrigger'' ? ''cron'' : ''functionref''))
      && now.all(k, k == (request.kind.kind == ''TimeTrigger'' ? ''cron'' : ''functionref'')
      || (k in was ? now[k] == was[k] : (booked && !sent.exists(e, e.?fieldsV1[?''f:spec''][?''f:''
      + k].hasValue())))))))))))'
    message: the tenant controller may change only spec.functionref and the parking
      annotations of a trigger, or spec.cron of a TimeTrigger
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-ingress-notes
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: 'request.userInfo.username == ''system:serviceaccount:fission-tenancy:tenant-controller''
      && !((oldObject.metadata.?labels.?triggerName.orValue('''') == request.name
      && dyn(object).metadata.?ownerReferences == dyn(oldObject).metadata.?ownerReferences
      && [dyn(object).metadata.?managedFields.orValue([])].all(entries, [size(entries)
      > 0 && request.?options.?fieldManager.orValue('''') != ''kubectl'' && (oldObject
      == null || entries != dyn(oldObject).metadata.?managedFields.orValue([]))].all(booked,
      [entries.filter(e, request.?options.?fieldManager.orValue('''') != ''tenant-controller''
      || e.?manager.orValue('''') in [''tenant-controller'', ''ancient-changes''])].all(sent,
      true && [dyn(object).?metadata.?annotations.orValue({})].all(now, [dyn(oldObject
      == null ? {} : dyn(oldObject).?metadata.?annotations.orValue({}))].all(was,
      now == was || (was.all(k, k in now || k == ''tenancy.fission.io/publishes'')
      && now.all(k, k == ''tenancy.fission.io/publishes'' || (k in was && now[k] ==
      was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:annotations''][?''f:''
      + k].hasValue())))))) && [dyn(object).?metadata.?finalizers.orValue([])].all(now,
      [dyn(oldObject == null ? [] : dyn(oldObject).?metadata.?finalizers.orValue([]))].all(was,
      now == was || (was.all(k, k in now || false) && now.all(k, false || (k in was
      ? true : (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:finalizers''][?''v:"''
      + k + ''"''].hasValue()))))))) && [dyn(object).?metadata.?labels.orValue({})].all(now,
      [dyn(oldObject == null ? {} : dyn(oldObject).?metadata.?labels.orValue({}))].all(was,
      now == was || (was.all(k, k in now || false) && now.all(k, false || (k in was
      && now[k] == was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:labels''][?''f:''
      + k].hasValue())))))) && [dyn(object).?spec.orValue({})].all(now, [dyn(oldObject
      == null ? {} : dyn(oldObject).?spec.orValue({}))].all(was, now == was || (was.all(k,
      k in now || false) && now.all(k, false || (k in was ? now[k] == was[k] : (booked
      && !sent.exists(e, e.?fieldsV1[?''f:spec''][?''f:'' + k].hasValue()))))))))))))'
    name: breaks-a-rule
  matchConstraints:
    resourceRules:
    - apiGroups:
      - networking.k8s.io
      apiVersions:
      - v1
      operations:
      - UPDATE
      resources:
      - ingresses
    - apiGroups:
      - gateway.networking.k8s.io
      apiVersions:
      - '*'
      operations:
      - UPDATE
      resources:
      - httproutes
  validations:
  - expression: 'oldObject.metadata.?labels.?triggerName.orValue('''') == request.name
      && dyn(object).metadata.?ownerReferences == dyn(oldObject).metadata.?ownerReferences
      && [dyn(object).metadata.?managedFields.orValue([])].all(entries, [size(entries)
      > 0 && request.?options.?fieldManager.orValue('''') != ''kubectl'' && (oldObject
      == null || entries != dyn(oldObject).metadata.?managedFields.orValue([]))].all(booked,
      [entries.filter(e, request.?options.?fieldManager.orValue('''') != ''tenant-controller''
      || e.?manager.orValue('''') in [''tenant-controller'', ''ancient-changes''])].all(sent,
      true && [dyn(object).?metadata.?annotations.orValue({})].all(now, [dyn(oldObject
      == null ? {} : dyn(oldObject).?metadata.?annotations.orValue({}))].all(was,
      now == was || (was.all(k, k in now || k == ''tenancy.fission.io/publishes'')
      && now.all(k, k == ''tenancy.fission.io/publishes'' || (k in was && now[k] ==
      was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:annotations''][?''f:''
      + k].hasValue())))))) && [dyn(object).?metadata.?finalizers.orValue([])].all(now,
      [dyn(oldObject == null ? [] : dyn(oldObject).?metadata.?finalizers.orValue([]))].all(was,
      now == was || (was.all(k, k in now || false) && now.all(k, false || (k in was
      ? true : (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:finalizers''][?''v:"''
      + k + ''"''].hasValue()))))))) && [dyn(object).?metadata.?labels.orValue({})].all(now,
      [dyn(oldObject == null ? {} : dyn(oldObject).?metadata.?labels.orValue({}))].all(was,
      now == was || (was.all(k, k in now || false) && now.all(k, false || (k in was
      && now[k] == was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:labels''][?''f:''
      + k].hasValue())))))) && [dyn(object).?spec.orValue({})].all(now, [dyn(oldObject
      == null ? {} : dyn(oldObject).?spec.orValue({}))].all(was, now == was || (was.all(k,
      k in now || false) && now.all(k, false || (k in was ? now[k] == was[k] : (booked
      && !sent.exists(e, e.?fieldsV1[?''f:spec''][?''f:'' + k].hasValue()))))))))))'
    message: the tenant controller may change only the annotation tenancy.fission.io/publishes,
      on an Ingress or HTTPRoute that Fission made
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-ingresses
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: request.userInfo.username == 'system:serviceaccount:' + request.namespace
      + ':fission-router'
    name: by-the-router
  matchConstraints:
    resourceRules:
    - apiGroups:
      - networking.k8s.io
      apiVersions:
      - v1
      operations:
      - UPDATE
      - DELETE
      resources:
      - ingresses
    - apiGroups:
      - gateway.networking.k8s.io
      apiVersions:
      - '*'
      operations:
      - UPDATE
      - DELETE
      resources:
      - httproutes
  validations:
  - expression: 'dyn(oldObject).metadata.?labels.?triggerName.orValue('''') == request.name
      && (object == null ? variables.asked == ''none'' : variables.newTarget in [variables.oldTarget,
      variables.asked])'
    message: the router may move or delete an Ingress or HTTPRoute only as the HTTPTrigger
      that it was made for asks, which the tenant controller notes in the annotation
      tenancy.fission.io/publishes. A trigger of the same name in another namespace
      may be the cause of this request
    reason: Forbidden
  - expression: 'object == null || request.kind.kind != ''Ingress'' || dyn(object).metadata.?annotations.orValue({}).all(key,
      key.matches(''^(cert-manager[.]io/(cluster-)?issuer|kubernetes[.]io/tls-acme)$'')
      ? dyn(object).spec.?tls.orValue([]).all(tls, tls.?secretName.orValue('''').startsWith(dyn(oldObject).metadata.?labels.?triggerNamespace.orValue('''')
      + ''.'') || dyn(oldObject).spec.?tls.orValue([]).exists(old, old.?secretName
      == tls.?secretName)) : key != ''nginx.ingress.kubernetes.io/rewrite-target''
      || !variables.newTarget.startsWith(''/'') || variables.oldTarget.startsWith(''/''))'
    message: the Ingress has kept an annotation of its trigger's that does not go
      with this certificate or host. Delete the HTTPTrigger, and make it again
    reason: Forbidden
  variables:
  - expression: '[dyn(object).spec].map(s, request.kind.kind == ''Ingress'' ? string(s.?rules[?0].?host.orValue(''''))
      + string(s.?rules[?0].?http.?paths[?0].?path.orValue('''')) : s.?hostnames.orValue([]).map(host,
      string(host)).join('','') + string(s.?rules[?0].?matches[?0].?path.?value.orValue('''')))[0]'
    name: newTarget
  - expression: '[dyn(oldObject == null ? {} : dyn(oldObject)).spec].map(s, request.kind.kind
      == ''Ingress'' ? string(s.?rules[?0].?host.orValue('''')) + string(s.?rules[?0].?http.?paths[?0].?path.orValue(''''))
      : s.?hostnames.orValue([]).map(host, string(host)).join('','') + string(s.?rules[?0].?matches[?0].?path.?value.orValue('''')))[0]'
    name: oldTarget
  - expression: dyn(oldObject).metadata.?annotations[?'tenancy.fission.io/publishes'].orValue('')
    name: asked
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-labels
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups:
      - fission.io
      apiVersions:
      - '*'
      operations:
      - CREATE
      - UPDATE
      resources:
      - functions
      - environments
  validations:
  - expression: size(variables.lies) == 0
    messageExpression: '''label '' + variables.lies[0] + '' would replace the one
      by which Fission tells whose workload a pod is. Take it out, or give it another
      key'''
    reason: Forbidden
  - expression: dyn(object).metadata.?annotations.orValue({}).all(key, !key.startsWith('tenancy.fission.io/parked-')
      || (oldObject != null && dyn(oldObject).metadata.?annotations[?key] == dyn(object).metadata.annotations[?key]))
    message: annotations that begin with tenancy.fission.io/parked- tell the tenant
      controller how to resume a workload. Take them out
    reason: Forbidden
  - expression: oldObject != null || request.kind.kind != 'Function' || request.name
      != 'fission-tenancy-parked'
    message: the triggers of a stopped tenant name the Function fission-tenancy-parked,
      which therefore must not exist. Give it another name
    reason: Forbidden
  variables:
  - expression: '[dyn(object).?metadata.?labels.orValue({})].map(labels, labels.map(key,
      string(key) + ''='' + string(labels[key])))[0]'
    name: newLabels
  - expression: '[dyn(oldObject == null ? {} : dyn(oldObject)).?metadata.?labels.orValue({})].map(labels,
      labels.map(key, string(key) + ''='' + string(labels[key])))[0]'
    name: oldLabels
  - expression: variables.newLabels.filter(label, ( label.matches('^(executorType|managed|ociImageHash|(function|environment|env)(Name|Namespace|Uid|ResourceVersion))=')
      || label.matches('^fission[.]io/(managed-by|served|provisioned|function-generation|function-version|env-runtime-hash)=')
      || label.matches('^(owner=buildermgr|application=fission-.*|svc=(executor|router|buildermgr|storagesvc|influxdb|loki))$'))
      && !(label in ['functionNamespace=' + request.namespace, 'environmentNamespace='
      + request.namespace, request.kind.kind.lowerAscii() + 'Name=' + request.name])
      && !(label in variables.oldLabels))
    name: lies
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-marks
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      resources:
      - namespaces
      - namespaces/status
      - namespaces/finalize
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      resourceNames:
      - fission-fetcher
      - fission-builder
      resources:
      - serviceaccounts
  validations:
  - expression: '!variables.changesAMark || variables.allowed'
    message: only the tenant controller may change a namespace's labels tenancy.fission.io/tenant
      and /team, and its annotations tenancy.fission.io/routes, /stopped and /pod-security,
      which say what the tenant is granted. Edit its TenantNamespace, and leave these
      as they are
    reason: Forbidden
  - expression: variables.now.?annotations[?'tenancy.fission.io/guardrails'] == variables.was.?annotations[?'tenancy.fission.io/guardrails']
      || variables.allowed
    message: only the tenant controller may change the annotation tenancy.fission.io/guardrails,
      which says how to undo the guardrails' edits. Edit the TenantNamespace or its
      profile, and leave the annotation as it is
    reason: Forbidden
  variables:
  - expression: dyn(object).metadata
    name: now
  - expression: 'oldObject == null ? dyn({}) : dyn(oldObject).metadata'
    name: was
  - expression: request.resource.resource == 'namespaces' && ( ['tenancy.fission.io/tenant',
      'tenancy.fission.io/team'].exists(key, variables.now.?labels[?key] != variables.was.?labels[?key])
      || ['tenancy.fission.io/routes', 'tenancy.fission.io/stopped', 'tenancy.fission.io/pod-security'].exists(key,
      variables.now.?annotations[?key] != variables.was.?annotations[?key]))
    name: changesAMark
  - expression: 'oldObject == null ? authorizer.group(''tenancy.fission.io'').resource(''tenantnamespaces'').check(''patch'').allowed()
      : (request.?options.?fieldManager.orValue('''') == ''tenant-controller'' &&
      authorizer.group(''tenancy.fission.io'').resource(''tenantnamespaces'').check(''patch'').allowed())'
    name: allowed
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-namespaces
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: 'request.userInfo.username == ''system:serviceaccount:fission-tenancy:tenant-controller''
      && !((!object.metadata.name.matches("^(fission|fission-tenancy|kube-.*)$") ||
      (request.kind.kind == ''Namespace'' && oldObject != null && oldObject.metadata.?labels[?''tenancy.fission.io/tenant''].hasValue()
      && (object.metadata.?annotations[?''tenancy.fission.io/stopped''].hasValue()
      || !object.metadata.?labels[?''tenancy.fission.io/tenant''].hasValue()) && [dyn(object).metadata.?managedFields.orValue([])].all(entries,
      [size(entries) > 0 && request.?options.?fieldManager.orValue('''') != ''kubectl''
      && (oldObject == null || entries != dyn(oldObject).metadata.?managedFields.orValue([]))].all(booked,
      [entries.filter(e, request.?options.?fieldManager.orValue('''') != ''tenant-controller''
      || e.?manager.orValue('''') in [''tenant-controller'', ''ancient-changes''])].all(sent,
      true && [dyn(object).?metadata.?annotations.orValue({})].all(now, [dyn(oldObject
      == null ? {} : dyn(oldObject).?metadata.?annotations.orValue({}))].all(was,
      now == was || (was.all(k, k in now || k in [''tenancy.fission.io/routes'', ''tenancy.fission.io/stopped'',
      ''tenancy.fission.io/pod-security'']) && now.all(k, k in [''tenancy.fission.io/routes'',
      ''tenancy.fission.io/stopped'', ''tenancy.fission.io/pod-security''] || (k in
      was && now[k] == was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:annotations''][?''f:''
      + k].hasValue())))))) && [dyn(object).?metadata.?labels.orValue({})].all(now,
      [dyn(oldObject == null ? {} : dyn(oldObject).?metadata.?labels.orValue({}))].all(was,
      now == was || (was.all(k, k in now || k in [''tenancy.fission.io/tenant'', ''tenancy.fission.io/team''])
      && now.all(k, k in [''tenancy.fission.io/tenant'', ''tenancy.fission.io/team'']
      || (k in was && now[k] == was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:labels''][?''f:''
      + k].hasValue()))))))))))) && (oldObject == null || (dyn(object).metadata.?ownerReferences
      == dyn(oldObject).metadata.?ownerReferences && [dyn(object).metadata.?managedFields.orValue([])].all(entries,
      [size(entries) > 0 && request.?options.?fieldManager.orValue('''') != ''kubectl''
      && (oldObject == null || entries != dyn(oldObject).metadata.?managedFields.orValue([]))].all(booked,
      [entries.filter(e, request.?options.?fieldManager.orValue('''') != ''tenant-controller''
      || e.?manager.orValue('''') in [''tenant-controller'', ''ancient-changes''])].all(sent,
      true && [dyn(object).?metadata.?finalizers.orValue([])].all(now, [dyn(oldObject
      == null ? [] : dyn(oldObject).?metadata.?finalizers.orValue([]))].all(was, now
      == was || (was.all(k, k in now || false) && now.all(k, false || (k in was ?
      true : (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:finalizers''][?''v:"''
      + k + ''"''].hasValue())))))))))))) && ([dyn(object).metadata.?managedFields.orValue([])].all(entries,
      [size(entries) > 0 && request.?options.?fieldManager.orValue('''') != ''kubectl''
      && (oldObject == null || entries != dyn(oldObject).metadata.?managedFields.orValue([]))].all(booked,
      [entries.filter(e, request.?options.?fieldManager.orValue('''') != ''tenant-controller''
      || e.?manager.orValue('''') in [''tenant-controller'', ''ancient-changes''])].all(sent,
      true && [dyn(object).?metadata.?labels.orValue({})].all(now, [dyn(oldObject
      == null ? {} : dyn(oldObject).?metadata.?labels.orValue({}))].all(was, now ==
      was || (was.all(k, k in now || !(k in [''fission.io/managed'', ''fission.io/enabled'',
      ''tenancy.fission.io/profile''])) && now.all(k, !(k in [''fission.io/managed'',
      ''fission.io/enabled'', ''tenancy.fission.io/profile'']) || (k in was && now[k]
      == was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:labels''][?''f:''
      + k].hasValue())))))))))) && (oldObject == null || dyn(object).metadata.?labels[?''tenancy.fission.io/allowed'']
      == dyn(oldObject).metadata.?labels[?''tenancy.fission.io/allowed'']))'
    name: breaks-a-rule
  matchConstraints:
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      resources:
      - namespaces
  validations:
  - expression: '!object.metadata.name.matches("^(fission|fission-tenancy|kube-.*)$")
      || (request.kind.kind == ''Namespace'' && oldObject != null && oldObject.metadata.?labels[?''tenancy.fission.io/tenant''].hasValue()
      && (object.metadata.?annotations[?''tenancy.fission.io/stopped''].hasValue()
      || !object.metadata.?labels[?''tenancy.fission.io/tenant''].hasValue()) && [dyn(object).metadata.?managedFields.orValue([])].all(entries,
      [size(entries) > 0 && request.?options.?fieldManager.orValue('''') != ''kubectl''
      && (oldObject == null || entries != dyn(oldObject).metadata.?managedFields.orValue([]))].all(booked,
      [entries.filter(e, request.?options.?fieldManager.orValue('''') != ''tenant-controller''
      || e.?manager.orValue('''') in [''tenant-controller'', ''ancient-changes''])].all(sent,
      true && [dyn(object).?metadata.?annotations.orValue({})].all(now, [dyn(oldObject
      == null ? {} : dyn(oldObject).?metadata.?annotations.orValue({}))].all(was,
      now == was || (was.all(k, k in now || k in [''tenancy.fission.io/routes'', ''tenancy.fission.io/stopped'',
      ''tenancy.fission.io/pod-security'']) && now.all(k, k in [''tenancy.fission.io/routes'',
      ''tenancy.fission.io/stopped'', ''tenancy.fission.io/pod-security''] || (k in
      was && now[k] == was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:annotations''][?''f:''
      + k].hasValue())))))) && [dyn(object).?metadata.?labels.orValue({})].all(now,
      [dyn(oldObject == null ? {} : dyn(oldObject).?metadata.?labels.orValue({}))].all(was,
      now == was || (was.all(k, k in now || k in [''tenancy.fission.io/tenant'', ''tenancy.fission.io/team''])
      && now.all(k, k in [''tenancy.fission.io/tenant'', ''tenancy.fission.io/team'']
      || (k in was && now[k] == was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:labels''][?''f:''
      + k].hasValue()))))))))))'
    message: the tenant controller may not write to a protected namespace (kube-*,
      Fission's, its own, or one in the chart value security.protectedNamespaces)
    reason: Forbidden
  - expression: 'oldObject == null || (dyn(object).metadata.?ownerReferences == dyn(oldObject).metadata.?ownerReferences
      && [dyn(object).metadata.?managedFields.orValue([])].all(entries, [size(entries)
      > 0 && request.?options.?fieldManager.orValue('''') != ''kubectl'' && (oldObject
      == null || entries != dyn(oldObject).metadata.?managedFields.orValue([]))].all(booked,
      [entries.filter(e, request.?options.?fieldManager.orValue('''') != ''tenant-controller''
      || e.?manager.orValue('''') in [''tenant-controller'', ''ancient-changes''])].all(sent,
      true && [dyn(object).?metadata.?finalizers.orValue([])].all(now, [dyn(oldObject
      == null ? [] : dyn(oldObject).?metadata.?finalizers.orValue([]))].all(was, now
      == was || (was.all(k, k in now || false) && now.all(k, false || (k in was ?
      true : (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:finalizers''][?''v:"''
      + k + ''"''].hasValue())))))))))))'
    message: the tenant controller may change only the labels and annotations of a
      namespace
    reason: Forbidden
  - expression: '[dyn(object).metadata.?managedFields.orValue([])].all(entries, [size(entries)
      > 0 && request.?options.?fieldManager.orValue('''') != ''kubectl'' && (oldObject
      == null || entries != dyn(oldObject).metadata.?managedFields.orValue([]))].all(booked,
      [entries.filter(e, request.?options.?fieldManager.orValue('''') != ''tenant-controller''
      || e.?manager.orValue('''') in [''tenant-controller'', ''ancient-changes''])].all(sent,
      true && [dyn(object).?metadata.?labels.orValue({})].all(now, [dyn(oldObject
      == null ? {} : dyn(oldObject).?metadata.?labels.orValue({}))].all(was, now ==
      was || (was.all(k, k in now || !(k in [''fission.io/managed'', ''fission.io/enabled'',
      ''tenancy.fission.io/profile''])) && now.all(k, !(k in [''fission.io/managed'',
      ''fission.io/enabled'', ''tenancy.fission.io/profile'']) || (k in was && now[k]
      == was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:labels''][?''f:''
      + k].hasValue())))))))))'
    message: the tenant controller may not change the labels that enroll a namespace
      or pick its profile
    reason: Forbidden
  - expression: oldObject == null || dyn(object).metadata.?labels[?'tenancy.fission.io/allowed']
      == dyn(oldObject).metadata.?labels[?'tenancy.fission.io/allowed']
    message: the tenant controller may set the label tenancy.fission.io/allowed only
      on a namespace that it creates
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-objects
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: 'request.userInfo.username == ''system:serviceaccount:fission-tenancy:tenant-controller''
      && !((!request.namespace.matches("^(fission|fission-tenancy|kube-.*)$") || ((request.operation
      == ''UPDATE'' && request.kind.kind == ''ServiceAccount'' && request.name ==
      ''default'') ? dyn(object).?imagePullSecrets.orValue([]).all(s, s in dyn(oldObject).?imagePullSecrets.orValue([]))
      : oldObject != null && (oldObject.metadata.?labels[?''app.kubernetes.io/managed-by''].orValue('''')
      == ''fission-tenancy'' || oldObject.metadata.?labels[?''tenancy.fission.io/tenant''].hasValue()
      || oldObject.metadata.?annotations[?''tenancy.fission.io/tenant''].hasValue())
      && (object == null || (request.kind.kind == ''RoleBinding'' && dyn(object).?subjects.orValue([]).all(s,
      s in dyn(oldObject).?subjects.orValue([])))))) && (oldObject == null || (oldObject.metadata.?labels[?''app.kubernetes.io/managed-by''].orValue('''')
      == ''fission-tenancy'' || oldObject.metadata.?labels[?''tenancy.fission.io/tenant''].hasValue()
      || oldObject.metadata.?annotations[?''tenancy.fission.io/tenant''].hasValue())
      || (request.operation == ''UPDATE'' && request.kind.kind == ''ServiceAccount''
      && request.name == ''default'') || oldObject.metadata.?labels[?''app.kubernetes.io/managed-by''].orValue('''')
      == ''fission-tenant-controller'') && (request.operation != ''CREATE'' || ( request.kind.kind
      == ''ServiceAccount'' ? object.metadata.name in [''fission-fetcher'', ''fission-builder'']
      : request.kind.kind == ''Secret'' ? object.metadata.name in [''fission-internal-auth-keys'',
      ''fission-tenancy-pull''] : object.metadata.name == ''fission-tenancy'' || (request.kind.kind
      == ''NetworkPolicy'' && object.metadata.name in [''fission-tenancy-functions'',
      ''fission-tenancy-builders'']))) && (object == null || request.kind.kind !=
      ''Secret'' || dyn(object).type in (object.metadata.name == ''fission-tenancy-pull''
      ? [''kubernetes.io/dockerconfigjson'', ''kubernetes.io/dockercfg''] : [''Opaque'']))
      && (!(request.operation == ''UPDATE'' && request.kind.kind == ''ServiceAccount''
      && request.name == ''default'') || [dyn(object).?imagePullSecrets.orValue([]).map(s,
      s.?name.orValue(''''))].all(now, [dyn(oldObject).?imagePullSecrets.orValue([]).map(s,
      s.?name.orValue(''''))].all(was, (''fission-tenancy-pull'' in now) != (''fission-tenancy-pull''
      in was) && was.all(name, name == ''fission-tenancy-pull'' || name in now) &&
      dyn(object).metadata.?ownerReferences == dyn(oldObject).metadata.?ownerReferences
      && dyn(object).?secrets == dyn(oldObject).?secrets && (!dyn(object).?automountServiceAccountToken.orValue(true)
      || dyn(object).?automountServiceAccountToken == dyn(oldObject).?automountServiceAccountToken)))))'
    name: breaks-a-rule
  matchConstraints:
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      - DELETE
      resources:
      - serviceaccounts
      - secrets
      - resourcequotas
      - limitranges
    - apiGroups:
      - networking.k8s.io
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      - DELETE
      resources:
      - networkpolicies
  validations:
  - expression: '!request.namespace.matches("^(fission|fission-tenancy|kube-.*)$")
      || ((request.operation == ''UPDATE'' && request.kind.kind == ''ServiceAccount''
      && request.name == ''default'') ? dyn(object).?imagePullSecrets.orValue([]).all(s,
      s in dyn(oldObject).?imagePullSecrets.orValue([])) : oldObject != null && (oldObject.metadata.?labels[?''app.kubernetes.io/managed-by''].orValue('''')
      == ''fission-tenancy'' || oldObject.metadata.?labels[?''tenancy.fission.io/tenant''].hasValue()
      || oldObject.metadata.?annotations[?''tenancy.fission.io/tenant''].hasValue())
      && (object == null || (request.kind.kind == ''RoleBinding'' && dyn(object).?subjects.orValue([]).all(s,
      s in dyn(oldObject).?subjects.orValue([])))))'
    message: the tenant controller may not write to a protected namespace (kube-*,
      Fission's, its own, or one in the chart value security.protectedNamespaces)
    reason: Forbidden
  - expression: oldObject == null || (oldObject.metadata.?labels[?'app.kubernetes.io/managed-by'].orValue('')
      == 'fission-tenancy' || oldObject.metadata.?labels[?'tenancy.fission.io/tenant'].hasValue()
      || oldObject.metadata.?annotations[?'tenancy.fission.io/tenant'].hasValue())
      || (request.operation == 'UPDATE' && request.kind.kind == 'ServiceAccount' &&
      request.name == 'default') || oldObject.metadata.?labels[?'app.kubernetes.io/managed-by'].orValue('')
      == 'fission-tenant-controller'
    message: the tenant controller may change or delete only objects that it, or Fission's
      tenant controller, made
    reason: Forbidden
  - expression: 'request.operation != ''CREATE'' || ( request.kind.kind == ''ServiceAccount''
      ? object.metadata.name in [''fission-fetcher'', ''fission-builder''] : request.kind.kind
      == ''Secret'' ? object.metadata.name in [''fission-internal-auth-keys'', ''fission-tenancy-pull'']
      : object.metadata.name == ''fission-tenancy'' || (request.kind.kind == ''NetworkPolicy''
      && object.metadata.name in [''fission-tenancy-functions'', ''fission-tenancy-builders'']))'
    message: the tenant controller may make objects only under its fixed names
    reason: Forbidden
  - expression: 'object == null || request.kind.kind != ''Secret'' || dyn(object).type
      in (object.metadata.name == ''fission-tenancy-pull'' ? [''kubernetes.io/dockerconfigjson'',
      ''kubernetes.io/dockercfg''] : [''Opaque''])'
    message: the tenant controller may make only Secrets of type Opaque, and the pull
      Secret fission-tenancy-pull
    reason: Forbidden
  - expression: '!(request.operation == ''UPDATE'' && request.kind.kind == ''ServiceAccount''
      && request.name == ''default'') || [dyn(object).?imagePullSecrets.orValue([]).map(s,
      s.?name.orValue(''''))].all(now, [dyn(oldObject).?imagePullSecrets.orValue([]).map(s,
      s.?name.orValue(''''))].all(was, (''fission-tenancy-pull'' in now) != (''fission-tenancy-pull''
      in was) && was.all(name, name == ''fission-tenancy-pull'' || name in now) &&
      dyn(object).metadata.?ownerReferences == dyn(oldObject).metadata.?ownerReferences
      && dyn(object).?secrets == dyn(oldObject).?secrets && (!dyn(object).?automountServiceAccountToken.orValue(true)
      || dyn(object).?automountServiceAccountToken == dyn(oldObject).?automountServiceAccountToken)))'
    message: the tenant controller may change the ServiceAccount default only to add
      its pull Secret, or to take it out
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-orphaning
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: has(oldObject.metadata.deletionTimestamp) && 'orphan' in oldObject.metadata.?finalizers.orValue([])
    name: is-being-orphaned
  matchConstraints:
    resourceRules:
    - apiGroups:
      - tenancy.fission.io
      apiVersions:
      - v1alpha1
      operations:
      - UPDATE
      resources:
      - tenantnamespaces
  validations:
  - expression: '''orphan'' in object.metadata.?finalizers.orValue([]) || !(''tenancy.fission.io/teardown''
      in object.metadata.?finalizers.orValue([]))'
    message: the finalizer orphan tells the tenant controller to leave the tenant's
      objects in place, so it must stay until the finalizer tenancy.fission.io/teardown
      has gone
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-pods
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups:
      - fission.io
      apiVersions:
      - '*'
      operations:
      - CREATE
      - UPDATE
      resources:
      - environments
      - functions
      - functionversions
      - messagequeuetriggers
  validations:
  - expression: variables.marks[?'tenancy.fission.io/pod-security'].orValue('') ==
      'privileged' || size(variables.faults) == 0 || variables.exempt
    message: the pod spec would take from the node or outrank other pods, which needs
      podSecurity privileged in the TenantNamespace
    messageExpression: '[variables.faults[0]].map(text, (size(text) > 300 ? text.substring(0,
      300) + ''...'' : text).replace(''\n'', '' ''))[0] + '' would let the pods take
      from the node or outrank other pods. Take it out, or ask an administrator for
      podSecurity: privileged in the TenantNamespace'''
    reason: Forbidden
  variables:
  - expression: namespaceObject.metadata.?labels[?'tenancy.fission.io/tenant'].orValue('')
      == request.namespace
    name: isTenant
  - expression: 'variables.isTenant ? namespaceObject.metadata.?annotations.orValue({})
      : {}'
    name: marks
  - expression: variables.marks[?'tenancy.fission.io/routes'].orValue('').split('
      ')
    name: routes
  - expression: '!variables.isTenant && authorizer.group(''tenancy.fission.io'').resource(''tenantnamespaces'').check(''patch'').allowed()'
    name: exempt
  - expression: dyn(object).?spec.?snapshot.or(dyn(object).?spec).orValue({})
    name: newSpec
  - expression: '[variables.newSpec.?podspec.orValue(null), variables.newSpec.?runtime.?podspec.orValue(null),
      variables.newSpec.?builder.?podspec.orValue(null)].map(pod, pod == null ? dyn({})
      : dyn(pod))'
    name: newPods
  - expression: '[variables.newSpec.?runtime.?container.orValue(null), variables.newSpec.?builder.?container.orValue(null)].map(c,
      dyn(c)) + (variables.newPods[0].?containers.orValue(null) == null ? [] : variables.newPods[0].?containers.value())
      + variables.newPods[0].?initContainers.orValue([]) + (variables.newPods[1].?containers.orValue(null)
      == null ? [] : variables.newPods[1].?containers.value()) + variables.newPods[1].?initContainers.orValue([])
      + (variables.newPods[2].?containers.orValue(null) == null ? [] : variables.newPods[2].?containers.value())
      + variables.newPods[2].?initContainers.orValue([])'
    name: newContainers
  - expression: |-
      variables.newPods[0].filter(k, !(k in ["containers","initContainers","volumes","tolerations","securityContext","affinity","terminationGracePeriodSeconds","activeDeadlineSeconds","automountServiceAccountToken","dnsConfig","dnsPolicy","enableServiceLinks","hostAliases","hostUsers","hostname","hostnameOverride","imagePullSecrets","nodeSelector","os","preemptionPolicy","readinessGates","resources","restartPolicy","schedulingGates","setHostnameAsFQDN","shareProcessNamespace","subdomain","topologySpreadConstraints"]) && !(variables.newPods[0][k] in [dyn(null), dyn(''), dyn(false), dyn(0), dyn([]), dyn({})] + [dyn(k == 'schedulerName' ? 'default-scheduler' : '')])).map(k, '%s %s'.format([k, variables.newPods[0][k]])) + (variables.newPods[0].?tolerations.orValue(null) == null ? [] : variables.newPods[0].?tolerations.value()).map(t, 'a toleration of %s'.format([['key', 'operator', 'value', 'effect'].map(f, t[?f].orValue('')).filter(part, part != '')])) + variables.newPods[0].?volumes.orValue([]).map(volume, volume.filter(k, !(k in ["name","configMap","csi","downwardAPI","emptyDir","ephemeral","image","persistentVolumeClaim","projected","secret"])).map(k, 'a volume of %s %s'.format([k, ['path', 'server', 'repository', 'driver', 'targetPortal', 'iqn', 'monitors', 'image', 'endpoints', 'shareName', 'volumeID', 'volumePath', 'pdName', 'diskURI'] .map(f, volume[k][?f].orValue('')).filter(part, part != '')])).join(', ')).filter(fault, fault != '') + variables.newPods[1].filter(k, !(k in ["containers","initContainers","volumes","tolerations","securityContext","affinity","terminationGracePeriodSeconds","activeDeadlineSeconds","automountServiceAccountToken","dnsConfig","dnsPolicy","enableServiceLinks","hostAliases","hostUsers","hostname","hostnameOverride","imagePullSecrets","nodeSelector","os","preemptionPolicy","readinessGates","resources","restartPolicy","schedulingGates","setHostnameAsFQDN","shareProcessNamespace","subdomain","topologySpreadConstraints"]) && !(variables.newPods[1][k] in [dyn(null), dyn(''), dyn(false), dyn(0), dyn([]), dyn({})] + [dyn(k == 'schedulerName' ? 'default-scheduler' : '')])).map(k, '%s %s'.format([k, variables.newPods[1][k]])) + (variables.newPods[1].?tolerations.orValue(null) == null ? [] : variables.newPods[1].?tolerations.value()).map(t, 'a toleration of %s'.format([['key', 'operator', 'value', 'effect'].map(f, t[?f].orValue('')).filter(part, part != '')])) + variables.newPods[1].?volumes.orValue([]).map(volume, volume.filter(k, !(k in ["name","configMap","csi","downwardAPI","emptyDir","ephemeral","image","persistentVolumeClaim","projected","secret"])).map(k, 'a volume of %s %s'.format([k, ['path', 'server', 'repository', 'driver', 'targetPortal', 'iqn', 'monitors', 'image', 'endpoints', 'shareName', 'volumeID', 'volumePath', 'pdName', 'diskURI'] .map(f, volume[k][?f].orValue('')).filter(part, part != '')])).join(', ')).filter(fault, fault != '') + variables.newPods[2].filter(k, !(k in ["containers","initContainers","volumes","tolerations","securityContext","affinity","terminationGracePeriodSeconds","activeDeadlineSeconds","automountServiceAccountToken","dnsConfig","dnsPolicy","enableServiceLinks","hostAliases","hostUsers","hostname","hostnameOverride","imagePullSecrets","nodeSelector","os","preemptionPolicy","readinessGates","resources","restartPolicy","schedulingGates","setHostnameAsFQDN","shareProcessNamespace","subdomain","topologySpreadConstraints"]) && !(variables.newPods[2][k] in [dyn(null), dyn(''), dyn(false), dyn(0), dyn([]), dyn({})] + [dyn(k == 'schedulerName' ? 'default-scheduler' : '')])).map(k, '%s %s'.format([k, variables.newPods[2][k]])) + (variables.newPods[2].?tolerations.orValue(null) == null ? [] : variables.newPods[2].?tolerations.value()).map(t, 'a toleration of %s'.format([['key', 'operator', 'value', 'effect'].map(f, t[?f].orValue('')).filter(part, part != '')])) + variables.newPods[2].?volumes.orValue([]).map(volume, volume.filter(k, !(k in ["name","configMap","csi","downwardAPI","emptyDir","ephemeral","image","persistentVolumeClaim","projected","secret"])).map(k, 'a volume of %s %s'.format([k, ['path', 'server', 'repository', 'driver', 'targetPortal', 'iqn', 'monitors', 'image', 'endpoints', 'shareName', 'volumeID', 'volumePath', 'pdName', 'diskURI'] .map(f, volume[k][?f].orValue('')).filter(part, part != '')])).join(', ')).filter(fault, fault != '') + (variables.newPods.map(pod, pod.?terminationGracePeriodSeconds.orValue(0)) + [variables.newSpec.?terminationGracePeriod.orValue(0)]) .filter(seconds, seconds > 900).map(seconds, 'a grace period of %s seconds, which is more than 900,'.format([seconds])) +
      variables.newPods.map(pod, pod.?affinity.orValue({})).filter(affinity, ['podAffinity', 'podAntiAffinity'].exists(kind, (affinity[?kind].?requiredDuringSchedulingIgnoredDuringExecution.orValue([]) + affinity[?kind].?preferredDuringSchedulingIgnoredDuringExecution.orValue([]).map(weighted, weighted.?podAffinityTerm.orValue({})) ).exists(term, size(term.?namespaces.orValue([])) > 0 || has(term.namespaceSelector)))).map(affinity, 'affinity for the pods of other namespaces %s'.format([affinity])) +
      (variables.newPods + variables.newContainers).map(part, part.?securityContext.orValue({})).map(c, [ c.?privileged.orValue(false) ? 'privileged' : '', c.?windowsOptions.?hostProcess.orValue(false) ? 'hostProcess' : '', c.?capabilities.?add.orValue([]).exists(added, added != 'NET_BIND_SERVICE') ? 'capabilities %s'.format([c.capabilities.add]) : '', c.?procMount.orValue('Default') != 'Default' ? 'procMount' : '', size(c.?sysctls.orValue([])) > 0 ? 'sysctls %s'.format([c.sysctls]) : '', size(c.?seLinuxOptions.orValue({})) > 0 ? 'seLinuxOptions %s'.format([c.seLinuxOptions]) : '', c.?seccompProfile.?type.orValue('') == 'Unconfined' ? 'seccompProfile Unconfined' : '', c.?appArmorProfile.?type.orValue('') == 'Unconfined' ? 'appArmorProfile Unconfined' : '' ].filter(fault, fault != '').join(', ')).filter(faults, faults != '').map(faults, 'a securityContext with ' + faults) +
      variables.newContainers.map(c, c.?ports.orValue([]).map(port, port.?hostPort.orValue(0)).filter(port, port != 0)) .filter(ports, size(ports) > 0).map(ports, 'hostPort %s'.format([ports])) +
      variables.newContainers.map(c, [c.?livenessProbe, c.?readinessProbe, c.?startupProbe, c.?lifecycle.?postStart, c.?lifecycle.?preStop] .map(call, string(call.?httpGet.?host.orValue('')) + string(call.?tcpSocket.?host.orValue(''))).filter(host, host != '')) .filter(hosts, size(hosts) > 0).map(hosts, 'a probe or hook with the host %s'.format([hosts])) +
      [dyn(object).?metadata.?annotations.orValue({})].map(annotations, annotations.filter(k, k.matches('^([^/]*[.])?(apparmor[.]security[.]beta[.]kubernetes[.]io|(seccomp[.]security|scheduler|external-dns)[.]alpha[.]kubernetes[.]io|cncf[.]io|projectcalico[.]org|ovn[.]org|iam[.]amazonaws[.]com)/') || k.matches('^io[.](kubernetes[.]cri|katacontainers)|^sidecar[.]istio[.]io/(userVolume|interceptionMode|enableCoreDump|.*Image)') ).map(k, 'annotation %s=%s'.format([k, annotations[k]])))[0]
    name: newFaults
  - expression: 'dyn(oldObject == null ? {} : dyn(oldObject)).?spec.?snapshot.or(dyn(oldObject
      == null ? {} : dyn(oldObject)).?spec).orValue({})'
    name: oldSpec
  - expression: '[variables.oldSpec.?podspec.orValue(null), variables.oldSpec.?runtime.?podspec.orValue(null),
      variables.oldSpec.?builder.?podspec.orValue(null)].map(pod, pod == null ? dyn({})
      : dyn(pod))'
    name: oldPods
  - expression: '[variables.oldSpec.?runtime.?container.orValue(null), variables.oldSpec.?builder.?container.orValue(null)].map(c,
      dyn(c)) + (variables.oldPods[0].?containers.orValue(null) == null ? [] : variables.oldPods[0].?containers.value())
      + variables.oldPods[0].?initContainers.orValue([]) + (variables.oldPods[1].?containers.orValue(null)
      == null ? [] : variables.oldPods[1].?containers.value()) + variables.oldPods[1].?initContainers.orValue([])
      + (variables.oldPods[2].?containers.orValue(null) == null ? [] : variables.oldPods[2].?containers.value())
      + variables.oldPods[2].?initContainers.orValue([])'
    name: oldContainers
  - expression: |-
      variables.oldPods[0].filter(k, !(k in ["containers","initContainers","volumes","tolerations","securityContext","affinity","terminationGracePeriodSeconds","activeDeadlineSeconds","automountServiceAccountToken","dnsConfig","dnsPolicy","enableServiceLinks","hostAliases","hostUsers","hostname","hostnameOverride","imagePullSecrets","nodeSelector","os","preemptionPolicy","readinessGates","resources","restartPolicy","schedulingGates","setHostnameAsFQDN","shareProcessNamespace","subdomain","topologySpreadConstraints"]) && !(variables.oldPods[0][k] in [dyn(null), dyn(''), dyn(false), dyn(0), dyn([]), dyn({})] + [dyn(k == 'schedulerName' ? 'default-scheduler' : '')])).map(k, '%s %s'.format([k, variables.oldPods[0][k]])) + (variables.oldPods[0].?tolerations.orValue(null) == null ? [] : variables.oldPods[0].?tolerations.value()).map(t, 'a toleration of %s'.format([['key', 'operator', 'value', 'effect'].map(f, t[?f].orValue('')).filter(part, part != '')])) + variables.oldPods[0].?volumes.orValue([]).map(volume, volume.filter(k, !(k in ["name","configMap","csi","downwardAPI","emptyDir","ephemeral","image","persistentVolumeClaim","projected","secret"])).map(k, 'a volume of %s %s'.format([k, ['path', 'server', 'repository', 'driver', 'targetPortal', 'iqn', 'monitors', 'image', 'endpoints', 'shareName', 'volumeID', 'volumePath', 'pdName', 'diskURI'] .map(f, volume[k][?f].orValue('')).filter(part, part != '')])).join(', ')).filter(fault, fault != '') + variables.oldPods[1].filter(k, !(k in ["containers","initContainers","volumes","tolerations","securityContext","affinity","terminationGracePeriodSeconds","activeDeadlineSeconds","automountServiceAccountToken","dnsConfig","dnsPolicy","enableServiceLinks","hostAliases","hostUsers","hostname","hostnameOverride","imagePullSecrets","nodeSelector","os","preemptionPolicy","readinessGates","resources","restartPolicy","schedulingGates","setHostnameAsFQDN","shareProcessNamespace","subdomain","topologySpreadConstraints"]) && !(variables.oldPods[1][k] in [dyn(null), dyn(''), dyn(false), dyn(0), dyn([]), dyn({})] + [dyn(k == 'schedulerName' ? 'default-scheduler' : '')])).map(k, '%s %s'.format([k, variables.oldPods[1][k]])) + (variables.oldPods[1].?tolerations.orValue(null) == null ? [] : variables.oldPods[1].?tolerations.value()).map(t, 'a toleration of %s'.format([['key', 'operator', 'value', 'effect'].map(f, t[?f].orValue('')).filter(part, part != '')])) + variables.oldPods[1].?volumes.orValue([]).map(volume, volume.filter(k, !(k in ["name","configMap","csi","downwardAPI","emptyDir","ephemeral","image","persistentVolumeClaim","projected","secret"])).map(k, 'a volume of %s %s'.format([k, ['path', 'server', 'repository', 'driver', 'targetPortal', 'iqn', 'monitors', 'image', 'endpoints', 'shareName', 'volumeID', 'volumePath', 'pdName', 'diskURI'] .map(f, volume[k][?f].orValue('')).filter(part, part != '')])).join(', ')).filter(fault, fault != '') + variables.oldPods[2].filter(k, !(k in ["containers","initContainers","volumes","tolerations","securityContext","affinity","terminationGracePeriodSeconds","activeDeadlineSeconds","automountServiceAccountToken","dnsConfig","dnsPolicy","enableServiceLinks","hostAliases","hostUsers","hostname","hostnameOverride","imagePullSecrets","nodeSelector","os","preemptionPolicy","readinessGates","resources","restartPolicy","schedulingGates","setHostnameAsFQDN","shareProcessNamespace","subdomain","topologySpreadConstraints"]) && !(variables.oldPods[2][k] in [dyn(null), dyn(''), dyn(false), dyn(0), dyn([]), dyn({})] + [dyn(k == 'schedulerName' ? 'default-scheduler' : '')])).map(k, '%s %s'.format([k, variables.oldPods[2][k]])) + (variables.oldPods[2].?tolerations.orValue(null) == null ? [] : variables.oldPods[2].?tolerations.value()).map(t, 'a toleration of %s'.format([['key', 'operator', 'value', 'effect'].map(f, t[?f].orValue('')).filter(part, part != '')])) + variables.oldPods[2].?volumes.orValue([]).map(volume, volume.filter(k, !(k in ["name","configMap","csi","downwardAPI","emptyDir","ephemeral","image","persistentVolumeClaim","projected","secret"])).map(k, 'a volume of %s %s'.format([k, ['path', 'server', 'repository', 'driver', 'targetPortal', 'iqn', 'monitors', 'image', 'endpoints', 'shareName', 'volumeID', 'volumePath', 'pdName', 'diskURI'] .map(f, volume[k][?f].orValue('')).filter(part, part != '')])).join(', ')).filter(fault, fault != '') + (variables.oldPods.map(pod, pod.?terminationGracePeriodSeconds.orValue(0)) + [variables.oldSpec.?terminationGracePeriod.orValue(0)]) .filter(seconds, seconds > 900).map(seconds, 'a grace period of %s seconds, which is more than 900,'.format([seconds])) +
      variables.oldPods.map(pod, pod.?affinity.orValue({})).filter(affinity, ['podAffinity', 'podAntiAffinity'].exists(kind, (affinity[?kind].?requiredDuringSchedulingIgnoredDuringExecution.orValue([]) + affinity[?kind].?preferredDuringSchedulingIgnoredDuringExecution.orValue([]).map(weighted, weighted.?podAffinityTerm.orValue({})) ).exists(term, size(term.?namespaces.orValue([])) > 0 || has(term.namespaceSelector)))).map(affinity, 'affinity for the pods of other namespaces %s'.format([affinity])) +
      (variables.oldPods + variables.oldContainers).map(part, part.?securityContext.orValue({})).map(c, [ c.?privileged.orValue(false) ? 'privileged' : '', c.?windowsOptions.?hostProcess.orValue(false) ? 'hostProcess' : '', c.?capabilities.?add.orValue([]).exists(added, added != 'NET_BIND_SERVICE') ? 'capabilities %s'.format([c.capabilities.add]) : '', c.?procMount.orValue('Default') != 'Default' ? 'procMount' : '', size(c.?sysctls.orValue([])) > 0 ? 'sysctls %s'.format([c.sysctls]) : '', size(c.?seLinuxOptions.orValue({})) > 0 ? 'seLinuxOptions %s'.format([c.seLinuxOptions]) : '', c.?seccompProfile.?type.orValue('') == 'Unconfined' ? 'seccompProfile Unconfined' : '', c.?appArmorProfile.?type.orValue('') == 'Unconfined' ? 'appArmorProfile Unconfined' : '' ].filter(fault, fault != '').join(', ')).filter(faults, faults != '').map(faults, 'a securityContext with ' + faults) +
      variables.oldContainers.map(c, c.?ports.orValue([]).map(port, port.?hostPort.orValue(0)).filter(port, port != 0)) .filter(ports, size(ports) > 0).map(ports, 'hostPort %s'.format([ports])) +
      variables.oldContainers.map(c, [c.?livenessProbe, c.?readinessProbe, c.?startupProbe, c.?lifecycle.?postStart, c.?lifecycle.?preStop] .map(call, string(call.?httpGet.?host.orValue('')) + string(call.?tcpSocket.?host.orValue(''))).filter(host, host != '')) .filter(hosts, size(hosts) > 0).map(hosts, 'a probe or hook with the host %s'.format([hosts])) +
      [dyn(oldObject == null ? {} : dyn(oldObject)).?metadata.?annotations.orValue({})].map(annotations, annotations.filter(k, k.matches('^([^/]*[.])?(apparmor[.]security[.]beta[.]kubernetes[.]io|(seccomp[.]security|scheduler|external-dns)[.]alpha[.]kubernetes[.]io|cncf[.]io|projectcalico[.]org|ovn[.]org|iam[.]amazonaws[.]com)/') || k.matches('^io[.](kubernetes[.]cri|katacontainers)|^sidecar[.]istio[.]io/(userVolume|interceptionMode|enableCoreDump|.*Image)') ).map(k, 'annotation %s=%s'.format([k, annotations[k]])))[0]
    name: oldFaults
  - expression: variables.newFaults.filter(fault, !(fault in variables.oldFaults))
    name: faults
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-pools
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: dyn(object).?spec.?template.orValue(dyn(object)).?metadata.?labels.?environmentUid.hasValue()
      && (oldObject == null || dyn(object).?spec.?template.orValue(dyn(object)).?metadata.?labels.?environmentUid
      != dyn(oldObject).?spec.?template.orValue(dyn(oldObject)).?metadata.?labels.?environmentUid)
    name: names-an-environment
  matchConstraints:
    resourceRules:
    - apiGroups:
      - apps
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      resources:
      - deployments
      - replicasets
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      resources:
      - pods
  validations:
  - expression: variables.runsFunctions || (variables.writesEverywhere && (request.kind.kind
      != 'Pod' || object.metadata.?ownerReferences.orValue([]).all(owner, owner.kind
      == 'ReplicaSet')))
    message: label environmentUid would have Fission take the pod for one of an Environment's
      pool, and hand it that tenant's calls. Take it out
    reason: Forbidden
  variables:
  - expression: authorizer.group('fission.io').resource('environments').namespace(request.namespace).check('list').allowed()
    name: runsFunctions
  - expression: authorizer.group(request.resource.group).resource(request.resource.resource).check('create').allowed()
    name: writesEverywhere
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-previews
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: request.userInfo.username == 'system:serviceaccount:fission-tenancy:tenant-controller'
      && (object == null || object.metadata.?annotations[?'tenancy.fission.io/claim-uid'].hasValue())
    name: deletes-or-marks
  matchConstraints:
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - UPDATE
      - DELETE
      resources:
      - namespaces
  validations:
  - expression: '[dyn(oldObject).metadata].all(m, m.?annotations[?''tenancy.fission.io/claim-uid''].hasValue()
      && m.?managedFields.orValue([]).exists(e, e.?manager.orValue('''') in [''tenant-controller'',
      ''velero-server''] && e.?fieldsV1[?''f:metadata''][?''f:annotations''][?''f:tenancy.fission.io/claim-uid''].hasValue()))
      || (object != null && ![dyn(object).metadata].all(m, m.?annotations[?''tenancy.fission.io/claim-uid''].hasValue()
      && m.?managedFields.orValue([]).exists(e, e.?manager.orValue('''') in [''tenant-controller'',
      ''velero-server''] && e.?fieldsV1[?''f:metadata''][?''f:annotations''][?''f:tenancy.fission.io/claim-uid''].hasValue())))'
    message: the tenant controller may delete, or mark as a preview, only a namespace
      that it created for a TenantClaim
    reason: Forbidden
  - expression: object == null || dyn(object).metadata.?annotations[?'tenancy.fission.io/claim-uid']
      == dyn(oldObject).metadata.?annotations[?'tenancy.fission.io/claim-uid']
    message: the tenant controller may set the annotation tenancy.fission.io/claim-uid
      only on a namespace that it creates
    reason: Forbidden
  - expression: '!oldObject.metadata.name.matches("^(fission|fission-tenancy|kube-.*)$")'
    message: the tenant controller may not write to a protected namespace (kube-*,
      Fission's, its own, or one in the chart value security.protectedNamespaces)
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-records
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: 'request.userInfo.username == ''system:serviceaccount:fission-tenancy:tenant-controller''
      && !(((dyn(oldObject == null ? object : oldObject).metadata.?labels[?''tenancy.fission.io/source''].orValue('''')
      in [''label'', ''static''] && !dyn(oldObject == null ? object : oldObject).metadata.?annotations[?''kubectl.kubernetes.io/last-applied-configuration''].hasValue()
      && [dyn(oldObject == null ? object : oldObject).metadata.?annotations[?''tenancy.fission.io/declared''].orValue('''')].all(declared,
      declared != ''true'' && !dyn(oldObject == null ? object : oldObject).metadata.?managedFields.orValue([]).exists(e,
      e.operation == ''Apply'' && e.?subresource.orValue('''') == '''' && (declared
      == '''' || ''f:spec'' in e.?fieldsV1.orValue({}))))) || (request.operation ==
      ''UPDATE'' && !(dyn(object).metadata.?labels[?''tenancy.fission.io/source''].orValue('''')
      in [''label'', ''static''] && !dyn(object).metadata.?annotations[?''kubectl.kubernetes.io/last-applied-configuration''].hasValue()
      && [dyn(object).metadata.?annotations[?''tenancy.fission.io/declared''].orValue('''')].all(declared,
      declared != ''true'' && !dyn(object).metadata.?managedFields.orValue([]).exists(e,
      e.operation == ''Apply'' && e.?subresource.orValue('''') == '''' && (declared
      == '''' || ''f:spec'' in e.?fieldsV1.orValue({}))))) && [dyn(object).metadata.?managedFields.orValue([])].all(entries,
      [size(entries) > 0 && request.?options.?fieldManager.orValue('''') != ''kubectl''
      && (oldObject == null || entries != dyn(oldObject).metadata.?managedFields.orValue([]))].all(booked,
      [entries.filter(e, request.?options.?fieldManager.orValue('''') != ''tenant-controller''
      || e.?manager.orValue('''') in [''tenant-controller'', ''ancient-changes''])].all(sent,
      true && [dyn(object).?metadata.?annotations.orValue({})].all(now, [dyn(oldObject
      == null ? {} : dyn(oldObject).?metadata.?annotations.orValue({}))].all(was,
      now == was || (was.all(k, k in now || k == ''tenancy.fission.io/declared'' &&
      dyn(object).metadata.?annotations[?k].orValue('''') == ''true'') && now.all(k,
      k == ''tenancy.fission.io/declared'' && dyn(object).metadata.?annotations[?k].orValue('''')
      == ''true'' || (k in was && now[k] == was[k]) || (booked && !sent.exists(e,
      e.?fieldsV1[?''f:metadata''][?''f:annotations''][?''f:'' + k].hasValue()))))))
      && [dyn(object).?metadata.?labels.orValue({})].all(now, [dyn(oldObject == null
      ? {} : dyn(oldObject).?metadata.?labels.orValue({}))].all(was, now == was ||
      (was.all(k, k in now || false) && now.all(k, false || (k in was && now[k] ==
      was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:labels''][?''f:''
      + k].hasValue())))))) && [dyn(object).?spec.orValue({})].all(now, [dyn(oldObject
      == null ? {} : dyn(oldObject).?spec.orValue({}))].all(was, now == was || (was.all(k,
      k in now || false) && now.all(k, false || (k in was ? now[k] == was[k] : (booked
      && !sent.exists(e, e.?fieldsV1[?''f:spec''][?''f:'' + k].hasValue()))))))))))))
      && (!(dyn(oldObject == null ? object : oldObject).metadata.?labels[?''tenancy.fission.io/source''].orValue('''')
      in [''label'', ''static''] && !dyn(oldObject == null ? object : oldObject).metadata.?annotations[?''kubectl.kubernetes.io/last-applied-configuration''].hasValue()
      && [dyn(oldObject == null ? object : oldObject).metadata.?annotations[?''tenancy.fission.io/declared''].orValue('''')].all(declared,
      declared != ''true'' && !dyn(oldObject == null ? object : oldObject).metadata.?managedFields.orValue([]).exists(e,
      e.operation == ''Apply'' && e.?subresource.orValue('''') == '''' && (declared
      == '''' || ''f:spec'' in e.?fieldsV1.orValue({}))))) || object == null || [dyn(object).metadata.?managedFields.orValue([])].all(entries,
      [size(entries) > 0 && request.?options.?fieldManager.orValue('''') != ''kubectl''
      && (oldObject == null || entries != dyn(oldObject).metadata.?managedFields.orValue([]))].all(booked,
      [entries.filter(e, request.?options.?fieldManager.orValue('''') != ''tenant-controller''
      || e.?manager.orValue('''') in [''tenant-controller'', ''ancient-changes''])].all(sent,
      true && [dyn(object).?spec.orValue({})].all(now, [dyn(oldObject == null ? {}
      : dyn(oldObject).?spec.orValue({}))].all(was, now == was || (was.all(k, k in
      now || k in [''state'', ''namespacePolicy'', ''removalStrategy''] || (k in [''team'',
      ''profile''] && (oldObject == null && object.metadata.labels[''tenancy.fission.io/source'']
      == ''claim''))) && now.all(k, k in [''state'', ''namespacePolicy'', ''removalStrategy'']
      || (k in [''team'', ''profile''] && (oldObject == null && object.metadata.labels[''tenancy.fission.io/source'']
      == ''claim'')) || (k in was ? now[k] == was[k] : (booked && !sent.exists(e,
      e.?fieldsV1[?''f:spec''][?''f:'' + k].hasValue()))))))))))) && (request.operation
      != ''UPDATE'' || (dyn(object).metadata.?ownerReferences == dyn(oldObject).metadata.?ownerReferences
      && [dyn(object).metadata.?managedFields.orValue([])].all(entries, [size(entries)
      > 0 && request.?options.?fieldManager.orValue('''') != ''kubectl'' && (oldObject
      == null || entries != dyn(oldObject).metadata.?managedFields.orValue([]))].all(booked,
      [entries.filter(e, request.?options.?fieldManager.orValue('''') != ''tenant-controller''
      || e.?manager.orValue('''') in [''tenant-controller'', ''ancient-changes''])].all(sent,
      true && [dyn(object).?metadata.?finalizers.orValue([])].all(now, [dyn(oldObject
      == null ? [] : dyn(oldObject).?metadata.?finalizers.orValue([]))].all(was, now
      == was || (was.all(k, k in now || k == ''tenancy.fission.io/teardown'') && now.all(k,
      k == ''tenancy.fission.io/teardown'' || (k in was ? true : (booked && !sent.exists(e,
      e.?fieldsV1[?''f:metadata''][?''f:finalizers''][?''v:"'' + k + ''"''].hasValue())))))))))))))'
    name: breaks-a-rule
  matchConstraints:
    resourceRules:
    - apiGroups:
      - tenancy.fission.io
      apiVersions:
      - v1alpha1
      operations:
      - CREATE
      - UPDATE
      - DELETE
      resources:
      - tenantnamespaces
  validations:
  - expression: '(dyn(oldObject == null ? object : oldObject).metadata.?labels[?''tenancy.fission.io/source''].orValue('''')
      in [''label'', ''static''] && !dyn(oldObject == null ? object : oldObject).metadata.?annotations[?''kubectl.kubernetes.io/last-applied-configuration''].hasValue()
      && [dyn(oldObject == null ? object : oldObject).metadata.?annotations[?''tenancy.fission.io/declared''].orValue('''')].all(declared,
      declared != ''true'' && !dyn(oldObject == null ? object : oldObject).metadata.?managedFields.orValue([]).exists(e,
      e.operation == ''Apply'' && e.?subresource.orValue('''') == '''' && (declared
      == '''' || ''f:spec'' in e.?fieldsV1.orValue({}))))) || (request.operation ==
      ''UPDATE'' && !(dyn(object).metadata.?labels[?''tenancy.fission.io/source''].orValue('''')
      in [''label'', ''static''] && !dyn(object).metadata.?annotations[?''kubectl.kubernetes.io/last-applied-configuration''].hasValue()
      && [dyn(object).metadata.?annotations[?''tenancy.fission.io/declared''].orValue('''')].all(declared,
      declared != ''true'' && !dyn(object).metadata.?managedFields.orValue([]).exists(e,
      e.operation == ''Apply'' && e.?subresource.orValue('''') == '''' && (declared
      == '''' || ''f:spec'' in e.?fieldsV1.orValue({}))))) && [dyn(object).metadata.?managedFields.orValue([])].all(entries,
      [size(entries) > 0 && request.?options.?fieldManager.orValue('''') != ''kubectl''
      && (oldObject == null || entries != dyn(oldObject).metadata.?managedFields.orValue([]))].all(booked,
      [entries.filter(e, request.?options.?fieldManager.orValue('''') != ''tenant-controller''
      || e.?manager.orValue('''') in [''tenant-controller'', ''ancient-changes''])].all(sent,
      true && [dyn(object).?metadata.?annotations.orValue({})].all(now, [dyn(oldObject
      == null ? {} : dyn(oldObject).?metadata.?annotations.orValue({}))].all(was,
      now == was || (was.all(k, k in now || k == ''tenancy.fission.io/declared'' &&
      dyn(object).metadata.?annotations[?k].orValue('''') == ''true'') && now.all(k,
      k == ''tenancy.fission.io/declared'' && dyn(object).metadata.?annotations[?k].orValue('''')
      == ''true'' || (k in was && now[k] == was[k]) || (booked && !sent.exists(e,
      e.?fieldsV1[?''f:metadata''][?''f:annotations''][?''f:'' + k].hasValue()))))))
      && [dyn(object).?metadata.?labels.orValue({})].all(now, [dyn(oldObject == null
      ? {} : dyn(oldObject).?metadata.?labels.orValue({}))].all(was, now == was ||
      (was.all(k, k in now || false) && now.all(k, false || (k in was && now[k] ==
      was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:labels''][?''f:''
      + k].hasValue())))))) && [dyn(object).?spec.orValue({})].all(now, [dyn(oldObject
      == null ? {} : dyn(oldObject).?spec.orValue({}))].all(was, now == was || (was.all(k,
      k in now || false) && now.all(k, false || (k in was ? now[k] == was[k] : (booked
      && !sent.exists(e, e.?fieldsV1[?''f:spec''][?''f:'' + k].hasValue())))))))))))'
    message: the tenant controller may create, edit and delete only enrolled TenantNamespaces
    reason: Forbidden
  - expression: '!(dyn(oldObject == null ? object : oldObject).metadata.?labels[?''tenancy.fission.io/source''].orValue('''')
      in [''label'', ''static''] && !dyn(oldObject == null ? object : oldObject).metadata.?annotations[?''kubectl.kubernetes.io/last-applied-configuration''].hasValue()
      && [dyn(oldObject == null ? object : oldObject).metadata.?annotations[?''tenancy.fission.io/declared''].orValue('''')].all(declared,
      declared != ''true'' && !dyn(oldObject == null ? object : oldObject).metadata.?managedFields.orValue([]).exists(e,
      e.operation == ''Apply'' && e.?subresource.orValue('''') == '''' && (declared
      == '''' || ''f:spec'' in e.?fieldsV1.orValue({}))))) || object == null || [dyn(object).metadata.?managedFields.orValue([])].all(entries,
      [size(entries) > 0 && request.?options.?fieldManager.orValue('''') != ''kubectl''
      && (oldObject == null || entries != dyn(oldObject).metadata.?managedFields.orValue([]))].all(booked,
      [entries.filter(e, request.?options.?fieldManager.orValue('''') != ''tenant-controller''
      || e.?manager.orValue('''') in [''tenant-controller'', ''ancient-changes''])].all(sent,
      true && [dyn(object).?spec.orValue({})].all(now, [dyn(oldObject == null ? {}
      : dyn(oldObject).?spec.orValue({}))].all(was, now == was || (was.all(k, k in
      now || k in [''state'', ''namespacePolicy'', ''removalStrategy''] || (k in [''team'',
      ''profile''] && (oldObject == null && object.metadata.labels[''tenancy.fission.io/source'']
      == ''claim''))) && now.all(k, k in [''state'', ''namespacePolicy'', ''removalStrategy'']
      || (k in [''team'', ''profile''] && (oldObject == null && object.metadata.labels[''tenancy.fission.io/source'']
      == ''claim'')) || (k in was ? now[k] == was[k] : (booked && !sent.exists(e,
      e.?fieldsV1[?''f:spec''][?''f:'' + k].hasValue()))))))))))'
    message: the tenant controller may set only state, namespacePolicy and removalStrategy
      in a TenantNamespace's spec, and team and profile in a new preview's
    reason: Forbidden
  - expression: 'request.operation != ''UPDATE'' || (dyn(object).metadata.?ownerReferences
      == dyn(oldObject).metadata.?ownerReferences && [dyn(object).metadata.?managedFields.orValue([])].all(entries,
      [size(entries) > 0 && request.?options.?fieldManager.orValue('''') != ''kubectl''
      && (oldObject == null || entries != dyn(oldObject).metadata.?managedFields.orValue([]))].all(booked,
      [entries.filter(e, request.?options.?fieldManager.orValue('''') != ''tenant-controller''
      || e.?manager.orValue('''') in [''tenant-controller'', ''ancient-changes''])].all(sent,
      true && [dyn(object).?metadata.?finalizers.orValue([])].all(now, [dyn(oldObject
      == null ? [] : dyn(oldObject).?metadata.?finalizers.orValue([]))].all(was, now
      == was || (was.all(k, k in now || k == ''tenancy.fission.io/teardown'') && now.all(k,
      k == ''tenancy.fission.io/teardown'' || (k in was ? true : (booked && !sent.exists(e,
      e.?fieldsV1[?''f:metadata''][?''f:finalizers''][?''v:"'' + k + ''"''].hasValue())))))))))))'
    message: the tenant controller may change neither a TenantNamespace's owners nor
      the finalizers of others
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-references
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups:
      - fission.io
      apiVersions:
      - '*'
      operations:
      - CREATE
      - UPDATE
      resources:
      - functions
      - functionversions
      - packages
      - timetriggers
      - kuberneteswatchtriggers
      - messagequeuetriggers
  validations:
  - expression: size(variables.reaches) == 0 || variables.exempt
    messageExpression: '''the '' + request.kind.kind + '' names '' + [variables.reaches[0].trim()].map(text,
      (size(text) > 300 ? text.substring(0, 300) + ''...'' : text).replace(''\n'',
      '' ''))[0] + '', which Fission would reach with its own rights. It may name
      only what is in namespace '' + request.namespace'
    reason: Forbidden
  - expression: size(variables.names) == 0 || '*' in variables.routes || variables.exempt
    messageExpression: '''all tenants share the names of MCP tools and of Fission\''s
      Kafka topics, so each must begin with the name of its namespace and a dot or
      an underscore. Write '' + request.namespace + ''_'' + [variables.names[0]].map(text,
      (size(text) > 300 ? text.substring(0, 300) + ''...'' : text).replace(''\n'',
      '' ''))[0]'
    reason: Forbidden
  variables:
  - expression: namespaceObject.metadata.?labels[?'tenancy.fission.io/tenant'].orValue('')
      == request.namespace
    name: isTenant
  - expression: 'variables.isTenant ? namespaceObject.metadata.?annotations.orValue({})
      : {}'
    name: marks
  - expression: variables.marks[?'tenancy.fission.io/routes'].orValue('').split('
      ')
    name: routes
  - expression: '!variables.isTenant && authorizer.group(''tenancy.fission.io'').resource(''tenantnamespaces'').check(''patch'').allowed()'
    name: exempt
  - expression: dyn(object).?spec.?snapshot.or(dyn(object).?spec).orValue({})
    name: newSpec
  - expression: '[variables.newSpec].map(s, ([dyn(s), s.?environment.orValue({}),
      s[?''package''].?packageref.orValue({})] + (s.?secrets.orValue(null) == null
      ? [] : s.?secrets.value()) + (s.?configmaps.orValue(null) == null ? [] : s.?configmaps.value()))
      .filter(to, !(to[?''namespace''].orValue('''') in ['''', request.namespace])).map(to,
      ''namespace '' + string(to[''namespace'']) + '' '' + string(to.?name.orValue('''')))
      + [string(s.?functionref.?name.orValue('''')) + string(s.?subpath.orValue(''''))].filter(path,
      path.matches(''(?i)(^|/|%2f)([.]|%2e){2}($|[/?#]|%2f)'')).map(path, ''the path
      '' + path) + (s.?metadata.?identityOwner.orValue('''') == ''operator'' ? [''the
      identity of KEDA\''s operator''] : []))[0]'
    name: newReaches
  - expression: '[variables.newSpec].map(s, [s.?tool.?toolName.orValue('''')] + (s.?messageQueueType.orValue('''')
      == ''kafka'' && s.?mqtkind.orValue('''') != ''keda'' ? [''topic'', ''respTopic'',
      ''errorTopic''].map(f, s[?f].orValue('''')) : []) + [''onSuccess'', ''onFailure''].map(f,
      s.?invocation[?f].?topic.orValue({})).filter(to, to.?messageQueueType.orValue('''')
      == ''kafka'').map(to, to.?topic.orValue('''')) )[0].map(name, string(name))'
    name: newNames
  - expression: 'dyn(oldObject == null ? {} : dyn(oldObject)).?spec.?snapshot.or(dyn(oldObject
      == null ? {} : dyn(oldObject)).?spec).orValue({})'
    name: oldSpec
  - expression: '[variables.oldSpec].map(s, ([dyn(s), s.?environment.orValue({}),
      s[?''package''].?packageref.orValue({})] + (s.?secrets.orValue(null) == null
      ? [] : s.?secrets.value()) + (s.?configmaps.orValue(null) == null ? [] : s.?configmaps.value()))
      .filter(to, !(to[?''namespace''].orValue('''') in ['''', request.namespace])).map(to,
      ''namespace '' + string(to[''namespace'']) + '' '' + string(to.?name.orValue('''')))
      + [string(s.?functionref.?name.orValue('''')) + string(s.?subpath.orValue(''''))].filter(path,
      path.matches(''(?i)(^|/|%2f)([.]|%2e){2}($|[/?#]|%2f)'')).map(path, ''the path
      '' + path) + (s.?metadata.?identityOwner.orValue('''') == ''operator'' ? [''the
      identity of KEDA\''s operator''] : []))[0]'
    name: oldReaches
  - expression: '[variables.oldSpec].map(s, [s.?tool.?toolName.orValue('''')] + (s.?messageQueueType.orValue('''')
      == ''kafka'' && s.?mqtkind.orValue('''') != ''keda'' ? [''topic'', ''respTopic'',
      ''errorTopic''].map(f, s[?f].orValue('''')) : []) + [''onSuccess'', ''onFailure''].map(f,
      s.?invocation[?f].?topic.orValue({})).filter(to, to.?messageQueueType.orValue('''')
      == ''kafka'').map(to, to.?topic.orValue('''')) )[0].map(name, string(name))'
    name: oldNames
  - expression: variables.newReaches.filter(to, !(to in variables.oldReaches))
    name: reaches
  - expression: variables.newNames.filter(name, name != '' && !name.startsWith(request.namespace
      + '.') && !name.startsWith(request.namespace + '_') && !(name in variables.oldNames))
    name: names
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-reports
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: 'request.userInfo.username != ''system:serviceaccount:fission-tenancy:tenant-controller''
      && !authorizer.group(''tenancy.fission.io'').resource(''tenantnamespaces'').name(request.name).check(''patch'').allowed()
      && !(([dyn(object).metadata.?managedFields.orValue([])].all(entries, [size(entries)
      > 0 && request.?options.?fieldManager.orValue('''') != ''kubectl'' && (oldObject
      == null || entries != dyn(oldObject).metadata.?managedFields.orValue([]))].all(booked,
      [entries.filter(e, request.?options.?fieldManager.orValue('''') != ''tenant-controller''
      || e.?manager.orValue('''') in [''tenant-controller'', ''ancient-changes''])].all(sent,
      true && [dyn(object).?status.orValue({})].all(now, [dyn(oldObject == null ?
      {} : dyn(oldObject).?status.orValue({}))].all(was, now == was || (was.all(k,
      k in now || k == ''reports'') && now.all(k, k == ''reports'' || (k in was ?
      now[k] == was[k] : (booked && !sent.exists(e, e.?fieldsV1[?''f:status''][?''f:''
      + k].hasValue()))))))))))))'
    name: breaks-a-rule
  matchConstraints:
    resourceRules:
    - apiGroups:
      - tenancy.fission.io
      apiVersions:
      - v1alpha1
      operations:
      - UPDATE
      resources:
      - tenantnamespaces/status
  validations:
  - expression: '[dyn(object).metadata.?managedFields.orValue([])].all(entries, [size(entries)
      > 0 && request.?options.?fieldManager.orValue('''') != ''kubectl'' && (oldObject
      == null || entries != dyn(oldObject).metadata.?managedFields.orValue([]))].all(booked,
      [entries.filter(e, request.?options.?fieldManager.orValue('''') != ''tenant-controller''
      || e.?manager.orValue('''') in [''tenant-controller'', ''ancient-changes''])].all(sent,
      true && [dyn(object).?status.orValue({})].all(now, [dyn(oldObject == null ?
      {} : dyn(oldObject).?status.orValue({}))].all(was, now == was || (was.all(k,
      k in now || k == ''reports'') && now.all(k, k == ''reports'' || (k in was ?
      now[k] == was[k] : (booked && !sent.exists(e, e.?fieldsV1[?''f:status''][?''f:''
      + k].hasValue()))))))))))'
    message: a reporting process may write only status.reports
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-routes
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups:
      - fission.io
      apiVersions:
      - '*'
      operations:
      - CREATE
      - UPDATE
      resources:
      - httptriggers
  validations:
  - expression: size(variables.outside) == 0 || variables.unchecked
    message: the HTTPTrigger lies outside the routes of its tenant, which are in the
      tenant's status.routes
    messageExpression: '!variables.isTenant ? ''namespace '' + request.namespace +
      '' is no tenant, and so has no routes. Ask an administrator to onboard it''
      : [variables.outside.map(c, c.by + '' '' + strings.quote(c.host + c.path))[0]].map(text,
      (size(text) > 300 ? text.substring(0, 300) + ''...'' : text).replace(''\n'',
      '' ''))[0] + '' is outside the routes of its tenant. Namespace '' + request.namespace
      + (size(variables.hosts + variables.prefixes) == 0 ? '' holds none of the routes
      that it asks for: its TenantNamespace says why'' : '' may use '' + [(variables.hosts.map(h,
      ''any path on '' + h) + variables.prefixes.map(p, ''the paths under '' + p +
      '' with no host'')).join('', and '')].map(text, (size(text) > 1000 ? text.substring(0,
      1000) + ''...'' : text).replace(''\n'', '' ''))[0] + ''. For example: '' + (size(variables.prefixes)
      > 0 ? ''relativeurl '' + variables.prefixes[0] : ''host '' + variables.hosts[0].replace(''*'',
      ''www'') + '' and relativeurl '') + ''/hello'')'
    reason: Forbidden
  - expression: size(variables.unknownAnnotations) == 0 || variables.unchecked
    message: an annotation for the Ingress or HTTPRoute is not known to be harmless
    messageExpression: '''annotation '' + variables.unknownAnnotations[0].find(''^.{0,320}'')
      + (variables.unknownAnnotations[0].matches(''^cert-manager.*issuer$|tls-acme$'')
      ? '' has a certificate written to a Secret in Fission\''s namespace, so the
      name in tls must begin with '' + request.namespace + '' and a dot'' : variables.unknownAnnotations[0]
      == ''nginx.ingress.kubernetes.io/rewrite-target'' ? '' would take other tenants\''
      paths too, unless the Ingress names a host of the tenant\''s'' : '' could reach
      beyond the tenant\''s routes, since the Ingress or HTTPRoute lies in Fission\''s
      namespace. An administrator can allow it in the chart value security.ingressAnnotations'')'
    reason: Forbidden
  - expression: (size(bytes(variables.newText)) <= 4096 && size(variables.newClaims)
      <= 100) || (variables.newText == variables.oldText && variables.newClaims ==
      variables.oldClaims) || variables.exempt
    message: an HTTPTrigger may have 100 hosts and paths, of at most 4096 bytes in
      all. Shorten them, or use several triggers
    reason: Forbidden
  variables:
  - expression: namespaceObject.metadata.?labels[?'tenancy.fission.io/tenant'].orValue('')
      == request.namespace
    name: isTenant
  - expression: 'variables.isTenant ? namespaceObject.metadata.?annotations.orValue({})
      : {}'
    name: marks
  - expression: variables.marks[?'tenancy.fission.io/routes'].orValue('').split('
      ')
    name: routes
  - expression: '!variables.isTenant && authorizer.group(''tenancy.fission.io'').resource(''tenantnamespaces'').check(''patch'').allowed()'
    name: exempt
  - expression: dyn(object).?spec.orValue({})
    name: newSpec
  - expression: '[variables.newSpec].map(s, s.?methods.orValue([]) + [s.?method.orValue('''')]
      + (has(s.corsConfig) ? [''OPTIONS''] : []))[0]'
    name: newMethods
  - expression: '[''relativeurl'', ''prefix''].filter(by, variables.newSpec[?by].orValue('''')
      != '''').map(by, {''by'': by, ''host'': string(variables.newSpec.?host.orValue('''')),
      ''path'': string(variables.newSpec[by])})'
    name: newRouted
  - expression: '[variables.newSpec].filter(s, has(s.routeConfig) || s.?createingress.orValue(false)).map(s,
      [ s.?routeConfig.?provider.orValue('''') == ''gateway'' ? ['''', ''/''] : [''host'',
      ''path''].all(f, s.?ingressconfig[?f].orValue('''') != '''') ? [s.ingressconfig.host,
      s.ingressconfig.path] : [s.?host.orValue(''''), s.?prefix.orValue('''') != ''''
      ? s.prefix : s.?relativeurl.orValue('''')]].map(base, { ''hosts'': dyn((size(s.?routeConfig.?hostnames.orValue([]))
      > 0 ? s.routeConfig.hostnames : [base[0]]) + [s.?ingressconfig.?host.orValue('''')].filter(host,
      !(host in ['''', ''*'']))), ''path'': dyn(s.?routeConfig.?path.orValue('''')
      != '''' ? s.routeConfig.path : base[1]), ''config'': dyn(s.?routeConfig.or(s.?ingressconfig).orValue({}))})[0])'
    name: newPublished
  - expression: (variables.newPublished.map(p, p.config.?annotations.orValue(null)).filter(a,
      a != null) + [dyn({})])[0]
    name: newAnnotations
  - expression: 'variables.newRouted + (size(variables.newPublished) == 0 ? [] : (variables.newPublished[0].hosts
      + variables.newAnnotations.filter(k, k.matches(''(/server-alias|^external-dns.*/hostname)$'')).map(k,
      string(variables.newAnnotations[k])).join('','').findAll(r''[^,\s]+'') ).map(host,
      {''by'': ''published route'', ''host'': string(host), ''path'': string(variables.newPublished[0].path).replace(''(/|$)'',
      ''/'')}))'
    name: newClaims
  - expression: '[variables.newSpec].map(s, [s.?host, s.?relativeurl, s.?prefix, s.?ingressconfig.?host,
      s.?ingressconfig.?path, s.?routeConfig.?path].map(text, text.orValue(''''))
      + s.?routeConfig.?hostnames.orValue([]) + variables.newAnnotations.filter(k,
      k.matches(''(/server-alias|^external-dns.*/hostname)$'')).map(k, dyn(k + ''
      '' + variables.newAnnotations[k])))[0].join('' '')'
    name: newText
  - expression: 'dyn(oldObject == null ? {} : dyn(oldObject)).?spec.orValue({})'
    name: oldSpec
  - expression: '[variables.oldSpec].map(s, s.?methods.orValue([]) + [s.?method.orValue('''')]
      + (has(s.corsConfig) ? [''OPTIONS''] : []))[0]'
    name: oldMethods
  - expression: '[''relativeurl'', ''prefix''].filter(by, variables.oldSpec[?by].orValue('''')
      != '''').map(by, {''by'': by, ''host'': string(variables.oldSpec.?host.orValue('''')),
      ''path'': string(variables.oldSpec[by])})'
    name: oldRouted
  - expression: '[variables.oldSpec].filter(s, has(s.routeConfig) || s.?createingress.orValue(false)).map(s,
      [ s.?routeConfig.?provider.orValue('''') == ''gateway'' ? ['''', ''/''] : [''host'',
      ''path''].all(f, s.?ingressconfig[?f].orValue('''') != '''') ? [s.ingressconfig.host,
      s.ingressconfig.path] : [s.?host.orValue(''''), s.?prefix.orValue('''') != ''''
      ? s.prefix : s.?relativeurl.orValue('''')]].map(base, { ''hosts'': dyn((size(s.?routeConfig.?hostnames.orValue([]))
      > 0 ? s.routeConfig.hostnames : [base[0]]) + [s.?ingressconfig.?host.orValue('''')].filter(host,
      !(host in ['''', ''*'']))), ''path'': dyn(s.?routeConfig.?path.orValue('''')
      != '''' ? s.routeConfig.path : base[1]), ''config'': dyn(s.?routeConfig.or(s.?ingressconfig).orValue({}))})[0])'
    name: oldPublished
  - expression: (variables.oldPublished.map(p, p.config.?annotations.orValue(null)).filter(a,
      a != null) + [dyn({})])[0]
    name: oldAnnotations
  - expression: 'variables.oldRouted + (size(variables.oldPublished) == 0 ? [] : (variables.oldPublished[0].hosts
      + variables.oldAnnotations.filter(k, k.matches(''(/server-alias|^external-dns.*/hostname)$'')).map(k,
      string(variables.oldAnnotations[k])).join('','').findAll(r''[^,\s]+'') ).map(host,
      {''by'': ''published route'', ''host'': string(host), ''path'': string(variables.oldPublished[0].path).replace(''(/|$)'',
      ''/'')}))'
    name: oldClaims
  - expression: '[variables.oldSpec].map(s, [s.?host, s.?relativeurl, s.?prefix, s.?ingressconfig.?host,
      s.?ingressconfig.?path, s.?routeConfig.?path].map(text, text.orValue(''''))
      + s.?routeConfig.?hostnames.orValue([]) + variables.oldAnnotations.filter(k,
      k.matches(''(/server-alias|^external-dns.*/hostname)$'')).map(k, dyn(k + ''
      '' + variables.oldAnnotations[k])))[0].join('' '')'
    name: oldText
  - expression: variables.routes.filter(r, r != '' && !r.startsWith('/'))
    name: hosts
  - expression: variables.routes.filter(r, r.startsWith('/'))
    name: prefixes
  - expression: '[variables.oldSpec, variables.newSpec].map(s, s.?functionref.?name.orValue('''')
      == ''fission-tenancy-parked'') == [true, false] && !(request.?options.?fieldManager.orValue('''')
      == ''tenant-controller'' && authorizer.group(''tenancy.fission.io'').resource(''tenantnamespaces'').check(''patch'').allowed())'
    name: unparks
  - expression: 'variables.newClaims.filter(c, !(!(c.host in ['''', ''*'']) ? c.host.matches(r''^([*][.])?[-\w][-\w.]*(:[0-9]+)?$'')
      && [c.host.lowerAscii().find(''^[^:]*[^:.]'')].exists(host, variables.hosts.exists(own,
      host == own || (own.startsWith(''*.'') && host.endsWith(own.substring(1)))))
      : variables.prefixes.exists(own, (c.path + ''/'').startsWith(own + ''/'')) &&
      !c.path.matches(''/[.][.](/|$)'') && !(c.path.contains(''|'') && (c.by == ''published
      route'' || (c.path.contains(''{'') && !c.path.matches(r''^([^()]|[{]\w+:[(]([?]:)?[-\w.|]+[)][}])*$''))))
      && ![''/router-healthz/'', ''/readyz/'', ''/_version/'', ''/auth/login/''].exists(own,
      own.startsWith((c.path + ''/'').find(''^[^{%]*'').replace(''//'', ''/''))) )).filter(c,
      !(c in variables.oldClaims && variables.newMethods.all(m, m == '''' || m in
      variables.oldMethods)) || variables.unparks)'
    name: outside
  - expression: 'variables.newAnnotations.filter(k, k.matches(''^(cert-manager[.]io/(cluster-)?issuer|kubernetes[.]io/tls-acme)$'')
      ? !variables.newPublished[0].config.?tls.orValue('''').startsWith(request.namespace
      + ''.'') : !(k == ''nginx.ingress.kubernetes.io/rewrite-target'' && !variables.newPublished[0].hosts.exists(host,
      host in ['''', ''*''])) && !k.matches("^([^/]*|kubernetes[.]io/ingress[.]class|.*/server-alias|external-dns.*/hostname|nginx[.]ingress[.]kubernetes[.]io/((force-)?ssl-redirect|use-regex|proxy-body-size|proxy-[a-z]*-timeout|enable-cors|cors-(allow-(origin|methods|headers|credentials)|expose-headers|max-age)|limit-(rps|rpm|connections)|(allow|white)list-source-range))$")
      ).filter(k, variables.newAnnotations[?k] != variables.oldAnnotations[?k] ||
      variables.newPublished[0].hosts != variables.oldPublished[0].hosts || variables.newPublished[0].config.?tls.orValue('''')
      != variables.oldPublished[0].config.?tls.orValue(''''))'
    name: unknownAnnotations
  - expression: '''*'' in variables.routes || variables.exempt'
    name: unchecked
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-stopped-pods
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: '[object.metadata.?labels.orValue({})].exists(labels, labels.?executorType.orValue('''')
      in [''poolmgr'', ''newdeploy'', ''container''] || (''executorType'' in labels
      && ''functionUid'' in labels) || labels.?owner.orValue('''') == ''buildermgr'')
      && object.metadata.?ownerReferences.orValue([]).exists(owner, owner.kind ==
      ''ReplicaSet'')'
    name: is-of-a-deployment-that-fission-made
  matchConstraints:
    namespaceSelector:
      matchExpressions:
      - key: tenancy.fission.io/tenant
        operator: Exists
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      resources:
      - pods
  validations:
  - expression: '!variables.marks[?''tenancy.fission.io/stopped''].hasValue()'
    messageExpression: '''tenant '' + request.namespace + '' is '' + variables.marks[?''tenancy.fission.io/stopped''].value().lowerAscii()
      + '', so '' + ''Fission may start no pod there. An administrator can set spec.state
      of its TenantNamespace to Onboarded'''
    reason: Forbidden
  variables:
  - expression: namespaceObject.metadata.?labels[?'tenancy.fission.io/tenant'].orValue('')
      == request.namespace
    name: isTenant
  - expression: 'variables.isTenant ? namespaceObject.metadata.?annotations.orValue({})
      : {}'
    name: marks
  - expression: variables.marks[?'tenancy.fission.io/routes'].orValue('').split('
      ')
    name: routes
  - expression: '!variables.isTenant && authorizer.group(''tenancy.fission.io'').resource(''tenantnamespaces'').check(''patch'').allowed()'
    name: exempt
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-tokens
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: object.?type.orValue('') == 'kubernetes.io/service-account-token'
      && (oldObject == null || object.metadata.?annotations[?'kubernetes.io/service-account.name']
      != oldObject.metadata.?annotations[?'kubernetes.io/service-account.name'])
    name: asks-for-a-token
  matchConstraints:
    namespaceSelector:
      matchExpressions:
      - key: tenancy.fission.io/tenant
        operator: Exists
    resourceRules:
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - CREATE
      - UPDATE
      resources:
      - secrets
  validations:
  - expression: authorizer.group('').resource('serviceaccounts').subresource('token').namespace(request.namespace).check('create').allowed()
      || authorizer.group('').resource('secrets').check('create').allowed()
    message: a Secret of type kubernetes.io/service-account-token would let you act
      as that ServiceAccount, which needs the right to create serviceaccounts/token
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-triggers
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - apiGroups:
      - fission.io
      apiVersions:
      - '*'
      operations:
      - CREATE
      - UPDATE
      resources:
      - httptriggers
      - timetriggers
      - kuberneteswatchtriggers
      - messagequeuetriggers
      - workflowruns
  validations:
  - expression: '!variables.serves || !variables.marks[?''tenancy.fission.io/stopped''].hasValue()
      || (request.?options.?fieldManager.orValue('''') == ''tenant-controller'' &&
      authorizer.group(''tenancy.fission.io'').resource(''tenantnamespaces'').check(''patch'').allowed())'
    messageExpression: '''tenant '' + request.namespace + '' is '' + variables.marks[?''tenancy.fission.io/stopped''].value().lowerAscii()
      + '', so '' + ''it takes no '' + request.kind.kind + '' that would serve. You
      can still read, delete, and change its functions. An administrator can set spec.state
      of its TenantNamespace to Onboarded'''
    reason: Forbidden
  - expression: variables.isTenant || (oldObject != null && !variables.serves) ||
      variables.exempt
    messageExpression: '''namespace '' + request.namespace + '' is no tenant, so it
      takes a '' + request.kind.kind + '' only from somebody who may write TenantNamespaces.
      Ask an administrator to onboard it'''
    reason: Forbidden
  variables:
  - expression: namespaceObject.metadata.?labels[?'tenancy.fission.io/tenant'].orValue('')
      == request.namespace
    name: isTenant
  - expression: 'variables.isTenant ? namespaceObject.metadata.?annotations.orValue({})
      : {}'
    name: marks
  - expression: variables.marks[?'tenancy.fission.io/routes'].orValue('').split('
      ')
    name: routes
  - expression: '!variables.isTenant && authorizer.group(''tenancy.fission.io'').resource(''tenantnamespaces'').check(''patch'').allowed()'
    name: exempt
  - expression: 'request.kind.kind == ''TimeTrigger'' ? dyn(object).?spec.?cron.orValue('''')
      == ''7 7 31 2 *'' : [dyn(object).?spec.?functionref.orValue({})].all(ref, ref.?name.orValue('''')
      == ''fission-tenancy-parked'' && ref.?type.orValue('''') == {''HTTPTrigger'':
      ''name'', ''KubernetesWatchTrigger'': ''function-weights''}[?request.kind.kind].orValue(''none''))'
    name: newIsParked
  - expression: 'request.kind.kind == ''TimeTrigger'' ? dyn(oldObject == null ? {}
      : dyn(oldObject)).?spec.?cron.orValue('''') == ''7 7 31 2 *'' : [dyn(oldObject
      == null ? {} : dyn(oldObject)).?spec.?functionref.orValue({})].all(ref, ref.?name.orValue('''')
      == ''fission-tenancy-parked'' && ref.?type.orValue('''') == {''HTTPTrigger'':
      ''name'', ''KubernetesWatchTrigger'': ''function-weights''}[?request.kind.kind].orValue(''none''))'
    name: oldIsParked
  - expression: '!variables.newIsParked && (oldObject == null || variables.oldIsParked
      || (request.kind.kind == ''MessageQueueTrigger'' && variables.isTenant && dyn(object).?spec
      != dyn(oldObject).?spec))'
    name: serves
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-workloads
spec:
  failurePolicy: Fail
  matchConditions:
  - expression: 'request.userInfo.username == ''system:serviceaccount:fission-tenancy:tenant-controller''
      && !((!request.namespace.matches("^(fission|fission-tenancy|kube-.*)$")) &&
      (request.operation != ''DELETE'' || (oldObject.metadata.?labels[?''velero.io/restore-name''].hasValue()
      && (oldObject.metadata.?labels.?executorType.orValue('''') != '''' || oldObject.metadata.?labels.?owner.orValue('''')
      == ''buildermgr'')) || !(request.kind.kind in [''ReplicaSet'', ''EndpointSlice''])
      && (request.kind.kind == ''Pod'' ? oldObject.metadata.?labels.?executorType.orValue('''')
      == ''poolmgr'' && oldObject.metadata.?labels.?managed.orValue('''') == ''false''
      : oldObject.metadata.?labels.?executorType.orValue('''') in [''newdeploy'',
      ''container''] || oldObject.metadata.?labels.?owner.orValue('''') == ''buildermgr''
      || (oldObject.metadata.?labels.?executorType.orValue('''') != ''poolmgr'' &&
      (oldObject.metadata.?annotations.?executorInstanceId.hasValue() || oldObject.metadata.?ownerReferences.orValue([]).exists(o,
      o.apiVersion == ''fission.io/v1'' && o.kind == ''Function''))))) && (request.operation
      != ''UPDATE'' || request.kind.kind != ''Deployment'' || ((oldObject.metadata.?labels.?executorType.orValue('''')
      == ''poolmgr'' || oldObject.metadata.?ownerReferences.orValue([]).exists(o,
      o.kind == ''MessageQueueTrigger'')) && dyn(object).metadata.?ownerReferences
      == dyn(oldObject).metadata.?ownerReferences && [dyn(object).metadata.?managedFields.orValue([])].all(entries,
      [size(entries) > 0 && request.?options.?fieldManager.orValue('''') != ''kubectl''
      && (oldObject == null || entries != dyn(oldObject).metadata.?managedFields.orValue([]))].all(booked,
      [entries.filter(e, request.?options.?fieldManager.orValue('''') != ''tenant-controller''
      || e.?manager.orValue('''') in [''tenant-controller'', ''ancient-changes''])].all(sent,
      true && [dyn(object).?metadata.?annotations.orValue({})].all(now, [dyn(oldObject
      == null ? {} : dyn(oldObject).?metadata.?annotations.orValue({}))].all(was,
      now == was || (was.all(k, k in now || k.startsWith(''tenancy.fission.io/parked-''))
      && now.all(k, k.startsWith(''tenancy.fission.io/parked-'') || (k in was && now[k]
      == was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:annotations''][?''f:''
      + k].hasValue())))))) && [dyn(object).?metadata.?finalizers.orValue([])].all(now,
      [dyn(oldObject == null ? [] : dyn(oldObject).?metadata.?finalizers.orValue([]))].all(was,
      now == was || (was.all(k, k in now || false) && now.all(k, false || (k in was
      ? true : (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:finalizers''][?''v:"''
      + k + ''"''].hasValue()))))))) && [dyn(object).?metadata.?labels.orValue({})].all(now,
      [dyn(oldObject == null ? {} : dyn(oldObject).?metadata.?labels.orValue({}))].all(was,
      now == was || (was.all(k, k in now || false) && now.all(k, false || (k in was
      && now[k] == was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:labels''][?''f:''
      + k].hasValue())))))) && [dyn(object).?spec.orValue({})].all(now, [dyn(oldObject
      == null ? {} : dyn(oldObject).?spec.orValue({}))].all(was, now == was || (was.all(k,
      k in now || k in [''replicas'', ''template'']) && now.all(k, k in [''replicas'',
      ''template''] || (k in was ? now[k] == was[k] : (booked && !sent.exists(e, e.?fieldsV1[?''f:spec''][?''f:''
      + k].hasValue()))))))) && [dyn(object).?spec.?template.?metadata.orValue({})].all(now,
      [dyn(oldObject == null ? {} : dyn(oldObject).?spec.?template.?metadata.orValue({}))].all(was,
      now == was || (was.all(k, k in now || k in [''labels'', ''annotations'']) &&
      now.all(k, k in [''labels'', ''annotations''] || (k in was ? now[k] == was[k]
      : (booked && !sent.exists(e, e.?fieldsV1[?''f:spec''][?''f:template''][?''f:metadata''][?''f:''
      + k].hasValue()))))))) && [dyn(object).?spec.?template.?metadata.?annotations.orValue({})].all(now,
      [dyn(oldObject == null ? {} : dyn(oldObject).?spec.?template.?metadata.?annotations.orValue({}))].all(was,
      now == was || (was.all(k, k in now || false) && now.all(k, false || (k in was
      && now[k] == was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:spec''][?''f:template''][?''f:metadata''][?''f:annotations''][?''f:''
      + k].hasValue())))))) && [dyn(object).?spec.?template.?metadata.?labels.orValue({})].all(now,
      [dyn(oldObject == null ? {} : dyn(oldObject).?spec.?template.?metadata.?labels.orValue({}))].all(was,
      now == was || (was.all(k, k in now || false) && now.all(k, false || (k in was
      && now[k] == was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:spec''][?''f:template''][?''f:metadata''][?''f:labels''][?''f:''
      + k].hasValue())))))) && [dyn(object).?spec.?template.?spec.orValue({})].all(now,
      [dyn(oldObject == null ? {} : dyn(oldObject).?spec.?template.?spec.orValue({}))].all(was,
      now == was || (was.all(k, k in now || (k in was && k in now && booked && !sent.exists(e,
      e.?fieldsV1[?''f:spec''][?''f:template''][?''f:spec''][?''f:'' + k].hasValue())
      && (k in [''containers'', ''initContainers''] ? was[k].all(w, now[k].exists(n,
      n.name == w.name && w.all(f, f in n && (f in [''image'', ''imagePullPolicy'']
      || (f == ''resources'' && w[f].all(part, part in n[f] && w[f][part].all(r, r
      in n[f][part]))) || (w[f] == n[f] || (type(w[f]) == list ? w[f].all(x, x in
      n[f]) : type(w[f]) == map && w[f].all(x, x in n[f] && w[f][x] == n[f][x])))))))
      : (was[k] == now[k] || (type(was[k]) == list ? was[k].all(x, x in now[k]) :
      type(was[k]) == map && was[k].all(x, x in now[k] && was[k][x] == now[k][x]))))))
      && now.all(k, (k in was && k in now && booked && !sent.exists(e, e.?fieldsV1[?''f:spec''][?''f:template''][?''f:spec''][?''f:''
      + k].hasValue()) && (k in [''containers'', ''initContainers''] ? was[k].all(w,
      now[k].exists(n, n.name == w.name && w.all(f, f in n && (f in [''image'', ''imagePullPolicy'']
      || (f == ''resources'' && w[f].all(part, part in n[f] && w[f][part].all(r, r
      in n[f][part]))) || (w[f] == n[f] || (type(w[f]) == list ? w[f].all(x, x in
      n[f]) : type(w[f]) == map && w[f].all(x, x in n[f] && w[f][x] == n[f][x])))))))
      : (was[k] == now[k] || (type(was[k]) == list ? was[k].all(x, x in now[k]) :
      type(was[k]) == map && was[k].all(x, x in now[k] && was[k][x] == now[k][x])))))
      || (k in was ? now[k] == was[k] : (booked && !sent.exists(e, e.?fieldsV1[?''f:spec''][?''f:template''][?''f:spec''][?''f:''
      + k].hasValue())))))))))))) && (request.kind.kind != ''ScaledObject'' || (oldObject.metadata.?ownerReferences.orValue([]).exists(o,
      o.kind == ''MessageQueueTrigger'') && dyn(object).metadata.?ownerReferences
      == dyn(oldObject).metadata.?ownerReferences && [dyn(object).metadata.?managedFields.orValue([])].all(entries,
      [size(entries) > 0 && request.?options.?fieldManager.orValue('''') != ''kubectl''
      && (oldObject == null || entries != dyn(oldObject).metadata.?managedFields.orValue([]))].all(booked,
      [entries.filter(e, request.?options.?fieldManager.orValue('''') != ''tenant-controller''
      || e.?manager.orValue('''') in [''tenant-controller'', ''ancient-changes''])].all(sent,
      true && [dyn(object).?metadata.?annotations.orValue({})].all(now, [dyn(oldObject
      == null ? {} : dyn(oldObject).?metadata.?annotations.orValue({}))].all(was,
      now == was || (was.all(k, k in now || k.startsWith(''tenancy.fission.io/parked-'')
      || k == ''autoscaling.keda.sh/paused-replicas'') && now.all(k, k.startsWith(''tenancy.fission.io/parked-'')
      || k == ''autoscaling.keda.sh/paused-replicas'' || (k in was && now[k] == was[k])
      || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:annotations''][?''f:''
      + k].hasValue())))))) && [dyn(object).?metadata.?finalizers.orValue([])].all(now,
      [dyn(oldObject == null ? [] : dyn(oldObject).?metadata.?finalizers.orValue([]))].all(was,
      now == was || (was.all(k, k in now || false) && now.all(k, false || (k in was
      ? true : (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:finalizers''][?''v:"''
      + k + ''"''].hasValue()))))))) && [dyn(object).?metadata.?labels.orValue({})].all(now,
      [dyn(oldObject == null ? {} : dyn(oldObject).?metadata.?labels.orValue({}))].all(was,
      now == was || (was.all(k, k in now || false) && now.all(k, false || (k in was
      && now[k] == was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:labels''][?''f:''
      + k].hasValue())))))) && [dyn(object).?spec.orValue({})].all(now, [dyn(oldObject
      == null ? {} : dyn(oldObject).?spec.orValue({}))].all(was, now == was || (was.all(k,
      k in now || false) && now.all(k, false || (k in was ? now[k] == was[k] : (booked
      && !sent.exists(e, e.?fieldsV1[?''f:spec''][?''f:'' + k].hasValue())))))))))))))'
    name: breaks-a-rule
  matchConstraints:
    resourceRules:
    - apiGroups:
      - apps
      apiVersions:
      - v1
      operations:
      - UPDATE
      - DELETE
      resources:
      - deployments
    - apiGroups:
      - apps
      - discovery.k8s.io
      apiVersions:
      - v1
      operations:
      - DELETE
      resources:
      - replicasets
      - endpointslices
    - apiGroups:
      - ""
      apiVersions:
      - v1
      operations:
      - DELETE
      resources:
      - pods
      - services
    - apiGroups:
      - autoscaling
      apiVersions:
      - '*'
      operations:
      - DELETE
      resources:
      - horizontalpodautoscalers
    - apiGroups:
      - keda.sh
      apiVersions:
      - '*'
      operations:
      - UPDATE
      resources:
      - scaledobjects
  validations:
  - expression: '!request.namespace.matches("^(fission|fission-tenancy|kube-.*)$")'
    message: the tenant controller may not write to a protected namespace (kube-*,
      Fission's, its own, or one in the chart value security.protectedNamespaces)
    reason: Forbidden
  - expression: 'request.operation != ''DELETE'' || (oldObject.metadata.?labels[?''velero.io/restore-name''].hasValue()
      && (oldObject.metadata.?labels.?executorType.orValue('''') != '''' || oldObject.metadata.?labels.?owner.orValue('''')
      == ''buildermgr'')) || !(request.kind.kind in [''ReplicaSet'', ''EndpointSlice''])
      && (request.kind.kind == ''Pod'' ? oldObject.metadata.?labels.?executorType.orValue('''')
      == ''poolmgr'' && oldObject.metadata.?labels.?managed.orValue('''') == ''false''
      : oldObject.metadata.?labels.?executorType.orValue('''') in [''newdeploy'',
      ''container''] || oldObject.metadata.?labels.?owner.orValue('''') == ''buildermgr''
      || (oldObject.metadata.?labels.?executorType.orValue('''') != ''poolmgr'' &&
      (oldObject.metadata.?annotations.?executorInstanceId.hasValue() || oldObject.metadata.?ownerReferences.orValue([]).exists(o,
      o.apiVersion == ''fission.io/v1'' && o.kind == ''Function''))))'
    message: the tenant controller may delete only Fission's function workloads, builders
      and specialised pods, and what a restore brought back of Fission's workloads
    reason: Forbidden
  - expression: 'request.operation != ''UPDATE'' || request.kind.kind != ''Deployment''
      || ((oldObject.metadata.?labels.?executorType.orValue('''') == ''poolmgr'' ||
      oldObject.metadata.?ownerReferences.orValue([]).exists(o, o.kind == ''MessageQueueTrigger''))
      && dyn(object).metadata.?ownerReferences == dyn(oldObject).metadata.?ownerReferences
      && [dyn(object).metadata.?managedFields.orValue([])].all(entries, [size(entries)
      > 0 && request.?options.?fieldManager.orValue('''') != ''kubectl'' && (oldObject
      == null || entries != dyn(oldObject).metadata.?managedFields.orValue([]))].all(booked,
      [entries.filter(e, request.?options.?fieldManager.orValue('''') != ''tenant-controller''
      || e.?manager.orValue('''') in [''tenant-controller'', ''ancient-changes''])].all(sent,
      true && [dyn(object).?metadata.?annotations.orValue({})].all(now, [dyn(oldObject
      == null ? {} : dyn(oldObject).?metadata.?annotations.orValue({}))].all(was,
      now == was || (was.all(k, k in now || k.startsWith(''tenancy.fission.io/parked-''))
      && now.all(k, k.startsWith(''tenancy.fission.io/parked-'') || (k in was && now[k]
      == was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:annotations''][?''f:''
      + k].hasValue())))))) && [dyn(object).?metadata.?finalizers.orValue([])].all(now,
      [dyn(oldObject == null ? [] : dyn(oldObject).?metadata.?finalizers.orValue([]))].all(was,
      now == was || (was.all(k, k in now || false) && now.all(k, false || (k in was
      ? true : (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:finalizers''][?''v:"''
      + k + ''"''].hasValue()))))))) && [dyn(object).?metadata.?labels.orValue({})].all(now,
      [dyn(oldObject == null ? {} : dyn(oldObject).?metadata.?labels.orValue({}))].all(was,
      now == was || (was.all(k, k in now || false) && now.all(k, false || (k in was
      && now[k] == was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:labels''][?''f:''
      + k].hasValue())))))) && [dyn(object).?spec.orValue({})].all(now, [dyn(oldObject
      == null ? {} : dyn(oldObject).?spec.orValue({}))].all(was, now == was || (was.all(k,
      k in now || k in [''replicas'', ''template'']) && now.all(k, k in [''replicas'',
      ''template''] || (k in was ? now[k] == was[k] : (booked && !sent.exists(e, e.?fieldsV1[?''f:spec''][?''f:''
      + k].hasValue()))))))) && [dyn(object).?spec.?template.?metadata.orValue({})].all(now,
      [dyn(oldObject == null ? {} : dyn(oldObject).?spec.?template.?metadata.orValue({}))].all(was,
      now == was || (was.all(k, k in now || k in [''labels'', ''annotations'']) &&
      now.all(k, k in [''labels'', ''annotations''] || (k in was ? now[k] == was[k]
      : (booked && !sent.exists(e, e.?fieldsV1[?''f:spec''][?''f:template''][?''f:metadata''][?''f:''
      + k].hasValue()))))))) && [dyn(object).?spec.?template.?metadata.?annotations.orValue({})].all(now,
      [dyn(oldObject == null ? {} : dyn(oldObject).?spec.?template.?metadata.?annotations.orValue({}))].all(was,
      now == was || (was.all(k, k in now || false) && now.all(k, false || (k in was
      && now[k] == was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:spec''][?''f:template''][?''f:metadata''][?''f:annotations''][?''f:''
      + k].hasValue())))))) && [dyn(object).?spec.?template.?metadata.?labels.orValue({})].all(now,
      [dyn(oldObject == null ? {} : dyn(oldObject).?spec.?template.?metadata.?labels.orValue({}))].all(was,
      now == was || (was.all(k, k in now || false) && now.all(k, false || (k in was
      && now[k] == was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:spec''][?''f:template''][?''f:metadata''][?''f:labels''][?''f:''
      + k].hasValue())))))) && [dyn(object).?spec.?template.?spec.orValue({})].all(now,
      [dyn(oldObject == null ? {} : dyn(oldObject).?spec.?template.?spec.orValue({}))].all(was,
      now == was || (was.all(k, k in now || (k in was && k in now && booked && !sent.exists(e,
      e.?fieldsV1[?''f:spec''][?''f:template''][?''f:spec''][?''f:'' + k].hasValue())
      && (k in [''containers'', ''initContainers''] ? was[k].all(w, now[k].exists(n,
      n.name == w.name && w.all(f, f in n && (f in [''image'', ''imagePullPolicy'']
      || (f == ''resources'' && w[f].all(part, part in n[f] && w[f][part].all(r, r
      in n[f][part]))) || (w[f] == n[f] || (type(w[f]) == list ? w[f].all(x, x in
      n[f]) : type(w[f]) == map && w[f].all(x, x in n[f] && w[f][x] == n[f][x])))))))
      : (was[k] == now[k] || (type(was[k]) == list ? was[k].all(x, x in now[k]) :
      type(was[k]) == map && was[k].all(x, x in now[k] && was[k][x] == now[k][x]))))))
      && now.all(k, (k in was && k in now && booked && !sent.exists(e, e.?fieldsV1[?''f:spec''][?''f:template''][?''f:spec''][?''f:''
      + k].hasValue()) && (k in [''containers'', ''initContainers''] ? was[k].all(w,
      now[k].exists(n, n.name == w.name && w.all(f, f in n && (f in [''image'', ''imagePullPolicy'']
      || (f == ''resources'' && w[f].all(part, part in n[f] && w[f][part].all(r, r
      in n[f][part]))) || (w[f] == n[f] || (type(w[f]) == list ? w[f].all(x, x in
      n[f]) : type(w[f]) == map && w[f].all(x, x in n[f] && w[f][x] == n[f][x])))))))
      : (was[k] == now[k] || (type(was[k]) == list ? was[k].all(x, x in now[k]) :
      type(was[k]) == map && was[k].all(x, x in now[k] && was[k][x] == now[k][x])))))
      || (k in was ? now[k] == was[k] : (booked && !sent.exists(e, e.?fieldsV1[?''f:spec''][?''f:template''][?''f:spec''][?''f:''
      + k].hasValue())))))))))))'
    message: the tenant controller may change only the replicas and the parking annotation
      of Fission's pools and queue connectors
    reason: Forbidden
  - expression: 'request.kind.kind != ''ScaledObject'' || (oldObject.metadata.?ownerReferences.orValue([]).exists(o,
      o.kind == ''MessageQueueTrigger'') && dyn(object).metadata.?ownerReferences
      == dyn(oldObject).metadata.?ownerReferences && [dyn(object).metadata.?managedFields.orValue([])].all(entries,
      [size(entries) > 0 && request.?options.?fieldManager.orValue('''') != ''kubectl''
      && (oldObject == null || entries != dyn(oldObject).metadata.?managedFields.orValue([]))].all(booked,
      [entries.filter(e, request.?options.?fieldManager.orValue('''') != ''tenant-controller''
      || e.?manager.orValue('''') in [''tenant-controller'', ''ancient-changes''])].all(sent,
      true && [dyn(object).?metadata.?annotations.orValue({})].all(now, [dyn(oldObject
      == null ? {} : dyn(oldObject).?metadata.?annotations.orValue({}))].all(was,
      now == was || (was.all(k, k in now || k.startsWith(''tenancy.fission.io/parked-'')
      || k == ''autoscaling.keda.sh/paused-replicas'') && now.all(k, k.startsWith(''tenancy.fission.io/parked-'')
      || k == ''autoscaling.keda.sh/paused-replicas'' || (k in was && now[k] == was[k])
      || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:annotations''][?''f:''
      + k].hasValue())))))) && [dyn(object).?metadata.?finalizers.orValue([])].all(now,
      [dyn(oldObject == null ? [] : dyn(oldObject).?metadata.?finalizers.orValue([]))].all(was,
      now == was || (was.all(k, k in now || false) && now.all(k, false || (k in was
      ? true : (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:finalizers''][?''v:"''
      + k + ''"''].hasValue()))))))) && [dyn(object).?metadata.?labels.orValue({})].all(now,
      [dyn(oldObject == null ? {} : dyn(oldObject).?metadata.?labels.orValue({}))].all(was,
      now == was || (was.all(k, k in now || false) && now.all(k, false || (k in was
      && now[k] == was[k]) || (booked && !sent.exists(e, e.?fieldsV1[?''f:metadata''][?''f:labels''][?''f:''
      + k].hasValue())))))) && [dyn(object).?spec.orValue({})].all(now, [dyn(oldObject
      == null ? {} : dyn(oldObject).?spec.orValue({}))].all(was, now == was || (was.all(k,
      k in now || false) && now.all(k, false || (k in was ? now[k] == was[k] : (booked
      && !sent.exists(e, e.?fieldsV1[?''f:spec''][?''f:'' + k].hasValue())))))))))))'
    message: the tenant controller may only pause and resume the ScaledObject of a
      MessageQueueTrigger
    reason: Forbidden
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-amounts
spec:
  policyName: fission-tenancy-amounts
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-bindings
spec:
  policyName: fission-tenancy-bindings
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-claim-writes
spec:
  policyName: fission-tenancy-claim-writes
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-claims
spec:
  policyName: fission-tenancy-claims
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-copies
spec:
  policyName: fission-tenancy-copies
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-deletion-protection
spec:
  policyName: fission-tenancy-deletion-protection
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-endpoints
spec:
  policyName: fission-tenancy-endpoints
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-environments
spec:
  policyName: fission-tenancy-environments
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-fission
spec:
  policyName: fission-tenancy-fission
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-ingress-notes
spec:
  policyName: fission-tenancy-ingress-notes
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-ingresses
spec:
  policyName: fission-tenancy-ingresses
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-labels
spec:
  policyName: fission-tenancy-labels
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-marks
spec:
  policyName: fission-tenancy-marks
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-namespaces
spec:
  policyName: fission-tenancy-namespaces
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-objects
spec:
  policyName: fission-tenancy-objects
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-orphaning
spec:
  policyName: fission-tenancy-orphaning
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-pods
spec:
  policyName: fission-tenancy-pods
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-pools
spec:
  policyName: fission-tenancy-pools
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-previews
spec:
  policyName: fission-tenancy-previews
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-records
spec:
  policyName: fission-tenancy-records
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-references
spec:
  policyName: fission-tenancy-references
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-reports
spec:
  policyName: fission-tenancy-reports
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-routes
spec:
  policyName: fission-tenancy-routes
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-stopped-pods
spec:
  policyName: fission-tenancy-stopped-pods
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-tokens
spec:
  policyName: fission-tenancy-tokens
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-triggers
spec:
  policyName: fission-tenancy-triggers
  validationActions:
  - Deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-workloads
spec:
  policyName: fission-tenancy-workloads
  validationActions:
  - Deny
---
apiVersion: v1
kind: ServiceAccount
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: tenant-controller
  namespace: fission-tenancy
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-builder
rules:
- apiGroups:
  - fission.io
  resources:
  - packages
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - secrets
  - configmaps
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-buildermgr
rules:
- apiGroups:
  - fission.io
  resources:
  - functions
  - environments
  - packages
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - fission.io
  resources:
  - functions/status
  - packages/status
  verbs:
  - get
  - update
  - patch
- apiGroups:
  - apps
  resources:
  - deployments
  verbs:
  - list
  - create
  - delete
- apiGroups:
  - ""
  resources:
  - pods
  - services
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- apiGroups:
  - ""
  resources:
  - secrets
  - configmaps
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - create
  - patch
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-controller
rules:
- apiGroups:
  - tenancy.fission.io
  resources:
  - tenantnamespaces
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- apiGroups:
  - tenancy.fission.io
  resources:
  - tenantnamespaces/status
  - tenantprofiles/status
  - tenantteams/status
  - tenantclaims/status
  verbs:
  - patch
- apiGroups:
  - tenancy.fission.io
  resources:
  - tenantprofiles
  - tenantteams
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - tenancy.fission.io
  resources:
  - tenantclaims
  verbs:
  - get
  - list
  - watch
  - patch
- apiGroups:
  - ""
  resources:
  - namespaces
  verbs:
  - get
  - list
  - watch
  - create
  - patch
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - list
  - watch
- apiGroups:
  - apiextensions.k8s.io
  resourceNames:
  - tenantclaims.tenancy.fission.io
  - tenantnamespaces.tenancy.fission.io
  - tenantprofiles.tenancy.fission.io
  resources:
  - customresourcedefinitions
  verbs:
  - get
- apiGroups:
  - apiextensions.k8s.io
  resourceNames:
  - tenantclaims.tenancy.fission.io
  - tenantprofiles.tenancy.fission.io
  - tenantteams.tenancy.fission.io
  resources:
  - customresourcedefinitions
  verbs:
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - serviceaccounts
  - secrets
  - resourcequotas
  - limitranges
  verbs:
  - create
- apiGroups:
  - ""
  resourceNames:
  - fission-fetcher
  - fission-builder
  resources:
  - serviceaccounts
  verbs:
  - get
  - list
  - watch
  - update
  - delete
- apiGroups:
  - ""
  resourceNames:
  - default
  resources:
  - serviceaccounts
  verbs:
  - get
  - list
  - watch
  - patch
- apiGroups:
  - ""
  resourceNames:
  - fission-internal-auth-keys
  - fission-tenancy-pull
  resources:
  - secrets
  verbs:
  - get
  - list
  - watch
  - update
  - delete
- apiGroups:
  - ""
  resourceNames:
  - fission-tenancy
  resources:
  - resourcequotas
  - limitranges
  verbs:
  - get
  - list
  - watch
  - update
  - delete
- apiGroups:
  - networking.k8s.io
  resources:
  - networkpolicies
  verbs:
  - create
- apiGroups:
  - networking.k8s.io
  resourceNames:
  - fission-tenancy
  - fission-tenancy-builders
  - fission-tenancy-functions
  resources:
  - networkpolicies
  verbs:
  - get
  - list
  - watch
  - update
  - delete
- apiGroups:
  - rbac.authorization.k8s.io
  resources:
  - rolebindings
  verbs:
  - get
  - list
  - watch
  - create
- apiGroups:
  - rbac.authorization.k8s.io
  resourceNames:
  - fission-builder
  - fission-buildermgr-workload
  - fission-executor-workload
  - fission-fetcher
  - fission-fetcher-websocket
  - fission-router-dataplane
  - fission-tenancy-developer
  - fission-tenancy-keda
  - fission-tenancy-kubewatcher
  - fission-tenancy-owner
  - fission-tenancy-viewer
  resources:
  - rolebindings
  verbs:
  - update
  - delete
- apiGroups:
  - rbac.authorization.k8s.io
  resourceNames:
  - fission-builder-tenant-workload
  - fission-buildermgr-tenant-workload
  - fission-executor-tenant-workload
  - fission-fetcher-tenant-workload
  - fission-fetcher-websocket-tenant-workload
  - fission-router-dataplane-tenant
  - fission-tenancy-builder
  - fission-tenancy-buildermgr
  - fission-tenancy-developer
  - fission-tenancy-executor
  - fission-tenancy-fetcher
  - fission-tenancy-fetcher-websocket
  - fission-tenancy-keda
  - fission-tenancy-kubewatcher
  - fission-tenancy-owner
  - fission-tenancy-router
  - fission-tenancy-viewer
  resources:
  - clusterroles
  verbs:
  - list
  - watch
- apiGroups:
  - rbac.authorization.k8s.io
  resourceNames:
  - fission-builder-tenant-workload
  - fission-buildermgr-tenant-workload
  - fission-executor-tenant-workload
  - fission-fetcher-tenant-workload
  - fission-fetcher-websocket-tenant-workload
  - fission-router-dataplane-tenant
  - fission-tenancy-builder
  - fission-tenancy-buildermgr
  - fission-tenancy-developer
  - fission-tenancy-executor
  - fission-tenancy-fetcher
  - fission-tenancy-fetcher-websocket
  - fission-tenancy-keda
  - fission-tenancy-kubewatcher
  - fission-tenancy-owner
  - fission-tenancy-router
  - fission-tenancy-viewer
  resources:
  - clusterroles
  verbs:
  - bind
- apiGroups:
  - rbac.authorization.k8s.io
  resourceNames:
  - fission-tenancy-storage-0
  - fission-tenancy-storage-1
  - fission-tenancy-storage-2
  - fission-tenancy-storage-3
  - fission-tenancy-storage-4
  - fission-tenancy-storage-5
  - fission-tenancy-storage-6
  - fission-tenancy-storage-7
  resources:
  - rolebindings
  verbs:
  - update
  - delete
- apiGroups:
  - rbac.authorization.k8s.io
  resourceNames:
  - fission-tenancy-storage
  resources:
  - clusterroles
  verbs:
  - bind
- apiGroups:
  - fission.io
  resources:
  - environments
  verbs:
  - get
  - create
  - patch
  - delete
- apiGroups:
  - fission.io
  resources:
  - packages
  verbs:
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - resourcequotas
  - limitranges
  verbs:
  - list
  - watch
- apiGroups:
  - apiextensions.k8s.io
  resourceNames:
  - environments.fission.io
  - fissiontenants.fission.io
  - functions.fission.io
  - httproutes.gateway.networking.k8s.io
  - httptriggers.fission.io
  - kuberneteswatchtriggers.fission.io
  - messagequeuetriggers.fission.io
  - packages.fission.io
  - scaledobjects.keda.sh
  - timetriggers.fission.io
  resources:
  - customresourcedefinitions
  verbs:
  - list
  - watch
- apiGroups:
  - apps
  resources:
  - daemonsets
  verbs:
  - list
  - watch
- apiGroups:
  - rbac.authorization.k8s.io
  resources:
  - roles
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  resourceNames:
  - fission-internal-auth
  resources:
  - secrets
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - list
  - watch
- apiGroups:
  - admissionregistration.k8s.io
  resourceNames:
  - fission-tenancy-routes
  resources:
  - validatingadmissionpolicies
  - validatingadmissionpolicybindings
  verbs:
  - list
  - watch
- apiGroups:
  - fission.io
  resources:
  - environments
  - messagequeuetriggers
  verbs:
  - list
  - watch
- apiGroups:
  - networking.k8s.io
  resources:
  - ingresses
  verbs:
  - list
  - watch
  - patch
- apiGroups:
  - gateway.networking.k8s.io
  resources:
  - httproutes
  verbs:
  - list
  - watch
  - patch
- apiGroups:
  - fission.io
  resources:
  - fissiontenants
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- apiGroups:
  - fission.io
  resources:
  - functions
  - httptriggers
  - timetriggers
  - kuberneteswatchtriggers
  verbs:
  - get
  - list
  - watch
  - patch
- apiGroups:
  - keda.sh
  resources:
  - scaledobjects
  verbs:
  - get
  - list
  - watch
  - patch
- apiGroups:
  - fission.io
  resources:
  - workflowruns
  verbs:
  - list
- apiGroups:
  - apps
  resources:
  - deployments
  verbs:
  - get
  - list
  - watch
  - patch
  - delete
- apiGroups:
  - ""
  resources:
  - pods
  - services
  verbs:
  - list
  - watch
  - delete
- apiGroups:
  - autoscaling
  resources:
  - horizontalpodautoscalers
  verbs:
  - list
  - watch
  - delete
- apiGroups:
  - velero.io
  resources:
  - restores
  verbs:
  - list
- apiGroups:
  - apps
  resources:
  - replicasets
  verbs:
  - list
  - watch
  - delete
- apiGroups:
  - discovery.k8s.io
  resources:
  - endpointslices
  verbs:
  - list
  - watch
  - delete
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-developer
rules:
- apiGroups:
  - fission.io
  resources:
  - canaryconfigs
  - environments
  - functionaliases
  - functions
  - functionversions
  - httptriggers
  - kuberneteswatchtriggers
  - messagequeuetriggers
  - packages
  - timetriggers
  - workflowruns
  - workflows
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - tenancy.fission.io
  resources:
  - tenantclaims
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - pods/log
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - namespaces
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - pods
  - events
  - resourcequotas
  - limitranges
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - fission.io
  resources:
  - canaryconfigs
  - environments
  - functionaliases
  - functions
  - functionversions
  - httptriggers
  - kuberneteswatchtriggers
  - messagequeuetriggers
  - packages
  - timetriggers
  - workflowruns
  - workflows
  verbs:
  - create
  - update
  - patch
  - delete
  - deletecollection
- apiGroups:
  - tenancy.fission.io
  resources:
  - tenantclaims
  verbs:
  - create
  - update
  - patch
  - delete
  - deletecollection
- apiGroups:
  - fission.io
  resources:
  - packages/status
  - canaryconfigs/status
  verbs:
  - get
  - update
  - patch
- apiGroups:
  - ""
  resources:
  - secrets
  - configmaps
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-executor
rules:
- apiGroups:
  - fission.io
  resources:
  - functions
  - environments
  - packages
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - fission.io
  resources:
  - functions/status
  verbs:
  - get
  - update
  - patch
- apiGroups:
  - apps
  resources:
  - deployments
  - deployments/scale
  - replicasets
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - autoscaling
  resources:
  - horizontalpodautoscalers
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - ""
  resources:
  - services
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - ""
  resources:
  - pods
  - replicationcontrollers
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- apiGroups:
  - metrics.k8s.io
  resources:
  - pods
  verbs:
  - get
  - list
- apiGroups:
  - ""
  resources:
  - secrets
  - configmaps
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - get
  - list
  - watch
  - create
  - patch
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - ""
  resources:
  - serviceaccounts
  verbs:
  - get
  - create
- apiGroups:
  - rbac.authorization.k8s.io
  resources:
  - roles
  - rolebindings
  verbs:
  - create
- apiGroups:
  - authorization.k8s.io
  resources:
  - localsubjectaccessreviews
  verbs:
  - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-fetcher
rules:
- apiGroups:
  - fission.io
  resources:
  - packages
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - secrets
  - configmaps
  - serviceaccounts
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-fetcher-websocket
rules:
- apiGroups:
  - ""
  resources:
  - pods
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-keda
rules:
- apiGroups:
  - keda.sh
  - keda.k8s.io
  resources:
  - scaledobjects
  - scaledjobs
  - scaledjobs/status
  - scaledjobs/finalizers
  - triggerauthentications
  - triggerauthentications/status
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - apps
  resources:
  - deployments
  - deployments/scale
  - replicasets
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - ""
  resources:
  - pods
  - services
  - replicationcontrollers
  verbs:
  - get
  - list
  - watch
  - create
  - patch
  - delete
- apiGroups:
  - metrics.k8s.io
  resources:
  - pods
  verbs:
  - get
  - list
- apiGroups:
  - ""
  resources:
  - secrets
  - configmaps
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - get
  - list
  - watch
  - create
  - patch
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-kubewatcher
rules:
- apiGroups:
  - ""
  resources:
  - pods
  - services
  - replicationcontrollers
  - secrets
  - configmaps
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - batch
  resources:
  - jobs
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - get
  - list
  - watch
  - create
  - patch
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-owner
rules:
- apiGroups:
  - fission.io
  resources:
  - canaryconfigs
  - environments
  - functionaliases
  - functions
  - functionversions
  - httptriggers
  - kuberneteswatchtriggers
  - messagequeuetriggers
  - packages
  - timetriggers
  - workflowruns
  - workflows
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - tenancy.fission.io
  resources:
  - tenantclaims
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - pods/log
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - namespaces
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - pods
  - events
  - resourcequotas
  - limitranges
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - fission.io
  resources:
  - canaryconfigs
  - environments
  - functionaliases
  - functions
  - functionversions
  - httptriggers
  - kuberneteswatchtriggers
  - messagequeuetriggers
  - packages
  - timetriggers
  - workflowruns
  - workflows
  verbs:
  - create
  - update
  - patch
  - delete
  - deletecollection
- apiGroups:
  - tenancy.fission.io
  resources:
  - tenantclaims
  verbs:
  - create
  - update
  - patch
  - delete
  - deletecollection
- apiGroups:
  - fission.io
  resources:
  - packages/status
  - canaryconfigs/status
  verbs:
  - get
  - update
  - patch
- apiGroups:
  - ""
  resources:
  - secrets
  - configmaps
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - secrets
  - configmaps
  verbs:
  - list
  - watch
  - create
  - update
  - patch
  - delete
  - deletecollection
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-owner-references
rules:
- apiGroups:
  - fission.io
  resources:
  - environments/finalizers
  - functions/finalizers
  - messagequeuetriggers/finalizers
  verbs:
  - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-reporter
rules:
- apiGroups:
  - tenancy.fission.io
  resources:
  - tenantnamespaces
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - tenancy.fission.io
  resources:
  - tenantnamespaces/status
  verbs:
  - patch
- apiGroups:
  - ""
  resources:
  - namespaces
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - apiextensions.k8s.io
  resourceNames:
  - tenantnamespaces.tenancy.fission.io
  resources:
  - customresourcedefinitions
  verbs:
  - get
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-router
rules:
- apiGroups:
  - fission.io
  resources:
  - httptriggers
  - functions
  - environments
  - packages
  verbs:
  - get
  - list
  - watch
  - create
  - update
  - patch
  - delete
- apiGroups:
  - fission.io
  resources:
  - httptriggers/status
  verbs:
  - get
  - update
  - patch
- apiGroups:
  - ""
  resources:
  - services
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - discovery.k8s.io
  resources:
  - endpointslices
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-storage
rules:
- apiGroups:
  - ""
  resourceNames:
  - storagesvc:80
  resources:
  - services/proxy
  verbs:
  - get
  - create
  - delete
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-viewer
rules:
- apiGroups:
  - fission.io
  resources:
  - canaryconfigs
  - environments
  - functionaliases
  - functions
  - functionversions
  - httptriggers
  - kuberneteswatchtriggers
  - messagequeuetriggers
  - packages
  - timetriggers
  - workflowruns
  - workflows
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - tenancy.fission.io
  resources:
  - tenantclaims
  verbs:
  - get
  - list
  - watch
- apiGroups:
  - ""
  resources:
  - pods/log
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - namespaces
  verbs:
  - get
- apiGroups:
  - ""
  resources:
  - pods
  - events
  - resourcequotas
  - limitranges
  verbs:
  - get
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-events
  namespace: default
rules:
- apiGroups:
  - ""
  resources:
  - events
  verbs:
  - get
  - create
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-leader-election
  namespace: fission-tenancy
rules:
- apiGroups:
  - coordination.k8s.io
  resources:
  - leases
  verbs:
  - create
- apiGroups:
  - coordination.k8s.io
  resourceNames:
  - tenant-controller
  resources:
  - leases
  verbs:
  - get
  - update
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-pull-secrets
  namespace: fission-tenancy
rules:
- apiGroups:
  - ""
  resources:
  - secrets
  verbs:
  - list
  - watch
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-controller
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: fission-tenancy-controller
subjects:
- kind: ServiceAccount
  name: tenant-controller
  namespace: fission-tenancy
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    helm.sh/resource-policy: keep
    kustomize.toolkit.fluxcd.io/prune: disabled
  name: fission-tenancy-owner-references
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: fission-tenancy-owner-references
subjects:
- kind: ServiceAccount
  name: fission-executor
  namespace: fission
- kind: ServiceAccount
  name: fission-buildermgr
  namespace: fission
- kind: ServiceAccount
  name: fission-keda
  namespace: fission
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-events
  namespace: default
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: fission-tenancy-events
subjects:
- kind: ServiceAccount
  name: tenant-controller
  namespace: fission-tenancy
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-leader-election
  namespace: fission-tenancy
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: fission-tenancy-leader-election
subjects:
- kind: ServiceAccount
  name: tenant-controller
  namespace: fission-tenancy
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  labels:
    app.kubernetes.io/name: fission-tenancy
  name: fission-tenancy-pull-secrets
  namespace: fission-tenancy
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: fission-tenancy-pull-secrets
subjects:
- kind: ServiceAccount
  name: tenant-controller
  namespace: fission-tenancy
---
apiVersion: v1
kind: Service
metadata:
  labels:
    app.kubernetes.io/component: controller
    app.kubernetes.io/name: fission-tenancy
  name: tenant-controller
  namespace: fission-tenancy
spec:
  ports:
  - name: metrics
    port: 8080
    targetPort: http
  publishNotReadyAddresses: true
  selector:
    app.kubernetes.io/component: controller
    app.kubernetes.io/name: fission-tenancy
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  labels:
    app.kubernetes.io/component: controller
    app.kubernetes.io/name: fission-tenancy
  name: tenant-controller
  namespace: fission-tenancy
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/component: controller
      app.kubernetes.io/name: fission-tenancy
  unhealthyPodEvictionPolicy: AlwaysAllow
---
apiVersion: apps/v1
kind: Deployment
metadata:
  labels:
    app.kubernetes.io/component: controller
    app.kubernetes.io/name: fission-tenancy
  name: tenant-controller
  namespace: fission-tenancy
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/component: controller
      app.kubernetes.io/name: fission-tenancy
  strategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
    type: RollingUpdate
  template:
    metadata:
      labels:
        app.kubernetes.io/component: controller
        app.kubernetes.io/name: fission-tenancy
    spec:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - podAffinityTerm:
              labelSelector:
                matchLabels:
                  app.kubernetes.io/component: controller
                  app.kubernetes.io/name: fission-tenancy
              topologyKey: kubernetes.io/hostname
            weight: 100
      containers:
      - args:
        - --namespace=fission-tenancy
        - --http-address=:8080
        - --leader-elect=true
        - --fission-namespace=fission
        - --require-fission=false
        - --accept-archive-pruning=false
        - --enrollment-removal-strategy=DispatchRemove
        - --removed-retention=24h
        - --external-removal-timeout=30s
        - --workers=8
        - --retry-interval=30s
        - --resync-interval=60s
        - --log-level=info
        - --log-format=json
        env:
        - name: GOMEMLIMIT
          valueFrom:
            resourceFieldRef:
              divisor: "1"
              resource: limits.memory
        image: registry.invalid/tenant-controller:v0.1.0
        imagePullPolicy: IfNotPresent
        livenessProbe:
          httpGet:
            path: /healthz
            port: http
          timeoutSeconds: 5
        name: tenant-controller
        ports:
        - containerPort: 8080
          name: http
        readinessProbe:
          httpGet:
            path: /readyz
            port: http
          periodSeconds: 5
          timeoutSeconds: 5
        resources:
          limits:
            memory: 1Gi
          requests:
            cpu: 50m
            memory: 128Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
      enableServiceLinks: false
      nodeSelector:
        kubernetes.io/os: linux
      securityContext:
        runAsNonRoot: true
        seccompProfile:
          type: RuntimeDefault
      serviceAccountName: tenant-controller
