{{/* What may be written to namespaces, TenantNamespaces and TenantClaims. */}}

{{- define "fission-tenancy.policy.namespaces" }}
  resources:
    - apiGroups: [""]
      apiVersions: [v1]
      resources: [namespaces]
      operations: [CREATE, UPDATE]
  rules:
    {{- include "fission-tenancy.unprotected" (list . "stoppable" "object.metadata.name") }}
    # An owner that does not exist would have the garbage collector delete the namespace.
    - expression: >-
        oldObject == null || ({{ include "fission-tenancy.same" (list "metadata.?ownerReferences") }} &&
        {{ include "fission-tenancy.writesOnly" (dict "metadata.finalizers" "false") }})
      message: the tenant controller may change only the labels and annotations of a namespace
    - expression: >-
        {{ include "fission-tenancy.writesOnly" (dict "metadata.labels" "!(k in ['fission.io/managed', 'fission.io/enabled', 'tenancy.fission.io/profile'])") }}
      message: the tenant controller may not change the labels that enroll a namespace or pick its profile
    # This holds without security.allowedNamespacesOnly too, so that the label can be trusted once that is turned on.
    - expression: >-
        oldObject == null || {{ include "fission-tenancy.same" (list "metadata.?labels[?'tenancy.fission.io/allowed']") }}
      message: the tenant controller may set the label tenancy.fission.io/allowed only on a namespace that it creates
{{- end }}

{{/* CEL: the controller made the TenantNamespace and nobody has declared it, by the annotation or an apply. It takes (list $ EXPRESSION). */}}
{{- define "fission-tenancy.enrolled" -}}
(dyn({{ last . }}).metadata.?labels[?'tenancy.fission.io/source'].orValue('') in ['label', 'static'{{ if (first .).Values.previews.enabled }}, 'claim'{{ end }}] &&
{{- "" }} !dyn({{ last . }}).metadata.?annotations[?'kubectl.kubernetes.io/last-applied-configuration'].hasValue() &&
{{- "" }} [dyn({{ last . }}).metadata.?annotations[?'tenancy.fission.io/declared'].orValue('')].all(declared, declared != 'true' &&
{{- "" }} !dyn({{ last . }}).metadata.?managedFields.orValue([]).exists(e, e.operation == 'Apply' && e.?subresource.orValue('') == '' &&
{{- "" }} (declared == '' || 'f:spec' in e.?fieldsV1.orValue({})))))
{{- end }}

{{- define "fission-tenancy.policy.records" }}
{{- $enrolled := include "fission-tenancy.enrolled" (list . "oldObject == null ? object : oldObject") }}
{{- $newPreview := "(oldObject == null && object.metadata.labels['tenancy.fission.io/source'] == 'claim')" }}
  resources:
    - apiGroups: [tenancy.fission.io]
      apiVersions: [v1alpha1]
      resources: [tenantnamespaces]
      operations: [CREATE, UPDATE, DELETE]
  rules:
    # Clearing managedFields would give a declared TenantNamespace back to enrollment.
    - expression: >-
        {{ $enrolled }} || (request.operation == 'UPDATE' && !{{ include "fission-tenancy.enrolled" (list . "object") }} &&
        {{ include "fission-tenancy.writesOnly" (dict "spec" "false" "metadata.labels" "false"
          "metadata.annotations" "k == 'tenancy.fission.io/declared' && dyn(object).metadata.?annotations[?k].orValue('') == 'true'") }})
      message: the tenant controller may create, edit and delete only enrolled TenantNamespaces
    - expression: >-
        !{{ $enrolled }} || object == null ||
        {{ include "fission-tenancy.writesOnly" (dict "spec" (printf "k in ['state', 'namespacePolicy', 'removalStrategy'] || (k in ['team', 'profile'] && %s)" $newPreview)) }}
      message: the tenant controller may set only state, namespacePolicy and removalStrategy in a TenantNamespace's spec, and team and profile in a new preview's
    - expression: >-
        request.operation != 'UPDATE' || ({{ include "fission-tenancy.same" (list "metadata.?ownerReferences") }} &&
        {{ include "fission-tenancy.writesOnly" (dict "metadata.finalizers" "k == 'tenancy.fission.io/teardown'") }})
      message: the tenant controller may change neither a TenantNamespace's owners nor the finalizers of others
{{- end }}

{{- define "fission-tenancy.policy.claim-writes" }}
  resources:
    - apiGroups: [tenancy.fission.io]
      apiVersions: [v1alpha1]
      resources: [tenantclaims]
      operations: [UPDATE]
    {{- if .Values.previews.enabled }}
    - apiGroups: [""]
      apiVersions: [v1]
      resources: [events]
      operations: [CREATE]
    {{- end }}
  rules:
    - expression: >-
        request.operation != 'UPDATE' || ({{ include "fission-tenancy.same" (list "metadata.?ownerReferences") }} &&
        {{ include "fission-tenancy.writesOnly" (dict "spec" "false" "metadata.labels" "false" "metadata.annotations" "false"
          "metadata.finalizers" "k == 'tenancy.fission.io/preview'") }})
      message: the tenant controller may change only its own finalizer on a TenantClaim
    # Fission's executor acts on Events about pods.
    - expression: request.operation != 'CREATE' || request.namespace == 'default' || dyn(object).involvedObject.?kind.orValue('') == 'TenantClaim'
      message: the tenant controller may record only Events about TenantClaims outside the namespace default
{{- end }}

{{- define "fission-tenancy.policy.reports" }}
  resources:
    - apiGroups: [tenancy.fission.io]
      apiVersions: [v1alpha1]
      resources: [tenantnamespaces/status]
      operations: [UPDATE]
  # A reporter is whoever may write a TenantNamespace's status but not its spec.
  who: >-
    request.userInfo.username != '{{ include "fission-tenancy.account" . }}' &&
    !authorizer.group('tenancy.fission.io').resource('tenantnamespaces').name(request.name).check('patch').allowed()
  rules:
    - expression: >-
        {{ include "fission-tenancy.writesOnly" (dict "status" "k == 'reports'") }}
      message: a reporting process may write only status.reports
{{- end }}
