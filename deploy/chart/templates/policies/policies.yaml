{{- /*
Each policy is defined in this folder as its resources, its rules and, unless it is
the controller, who it holds for. No two share a resource, so a write meets one at most.

The rules are written twice. The API server converts the object anew for each stage
of a policy, so the match condition checks them all at once, and a good write ends
there. The validations run only for a bad write, to say which rule it broke.
*/}}
{{- if .Values.security.admissionPolicies }}
{{- $controller := printf "request.userInfo.username == '%s'" (include "fission-tenancy.account" .) }}
{{- range $name := list "objects" "bindings" "environments" "namespaces" "records" "claim-writes" "reports" "workloads" "fission" "ingress-notes" }}
{{- $policy := include (print "fission-tenancy.policy." $name) $ | fromYaml }}
{{- with $policy.Error }}{{ fail (printf "policy %s: %s" $name .) }}{{ end }}
{{- $checks := list }}
{{- range $policy.rules }}
{{- $checks = append $checks (printf "(%s)" .expression) }}
{{- end }}
{{- include "fission-tenancy.enforcedPolicy" $name }}
  matchConstraints:
    resourceRules: {{- toYaml $policy.resources | nindent 6 }}
  matchConditions:
    - name: breaks-a-rule
      expression: >-
        {{ $policy.who | default $controller }} && !({{ join " && " $checks }})
  validations:
    {{- range $policy.rules }}
    - expression: >-
        {{ .expression }}
      message: {{ quote .message }}
      reason: Forbidden
    {{- end }}
{{- end }}
{{- end }}
