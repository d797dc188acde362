{{- /*
Fission's router replaces or deletes the Ingress or HTTPRoute that has a trigger's name, whoever's it is. The controller notes on each
what its own trigger asks for (controllers/internal/routing/published.go), and the router may do only that. No other tenant can ask
for the same host and path, so an update that keeps those is the owner's.
*/}}
{{- if .Values.security.admissionPolicies }}
{{- include "fission-tenancy.enforcedPolicy" "ingresses" }}
  matchConstraints:
    resourceRules:
      - {apiGroups: [networking.k8s.io], apiVersions: [v1], resources: [ingresses], operations: [UPDATE, DELETE]}
      - {apiGroups: [gateway.networking.k8s.io], apiVersions: ["*"], resources: [httproutes], operations: [UPDATE, DELETE]}
  matchConditions:
    - name: by-the-router
      expression: request.userInfo.username == 'system:serviceaccount:' + request.namespace + ':fission-router'
  variables:
    {{- range $v, $object := include "fission-tenancy.versions" . | fromYaml }}
    - name: {{ $v }}Target
      expression: >-
        [{{ $object }}.spec].map(s, request.kind.kind == 'Ingress' ?
        string(s.?rules[?0].?host.orValue('')) + string(s.?rules[?0].?http.?paths[?0].?path.orValue('')) :
        s.?hostnames.orValue([]).map(host, string(host)).join(',') + string(s.?rules[?0].?matches[?0].?path.?value.orValue('')))[0]
    {{- end }}
    - name: asked
      expression: dyn(oldObject).metadata.?annotations[?'tenancy.fission.io/publishes'].orValue('')
  validations:
    - expression: >-
        dyn(oldObject).metadata.?labels.?triggerName.orValue('') == request.name &&
        (object == null ? variables.asked == 'none' : variables.newTarget in [variables.oldTarget, variables.asked])
      reason: Forbidden
      message: >-
        the router may move or delete an Ingress or HTTPRoute only as the HTTPTrigger that it was made for asks, which the tenant controller
        notes in the annotation tenancy.fission.io/publishes. A trigger of the same name in another namespace may be the cause of this request
    # The router keeps an annotation that its trigger has dropped, so the policy on routes does not see all that an Ingress has.
    - expression: >-
        object == null || request.kind.kind != 'Ingress' || dyn(object).metadata.?annotations.orValue({}).all(key,
        key.matches('^(cert-manager[.]io/(cluster-)?issuer|kubernetes[.]io/tls-acme)$') ? dyn(object).spec.?tls.orValue([]).all(tls,
        tls.?secretName.orValue('').startsWith(dyn(oldObject).metadata.?labels.?triggerNamespace.orValue('') + '.') ||
        dyn(oldObject).spec.?tls.orValue([]).exists(old, old.?secretName == tls.?secretName)) :
        key != 'nginx.ingress.kubernetes.io/rewrite-target' || !variables.newTarget.startsWith('/') || variables.oldTarget.startsWith('/'))
      reason: Forbidden
      message: the Ingress has kept an annotation of its trigger's that does not go with this certificate or host. Delete the HTTPTrigger, and make it again
{{- end }}
