---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    argocd.argoproj.io/sync-options: Prune=false,Delete=false
    controller-gen.kubebuilder.io/version: v0.23.0
    kustomize.toolkit.fluxcd.io/prune: disabled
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
