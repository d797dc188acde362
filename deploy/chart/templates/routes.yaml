{{- /*
The controller's right to keep the TenantRouteTable, and the policy that holds HTTPTriggers to it.

The policy is claimsOf and Table.Refused of internal/routes, whose comments give the reasons. Its
parameter is a custom resource because the API server hands one to CEL as it is, whereas it would
convert a ConfigMap anew for each request. Where no tenant has routes, it has no parameter and does not run.
*/}}
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fission-tenancy-routes
  labels: {{- include "fission-tenancy.labels" . | nindent 4 }}
rules:
  # RBAC cannot limit create by name; the CRD allows only the one.
  - apiGroups: [tenancy.fission.io]
    resources: [tenantroutetables]
    verbs: [get, list, watch, create, update]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [tenantroutetables.tenancy.fission.io]
    verbs: [list, watch]
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingadmissionpolicies, validatingadmissionpolicybindings]
    resourceNames: [fission-tenancy-routes]
    verbs: [list, watch]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: fission-tenancy-routes
  labels: {{- include "fission-tenancy.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: fission-tenancy-routes
subjects:
  - kind: ServiceAccount
    name: tenant-controller
    namespace: {{ quote .Release.Namespace }}

{{- /* CEL, given a trigger's spec: its methods. */}}
{{- define "fission-tenancy.routes.methods" -}}
({{ . }}.?methods.orValue([]) + [{{ . }}.?method.orValue('')] + (has({{ . }}.corsConfig) ? ['OPTIONS'] : []))
{{- end }}

{{- /* CEL, given its ingressconfig or routeConfig: the annotations, which Fission's own clients send as null. */}}
{{- define "fission-tenancy.routes.annotations" -}}
dyn({{ . }}.?annotations.orValue(null) == null ? {} : {{ . }}.?annotations.value())
{{- end }}

{{- if .Values.security.admissionPolicies }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fission-tenancy-routes
  labels: {{- include "fission-tenancy.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  paramKind: {apiVersion: tenancy.fission.io/v1alpha1, kind: TenantRouteTable}
  matchConstraints:
    resourceRules:
      - {apiGroups: [fission.io], apiVersions: ["*"], resources: [httptriggers], operations: [CREATE, UPDATE]}
  matchConditions:
    - name: a-tenant-has-routes
      expression: size(dyn(params).spec.?tenants.orValue({})) > 0
    # A trigger that is older than the routes can be parked, restored, relabelled and deleted, but not widened.
    - name: matches-new-requests
      expression: >-
        oldObject == null || ![dyn(object).?spec.orValue({})].all(now, [dyn(oldObject).?spec.orValue({})].all(was, now == was || (
        ['host', 'relativeurl', 'prefix'].all(f, now[?f].orValue('') == was[?f].orValue('')) &&
        {{ include "fission-tenancy.routes.methods" "now" }}.all(m, m == '' || m in {{ include "fission-tenancy.routes.methods" "was" }}) &&
        ((!now.?createingress.orValue(false) && !has(now.routeConfig)) || (
        now.?createingress.orValue(false) == was.?createingress.orValue(false) && now.?routeConfig == was.?routeConfig &&
        ['host', 'path', 'tls'].all(f, now.?ingressconfig[?f].orValue('') == was.?ingressconfig[?f].orValue('')) &&
        {{ include "fission-tenancy.routes.annotations" "now.?ingressconfig" }} == {{ include "fission-tenancy.routes.annotations" "was.?ingressconfig" }})))))
  variables:
    - name: index
      expression: dyn(params).spec.?index.orValue({})
    - name: confined
      expression: request.namespace in dyn(params).spec.tenants
    - name: own
      expression: >-
        string(dyn(params).spec.tenants[?request.namespace].orValue('')).replace('$', request.namespace).split(' ').filter(e, e != '')
    - name: spec
      expression: dyn(object).?spec.orValue({})
    - name: trigger
      expression: >-
        {'host': string(variables.spec.?host.orValue('')),
        'url': string(variables.spec.?relativeurl.orValue('')), 'prefix': string(variables.spec.?prefix.orValue('')),
        'ingressHost': string(variables.spec.?ingressconfig.?host.orValue('')), 'ingressPath': string(variables.spec.?ingressconfig.?path.orValue('')),
        'provider': string(variables.spec.?routeConfig.?provider.orValue('')), 'routePath': string(variables.spec.?routeConfig.?path.orValue(''))}

    # What Fission puts into an Ingress or a Gateway route.
    - name: annotations
      expression: >-
        has(variables.spec.routeConfig) ? {{ include "fission-tenancy.routes.annotations" "variables.spec.routeConfig" }} :
        {{ include "fission-tenancy.routes.annotations" "variables.spec.?ingressconfig" }}
    - name: publishedHosts
      expression: >-
        [variables.trigger].map(t,
        size(variables.spec.?routeConfig.?hostnames.orValue([])) > 0 ? variables.spec.routeConfig.hostnames.map(h, string(h)) :
        t.provider == 'gateway' ? [''] :
        t.ingressHost != '' && t.ingressPath != '' ? [t.ingressHost] :
        t.ingressHost in ['', '*'] ? [t.host] : [t.host, t.ingressHost])[0] +
        variables.annotations.filter(k, k.matches('(/server-alias|^external-dns.*/hostname)$')).map(k, string(variables.annotations[k])).join(',').findAll(r'[^,\s]+')
    - name: publishedPath
      expression: >-
        [variables.trigger].map(t, t.routePath != '' ? t.routePath : t.provider == 'gateway' ? '/' :
        t.ingressHost != '' && t.ingressPath != '' ? t.ingressPath : t.prefix != '' ? t.prefix : t.url)[0]

    - name: written
      expression: >-
        [variables.trigger].map(t,
        (t.url != '' || t.prefix == '' ? [{'by': 'relativeurl', 'host': t.host, 'path': t.url}] : []) +
        (t.prefix != '' ? [{'by': 'prefix', 'host': t.host, 'path': t.prefix}] : []))[0] +
        (!variables.spec.?createingress.orValue(false) && !has(variables.spec.routeConfig) ? [] :
        variables.annotations.filter(k, k.matches('snippets?$|/conditions[.]|/server-alias-regex$')).map(k, {'by': 'annotation', 'host': string(k), 'path': ''}) +
        variables.publishedHosts.map(h, {'by': 'published route', 'host': string(h), 'path': string(variables.publishedPath)}))
    # In a claim, host is ? where it cannot be read, and head is the plain start of the path, up to and with a slash.
    - name: claims
      expression: >-
        variables.written.map(c, {'by': c.by, 'text': c.host + c.path, 'path': c.path,
        'host': c.host in ['', '*'] ? '' : c.by != 'annotation' && c.host.matches(r'^([*][.])?[-\w][-\w.]*(:[0-9]+)?$') ? c.host.lowerAscii().find('^[^:]*[^:.]') : '?',
        'head': !c.path.startsWith('/') || c.path.replace('(/|$)', '/').matches('/[.][.](/|$)') ? '/' :
        c.by == 'published route' ?
        (c.path.replace('(/|$)', '/').contains('|') ? '/' : (c.path.replace('(/|$)', '/') + '/').find(r'^(/[.]*[^./{%*+?(\[\\^$][^/{%*+?(\[\\^$]*)*/')) :
        (c.path.contains('|') && c.path.contains('{') && !c.path.matches(r'^([^()]|[{]\w+:[(]([?]:)?[-\w.|]+[)][}])*$') ? '/' : (c.path + '/').find('^(/[.]*[^./{%][^/{%]*)*/'))})
    # The schema keeps a wildcard to 9 labels after the *, and a prefix to 8 segments.
    - name: refused
      expression: >-
        variables.claims.filter(c, c.host == '?' || (
        !variables.own.exists(e, e == c.host || (e.startsWith('*.') && c.host.endsWith(e.substring(1)))) && (
        (c.host != '' && ((c.host.startsWith('*') && c.host.substring(1) in variables.index) || c.host in variables.index ||
        [size(c.host.split('.'))].exists(labels, [2, 3, 4, 5, 6, 7, 8, 9].exists(n, n < labels &&
        '*.' + c.host.split('.', labels - n + 1)[labels - n] in variables.index)))) ||
        (variables.confined ? !variables.own.exists(e, e.startsWith('/') && c.head.startsWith(e + '/')) :
        ((c.by != 'relativeurl' || !(c.head in [c.path, c.path + '/'])) && c.head in variables.index) ||
        [size(c.head.split('/')) - 2].exists(segments, [1, 2, 3, 4, 5, 6, 7, 8].exists(n, n <= segments &&
        c.head.substring(0, size(c.head) - size(c.head.split('/', n + 2)[n + 1]) - 1) in variables.index))))))
  validations:
    - expression: size(variables.refused) == 0
      reason: Forbidden
      message: the HTTPTrigger lies outside the routes of its tenant, which are in the tenant's status.routes, or inside those of another
      messageExpression: >-
        size(variables.refused) == 0 ? '' : [variables.refused[0]].map(c, c.by + ' ' + strings.quote(c.text) +
        (c.host == '?' ? ' could reach any host' : variables.confined ? ' is outside the routes of its tenant' : ' reaches into routes that a tenant holds'))[0] +
        '. Namespace ' + request.namespace + (
        !variables.confined ? ' has no routes of its own, and may use any host and path that no tenant holds. A variable counts as every path from its segment on' :
        size(variables.own) == 0 ? ' holds none of the routes that it asks for: its TenantNamespace says why' :
        ' may use ' + [[variables.own.filter(e, !e.startsWith('/')).join(', '), variables.own.filter(e, e.startsWith('/')).join(', ')]].map(own,
        (own[0] == '' ? '' : 'any path on ' + own[0]) + (own[0] == '' || own[1] == '' ? '' : '; and ') +
        (own[1] == '' ? '' : 'the paths under ' + own[1] + ' on any host that no other tenant holds'))[0])
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: fission-tenancy-routes
  labels: {{- include "fission-tenancy.labels" . | nindent 4 }}
spec:
  policyName: fission-tenancy-routes
  paramRef: {name: cluster, parameterNotFoundAction: Allow}
  validationActions: [Deny]
{{- end }}
