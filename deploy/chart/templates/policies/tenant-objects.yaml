{{- /* What the controller may make in a tenant's namespace. */}}
{{- if .Values.security.admissionPolicies }}
{{- include "fission-tenancy.policy" "objects" }}
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [serviceaccounts, secrets, resourcequotas, limitranges]
        operations: [CREATE, UPDATE, DELETE]
      - apiGroups: [networking.k8s.io]
        apiVersions: [v1]
        resources: [networkpolicies]
        operations: [CREATE, UPDATE, DELETE]
  {{- include "fission-tenancy.onlyController" . }}
  validations:
    {{- include "fission-tenancy.unprotected" (list . "request.namespace") }}
    {{- include "fission-tenancy.owned" . }}
    - expression: >-
        object == null || (
        request.kind.kind == 'ServiceAccount' ? object.metadata.name in ['fission-fetcher', 'fission-builder'] :
        request.kind.kind == 'Secret' ? object.metadata.name == 'fission-internal-auth-keys' :
        object.metadata.name == 'fission-tenancy')
      reason: Forbidden
      message: the tenant controller may make objects only under its fixed names
    # The cluster fills a Secret of the type service-account-token with a credential.
    - expression: object == null || request.kind.kind != 'Secret' || dyn(object).type == 'Opaque'
      reason: Forbidden
      message: the tenant controller may make only Secrets of type Opaque

{{- $bindings := include "fission-tenancy.bindings" . | fromYaml }}
{{- include "fission-tenancy.policy" "bindings" }}
  matchConstraints:
    resourceRules:
      - apiGroups: [rbac.authorization.k8s.io]
        apiVersions: [v1]
        resources: [rolebindings]
        operations: [CREATE, UPDATE, DELETE]
  {{- include "fission-tenancy.onlyController" . }}
  variables:
    # The namespace and name of the binding's one subject; empty where it lists members.
    - name: account
      expression: >-
        {{- range $name, $binding := $bindings }}
        {{- if $binding.account }}
        object.metadata.name == '{{ $name }}' ? [{{ with $binding.home }}'{{ . }}'{{ else }}request.namespace{{ end }}, '{{ $binding.account }}'] :
        {{- end }}
        {{- end }}
        []
  validations:
    {{- include "fission-tenancy.unprotected" (list . "request.namespace") }}
    {{- include "fission-tenancy.owned" . }}
    - expression: >-
        object == null || (object.roleRef.kind == 'ClusterRole' && object.roleRef.name in (
        {{- range $name, $binding := $bindings }}
        object.metadata.name == '{{ $name }}' ? {{ toJson $binding.roles }} :
        {{- end }}
        []))
      reason: Forbidden
      message: the tenant controller may make only its fixed RoleBindings, each to its own ClusterRole
    - expression: >-
        object == null || variables.account == [] || object.?subjects.orValue([]).all(s,
        s.kind == 'ServiceAccount' && [s.?namespace.orValue(request.namespace), s.name] == variables.account)
      reason: Forbidden
      message: the tenant controller may bind a component's role only to that component's ServiceAccount
{{- end }}
