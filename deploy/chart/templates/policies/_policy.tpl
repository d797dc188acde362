{{/*
Parts of the admission policies. They are split by resource, so that a write is
checked by one policy only, and they need no parameter object.
*/}}

{{- define "fission-tenancy.account" -}}
system:serviceaccount:{{ .Release.Namespace }}:tenant-controller
{{- end }}

{{/* A binding and the head of its policy, given the end of their name. The policy's spec goes on from here. */}}
{{- define "fission-tenancy.policy" }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: fission-tenancy-{{ . }}
  labels: {{- include "fission-tenancy.labels" . | nindent 4 }}
spec:
  policyName: fission-tenancy-{{ . }}
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fission-tenancy-{{ . }}
  labels: {{- include "fission-tenancy.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
{{- end }}

{{- define "fission-tenancy.onlyController" }}
  matchConditions:
    - name: controller
      expression: request.userInfo.username == '{{ include "fission-tenancy.account" . }}'
{{- end }}

{{/* The validation that keeps the controller out of protected namespaces, given (list $ NAMESPACE-EXPRESSION). */}}
{{- define "fission-tenancy.unprotected" }}
{{- $chart := first . }}
{{- $names := concat (list $chart.Release.Namespace $chart.Values.fission.namespace) ($chart.Values.security.protectedNamespaces | default list) }}
    - expression: >-
        !{{ last . }}.startsWith('kube-') && !({{ last . }} in {{ $names | uniq | sortAlpha | toJson }})
      reason: Forbidden
      message: the tenant controller may not write to a protected namespace (kube-*, Fission's, its own, or one in the chart value security.protectedNamespaces)
{{- end }}

{{/* The validation that leaves foreign objects alone. */}}
{{- define "fission-tenancy.owned" }}
    - expression: >-
        oldObject == null ||
        oldObject.metadata.?labels[?'app.kubernetes.io/managed-by'].orValue('') in ['fission-tenancy', 'fission-tenant-controller'] ||
        oldObject.metadata.?labels[?'tenancy.fission.io/tenant'].hasValue() ||
        oldObject.metadata.?annotations[?'tenancy.fission.io/tenant'].hasValue()
      reason: Forbidden
      message: the tenant controller may change or delete only objects that it, or Fission's tenant controller, made
{{- end }}

{{/* CEL: an update leaves these fields alone, given a list of paths such as metadata.?labels. */}}
{{- define "fission-tenancy.same" -}}
{{ range $i, $path := . }}{{ if $i }} && {{ end }}dyn(object).{{ $path }} == dyn(oldObject).{{ $path }}{{ end }}
{{- end }}

{{/* CEL: an update leaves a map alone but for some keys, given (list PATH TEST-OF-KEY-k). */}}
{{- define "fission-tenancy.sameBut" -}}
{{- $new := printf "dyn(object).%s.orValue({})" (first .) }}
{{- $old := printf "dyn(oldObject).%s.orValue({})" (first .) -}}
{{ $new }}.all(k, {{ last . }} || (k in {{ $old }} && {{ $new }}[k] == {{ $old }}[k])) && {{ $old }}.all(k, {{ last . }} || k in {{ $new }})
{{- end }}

{{/* CEL: an update leaves every finalizer alone but the one given. */}}
{{- define "fission-tenancy.sameFinalizersBut" -}}
object.metadata.?finalizers.orValue([]).filter(f, f != '{{ . }}') == oldObject.metadata.?finalizers.orValue([]).filter(f, f != '{{ . }}')
{{- end }}
