{{- /*
Holds an HTTPTrigger to the routes of its own namespace. A claim is a host and a path that the trigger has the router answer, or has
an Ingress or a Gateway accept. internal/routes/claim.go makes the same claims, and its comments give the reason for each pattern.
*/}}
{{- if .Values.security.admissionPolicies }}
{{- $harmless := concat (list
  "[^/]*" "kubernetes[.]io/ingress[.]class" ".*/server-alias" "external-dns.*/hostname"
  "nginx[.]ingress[.]kubernetes[.]io/((force-)?ssl-redirect|use-regex|proxy-body-size|proxy-[a-z]*-timeout|enable-cors|cors-(allow-(origin|methods|headers|credentials)|expose-headers|max-age)|limit-(rps|rpm|connections)|(allow|white)list-source-range)") }}
{{- range .Values.security.ingressAnnotations }}
{{- $harmless = append $harmless (regexQuoteMeta . | replace "\\*" ".*") }}
{{- end }}
{{- $namesHosts := "'(/server-alias|^external-dns.*/hostname)$'" }}
{{- include "fission-tenancy.enforcedPolicy" "routes" }}
  matchConstraints:
    resourceRules:
      - {apiGroups: [fission.io], apiVersions: ["*"], resources: [httptriggers], operations: [CREATE, UPDATE]}
  variables:
    {{- include "fission-tenancy.grant" . }}
    {{- range $v, $object := include "fission-tenancy.versions" . | fromYaml }}
    - name: {{ $v }}Spec
      expression: {{ printf "%s.?spec.orValue({})" $object | quote }}
    - name: {{ $v }}Methods
      expression: >-
        [variables.{{ $v }}Spec].map(s, s.?methods.orValue([]) + [s.?method.orValue('')] + (has(s.corsConfig) ? ['OPTIONS'] : []))[0]
    - name: {{ $v }}Routed
      expression: >-
        ['relativeurl', 'prefix'].filter(by, variables.{{ $v }}Spec[?by].orValue('') != '').map(by,
        {'by': by, 'host': string(variables.{{ $v }}Spec.?host.orValue('')), 'path': string(variables.{{ $v }}Spec[by])})
    # routeConfig overrides ingressconfig, which overrides the router's host and path only if it gives both.
    - name: {{ $v }}Published
      expression: >-
        [variables.{{ $v }}Spec].filter(s, has(s.routeConfig) || s.?createingress.orValue(false)).map(s, [
        s.?routeConfig.?provider.orValue('') == 'gateway' ? ['', '/'] :
        ['host', 'path'].all(f, s.?ingressconfig[?f].orValue('') != '') ? [s.ingressconfig.host, s.ingressconfig.path] :
        [s.?host.orValue(''), s.?prefix.orValue('') != '' ? s.prefix : s.?relativeurl.orValue('')]].map(base, {
        'hosts': dyn((size(s.?routeConfig.?hostnames.orValue([])) > 0 ? s.routeConfig.hostnames : [base[0]]) +
        [s.?ingressconfig.?host.orValue('')].filter(host, !(host in ['', '*']))),
        'path': dyn(s.?routeConfig.?path.orValue('') != '' ? s.routeConfig.path : base[1]),
        'config': dyn(s.?routeConfig.or(s.?ingressconfig).orValue({}))})[0])
    # Fission's own clients send null for no annotations.
    - name: {{ $v }}Annotations
      expression: >-
        (variables.{{ $v }}Published.map(p, p.config.?annotations.orValue(null)).filter(a, a != null) + [dyn({})])[0]
    - name: {{ $v }}Claims
      expression: >-
        variables.{{ $v }}Routed + (size(variables.{{ $v }}Published) == 0 ? [] : (variables.{{ $v }}Published[0].hosts +
        variables.{{ $v }}Annotations.filter(k, k.matches({{ $namesHosts }})).map(k, string(variables.{{ $v }}Annotations[k])).join(',').findAll(r'[^,\s]+')
        ).map(host, {'by': 'published route', 'host': string(host), 'path': string(variables.{{ $v }}Published[0].path).replace('(/|$)', '/')}))
    # The controller keeps these texts of every trigger in memory: see routes.Trim.
    - name: {{ $v }}Text
      expression: >-
        [variables.{{ $v }}Spec].map(s, [s.?host, s.?relativeurl, s.?prefix, s.?ingressconfig.?host, s.?ingressconfig.?path, s.?routeConfig.?path].map(text, text.orValue('')) +
        s.?routeConfig.?hostnames.orValue([]) + variables.{{ $v }}Annotations.filter(k, k.matches({{ $namesHosts }})).map(k, dyn(k + ' ' + variables.{{ $v }}Annotations[k])))[0].join(' ')
    {{- end }}
    - name: hosts
      expression: variables.routes.filter(r, r != '' && !r.startsWith('/'))
    - name: prefixes
      expression: variables.routes.filter(r, r.startsWith('/'))
    # The routes of a parked trigger may have changed hands, so only the controller, which knows, brings one back as it was.
    - name: unparks
      expression: >-
        [variables.oldSpec, variables.newSpec].map(s, s.?functionref.?name.orValue('') == 'fission-tenancy-parked') == [true, false] &&
        !{{ include "fission-tenancy.byController" . }}
    - name: outside
      expression: >-
        variables.newClaims.filter(c, !(!(c.host in ['', '*']) ?
        c.host.matches(r'^([*][.])?[-\w][-\w.]*(:[0-9]+)?$') && [c.host.lowerAscii().find('^[^:]*[^:.]')].exists(host,
        variables.hosts.exists(own, host == own || (own.startsWith('*.') && host.endsWith(own.substring(1))))) :
        variables.prefixes.exists(own, (c.path + '/').startsWith(own + '/')) &&
        !c.path.matches('/[.][.](/|$)') &&
        !(c.path.contains('|') && (c.by == 'published route' || (c.path.contains('{') && !c.path.matches(r'^([^()]|[{]\w+:[(]([?]:)?[-\w.|]+[)][}])*$')))) &&
        !['/router-healthz/', '/readyz/', '/_version/', '/auth/login/'].exists(own, own.startsWith((c.path + '/').find('^[^{%]*').replace('//', '/')))
        )).filter(c, !(c in variables.oldClaims && variables.newMethods.all(m, m == '' || m in variables.oldMethods)) || variables.unparks)
    # A certificate is written to a Secret in Fission's namespace, which must be one that the tenant alone can name.
    # With a rewrite, nginx takes /pay for a pattern that matches /payroll too, so that needs a host.
    - name: unknownAnnotations
      expression: >-
        variables.newAnnotations.filter(k, k.matches('^(cert-manager[.]io/(cluster-)?issuer|kubernetes[.]io/tls-acme)$') ?
        !variables.newPublished[0].config.?tls.orValue('').startsWith(request.namespace + '.') :
        !(k == 'nginx.ingress.kubernetes.io/rewrite-target' && !variables.newPublished[0].hosts.exists(host, host in ['', '*'])) &&
        !k.matches({{ join "|" $harmless | printf "^(%s)$" | toJson }})
        ).filter(k, variables.newAnnotations[?k] != variables.oldAnnotations[?k] || variables.newPublished[0].hosts != variables.oldPublished[0].hosts ||
        variables.newPublished[0].config.?tls.orValue('') != variables.oldPublished[0].config.?tls.orValue(''))
    - name: unchecked
      expression: "'*' in variables.routes || variables.exempt"
  validations:
    - expression: size(variables.outside) == 0 || variables.unchecked
      reason: Forbidden
      message: the HTTPTrigger lies outside the routes of its tenant, which are in the tenant's status.routes
      messageExpression: >-
        !variables.isTenant ? 'namespace ' + request.namespace + ' is no tenant, and so has no routes. Ask an administrator to onboard it' :
        {{ include "fission-tenancy.brief" (list 300 "variables.outside.map(c, c.by + ' ' + strings.quote(c.host + c.path))[0]") }} +
        ' is outside the routes of its tenant. Namespace ' + request.namespace + (size(variables.hosts + variables.prefixes) == 0 ?
        ' holds none of the routes that it asks for: its TenantNamespace says why' :
        ' may use ' + {{ include "fission-tenancy.brief" (list 1000 `(variables.hosts.map(h, 'any path on ' + h) + variables.prefixes.map(p, 'the paths under ' + p + ' with no host')).join(', and ')`) }} +
        '. For example: ' + (size(variables.prefixes) > 0 ? 'relativeurl ' + variables.prefixes[0] : 'host ' + variables.hosts[0].replace('*', 'www') + ' and relativeurl ') + '/hello')
    - expression: size(variables.unknownAnnotations) == 0 || variables.unchecked
      reason: Forbidden
      message: an annotation for the Ingress or HTTPRoute is not known to be harmless
      messageExpression: >-
        'annotation ' + variables.unknownAnnotations[0].find('^.{0,320}') + (variables.unknownAnnotations[0].matches('^cert-manager.*issuer$|tls-acme$') ?
        ' has a certificate written to a Secret in Fission\'s namespace, so the name in tls must begin with ' + request.namespace + ' and a dot' :
        variables.unknownAnnotations[0] == 'nginx.ingress.kubernetes.io/rewrite-target' ? ' would take other tenants\' paths too, unless the Ingress names a host of the tenant\'s' :
        ' could reach beyond the tenant\'s routes, since the Ingress or HTTPRoute lies in Fission\'s namespace. An administrator can allow it in the chart value security.ingressAnnotations')
    - expression: >-
        (size(bytes(variables.newText)) <= 4096 && size(variables.newClaims) <= 100) ||
        (variables.newText == variables.oldText && variables.newClaims == variables.oldClaims) || variables.exempt
      reason: Forbidden
      message: an HTTPTrigger may have 100 hosts and paths, of at most 4096 bytes in all. Shorten them, or use several triggers
{{- end }}
