{{/* Rules and pieces of CEL that the admission policies share. */}}

{{/* The binding that enforces a policy, and then the policy up to its matchConstraints, given the end of its name. */}}
{{- define "fission-tenancy.enforcedPolicy" }}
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

{{- define "fission-tenancy.account" -}}
system:serviceaccount:{{ .Release.Namespace }}:tenant-controller
{{- end }}

{{/* CEL: the stored object bears one of the controller's marks. */}}
{{- define "fission-tenancy.marked" -}}
(oldObject.metadata.?labels[?'app.kubernetes.io/managed-by'].orValue('') == 'fission-tenancy' ||
{{- "" }} oldObject.metadata.?labels[?'tenancy.fission.io/tenant'].hasValue() ||
{{- "" }} oldObject.metadata.?annotations[?'tenancy.fission.io/tenant'].hasValue())
{{- end }}

{{/* CEL: the request updates the ServiceAccount default, which is not ours. Container functions pull their images with it. */}}
{{- define "fission-tenancy.updatesDefaultAccount" -}}
(request.operation == 'UPDATE' && request.kind.kind == 'ServiceAccount' && request.name == 'default')
{{- end }}

{{/* CEL: the request deletes an object of the controller's, takes subjects out of one of its RoleBindings, or takes back a pull Secret. */}}
{{- define "fission-tenancy.revokes" -}}
({{ include "fission-tenancy.updatesDefaultAccount" . }} ?
{{- "" }} dyn(object).?imagePullSecrets.orValue([]).all(s, s in dyn(oldObject).?imagePullSecrets.orValue([])) :
{{- "" }} oldObject != null && {{ include "fission-tenancy.marked" . }} && (object == null || (request.kind.kind == 'RoleBinding' &&
{{- "" }} dyn(object).?subjects.orValue([]).all(s, s in dyn(oldObject).?subjects.orValue([])))))
{{- end }}

{{/* CEL: the annotations of a namespace that, with the label tenancy.fission.io/tenant, say what its tenant is granted. */}}
{{- define "fission-tenancy.markAnnotations" -}}
['tenancy.fission.io/routes', 'tenancy.fission.io/stopped', 'tenancy.fission.io/pod-security']
{{- end }}

{{/* CEL: the request marks a tenant's namespace as stopped, or takes its marks off, and does nothing else. */}}
{{- define "fission-tenancy.stopsTenant" -}}
(request.kind.kind == 'Namespace' && oldObject != null && oldObject.metadata.?labels[?'tenancy.fission.io/tenant'].hasValue() &&
{{- "" }} (object.metadata.?annotations[?'tenancy.fission.io/stopped'].hasValue() || !object.metadata.?labels[?'tenancy.fission.io/tenant'].hasValue()) &&
{{- "" }} {{ include "fission-tenancy.writesOnly" (dict "metadata.labels" "k in ['tenancy.fission.io/tenant', 'tenancy.fission.io/team']"
  "metadata.annotations" (print "k in " (include "fission-tenancy.markAnnotations" .))) }})
{{- end }}

{{/*
The rule that keeps the controller out of protected namespaces, given (list $ NAMESPACE-EXPRESSION).
With (list $ "revocable" NAMESPACE-EXPRESSION) it may still revoke what it granted before the namespace was protected,
and with "stoppable" it may still stop the tenant.
*/}}
{{- define "fission-tenancy.unprotected" }}
{{- $chart := first . }}
{{- $patterns := list }}
{{- range concat (list "kube-*" $chart.Release.Namespace $chart.Values.fission.namespace) ($chart.Values.security.protectedNamespaces | default list) }}
{{- $patterns = append $patterns (regexQuoteMeta . | replace "\\*" ".*") }}
{{- end }}
    - expression: >-
        !{{ last . }}.matches({{ $patterns | uniq | sortAlpha | join "|" | printf "^(%s)$" | toJson }})
        {{- if has "revocable" (rest .) }} || {{ include "fission-tenancy.revokes" . }}{{ end }}
        {{- if has "stoppable" (rest .) }} || {{ include "fission-tenancy.stopsTenant" . }}{{ end }}
      message: the tenant controller may not write to a protected namespace (kube-*, Fission's, its own, or one in the chart value security.protectedNamespaces)
{{- end }}

{{/* The rule that leaves foreign objects alone. */}}
{{- define "fission-tenancy.owned" }}
    - expression: >-
        oldObject == null || {{ include "fission-tenancy.marked" . }} || {{ include "fission-tenancy.updatesDefaultAccount" . }} ||
        oldObject.metadata.?labels[?'app.kubernetes.io/managed-by'].orValue('') == 'fission-tenant-controller'
      message: the tenant controller may change or delete only objects that it, or Fission's tenant controller, made
{{- end }}

{{/* CEL: an update leaves these fields alone, given a list of paths such as metadata.?ownerReferences. */}}
{{- define "fission-tenancy.same" -}}
{{ range $i, $path := . }}{{ if $i }} && {{ end }}dyn(object).{{ $path }} == dyn(oldObject).{{ $path }}{{ end }}
{{- end }}
