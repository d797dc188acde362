{{- /*
These keep the controller to namespaces labelled tenancy.fission.io/allowed=true. It sets that label
on those that it creates, and the policy on namespaces stops it from setting it on any other.
*/}}
{{- if .Values.security.allowedNamespacesOnly }}
{{- if not .Values.security.admissionPolicies }}
{{- fail "security.allowedNamespacesOnly has no effect without security.admissionPolicies" }}
{{- end }}
{{- $notAllowed := "{matchExpressions: [{key: tenancy.fission.io/allowed, operator: NotIn, values: ['true']}]}" }}
{{- $grants := printf "request.userInfo.username == '%s' && !%s" (include "fission-tenancy.account" .) (include "fission-tenancy.revokes" .) }}
{{- $refusal := "'the tenant controller may act only in namespaces that it made or that an administrator allowed; run: kubectl label namespace ' + %s + ' tenancy.fission.io/allowed=true --overwrite'" }}
{{- include "fission-tenancy.enforcedPolicy" "allowed-namespaces" }}
  matchConstraints:
    namespaceSelector: {{ $notAllowed }}
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], resources: [namespaces], operations: [UPDATE]}
      {{- range $name := list "objects" "bindings" "environments" "workloads" "fission" }}
      {{- range (include (print "fission-tenancy.policy." $name) $ | fromYaml).resources }}
      - {{ set . "scope" "Namespaced" | toJson }}
      {{- end }}
      {{- end }}
  matchConditions:
    - name: does-more-than-revoke
      expression: {{ printf "%s && !%s && !(request.kind.kind == 'RoleBinding' && request.namespace == '%s')" $grants (include "fission-tenancy.stopsTenant" .) .Values.fission.namespace | quote }}
  validations:
    - expression: "false"
      reason: Forbidden
      messageExpression: {{ printf $refusal "(request.kind.kind == 'Namespace' ? request.name : request.namespace)" | quote }}
---
# A FissionTenant is cluster-scoped, so no selector sees its namespace. It is
# compared instead with each namespace that is not allowed, as a parameter.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fission-tenancy-allowed-fissiontenants
  labels: {{- include "fission-tenancy.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  paramKind: {apiVersion: v1, kind: Namespace}
  matchConstraints:
    resourceRules:
      - {apiGroups: [fission.io], apiVersions: ["*"], resources: [fissiontenants], operations: [CREATE, UPDATE, DELETE]}
  matchConditions:
    - name: does-more-than-revoke
      expression: {{ printf "dyn(object == null ? oldObject : object).?spec.?namespace.orValue('') == params.metadata.name && %s" $grants | quote }}
  validations:
    - expression: "false"
      reason: Forbidden
      messageExpression: {{ printf $refusal "params.metadata.name" | quote }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: fission-tenancy-allowed-fissiontenants
  labels: {{- include "fission-tenancy.labels" . | nindent 4 }}
spec:
  policyName: fission-tenancy-allowed-fissiontenants
  paramRef:
    selector: {{ $notAllowed }}
    parameterNotFoundAction: Allow
  validationActions: [Deny]
{{- end }}
