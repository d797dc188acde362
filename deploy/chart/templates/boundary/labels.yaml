{{- /*
Fission finds its workloads, and the router a function's pods, by labels in any namespace. These policies hold for everybody.
internal/boundary/breaches.go has the first of them in Go.
*/}}
{{- if .Values.security.admissionPolicies }}

{{- /* Where a lie is written: the labels and annotations of a Function or an Environment replace Fission's own on its workloads. */}}
{{- include "fission-tenancy.enforcedPolicy" "labels" }}
  matchConstraints:
    resourceRules:
      - {apiGroups: [fission.io], apiVersions: ["*"], resources: [functions, environments], operations: [CREATE, UPDATE]}
  variables:
    {{- range $v, $object := include "fission-tenancy.versions" . | fromYaml }}
    - name: {{ $v }}Labels
      expression: {{ printf "[%s.?metadata.?labels.orValue({})].map(labels, labels.map(key, string(key) + '=' + string(labels[key])))[0]" $object | quote }}
    {{- end }}
    # The fission CLI finds Fission's own pods and Services by application and svc.
    - name: lies
      expression: >-
        variables.newLabels.filter(label, (
        label.matches('^(executorType|managed|ociImageHash|(function|environment|env)(Name|Namespace|Uid|ResourceVersion))=') ||
        label.matches('^fission[.]io/(managed-by|served|provisioned|function-generation|function-version|env-runtime-hash)=') ||
        label.matches('^(owner=buildermgr|application=fission-.*|svc=(executor|router|buildermgr|storagesvc|influxdb|loki))$')) &&
        !(label in ['functionNamespace=' + request.namespace, 'environmentNamespace=' + request.namespace, request.kind.kind.lowerAscii() + 'Name=' + request.name]) &&
        !(label in variables.oldLabels))
  validations:
    - expression: size(variables.lies) == 0
      reason: Forbidden
      messageExpression: >-
        'label ' + variables.lies[0] + ' would replace the one by which Fission tells whose workload a pod is. Take it out, or give it another key'
    - expression: >-
        dyn(object).metadata.?annotations.orValue({}).all(key, !key.startsWith('tenancy.fission.io/parked-') ||
        (oldObject != null && dyn(oldObject).metadata.?annotations[?key] == dyn(object).metadata.annotations[?key]))
      reason: Forbidden
      message: annotations that begin with tenancy.fission.io/parked- tell the tenant controller how to resume a workload. Take them out
    - expression: oldObject != null || request.kind.kind != 'Function' || request.name != 'fission-tenancy-parked'
      reason: Forbidden
      message: the triggers of a stopped tenant name the Function fission-tenancy-parked, which therefore must not exist. Give it another name

{{- /* Where a lie is used. The selector spares every other Service and pod the policy. */}}
{{- include "fission-tenancy.enforcedPolicy" "endpoints" }}
  matchConstraints:
    objectSelector: {matchExpressions: [{key: functionNamespace, operator: Exists}]}
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], resources: [services, services/status, endpoints, pods], operations: [CREATE, UPDATE]}
      - {apiGroups: [discovery.k8s.io], apiVersions: [v1], resources: [endpointslices], operations: [CREATE, UPDATE]}
  matchConditions:
    - name: names-another-namespace
      expression: dyn(object).metadata.?labels.?functionNamespace.orValue(request.namespace) != request.namespace
    - name: changes-the-labels
      expression: oldObject == null || dyn(object).metadata.?labels != dyn(oldObject).metadata.?labels
  validations:
    # Fission's value functionNamespace has it run the functions of default in another namespace.
    - expression: >-
        dyn(object).metadata.labels.functionNamespace == 'default' &&
        authorizer.group(request.resource.group).resource(request.resource.resource).namespace('default').check('create').allowed()
      reason: Forbidden
      messageExpression: >-
        'label functionNamespace=' + string(dyn(object).metadata.labels.functionNamespace) + ' would have Fission send the calls of another namespace here. Take it out, or set it to ' + request.namespace

{{- /* The executor takes a ready pod of any namespace into the pool whose UID it bears. Kubernetes' own controllers may write everywhere. */}}
{{- $uid := "dyn(%[1]s).?spec.?template.orValue(dyn(%[1]s)).?metadata.?labels.?environmentUid" }}
{{- include "fission-tenancy.enforcedPolicy" "pools" }}
  matchConstraints:
    resourceRules:
      - {apiGroups: [apps], apiVersions: [v1], resources: [deployments, replicasets], operations: [CREATE, UPDATE]}
      - {apiGroups: [""], apiVersions: [v1], resources: [pods], operations: [CREATE, UPDATE]}
  matchConditions:
    - name: names-an-environment
      expression: >-
        {{ printf $uid "object" }}.hasValue() &&
        (oldObject == null || {{ printf $uid "object" }} != {{ printf $uid "oldObject" }})
  variables:
    - name: runsFunctions
      expression: authorizer.group('fission.io').resource('environments').namespace(request.namespace).check('list').allowed()
    - name: writesEverywhere
      expression: authorizer.group(request.resource.group).resource(request.resource.resource).check('create').allowed()
  validations:
    - expression: >-
        variables.runsFunctions || (variables.writesEverywhere &&
        (request.kind.kind != 'Pod' || object.metadata.?ownerReferences.orValue([]).all(owner, owner.kind == 'ReplicaSet')))
      reason: Forbidden
      message: label environmentUid would have Fission take the pod for one of an Environment's pool, and hand it that tenant's calls. Take it out
{{- end }}
