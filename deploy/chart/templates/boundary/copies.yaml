{{- /* A copy of a shared Environment follows its source. An administrator may still write one, as a restore does. */}}
{{- if .Values.security.admissionPolicies }}
{{- $marked := include "fission-tenancy.marked" . }}
{{- include "fission-tenancy.enforcedPolicy" "copies" }}
  matchConstraints:
    namespaceSelector: {matchExpressions: [{key: tenancy.fission.io/tenant, operator: Exists}]}
    resourceRules:
      - {apiGroups: [fission.io], apiVersions: ["*"], resources: [environments], operations: [CREATE, UPDATE, DELETE]}
  variables:
    - name: isCopy
      expression: {{ printf "oldObject != null && %s" $marked | quote }}
    - name: allowed
      expression: {{ printf "has(namespaceObject.metadata.deletionTimestamp) || %s" (include "fission-tenancy.byAdministrator" .) | quote }}
  validations:
    - expression: "!variables.isCopy || variables.allowed"
      reason: Forbidden
      messageExpression: >-
        'Environment ' + oldObject.metadata.name + ' is a copy of one that the platform team shares, and follows that. ' +
        'Use it as it is, and take it out of your specs. For an Environment of your own, choose another name'
    - expression: {{ printf "object == null || variables.isCopy || !%s || variables.allowed" (replace "oldObject" "object" $marked) | quote }}
      reason: Forbidden
      message: tenancy.fission.io/tenant and app.kubernetes.io/managed-by=fission-tenancy mark the copies of shared Environments. Take them out of the labels and annotations
{{- end }}
