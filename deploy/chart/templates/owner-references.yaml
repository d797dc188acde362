{{- /*
Fission's workloads block the deletion of their owners. Where the API server runs
OwnerReferencesPermissionEnforcement, as on OpenShift, that takes update on the owner's finalizers,
which Fission's own roles lack. A CRD serves no such subresource, so the right allows nothing but that
flag on objects that the account may create anyway. One binding therefore serves every tenant in every mode.
*/}}
{{- include "fission-tenancy.keptRole" "owner-references" }}
rules:
  - {apiGroups: [fission.io], resources: [environments/finalizers, functions/finalizers, messagequeuetriggers/finalizers], verbs: [update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: fission-tenancy-owner-references
  {{- /* It stays with the tenants' access. Bindings that have the chart's label are the controller's, and go with it. */}}
  annotations: {{- include "fission-tenancy.keep" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: fission-tenancy-owner-references
subjects:
  {{- range list "fission-executor" "fission-buildermgr" "fission-keda" }}
  - {kind: ServiceAccount, name: {{ . }}, namespace: {{ quote $.Values.fission.namespace }}}
  {{- end }}
