{{- /*
Fission follows what an object names with its own rights, and only its later versions check some of that.
internal/boundary/breaches.go has this in Go.
*/}}
{{- if .Values.security.admissionPolicies }}
{{- include "fission-tenancy.enforcedPolicy" "references" }}
  matchConstraints:
    resourceRules:
      - apiGroups: [fission.io]
        apiVersions: ["*"]
        resources: [functions, functionversions, packages, timetriggers, kuberneteswatchtriggers, messagequeuetriggers]
        operations: [CREATE, UPDATE]
  variables:
    {{- include "fission-tenancy.grant" . }}
    {{- range $v, $object := include "fission-tenancy.versions" . | fromYaml }}
    - name: {{ $v }}Spec
      expression: {{ printf "%[1]s.?spec.?snapshot.or(%[1]s.?spec).orValue({})" $object | quote }}
    # A KubernetesWatchTrigger names its namespace in the spec itself. Triggers call a function by a path that holds its namespace.
    - name: {{ $v }}Reaches
      expression: >-
        [variables.{{ $v }}Spec].map(s,
        ([dyn(s), s.?environment.orValue({}), s[?'package'].?packageref.orValue({})] + {{ include "fission-tenancy.items" "s.?secrets" }} + {{ include "fission-tenancy.items" "s.?configmaps" }})
        .filter(to, !(to[?'namespace'].orValue('') in ['', request.namespace])).map(to, 'namespace ' + string(to['namespace']) + ' ' + string(to.?name.orValue(''))) +
        [string(s.?functionref.?name.orValue('')) + string(s.?subpath.orValue(''))].filter(path, path.matches('(?i)(^|/|%2f)([.]|%2e){2}($|[/?#]|%2f)')).map(path, 'the path ' + path) +
        (s.?metadata.?identityOwner.orValue('') == 'operator' ? ['the identity of KEDA\'s operator'] : []))[0]
    # All namespaces share the names of MCP tools, and the topics of the Kafka that Fission itself connects to.
    - name: {{ $v }}Names
      expression: >-
        [variables.{{ $v }}Spec].map(s, [s.?tool.?toolName.orValue('')] +
        (s.?messageQueueType.orValue('') == 'kafka' && s.?mqtkind.orValue('') != 'keda' ? ['topic', 'respTopic', 'errorTopic'].map(f, s[?f].orValue('')) : []) +
        ['onSuccess', 'onFailure'].map(f, s.?invocation[?f].?topic.orValue({})).filter(to, to.?messageQueueType.orValue('') == 'kafka').map(to, to.?topic.orValue(''))
        )[0].map(name, string(name))
    {{- end }}
    - name: reaches
      expression: variables.newReaches.filter(to, !(to in variables.oldReaches))
    - name: names
      expression: >-
        variables.newNames.filter(name, name != '' && !name.startsWith(request.namespace + '.') && !name.startsWith(request.namespace + '_') && !(name in variables.oldNames))
  validations:
    - expression: size(variables.reaches) == 0 || variables.exempt
      reason: Forbidden
      messageExpression: >-
        'the ' + request.kind.kind + ' names ' + {{ include "fission-tenancy.brief" (list 300 "variables.reaches[0].trim()") }} +
        ', which Fission would reach with its own rights. It may name only what is in namespace ' + request.namespace
    - expression: size(variables.names) == 0 || '*' in variables.routes || variables.exempt
      reason: Forbidden
      messageExpression: >-
        'all tenants share the names of MCP tools and of Fission\'s Kafka topics, so each must begin with the name of its namespace and a dot or an underscore. Write ' +
        request.namespace + '_' + {{ include "fission-tenancy.brief" (list 300 "variables.names[0]") }}

{{- /* Kubernetes fills such a Secret with the token of any ServiceAccount in the namespace, which an Owner could then read. */}}
{{- include "fission-tenancy.enforcedPolicy" "tokens" }}
  matchConstraints:
    namespaceSelector: {matchExpressions: [{key: tenancy.fission.io/tenant, operator: Exists}]}
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], resources: [secrets], operations: [CREATE, UPDATE]}
  matchConditions:
    - name: asks-for-a-token
      expression: >-
        object.?type.orValue('') == 'kubernetes.io/service-account-token' && (oldObject == null ||
        object.metadata.?annotations[?'kubernetes.io/service-account.name'] != oldObject.metadata.?annotations[?'kubernetes.io/service-account.name'])
  validations:
    - expression: >-
        authorizer.group('').resource('serviceaccounts').subresource('token').namespace(request.namespace).check('create').allowed() ||
        authorizer.group('').resource('secrets').check('create').allowed()
      reason: Forbidden
      message: a Secret of type kubernetes.io/service-account-token would let you act as that ServiceAccount, which needs the right to create serviceaccounts/token
{{- end }}
