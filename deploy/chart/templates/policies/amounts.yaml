{{- /*
Checks the keys and amounts of quota, containerDefaults and budget, which the CRDs' own rules cannot see.
It is part of the API, so security.admissionPolicies does not turn it off. internal/plan/amounts.go makes the
same checks, and a test keeps the two alike. An entry that an update leaves as it was is let through,
so that a mistake which is stored already holds up no other edit.
*/}}
{{- include "fission-tenancy.enforcedPolicy" "amounts" }}
  matchConstraints:
    resourceRules:
      - apiGroups: [tenancy.fission.io]
        apiVersions: [v1alpha1]
        resources: [tenantnamespaces, tenantprofiles, tenantteams]
        operations: [CREATE, UPDATE]
  # Most writes are the controller's, of a finalizer. They end here.
  matchConditions:
    - name: changes-the-spec
      expression: oldObject == null || dyn(object).?spec != dyn(oldObject).?spec
  variables:
    - name: before
      expression: "oldObject == null ? dyn({}) : dyn(oldObject)"
    {{- $text := "optMap(value, type(dyn(value)) == map || type(dyn(value)) == list ? '{...}' : string(dyn(value))).orValue('(none)')" }}
    {{- $lists := dict "quota" "quota" "budget" "budget" "requests" "containerDefaults.requests" "limits" "containerDefaults.limits" }}
    {{- range $name, $field := $lists }}
    {{- $path := printf "spec.%s" $field | replace "." ".?" }}
    - name: {{ $name }}
      expression: >-
        dyn(object).?{{ $path }}.orValue({}).map(key, {'field': '{{ $field }}', 'key': string(key),
        'text': dyn(object).?{{ $path }}[?key].{{ $text }}, 'before': variables.before.?{{ $path }}[?key].{{ $text }}})
    {{- end }}
    - name: entries
      expression: >-
        (variables.quota + variables.budget + variables.requests + variables.limits).filter(e, e.text != e.before).map(e, {
        'field': string(e.field), 'key': string(e.key), 'text': string(e.text),
        'number': e.text.trim().matches('^[0-9]+([.][0-9]+)? *[A-Za-z]*$') ? e.text.find('[0-9.]+') : '',
        'unit': e.text.trim().matches('^[0-9]+([.][0-9]+)? *[A-Za-z]*$') ? e.text.find('[A-Za-z]+') : '',
        'quantity': e.text.matches('^[+]?([0-9]{1,19}([.][0-9]{0,9})?|[.][0-9]{1,9})([KMGTPE]i|[numkMGTPE]|[eE][-+]?[0-9]{1,2})?$') ? string(e.text) : ''})
    - name: badKeys
      expression: >-
        variables.entries.map(e, 'spec.' + e.field + '[' + e.key + '] ' + (
        e.key.indexOf('/') > 253 || !e.key.matches('^([a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$') ?
        'is no resource: keys must be names such as cpu or count/functions.fission.io' :
        e.key.contains('/') ? '' :
        e.field.startsWith('containerDefaults') ? (e.key.matches('^(cpu|memory|ephemeral-storage|hugepages-.+)$') ? '' :
        'is not among the resources of a container: write one such as cpu, memory or ephemeral-storage') :
        e.key.matches('^((requests[.]|limits[.])?(cpu|memory|ephemeral-storage)|(requests[.])?hugepages-.+|requests[.]storage|pods|services([.](nodeports|loadbalancers))?|replicationcontrollers|resourcequotas|secrets|configmaps|persistentvolumeclaims)$') ? '' :
        'is not among the resources that a ResourceQuota knows: write one such as pods, requests.cpu, limits.memory, requests.storage or count/functions.fission.io'
        )).filter(mistake, !mistake.endsWith('] '))
    - name: badAmounts
      expression: >-
        variables.entries.map(e, 'spec.' + e.field + '[' + e.key + '] is ' + strings.quote(size(e.text) > 40 ? e.text.substring(0, 40) : e.text) + ': ' + (
        e.quantity != '' && quantity(e.quantity).compareTo(quantity('0')) == 0 ? '' :
        e.key.matches('^(requests[.]|limits[.])?cpu$') ? (e.quantity == '' || e.unit.matches('^[KkMGTPE]') ? 'write cores, such as 2 or 0.5, or thousandths of a core, such as 500m' : '') :
        e.key.matches('^(requests[.]|limits[.])?(memory|storage|ephemeral-storage|hugepages-.+)$|/requests[.]storage$') ? (
        e.quantity == '' ? (e.unit.matches('^[KkMmGgTt]') ? 'write ' + e.number + e.unit.charAt(0).upperAscii() + 'i' : 'write an amount of bytes, such as 512Mi or 4Gi') :
        !quantity(e.quantity).isLessThan(quantity('1Mi')) ? '' :
        e.unit == 'm' ? 'm means thousandths of a byte, so write ' + e.number + 'Mi' :
        e.number != '' && e.unit == '' && e.field != 'containerDefaults.requests' ? 'that is a number of bytes, so write ' + e.number + 'Mi or ' + e.number + 'Gi' : '') :
        e.quantity == '' || (quantity(e.quantity).isLessThan(quantity('1P')) && [quantity(e.quantity).asApproximateFloat()].exists(n, n - double(int(n + 0.0001)) > 0.0001)) ? 'write a whole number, such as 10' : ''
        )).filter(mistake, !mistake.endsWith(': '))
  validations:
    - expression: size(variables.badKeys) == 0
      message: a key of quota, containerDefaults or budget is not the name of a resource, such as cpu
      messageExpression: "size(variables.badKeys) > 8 ? variables.badKeys[0] : variables.badKeys.join('; ')"
    - expression: size(variables.badAmounts) == 0
      message: an amount of quota, containerDefaults or budget is not a quantity, such as 10, 500m or 4Gi
      messageExpression: "size(variables.badAmounts) > 8 ? variables.badAmounts[0] : variables.badAmounts.join('; ')"
