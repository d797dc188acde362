{{- /* What the controller may do to Fission's objects. Owners never change, since that can have an object garbage collected. */}}
{{- if .Values.security.admissionPolicies }}
{{- $onlyParkingNotes := include "fission-tenancy.sameBut" (list "metadata.?annotations" "k.startsWith('tenancy.fission.io/parked-')") }}
{{- include "fission-tenancy.policy" "workloads" }}
  matchConstraints:
    resourceRules:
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
  {{- include "fission-tenancy.onlyController" . }}
  variables:
    - name: labels
      expression: oldObject.metadata.?labels.orValue({})
    - name: executor
      expression: variables.labels[?'executorType'].orValue('')
  validations:
    {{- include "fission-tenancy.unprotected" (list . "request.namespace") }}
    - expression: >-
        request.operation != 'DELETE' || (request.kind.kind == 'Pod' ?
        variables.executor == 'poolmgr' && variables.labels[?'managed'].orValue('') == 'false' :
        variables.executor in ['newdeploy', 'container'] || variables.labels[?'owner'].orValue('') == 'buildermgr')
      reason: Forbidden
      message: the tenant controller may delete only Fission's function workloads, builders and specialised pods
    - expression: >-
        request.operation != 'UPDATE' || (variables.executor == 'poolmgr' &&
        {{ include "fission-tenancy.same" (list "metadata.?labels" "metadata.?ownerReferences" "metadata.?finalizers") }} &&
        {{ $onlyParkingNotes }} &&
        {{ include "fission-tenancy.sameBut" (list "?spec" "k == 'replicas'") }})
      reason: Forbidden
      message: the tenant controller may change only the replicas and the parking annotation of Fission's pool Deployments

{{- include "fission-tenancy.policy" "fission" }}
  matchConstraints:
    resourceRules:
      - apiGroups: [fission.io]
        apiVersions: ["*"]
        resources: [fissiontenants]
        operations: [CREATE, UPDATE, DELETE]
      - apiGroups: [fission.io]
        apiVersions: ["*"]
        resources: [functions, httptriggers]
        operations: [UPDATE]
  {{- include "fission-tenancy.onlyController" . }}
  variables:
    - name: tenant
      expression: >-
        request.kind.kind == 'FissionTenant' ? dyn(object == null ? oldObject : object).spec.namespace : request.namespace
  validations:
    {{- include "fission-tenancy.unprotected" (list . "variables.tenant") }}
    - expression: request.operation != 'CREATE' || dyn(object).spec.all(k, dyn(object).spec[k] == variables.tenant)
      reason: Forbidden
      message: the tenant controller may make only FissionTenants that name one namespace
    - expression: >-
        request.operation != 'UPDATE' || request.kind.kind == 'HTTPTrigger' || (
        {{ include "fission-tenancy.same" (list "?spec" "metadata.?labels" "metadata.?annotations" "metadata.?ownerReferences") }} &&
        (request.kind.kind == 'Function' ?
        {{ include "fission-tenancy.sameFinalizersBut" "fission.io/function-cleanup" }} :
        {{ include "fission-tenancy.sameFinalizersBut" "fission.io/tenant-cleanup" }}))
      reason: Forbidden
      message: the tenant controller may change only Fission's own finalizer on a Function or FissionTenant
    - expression: >-
        request.kind.kind != 'HTTPTrigger' || (
        {{ include "fission-tenancy.same" (list "metadata.?labels" "metadata.?ownerReferences" "metadata.?finalizers") }} &&
        {{ $onlyParkingNotes }} &&
        {{ include "fission-tenancy.sameBut" (list "?spec" "k == 'functionref'") }})
      reason: Forbidden
      message: the tenant controller may change only spec.functionref and the parking annotations of an HTTPTrigger
{{- end }}
