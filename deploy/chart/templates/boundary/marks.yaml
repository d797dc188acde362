{{- /*
Only the controller changes the marks of a namespace, and the annotation in which it notes how to undo the guardrails' edits.
Whoever else could write that annotation would decide which labels the controller puts back.
An administrator may create an object that has them, since a restore does, and the controller then settles any routes that overlap.
*/}}
{{- if .Values.security.admissionPolicies }}
{{- $allowed := printf "oldObject == null ? %s : %s" (include "fission-tenancy.byAdministrator" .) (include "fission-tenancy.byController" .) }}
{{- include "fission-tenancy.enforcedPolicy" "marks" }}
  matchConstraints:
    resourceRules:
      # A write to either subresource can change labels and annotations too.
      - {apiGroups: [""], apiVersions: [v1], resources: [namespaces, namespaces/status, namespaces/finalize], operations: [CREATE, UPDATE]}
      - {apiGroups: [""], apiVersions: [v1], resources: [serviceaccounts], resourceNames: [fission-fetcher, fission-builder], operations: [CREATE, UPDATE]}
  variables:
    - name: now
      expression: dyn(object).metadata
    - name: was
      expression: "oldObject == null ? dyn({}) : dyn(oldObject).metadata"
    - name: changesAMark
      expression: >-
        request.resource.resource == 'namespaces' && (
        ['tenancy.fission.io/tenant', 'tenancy.fission.io/team'].exists(key, variables.now.?labels[?key] != variables.was.?labels[?key]) ||
        {{ include "fission-tenancy.markAnnotations" . }}.exists(key, variables.now.?annotations[?key] != variables.was.?annotations[?key]))
    - name: allowed
      expression: {{ $allowed | quote }}
  validations:
    - expression: "!variables.changesAMark || variables.allowed"
      reason: Forbidden
      message: >-
        only the tenant controller may change a namespace's labels tenancy.fission.io/tenant and /team, and its annotations tenancy.fission.io/routes,
        /stopped and /pod-security, which say what the tenant is granted. Edit its TenantNamespace, and leave these as they are
    - expression: >-
        variables.now.?annotations[?'tenancy.fission.io/guardrails'] == variables.was.?annotations[?'tenancy.fission.io/guardrails'] || variables.allowed
      reason: Forbidden
      message: >-
        only the tenant controller may change the annotation tenancy.fission.io/guardrails, which says how to undo the guardrails' edits.
        Edit the TenantNamespace or its profile, and leave the annotation as it is
{{- end }}
