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
  # To tell the deletion of the CRD from that of a TenantNamespace.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [tenantnamespaces.tenancy.fission.io]
    verbs: [get]
