{{- /* For a process that embeds the library. It goes on following tenants after an uninstall. */}}
{{- include "fission-tenancy.keptRole" "reporter" }}
rules:
  - apiGroups: [tenancy.fission.io]
    resources: [tenantnamespaces]
    verbs: [get, list, watch]
  - apiGroups: [tenancy.fission.io]
    resources: [tenantnamespaces/status]
    verbs: [patch]
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch]
