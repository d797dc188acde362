{{- /*
What a tenant's members may do in its namespace; each role includes the one before.
None may write pods, workloads, ServiceAccounts or RBAC, exec into a pod or ask for
a token: each of those leads to the rights of any account in the namespace.
Fission's resources are listed by name, so that a kind added later is not granted unread.
*/}}
{{- $resources := list "canaryconfigs" "environments" "functionaliases" "functions" "functionversions" "httptriggers" "kuberneteswatchtriggers" "messagequeuetriggers" "packages" "timetriggers" "workflowruns" "workflows" | toJson }}
{{- range $role := list "viewer" "developer" "owner" }}
{{- include "fission-tenancy.keptRole" $role }}
rules:
  - {apiGroups: [fission.io], resources: {{ $resources }}, verbs: [get, list, watch]}
  - {apiGroups: [tenancy.fission.io], resources: [tenantclaims], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [pods/log], verbs: [get]}
  # Granted by a RoleBinding, this covers the tenant's own namespace alone.
  - {apiGroups: [""], resources: [namespaces], verbs: [get]}
  # Finding a function's pods, and seeing why one was refused.
  - {apiGroups: [""], resources: [pods, events, resourcequotas, limitranges], verbs: [get, list, watch]}
  {{- if ne $role "viewer" }}
  - {apiGroups: [fission.io], resources: {{ $resources }}, verbs: [create, update, patch, delete, deletecollection]}
  - {apiGroups: [tenancy.fission.io], resources: [tenantclaims], verbs: [create, update, patch, delete, deletecollection]}
  # The CLI starts a rebuild, and restarts a canary, by writing the status.
  - {apiGroups: [fission.io], resources: [packages/status, canaryconfigs/status], verbs: [get, update, patch]}
  # The CLI reads those that a function names, and fails if it may not.
  - {apiGroups: [""], resources: [secrets, configmaps], verbs: [get]}
  {{- end }}
  {{- if eq $role "owner" }}
  - {apiGroups: [""], resources: [secrets, configmaps], verbs: [list, watch, create, update, patch, delete, deletecollection]}
  {{- end }}
{{- end }}
---
# The controller binds Owners and Developers to this in Fission's namespace, for as long as storagesvc checks signatures.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fission-tenancy-storage
  labels: {{- include "fission-tenancy.labels" . | nindent 4 }}
rules:
  - {apiGroups: [""], resources: [services/proxy], resourceNames: ["storagesvc:80"], verbs: [get, create, delete]}
