{{- /* Only a tenant that is onboarded takes a write that has Fission serve something. */}}
{{- if .Values.security.admissionPolicies }}
{{- $stopped := "variables.marks[?'tenancy.fission.io/stopped']" }}
{{- $why := printf "'tenant ' + request.namespace + ' is ' + %s.value().lowerAscii() + ', so '" $stopped }}
{{- $fix := "An administrator can set spec.state of its TenantNamespace to Onboarded" }}
{{- include "fission-tenancy.enforcedPolicy" "triggers" }}
  matchConstraints:
    resourceRules:
      - apiGroups: [fission.io]
        apiVersions: ["*"]
        resources: [httptriggers, timetriggers, kuberneteswatchtriggers, messagequeuetriggers, workflowruns]
        operations: [CREATE, UPDATE]
  variables:
    {{- include "fission-tenancy.grant" . }}
    {{- range $v, $object := include "fission-tenancy.versions" . | fromYaml }}
    # The values are those of controllers/internal/serving/triggers.go.
    - name: {{ $v }}IsParked
      expression: >-
        request.kind.kind == 'TimeTrigger' ? {{ $object }}.?spec.?cron.orValue('') == '7 7 31 2 *' :
        [{{ $object }}.?spec.?functionref.orValue({})].all(ref, ref.?name.orValue('') == 'fission-tenancy-parked' &&
        ref.?type.orValue('') == {'HTTPTrigger': 'name', 'KubernetesWatchTrigger': 'function-weights'}[?request.kind.kind].orValue('none'))
    {{- end }}
    # A trigger may be created parked, as a restore does. A queue's is not parked itself, and any edit has Fission renew its connector.
    - name: serves
      expression: >-
        !variables.newIsParked && (oldObject == null || variables.oldIsParked ||
        (request.kind.kind == 'MessageQueueTrigger' && variables.isTenant && dyn(object).?spec != dyn(oldObject).?spec))
  validations:
    - expression: "!variables.serves || !{{ $stopped }}.hasValue() || {{ include "fission-tenancy.byController" . }}"
      reason: Forbidden
      messageExpression: >-
        {{ $why }} + 'it takes no ' + request.kind.kind + ' that would serve. You can still read, delete, and change its functions. {{ $fix }}'
    - expression: variables.isTenant || (oldObject != null && !variables.serves) || variables.exempt
      reason: Forbidden
      messageExpression: >-
        'namespace ' + request.namespace + ' is no tenant, so it takes a ' + request.kind.kind +
        ' only from somebody who may write TenantNamespaces. Ask an administrator to onboard it'

{{- /* In cluster mode the executor keeps its rights in a stopped tenant, and starts a workload for any call that still reaches it. */}}
{{- include "fission-tenancy.enforcedPolicy" "stopped-pods" }}
  matchConstraints:
    namespaceSelector: {matchExpressions: [{key: tenancy.fission.io/tenant, operator: Exists}]}
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE]}
  matchConditions:
    - name: is-of-a-deployment-that-fission-made
      expression: >-
        [object.metadata.?labels.orValue({})].exists(labels, labels.?executorType.orValue('') in ['poolmgr', 'newdeploy', 'container'] ||
        ('executorType' in labels && 'functionUid' in labels) || labels.?owner.orValue('') == 'buildermgr') &&
        object.metadata.?ownerReferences.orValue([]).exists(owner, owner.kind == 'ReplicaSet')
  variables:
    {{- include "fission-tenancy.grant" . }}
  validations:
    - expression: "!{{ $stopped }}.hasValue()"
      reason: Forbidden
      messageExpression: >-
        {{ $why }} + 'Fission may start no pod there. {{ $fix }}'
{{- end }}
