---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.23.0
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
            description: spec holds the guardrails. Every field is optional.
            properties:
              allowLabelSelection:
                description: |-
                  allowLabelSelection lets a namespace that was enrolled by label pick this profile
                  with the label tenancy.fission.io/profile. Whoever can label a namespace can then have it.
                type: boolean
              containerDefaults:
                description: containerDefaults are given, by a LimitRange, to containers
                  that state no resources.
                properties:
                  limits:
                    additionalProperties:
                      description: |-
                        Quantity is a Kubernetes quantity that is not negative, such as 10, 500m or 20Gi.
                        It is kept as text, so that one bad stored value cannot keep a list from decoding.
                      maxLength: 32
                      pattern: ^[+]?([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,2})?$
                      x-kubernetes-int-or-string: true
                      x-kubernetes-validations:
                      - message: must not be negative
                        rule: type(self) in [string] || self >= 0
                    description: limits are the default limits. None may be below
                      its request. At most 32.
                    maxProperties: 32
                    type: object
                    x-kubernetes-validations:
                    - message: keys must be resources of a container, such as cpu,
                        memory or ephemeral-storage
                      rule: self.all(k, k.contains('/') || k.matches('^(cpu|memory|ephemeral-storage|hugepages-.+)$'))
                    - message: keys must be names of at most 63 letters, digits, '-',
                        '_' or '.', with an optional DNS prefix and '/'
                      rule: self.all(k, k.indexOf('/') <= 253 && k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                  requests:
                    additionalProperties:
                      description: |-
                        Quantity is a Kubernetes quantity that is not negative, such as 10, 500m or 20Gi.
                        It is kept as text, so that one bad stored value cannot keep a list from decoding.
                      maxLength: 32
                      pattern: ^[+]?([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,2})?$
                      x-kubernetes-int-or-string: true
                      x-kubernetes-validations:
                      - message: must not be negative
                        rule: type(self) in [string] || self >= 0
                    description: requests are the default requests. One that is left
                      out equals its limit. At most 32.
                    maxProperties: 32
                    type: object
                    x-kubernetes-validations:
                    - message: keys must be resources of a container, such as cpu,
                        memory or ephemeral-storage
                      rule: self.all(k, k.contains('/') || k.matches('^(cpu|memory|ephemeral-storage|hugepages-.+)$'))
                    - message: keys must be names of at most 63 letters, digits, '-',
                        '_' or '.', with an optional DNS prefix and '/'
                      rule: self.all(k, k.indexOf('/') <= 253 && k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                type: object
              members:
                description: |-
                  members are the users, groups and ServiceAccounts that may work with
                  Fission's resources in the namespace. At most 1000.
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
                      description: namespace is the namespace of a ServiceAccount.
                        Left out, it is the tenant's.
                      maxLength: 63
                      pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?$
                      type: string
                    role:
                      description: |-
                        role is Viewer to read Fission's resources and logs, Developer to also do what
                        the fission CLI does, or Owner to also manage Secrets and ConfigMaps.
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
                description: namespaceMetadata holds additions to the namespace, as
                  for a mesh or cost reports.
                properties:
                  annotations:
                    additionalProperties:
                      description: AnnotationValue is the value of an annotation,
                        of at most 4096 characters.
                      maxLength: 4096
                      type: string
                    description: annotations are set on the namespace. Keys under
                      fission.io are refused. At most 64, of 64 KiB in all.
                    maxProperties: 64
                    type: object
                    x-kubernetes-validations:
                    - message: keys must be names of at most 63 letters, digits, '-',
                        '_' or '.', with an optional DNS prefix and '/'
                      rule: self.all(k, k.indexOf('/') <= 253 && k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                    - message: keys under fission.io and meta.helm.sh belong to Fission,
                        the tenant controller and Helm
                      rule: self.all(k, !k.matches('^(([^/]*[.])?fission[.]io|meta[.]helm[.]sh)/'))
                    - message: keys and values may have at most 64 KiB in all
                      rule: self.map(k, size(k) + size(bytes(self[k]))).sum() <= 65536
                  labels:
                    additionalProperties:
                      description: LabelValue is the value of a label.
                      maxLength: 63
                      pattern: ^([A-Za-z0-9]([-A-Za-z0-9_.]*[A-Za-z0-9])?)?$
                      type: string
                    description: labels are set on the namespace. Keys under fission.io
                      are refused. At most 64.
                    maxProperties: 64
                    type: object
                    x-kubernetes-validations:
                    - message: keys must be names of at most 63 letters, digits, '-',
                        '_' or '.', with an optional DNS prefix and '/'
                      rule: self.all(k, k.indexOf('/') <= 253 && k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                    - message: keys under fission.io belong to Fission and to the
                        tenant controller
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
                  networkIsolation is Isolated to admit traffic only from the namespace itself
                  and from Fission, by a NetworkPolicy. Open makes no policy, and overrides a
                  profile's Isolated.
                enum:
                - Open
                - Isolated
                type: string
              podSecurity:
                description: |-
                  podSecurity is the Pod Security level that the namespace enforces: privileged,
                  baseline or restricted. Fission's pods pass baseline and fail restricted.
                  Taking it out restores the level that the namespace had.
                enum:
                - privileged
                - baseline
                - restricted
                type: string
              pullSecretFrom:
                description: |-
                  pullSecretFrom names a pull Secret in the controller's namespace that has the
                  label tenancy.fission.io/shared=true. The tenant gets a copy named
                  fission-tenancy-pull, with which its function and build pods pull images.
                maxLength: 253
                pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                type: string
              quota:
                additionalProperties:
                  description: |-
                    Quantity is a Kubernetes quantity that is not negative, such as 10, 500m or 20Gi.
                    It is kept as text, so that one bad stored value cannot keep a list from decoding.
                  maxLength: 32
                  pattern: ^[+]?([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,2})?$
                  x-kubernetes-int-or-string: true
                  x-kubernetes-validations:
                  - message: must not be negative
                    rule: type(self) in [string] || self >= 0
                description: |-
                  quota is the spec.hard of the namespace's ResourceQuota, such as
                  requests.cpu, limits.memory, pods or count/functions.fission.io. A CPU or
                  memory quota needs containerDefaults. At most 128 entries.
                maxProperties: 128
                type: object
                x-kubernetes-validations:
                - message: keys must be resources that a ResourceQuota knows, such
                    as requests.cpu, limits.memory, pods or count/functions.fission.io
                  rule: self.all(k, k.contains('/') || k.matches('^((requests[.]|limits[.])?(cpu|memory|ephemeral-storage)|(requests[.])?hugepages-.+|requests[.]storage|pods|services([.](nodeports|loadbalancers))?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims)$'))
                - message: keys must be names of at most 63 letters, digits, '-',
                    '_' or '.', with an optional DNS prefix and '/'
                  rule: self.all(k, k.indexOf('/') <= 253 && k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
              routes:
                description: |-
                  routes are the hosts and paths that belong to the tenant. Its HTTPTriggers
                  must lie inside them, and no other namespace may route there.
                properties:
                  hosts:
                    description: hosts are the tenant's own hosts, such as pay.example.com
                      or *.pay.example.com.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: set
                  pathPrefixes:
                    description: pathPrefixes are the tenant's paths on any other
                      host, such as /pay. A prefix ends at a slash.
                    items:
                      type: string
                    type: array
                    x-kubernetes-list-type: set
                type: object
              serviceAccounts:
                description: |-
                  serviceAccounts holds additions to the accounts fission-fetcher and
                  fission-builder, which functions and builds run as.
                properties:
                  annotations:
                    additionalProperties:
                      description: AnnotationValue is the value of an annotation,
                        of at most 4096 characters.
                      maxLength: 4096
                      type: string
                    description: annotations are set on both accounts, as for a cloud
                      identity. At most 64, of 64 KiB in all.
                    maxProperties: 64
                    type: object
                    x-kubernetes-validations:
                    - message: keys must be names of at most 63 letters, digits, '-',
                        '_' or '.', with an optional DNS prefix and '/'
                      rule: self.all(k, k.indexOf('/') <= 253 && k.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))
                    - message: keys under fission.io and meta.helm.sh belong to Fission,
                        the tenant controller and Helm
                      rule: self.all(k, !k.matches('^(([^/]*[.])?fission[.]io|meta[.]helm[.]sh)/'))
                    - message: keys and values may have at most 64 KiB in all
                      rule: self.map(k, size(k) + size(bytes(self[k]))).sum() <= 65536
                  imagePullSecrets:
                    description: |-
                      imagePullSecrets name Secrets of the tenant's namespace to pull images with.
                      A record's list replaces its profile's. At most 64.
                    items:
                      description: SecretReference names a Secret in the tenant's
                        namespace.
                      properties:
                        name:
                          description: name is the name of the Secret.
                          maxLength: 253
                          pattern: ^[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*$
                          type: string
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
            description: status says how the profile is used.
            properties:
              tenants:
                description: tenants is the number of tenants for which the profile
                  is in force.
                format: int32
                type: integer
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
