{{/* What the controller may do to Fission's objects. Owners never change, since that can have an object garbage collected. */}}

{{/* CEL: the request writes only the notes of parking, and what the dict given allows as for writesOnly. */}}
{{- define "fission-tenancy.parksOnly" -}}
{{ include "fission-tenancy.same" (list "metadata.?ownerReferences") }} && {{ include "fission-tenancy.writesOnly" (merge . (dict
  "metadata.labels" "false" "metadata.finalizers" "false" "metadata.annotations" "k.startsWith('tenancy.fission.io/parked-')")) }}
{{- end }}

{{- define "fission-tenancy.policy.workloads" }}
{{- $executor := "oldObject.metadata.?labels.?executorType.orValue('')" }}
{{- $ofQueue := "oldObject.metadata.?ownerReferences.orValue([]).exists(o, o.kind == 'MessageQueueTrigger')" }}
{{- $restored := printf "(oldObject.metadata.?labels[?'velero.io/restore-name'].hasValue() && (%s != '' || oldObject.metadata.?labels.?owner.orValue('') == 'buildermgr'))" $executor }}
  resources:
    - apiGroups: [apps]
      apiVersions: [v1]
      resources: [deployments]
      operations: [UPDATE, DELETE]
    - apiGroups: [apps, discovery.k8s.io]
      apiVersions: [v1]
      resources: [replicasets, endpointslices]
      operations: [DELETE]
    - apiGroups: [""]
      apiVersions: [v1]
      resources: [pods, services]
      operations: [DELETE]
    - apiGroups: [autoscaling]
      apiVersions: ["*"]
      resources: [horizontalpodautoscalers]
      operations: [DELETE]
    - apiGroups: [keda.sh]
      apiVersions: ["*"]
      resources: [scaledobjects]
      operations: [UPDATE]
  rules:
    {{- include "fission-tenancy.unprotected" (list . "request.namespace") }}
    - expression: >-
        request.operation != 'DELETE' || {{ $restored }} || !(request.kind.kind in ['ReplicaSet', 'EndpointSlice']) && (request.kind.kind == 'Pod' ?
        {{ $executor }} == 'poolmgr' && oldObject.metadata.?labels.?managed.orValue('') == 'false' :
        {{ $executor }} in ['newdeploy', 'container'] || oldObject.metadata.?labels.?owner.orValue('') == 'buildermgr' ||
        ({{ $executor }} != 'poolmgr' && (oldObject.metadata.?annotations.?executorInstanceId.hasValue() ||
        oldObject.metadata.?ownerReferences.orValue([]).exists(o, o.apiVersion == 'fission.io/v1' && o.kind == 'Function'))))
      message: the tenant controller may delete only Fission's function workloads, builders and specialised pods, and what a restore brought back of Fission's workloads
    # The template is taken part by part, since policy engines add to it.
    - expression: >-
        request.operation != 'UPDATE' || request.kind.kind != 'Deployment' || (({{ $executor }} == 'poolmgr' || {{ $ofQueue }}) &&
        {{ include "fission-tenancy.parksOnly" (dict
          "spec" "k in ['replicas', 'template']" "spec.template.spec" (include "fission-tenancy.mutatedPodField" .) "spec.template.metadata" "k in ['labels', 'annotations']"
          "spec.template.metadata.labels" "false" "spec.template.metadata.annotations" "false") }})
      message: the tenant controller may change only the replicas and the parking annotation of Fission's pools and queue connectors
    - expression: >-
        request.kind.kind != 'ScaledObject' || ({{ $ofQueue }} && {{ include "fission-tenancy.parksOnly" (dict
          "spec" "false" "metadata.annotations" "k.startsWith('tenancy.fission.io/parked-') || k == 'autoscaling.keda.sh/paused-replicas'") }})
      message: the tenant controller may only pause and resume the ScaledObject of a MessageQueueTrigger
{{- end }}

{{- define "fission-tenancy.policy.fission" }}
{{- $tenant := "(request.kind.kind == 'FissionTenant' ? dyn(object == null ? oldObject : object).spec.namespace : request.namespace)" }}
{{- $isTrigger := "request.kind.kind.endsWith('Trigger')" }}
  resources:
    - apiGroups: [fission.io]
      apiVersions: ["*"]
      resources: [fissiontenants]
      operations: [CREATE, UPDATE, DELETE]
    - apiGroups: [fission.io]
      apiVersions: ["*"]
      resources: [functions, httptriggers, timetriggers, kuberneteswatchtriggers]
      operations: [UPDATE]
  rules:
    {{- include "fission-tenancy.unprotected" (list . "revocable" $tenant) }}
    - expression: >-
        request.operation != 'CREATE' || {{ include "fission-tenancy.writesOnly" (dict "spec" "now[k] == now.namespace") }}
      message: the tenant controller may make only FissionTenants that name one namespace
    - expression: >-
        request.operation != 'UPDATE' || {{ $isTrigger }} || ({{ include "fission-tenancy.same" (list "metadata.?ownerReferences") }} &&
        {{ include "fission-tenancy.writesOnly" (dict "spec" "false" "metadata.labels" "false" "metadata.annotations" "false"
          "metadata.finalizers" "k == (request.kind.kind == 'Function' ? 'fission.io/function-cleanup' : 'fission.io/tenant-cleanup')") }})
      message: the tenant controller may change only Fission's own finalizer on a Function or FissionTenant
    - expression: >-
        !{{ $isTrigger }} || ({{ include "fission-tenancy.parksOnly" (dict "spec" "k == (request.kind.kind == 'TimeTrigger' ? 'cron' : 'functionref')") }})
      message: the tenant controller may change only spec.functionref and the parking annotations of a trigger, or spec.cron of a TimeTrigger
{{- end }}

{{- define "fission-tenancy.policy.ingress-notes" }}
  resources:
    - apiGroups: [networking.k8s.io]
      apiVersions: [v1]
      resources: [ingresses]
      operations: [UPDATE]
    - apiGroups: [gateway.networking.k8s.io]
      apiVersions: ["*"]
      resources: [httproutes]
      operations: [UPDATE]
  rules:
    - expression: >-
        oldObject.metadata.?labels.?triggerName.orValue('') == request.name && {{ include "fission-tenancy.same" (list "metadata.?ownerReferences") }} &&
        {{ include "fission-tenancy.writesOnly" (dict "spec" "false" "metadata.labels" "false" "metadata.finalizers" "false"
          "metadata.annotations" "k == 'tenancy.fission.io/publishes'") }}
      message: the tenant controller may change only the annotation tenancy.fission.io/publishes, on an Ingress or HTTPRoute that Fission made
{{- end }}
