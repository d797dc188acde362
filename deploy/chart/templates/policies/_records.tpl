{{/* What may be written to namespaces and to their records. */}}

{{- define "fission-tenancy.policy.namespaces" }}
  resources:
    - apiGroups: [""]
      apiVersions: [v1]
      resources: [namespaces]
      operations: [CREATE, UPDATE]
  rules:
    {{- include "fission-tenancy.unprotected" (list . "object.metadata.name") }}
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

{{/* CEL: the record given belongs to enrollment, as marks.Enrolled has it. A plain record fails the first test. */}}
{{- define "fission-tenancy.enrolled" -}}
(dyn({{ . }}).metadata.?labels[?'tenancy.fission.io/source'].orValue('') in ['label', 'static'] &&
{{- "" }} !dyn({{ . }}).metadata.?annotations[?'kubectl.kubernetes.io/last-applied-configuration'].hasValue() &&
{{- "" }} !dyn({{ . }}).metadata.?managedFields.orValue([]).exists(e, e.operation == 'Apply' && e.?subresource.orValue('') == ''))
{{- end }}

{{- define "fission-tenancy.policy.records" }}
{{- $enrolled := include "fission-tenancy.enrolled" "oldObject == null ? object : oldObject" }}
  resources:
    - apiGroups: [tenancy.fission.io]
      apiVersions: [v1alpha1]
      resources: [tenantnamespaces]
      operations: [CREATE, UPDATE, DELETE]
  rules:
    # Clearing managedFields would give a declared record back to enrollment.
    - expression: >-
        {{ $enrolled }} || (request.operation == 'UPDATE' && !{{ include "fission-tenancy.enrolled" "object" }} &&
        {{ include "fission-tenancy.writesOnly" (dict "spec" "false" "metadata.labels" "false" "metadata.annotations" "false") }})
      message: the tenant controller may create, edit and delete only enrolled records
    - expression: >-
        !{{ $enrolled }} || object == null ||
        {{ include "fission-tenancy.writesOnly" (dict "spec" "k in ['state', 'namespacePolicy', 'removalStrategy']") }}
      message: the tenant controller may set only state, namespacePolicy and removalStrategy in a record's spec
    - expression: >-
        request.operation != 'UPDATE' || ({{ include "fission-tenancy.same" (list "metadata.?ownerReferences") }} &&
        {{ include "fission-tenancy.writesOnly" (dict "metadata.finalizers" "k == 'tenancy.fission.io/teardown'") }})
      message: the tenant controller may change neither a record's owners nor the finalizers of others
{{- end }}

{{- define "fission-tenancy.policy.reports" }}
  resources:
    - apiGroups: [tenancy.fission.io]
      apiVersions: [v1alpha1]
      resources: [tenantnamespaces/status]
      operations: [UPDATE]
  # A reporter is whoever may write a record's status but not the record itself.
  who: >-
    request.userInfo.username != '{{ include "fission-tenancy.account" . }}' &&
    !authorizer.group('tenancy.fission.io').resource('tenantnamespaces').name(request.name).check('patch').allowed()
  rules:
    - expression: >-
        {{ include "fission-tenancy.writesOnly" (dict "status" "k == 'reports'") }}
      message: a reporting process may write only status.reports
{{- end }}
