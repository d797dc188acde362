{{/* Rules and pieces of CEL that the admission policies share. */}}

{{- define "fission-tenancy.account" -}}
system:serviceaccount:{{ .Release.Namespace }}:tenant-controller
{{- end }}

{{/*
The rule that keeps the controller out of protected namespaces, given (list $ NAMESPACE-EXPRESSION).
With (list $ "revocable" NAMESPACE-EXPRESSION) it may still delete what it made before the namespace was protected.
*/}}
{{- define "fission-tenancy.unprotected" }}
{{- $chart := first . }}
{{- $names := concat (list $chart.Release.Namespace $chart.Values.fission.namespace) ($chart.Values.security.protectedNamespaces | default list) }}
    - expression: >-
        !{{ last . }}.startsWith('kube-') && !({{ last . }} in {{ $names | uniq | sortAlpha | toJson }})
        {{- if has "revocable" (rest .) }} || (request.operation == 'DELETE' && (
        oldObject.metadata.?labels[?'app.kubernetes.io/managed-by'].orValue('') == 'fission-tenancy' ||
        oldObject.metadata.?labels[?'tenancy.fission.io/tenant'].hasValue() ||
        oldObject.metadata.?annotations[?'tenancy.fission.io/tenant'].hasValue()))
        {{- end }}
      message: the tenant controller may not write to a protected namespace (kube-*, Fission's, its own, or one in the chart value security.protectedNamespaces)
{{- end }}

{{/* The rule that leaves foreign objects alone. */}}
{{- define "fission-tenancy.owned" }}
    - expression: >-
        oldObject == null ||
        oldObject.metadata.?labels[?'app.kubernetes.io/managed-by'].orValue('') in ['fission-tenancy', 'fission-tenant-controller'] ||
        oldObject.metadata.?labels[?'tenancy.fission.io/tenant'].hasValue() ||
        oldObject.metadata.?annotations[?'tenancy.fission.io/tenant'].hasValue()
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
