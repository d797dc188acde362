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
        object.metadata.name == 'fission-tenancy' ||
        (request.kind.kind == 'NetworkPolicy' && object.metadata.name in ['fission-tenancy-functions', 'fission-tenancy-builders']))
      message: the tenant controller may make objects only under its fixed names
    # The cluster fills a Secret of the type service-account-token with a credential.
    - expression: >-
        object == null || request.kind.kind != 'Secret' || dyn(object).type in
        (object.metadata.name == 'fission-tenancy-pull' ? ['kubernetes.io/dockerconfigjson', 'kubernetes.io/dockercfg'] : ['Opaque'])
      message: the tenant controller may make only Secrets of type Opaque, and the pull Secret fission-tenancy-pull
    # Kubernetes makes this account without managedFields, so nothing tells a webhook's labels, annotations
    # or pull Secrets from ours. They pass, but only along with the one change that is ours to make.
    - expression: >-
        !{{ include "fission-tenancy.updatesDefaultAccount" . }} ||
        [dyn(object).?imagePullSecrets.orValue([]).map(s, s.?name.orValue(''))].all(now, [dyn(oldObject).?imagePullSecrets.orValue([]).map(s, s.?name.orValue(''))].all(was,
        ('fission-tenancy-pull' in now) != ('fission-tenancy-pull' in was) && was.all(name, name == 'fission-tenancy-pull' || name in now) &&
        {{ include "fission-tenancy.same" (list "metadata.?ownerReferences" "?secrets") }} &&
        (!dyn(object).?automountServiceAccountToken.orValue(true) || {{ include "fission-tenancy.same" (list "?automountServiceAccountToken") }})))
      message: the tenant controller may change the ServiceAccount default only to add its pull Secret, or to take it out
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
{{- $storage := include "fission-tenancy.storageBindings" . }}
{{- range fromJsonArray $storage }}{{ $_ := set $roles . (list "fission-tenancy-storage") }}{{ end }}
{{- $ofStorage := printf "request.name in %s" $storage }}
  resources:
    - apiGroups: [rbac.authorization.k8s.io]
      apiVersions: [v1]
      resources: [rolebindings]
      operations: [CREATE, UPDATE, DELETE]
  rules:
    {{- /* Only those that reach storagesvc are in Fission's namespace. */}}
    {{- include "fission-tenancy.unprotected" (list . "revocable" (printf "(%s && request.namespace == '%s' ? '' : request.namespace)" $ofStorage .Values.fission.namespace)) }}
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
        object == null || object.metadata.name in {{ keys $accounts | sortAlpha | toJson }} || {{ $ofStorage }} || {{ include "fission-tenancy.revokes" . }}
      message: the tenant controller is attempting to grant a member access, which the chart value security.memberBindings=false forbids; take the new member out, or set that value to true
    {{- end }}
{{- end }}

{{- define "fission-tenancy.policy.environments" }}
  resources:
    - apiGroups: [fission.io]
      apiVersions: ["*"]
      resources: [environments]
      operations: [CREATE, UPDATE, DELETE]
  rules:
    {{- include "fission-tenancy.unprotected" (list . "revocable" "request.namespace") }}
    - expression: >-
        oldObject == null ? object.metadata.?labels[?'tenancy.fission.io/tenant'].orValue('') == request.namespace : {{ include "fission-tenancy.marked" . }}
      message: the tenant controller may make, change and delete only Environments that are marked as its copies
    - expression: >-
        request.operation != 'UPDATE' || ({{ include "fission-tenancy.same" (list "metadata.?ownerReferences") }} &&
        {{ include "fission-tenancy.writesOnly" (dict "metadata.labels" "false" "metadata.annotations" "false" "metadata.finalizers" "false") }})
      message: the tenant controller may change only the spec of a copy of an Environment
{{- end }}
