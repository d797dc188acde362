{{- /* The schema cannot refuse a delete. This is part of the API, so security.admissionPolicies does not turn it off. */ -}}
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: fission-tenancy-deletion-protection
  labels: {{- include "fission-tenancy.labels" . | nindent 4 }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
      - apiGroups: [tenancy.fission.io]
        apiVersions: [v1alpha1]
        resources: [tenantnamespaces]
        operations: [DELETE]
  validations:
    - expression: "!oldObject.?spec.?deletionProtection.orValue(false)"
      reason: Forbidden
      message: the tenant has deletionProtection; to lift it, set spec.deletionProtection to false
      messageExpression: >-
        'tenant ' + oldObject.metadata.name + ' has deletionProtection; to lift it, run: kubectl patch tns ' +
        oldObject.metadata.name + ' --type=merge -p \'{"spec":{"deletionProtection":false}}\''
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: fission-tenancy-deletion-protection
  labels: {{- include "fission-tenancy.labels" . | nindent 4 }}
spec:
  policyName: fission-tenancy-deletion-protection
  validationActions: [Deny]
