{{/* What the controller may do to Fission's objects. Owners never change, since that can have an object garbage collected. */}}

{{- define "fission-tenancy.sameButParkingNotes" -}}
{{ include "fission-tenancy.sameBut" (list "metadata.?annotations" "k.startsWith('tenancy.fission.io/parked-')") }}
{{- end }}

{{- define "fission-tenancy.policy.workloads" }}
{{- $executor := "oldObject.metadata.?labels.?executorType.orValue('')" }}
  resources:
    - apiGroups: [apps]
      apiVersions: [v1]
      resources: [deployments]
      operations: [UPDATE, DELETE]
    - apiGroups: [""]
      apiVersions: [v1]
      resources: [pods, services]
      operations: [DELETE]
    - apiGroups: [autoscaling]
      apiVersions: ["*"]
      resources: [horizontalpodautoscalers]
      operations: [DELETE]
  rules:
    {{- include "fission-tenancy.unprotected" (list . "request.namespace") }}
    - expression: >-
        request.operation != 'DELETE' || (request.kind.kind == 'Pod' ?
        {{ $executor }} == 'poolmgr' && oldObject.metadata.?labels.?managed.orValue('') == 'false' :
        {{ $executor }} in ['newdeploy', 'container'] || oldObject.metadata.?labels.?owner.orValue('') == 'buildermgr')
      message: the tenant controller may delete only Fission's function workloads, builders and specialised pods
    - expression: >-
        request.operation != 'UPDATE' || ({{ $executor }} == 'poolmgr' &&
        {{ include "fission-tenancy.same" (list "metadata.?labels" "metadata.?ownerReferences" "metadata.?finalizers") }} &&
        {{ include "fission-tenancy.sameButParkingNotes" . }} &&
        {{ include "fission-tenancy.sameBut" (list "?spec" "k == 'replicas'") }})
      message: the tenant controller may change only the replicas and the parking annotation of Fission's pool Deployments
{{- end }}

{{- define "fission-tenancy.policy.fission" }}
{{- $tenant := "(request.kind.kind == 'FissionTenant' ? dyn(object == null ? oldObject : object).spec.namespace : request.namespace)" }}
  resources:
    - apiGroups: [fission.io]
      apiVersions: ["*"]
      resources: [fissiontenants]
      operations: [CREATE, UPDATE, DELETE]
    - apiGroups: [fission.io]
      apiVersions: ["*"]
      resources: [functions, httptriggers, timetriggers, messagequeuetriggers]
      operations: [UPDATE]
  rules:
    {{- include "fission-tenancy.unprotected" (list . "revocable" $tenant) }}
    - expression: request.operation != 'CREATE' || dyn(object).spec.all(k, dyn(object).spec[k] == dyn(object).spec.namespace)
      message: the tenant controller may make only FissionTenants that name one namespace
    - expression: >-
        request.operation != 'UPDATE' || request.kind.kind.endsWith('Trigger') || (
        {{ include "fission-tenancy.same" (list "?spec" "metadata.?labels" "metadata.?annotations" "metadata.?ownerReferences") }} &&
        (request.kind.kind == 'Function' ?
        {{ include "fission-tenancy.sameFinalizersBut" "fission.io/function-cleanup" }} :
        {{ include "fission-tenancy.sameFinalizersBut" "fission.io/tenant-cleanup" }}))
      message: the tenant controller may change only Fission's own finalizer on a Function or FissionTenant
    - expression: >-
        !request.kind.kind.endsWith('Trigger') || (
        {{ include "fission-tenancy.same" (list "metadata.?labels" "metadata.?ownerReferences" "metadata.?finalizers") }} &&
        {{ include "fission-tenancy.sameButParkingNotes" . }} &&
        {{ include "fission-tenancy.sameBut" (list "?spec" "k == 'functionref'") }})
      message: the tenant controller may change only spec.functionref and the parking annotations of a trigger
{{- end }}
