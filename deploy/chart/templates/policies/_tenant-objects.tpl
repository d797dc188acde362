{{/* What the controller may make in a tenant's namespace. */}}

{{- define "fission-tenancy.policy.objects" }}
  resources:
    - apiGroups: [""]
      apiVersions: [v1]
      resources: [serviceaccounts, secrets, resourcequotas, limitranges]
      operations: [CREATE, UPDATE, DELETE]
    - apiGroups: [networking.k8s.io]
      apiVersions: [v1]
      resources: [networkpolicies]
      operations: [CREATE, UPDATE, DELETE]
  rules:
    {{- include "fission-tenancy.unprotected" (list . "revocable" "request.namespace") }}
    {{- include "fission-tenancy.owned" . }}
    - expression: >-
        request.operation != 'CREATE' || (
        request.kind.kind == 'ServiceAccount' ? object.metadata.name in ['fission-fetcher', 'fission-builder'] :
        request.kind.kind == 'Secret' ? object.metadata.name in ['fission-internal-auth-keys', 'fission-tenancy-pull'] :
        object.metadata.name == 'fission-tenancy')
      message: the tenant controller may make objects only under its fixed names
    # The cluster fills a Secret of the type service-account-token with a credential.
    - expression: >-
        object == null || request.kind.kind != 'Secret' || dyn(object).type in
        (object.metadata.name == 'fission-tenancy-pull' ? ['kubernetes.io/dockerconfigjson', 'kubernetes.io/dockercfg'] : ['Opaque'])
      message: the tenant controller may make only Secrets of type Opaque, and the pull Secret fission-tenancy-pull
    # Any entry may be added, since a webhook's cannot be told from ours in this list.
    - expression: >-
        !{{ include "fission-tenancy.updatesDefaultAccount" . }} || (
        dyn(oldObject).?imagePullSecrets.orValue([]).all(s, s.?name.orValue('') == 'fission-tenancy-pull' || s in dyn(object).?imagePullSecrets.orValue([])) &&
        {{ include "fission-tenancy.same" (list "metadata.?ownerReferences") }} &&
        {{ include "fission-tenancy.writesOnly" (dict "" "k in ['metadata', 'imagePullSecrets']" "metadata.labels" "false" "metadata.annotations" "false" "metadata.finalizers" "false") }})
      message: the tenant controller may only add pull Secrets to the ServiceAccount default, and take its own out
{{- end }}

{{- define "fission-tenancy.policy.bindings" }}
{{- $roles := dict }}
{{- $accounts := dict }}
{{- $homes := dict }}
{{- range $name, $binding := include "fission-tenancy.bindings" . | fromYaml }}
{{- $_ := set $roles $name $binding.roles }}
{{- with $binding.account }}{{ $_ := set $accounts $name . }}{{ end }}
{{- with $binding.home }}{{ $_ := set $homes $name . }}{{ end }}
{{- end }}
  resources:
    - apiGroups: [rbac.authorization.k8s.io]
      apiVersions: [v1]
      resources: [rolebindings]
      operations: [CREATE, UPDATE, DELETE]
  rules:
    {{- include "fission-tenancy.unprotected" (list . "revocable" "request.namespace") }}
    {{- include "fission-tenancy.owned" . }}
    - expression: >-
        object == null || (object.roleRef.kind == 'ClusterRole' &&
        object.roleRef.name in {{ toJson $roles }}[?object.metadata.name].orValue([]))
      message: the tenant controller may make only its fixed RoleBindings, each to its own ClusterRole
    - expression: >-
        object == null || !(object.metadata.name in {{ keys $accounts | sortAlpha | toJson }}) ||
        object.?subjects.orValue([]).all(s, s.kind == 'ServiceAccount' && s.name == {{ toJson $accounts }}[object.metadata.name] &&
        {{- if .Values.security.memberBindings }}
        {{- /* Whoever may bind any member gains nothing by naming Fission's namespace, and --fission-namespace then works by itself. */}}
        (s.?namespace.orValue(request.namespace) == request.namespace) != (object.metadata.name in {{ keys $homes | sortAlpha | toJson }}))
        {{- else }}
        s.?namespace.orValue(request.namespace) == {{ toJson $homes }}[?object.metadata.name].orValue(request.namespace))
        {{- end }}
      message: the tenant controller may bind a component's role only to that component's ServiceAccount
    {{- if not .Values.security.memberBindings }}
    # RBAC asks for bind even where an update only takes subjects out, so the limit is drawn here.
    - expression: >-
        object == null || object.metadata.name in {{ keys $accounts | sortAlpha | toJson }} || {{ include "fission-tenancy.revokes" . }}
      message: the tenant controller is attempting to grant a member access, which the chart value security.memberBindings=false forbids; take the new member out, or set that value to true
    {{- end }}
{{- end }}
