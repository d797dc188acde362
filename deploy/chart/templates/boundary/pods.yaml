{{- /*
Fission copies a member's pod spec into the pods that it makes, so that spec may hold nothing that takes from the node or outranks
other pods. Pod Security would not do: it passes a priority class and a toleration, and would hold for every workload of the namespace.
docs/reference/security.md decides each field. One that Kubernetes adds later is refused until it is listed here. internal/boundary/pods.go has this in Go.
*/}}
{{- if .Values.security.admissionPolicies }}
{{- /* These are allowed, or judged part by part below. */}}
{{- $fields := list
  "containers" "initContainers" "volumes" "tolerations" "securityContext" "affinity" "terminationGracePeriodSeconds"
  "activeDeadlineSeconds" "automountServiceAccountToken" "dnsConfig" "dnsPolicy" "enableServiceLinks" "hostAliases" "hostUsers" "hostname"
  "hostnameOverride" "imagePullSecrets" "nodeSelector" "os" "preemptionPolicy" "readinessGates" "resources" "restartPolicy" "schedulingGates"
  "setHostnameAsFQDN" "shareProcessNamespace" "subdomain" "topologySpreadConstraints" }}
{{- $volumes := list "name" "configMap" "csi" "downwardAPI" "emptyDir" "ephemeral" "image" "persistentVolumeClaim" "projected" "secret" }}
{{- $empty := "[dyn(null), dyn(''), dyn(false), dyn(0), dyn([]), dyn({})]" }}
{{- $pods := list "podspec" "runtime.?podspec" "builder.?podspec" }}
{{- include "fission-tenancy.enforcedPolicy" "pods" }}
  matchConstraints:
    resourceRules:
      - apiGroups: [fission.io]
        apiVersions: ["*"]
        resources: [environments, functions, functionversions, messagequeuetriggers]
        operations: [CREATE, UPDATE]
  variables:
    {{- include "fission-tenancy.grant" . }}
    {{- range $v, $object := include "fission-tenancy.versions" . | fromYaml }}
    - name: {{ $v }}Spec
      expression: {{ printf "%[1]s.?spec.?snapshot.or(%[1]s.?spec).orValue({})" $object | quote }}
    - name: {{ $v }}Pods
      expression: >-
        [{{ range $i, $pod := $pods }}{{ if $i }}, {{ end }}variables.{{ $v }}Spec.?{{ $pod }}.orValue(null){{ end }}].map(pod, pod == null ? dyn({}) : dyn(pod))
    - name: {{ $v }}Containers
      expression: >-
        [variables.{{ $v }}Spec.?runtime.?container.orValue(null), variables.{{ $v }}Spec.?builder.?container.orValue(null)].map(c, dyn(c))
        {{- range $i, $_ := $pods }} +
        {{ include "fission-tenancy.items" (printf "variables.%sPods[%d].?containers" $v $i) }} + variables.{{ $v }}Pods[{{ $i }}].?initContainers.orValue([])
        {{- end }}
    # A fault is the smallest part that breaks the rule, less its empty fields, which Go clients drop. So an old one stays the same through an edit.
    - name: {{ $v }}Faults
      expression: >-
        {{- range $i, $_ := $pods }}
        {{- $pod := printf "variables.%sPods[%d]" $v $i }}
        {{ $pod }}.filter(k, !(k in {{ toJson $fields }}) &&
        !({{ $pod }}[k] in {{ $empty }} + [dyn(k == 'schedulerName' ? 'default-scheduler' : '')])).map(k, '%s %s'.format([k, {{ $pod }}[k]])) +
        {{ include "fission-tenancy.items" (printf "%s.?tolerations" $pod) }}.map(t, 'a toleration of %s'.format([['key', 'operator', 'value', 'effect'].map(f, t[?f].orValue('')).filter(part, part != '')])) +
        {{ $pod }}.?volumes.orValue([]).map(volume, volume.filter(k, !(k in {{ toJson $volumes }})).map(k, 'a volume of %s %s'.format([k,
        ['path', 'server', 'repository', 'driver', 'targetPortal', 'iqn', 'monitors', 'image', 'endpoints', 'shareName', 'volumeID', 'volumePath', 'pdName', 'diskURI']
        .map(f, volume[k][?f].orValue('')).filter(part, part != '')])).join(', ')).filter(fault, fault != '') +
        {{- end }}
        (variables.{{ $v }}Pods.map(pod, pod.?terminationGracePeriodSeconds.orValue(0)) + [variables.{{ $v }}Spec.?terminationGracePeriod.orValue(0)])
        .filter(seconds, seconds > 900).map(seconds, 'a grace period of %s seconds, which is more than 900,'.format([seconds])) +

        variables.{{ $v }}Pods.map(pod, pod.?affinity.orValue({})).filter(affinity, ['podAffinity', 'podAntiAffinity'].exists(kind,
        (affinity[?kind].?requiredDuringSchedulingIgnoredDuringExecution.orValue([]) +
        affinity[?kind].?preferredDuringSchedulingIgnoredDuringExecution.orValue([]).map(weighted, weighted.?podAffinityTerm.orValue({}))
        ).exists(term, size(term.?namespaces.orValue([])) > 0 || has(term.namespaceSelector)))).map(affinity, 'affinity for the pods of other namespaces %s'.format([affinity])) +

        (variables.{{ $v }}Pods + variables.{{ $v }}Containers).map(part, part.?securityContext.orValue({})).map(c, [
        c.?privileged.orValue(false) ? 'privileged' : '', c.?windowsOptions.?hostProcess.orValue(false) ? 'hostProcess' : '',
        c.?capabilities.?add.orValue([]).exists(added, added != 'NET_BIND_SERVICE') ? 'capabilities %s'.format([c.capabilities.add]) : '',
        c.?procMount.orValue('Default') != 'Default' ? 'procMount' : '', size(c.?sysctls.orValue([])) > 0 ? 'sysctls %s'.format([c.sysctls]) : '',
        size(c.?seLinuxOptions.orValue({})) > 0 ? 'seLinuxOptions %s'.format([c.seLinuxOptions]) : '',
        c.?seccompProfile.?type.orValue('') == 'Unconfined' ? 'seccompProfile Unconfined' : '', c.?appArmorProfile.?type.orValue('') == 'Unconfined' ? 'appArmorProfile Unconfined' : ''
        ].filter(fault, fault != '').join(', ')).filter(faults, faults != '').map(faults, 'a securityContext with ' + faults) +

        variables.{{ $v }}Containers.map(c, c.?ports.orValue([]).map(port, port.?hostPort.orValue(0)).filter(port, port != 0))
        .filter(ports, size(ports) > 0).map(ports, 'hostPort %s'.format([ports])) +

        variables.{{ $v }}Containers.map(c, [c.?livenessProbe, c.?readinessProbe, c.?startupProbe, c.?lifecycle.?postStart, c.?lifecycle.?preStop]
        .map(call, string(call.?httpGet.?host.orValue('')) + string(call.?tcpSocket.?host.orValue(''))).filter(host, host != ''))
        .filter(hosts, size(hosts) > 0).map(hosts, 'a probe or hook with the host %s'.format([hosts])) +

        [{{ $object }}.?metadata.?annotations.orValue({})].map(annotations, annotations.filter(k,
        k.matches('^([^/]*[.])?(apparmor[.]security[.]beta[.]kubernetes[.]io|(seccomp[.]security|scheduler|external-dns)[.]alpha[.]kubernetes[.]io|cncf[.]io|projectcalico[.]org|ovn[.]org|iam[.]amazonaws[.]com)/') ||
        k.matches('^io[.](kubernetes[.]cri|katacontainers)|^sidecar[.]istio[.]io/(userVolume|interceptionMode|enableCoreDump|.*Image)')
        ).map(k, 'annotation %s=%s'.format([k, annotations[k]])))[0]
    {{- end }}
    - name: faults
      expression: variables.newFaults.filter(fault, !(fault in variables.oldFaults))
  validations:
    - expression: variables.marks[?'tenancy.fission.io/pod-security'].orValue('') == 'privileged' || size(variables.faults) == 0 || variables.exempt
      reason: Forbidden
      message: the pod spec would take from the node or outrank other pods, which needs podSecurity privileged in the TenantNamespace
      messageExpression: >-
        {{ include "fission-tenancy.brief" (list 300 "variables.faults[0]") }} +
        ' would let the pods take from the node or outrank other pods. Take it out, or ask an administrator for podSecurity: privileged in the TenantNamespace'
{{- end }}
