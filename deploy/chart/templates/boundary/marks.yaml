{{- /*
Only the controller changes the marks of a namespace. An administrator may create a namespace
that has them, since a restore does, and the controller then settles any routes that overlap.
*/}}
{{- if .Values.security.admissionPolicies }}
{{- include "fission-tenancy.enforcedPolicy" "marks" }}
  matchConstraints:
    resourceRules:
      # A write to either subresource can change labels and annotations too.
      - {apiGroups: [""], apiVersions: [v1], resources: [namespaces, namespaces/status, namespaces/finalize], operations: [CREATE, UPDATE]}
  matchConditions:
    - name: changes-a-mark
      expression: >-
        [oldObject == null ? dyn({}) : dyn(oldObject).metadata].exists(was,
        dyn(object).metadata.?labels[?'tenancy.fission.io/tenant'] != was.?labels[?'tenancy.fission.io/tenant'] ||
        {{ include "fission-tenancy.markAnnotations" . }}.exists(key, dyn(object).metadata.?annotations[?key] != was.?annotations[?key]))
  validations:
    - expression: >-
        oldObject == null ? {{ include "fission-tenancy.byAdministrator" . }} : {{ include "fission-tenancy.byController" . }}
      reason: Forbidden
      message: >-
        only the tenant controller may change a namespace's label tenancy.fission.io/tenant and its annotations tenancy.fission.io/routes,
        /stopped and /pod-security, which say what the tenant is granted. Edit its TenantNamespace, and leave these as they are
{{- end }}
