{{- /* What may be written to namespaces and to their records. */}}
{{- if .Values.security.admissionPolicies }}
{{- include "fission-tenancy.policy" "namespaces" }}
  matchConstraints:
    resourceRules:
      - apiGroups: [""]
        apiVersions: [v1]
        resources: [namespaces]
        operations: [CREATE, UPDATE]
  {{- include "fission-tenancy.onlyController" . }}
  validations:
    {{- include "fission-tenancy.unprotected" (list . "object.metadata.name") }}
    # An owner that does not exist would have the garbage collector delete the namespace.
    - expression: >-
        oldObject == null || ({{ include "fission-tenancy.same" (list "metadata.?ownerReferences" "metadata.?finalizers") }})
      reason: Forbidden
      message: the tenant controller may change only the labels and annotations of a namespace
    - expression: >-
        ['fission.io/managed', 'fission.io/enabled'].all(k, object.metadata.?labels[?k].orValue('') ==
        (oldObject == null ? '' : oldObject.metadata.?labels[?k].orValue('')))
      reason: Forbidden
      message: the tenant controller may not change the labels that enroll a namespace

{{- $enrollmentField := "k in ['state', 'namespacePolicy', 'removalStrategy', 'profile']" }}
{{- include "fission-tenancy.policy" "records" }}
  matchConstraints:
    resourceRules:
      - apiGroups: [tenancy.fission.io]
        apiVersions: [v1alpha1]
        resources: [tenantnamespaces]
        operations: [CREATE, UPDATE, DELETE]
  {{- include "fission-tenancy.onlyController" . }}
  variables:
    - name: enrolled
      expression: >-
        (oldObject == null ? object : oldObject).metadata.?labels[?'tenancy.fission.io/source'].hasValue()
  validations:
    - expression: >-
        variables.enrolled || (request.operation == 'UPDATE' &&
        {{ include "fission-tenancy.same" (list "?spec" "metadata.?labels" "metadata.?annotations") }})
      reason: Forbidden
      message: the tenant controller may create, edit and delete only enrolled records
    - expression: >-
        !variables.enrolled || object == null || (oldObject == null ? dyn(object).spec.all(k, {{ $enrollmentField }}) :
        {{ include "fission-tenancy.sameBut" (list "?spec" $enrollmentField) }})
      reason: Forbidden
      message: the tenant controller may set only state, namespacePolicy, removalStrategy and profile in a record's spec
    - expression: >-
        request.operation != 'UPDATE' || ({{ include "fission-tenancy.same" (list "metadata.?ownerReferences") }} &&
        {{ include "fission-tenancy.sameFinalizersBut" "tenancy.fission.io/teardown" }})
      reason: Forbidden
      message: the tenant controller may change neither a record's owners nor the finalizers of others

{{- include "fission-tenancy.policy" "reports" }}
  matchConstraints:
    resourceRules:
      - apiGroups: [tenancy.fission.io]
        apiVersions: [v1alpha1]
        resources: [tenantnamespaces/status]
        operations: [UPDATE]
  # A reporter is whoever may write a record's status but not the record itself.
  matchConditions:
    - name: reporter
      expression: >-
        request.userInfo.username != '{{ include "fission-tenancy.account" . }}' &&
        !authorizer.group('tenancy.fission.io').resource('tenantnamespaces').name(request.name).check('patch').allowed()
  validations:
    - expression: >-
        {{ include "fission-tenancy.sameBut" (list "?status" "k == 'reports'") }}
      reason: Forbidden
      message: a reporting process may write only status.reports
{{- end }}
