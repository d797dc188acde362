{{- /* docs/reference/security.md gives the reason for each right; a test keeps the two alike. */}}
{{- $bindings := include "fission-tenancy.bindings" . | fromYaml }}
{{- $roles := list }}
{{- $bindable := list }}
{{- range $bindings }}
{{- $roles = concat $roles .roles }}
{{- /* Taking a member out needs bind too. Only the admission policy can tell that from adding one. */}}
{{- if or .account $.Values.security.memberBindings $.Values.security.admissionPolicies }}
{{- $bindable = concat $bindable .roles }}
{{- end }}
{{- end }}
apiVersion: v1
kind: ServiceAccount
metadata:
  name: tenant-controller
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "fission-tenancy.labels" . | nindent 4 }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fission-tenancy-controller
  labels: {{- include "fission-tenancy.labels" . | nindent 4 }}
rules:
  # Tenants and their namespaces.
  - apiGroups: [tenancy.fission.io]
    resources: [tenantnamespaces]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [tenancy.fission.io]
    resources: [tenantnamespaces/status, tenantprofiles/status, tenantteams/status, tenantclaims/status]
    verbs: [patch]
  - apiGroups: [tenancy.fission.io]
    resources: [tenantprofiles, tenantteams]
    verbs: [get, list, watch]
  - apiGroups: [tenancy.fission.io]
    resources: [tenantclaims]
    verbs: [get, list, watch, patch]
  {{- if .Values.previews.enabled }}
  - apiGroups: [""]
    resources: [events]
    verbs: [get, create]
  {{- end }}
  - apiGroups: [""]
    resources: [namespaces]
    verbs: [get, list, watch, create, patch]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [list, watch]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [tenantclaims.tenancy.fission.io, tenantnamespaces.tenancy.fission.io, tenantprofiles.tenancy.fission.io]
    verbs: [get]
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames: [tenantclaims.tenancy.fission.io, tenantprofiles.tenancy.fission.io, tenantteams.tenancy.fission.io]
    verbs: [list, watch]

  # A tenant's objects. RBAC cannot limit create by name; the admission policies do.
  - apiGroups: [""]
    resources: [serviceaccounts, secrets, resourcequotas, limitranges]
    verbs: [create]
  - apiGroups: [""]
    resources: [serviceaccounts]
    resourceNames: [fission-fetcher, fission-builder]
    verbs: [get, list, watch, update, delete]
  - apiGroups: [""]
    resources: [serviceaccounts]
    resourceNames: [default]
    verbs: [get, list, watch, patch]
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [fission-internal-auth-keys, fission-tenancy-pull]
    verbs: [get, list, watch, update, delete]
  - apiGroups: [""]
    resources: [resourcequotas, limitranges]
    resourceNames: [fission-tenancy]
    verbs: [get, list, watch, update, delete]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    verbs: [create]
  - apiGroups: [networking.k8s.io]
    resources: [networkpolicies]
    resourceNames: [fission-tenancy, fission-tenancy-builders, fission-tenancy-functions]
    verbs: [get, list, watch, update, delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [rolebindings]
    verbs: [get, list, watch, create]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [rolebindings]
    resourceNames: {{ keys $bindings | sortAlpha | toJson }}
    verbs: [update, delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: {{ sortAlpha $roles | toJson }}
    verbs: [list, watch]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: {{ sortAlpha $bindable | toJson }}
    verbs: [bind]

  # Letting members upload archives.
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [rolebindings]
    resourceNames: {{ include "fission-tenancy.storageBindings" . }}
    verbs: [update, delete]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [clusterroles]
    resourceNames: [fission-tenancy-storage]
    verbs: [bind]

  # Copying shared Environments. The admission policies confine this to the copies.
  - apiGroups: [fission.io]
    resources: [environments]
    verbs: [get, create, patch, delete]
  - apiGroups: [fission.io]
    resources: [packages]
    verbs: [list, watch]

  # Judging whether Fission's pods would be admitted.
  - apiGroups: [""]
    resources: [resourcequotas, limitranges]
    verbs: [list, watch]

  # Finding out what Fission is installed.
  - apiGroups: [apiextensions.k8s.io]
    resources: [customresourcedefinitions]
    resourceNames:
      - environments.fission.io
      - fissiontenants.fission.io
      - functions.fission.io
      - httproutes.gateway.networking.k8s.io
      - httptriggers.fission.io
      - kuberneteswatchtriggers.fission.io
      - messagequeuetriggers.fission.io
      - packages.fission.io
      - scaledobjects.keda.sh
      - timetriggers.fission.io
    verbs: [list, watch]
  - apiGroups: [apps]
    resources: [daemonsets]
    verbs: [list, watch]
  - apiGroups: [rbac.authorization.k8s.io]
    resources: [roles]
    verbs: [get, list, watch]
  - apiGroups: [""]
    resources: [secrets]
    resourceNames: [{{ quote .Values.fission.masterSecret }}]
    verbs: [get, list, watch]

  # Seeing whether Fission has restarted since its master key changed.
  - apiGroups: [""]
    resources: [pods]
    verbs: [list, watch]

  # Telling what the boundary between tenants does not cover, and keeping each tenant's Ingresses its own.
  - apiGroups: [admissionregistration.k8s.io]
    resources: [validatingadmissionpolicies, validatingadmissionpolicybindings]
    resourceNames: [fission-tenancy-routes]
    verbs: [list, watch]
  - apiGroups: [fission.io]
    resources: [environments, messagequeuetriggers]
    verbs: [list, watch]
  - apiGroups: [networking.k8s.io]
    resources: [ingresses]
    verbs: [list, watch, patch]
  - apiGroups: [gateway.networking.k8s.io]
    resources: [httproutes]
    verbs: [list, watch, patch]

  # Starting and stopping Fission's service to a tenant.
  - apiGroups: [fission.io]
    resources: [fissiontenants]
    verbs: [get, list, watch, create, patch, delete]
  - apiGroups: [fission.io]
    resources: [functions, httptriggers, timetriggers, kuberneteswatchtriggers]
    verbs: [get, list, watch, patch]
  - apiGroups: [keda.sh]
    resources: [scaledobjects]
    verbs: [get, list, watch, patch]
  - apiGroups: [fission.io]
    resources: [workflowruns]
    verbs: [list]
  - apiGroups: [apps]
    resources: [deployments]
    verbs: [get, list, watch, patch, delete]
  - apiGroups: [""]
    resources: [pods, services]
    verbs: [list, watch, delete]
  - apiGroups: [autoscaling]
    resources: [horizontalpodautoscalers]
    verbs: [list, watch, delete]

  # Waiting for a restore, and deleting what it has brought back of Fission's workloads.
  - apiGroups: [velero.io]
    resources: [restores]
    verbs: [list]
  - apiGroups: [apps]
    resources: [replicasets]
    verbs: [list, watch, delete]
  - apiGroups: [discovery.k8s.io]
    resources: [endpointslices]
    verbs: [list, watch, delete]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: fission-tenancy-controller
  labels: {{- include "fission-tenancy.labels" . | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: ClusterRole
  name: fission-tenancy-controller
subjects:
  - kind: ServiceAccount
    name: tenant-controller
    namespace: {{ quote .Release.Namespace }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: fission-tenancy-leader-election
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "fission-tenancy.labels" . | nindent 4 }}
rules:
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    verbs: [create]
  - apiGroups: [coordination.k8s.io]
    resources: [leases]
    resourceNames: [tenant-controller]
    verbs: [get, update]
---
# RBAC cannot limit this to the Secrets that are labelled as shared.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: fission-tenancy-pull-secrets
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "fission-tenancy.labels" . | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [secrets]
    verbs: [list, watch]
---
# Events about cluster-scoped objects live in the namespace default.
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata:
  name: fission-tenancy-events
  namespace: default
  labels: {{- include "fission-tenancy.labels" . | nindent 4 }}
rules:
  - apiGroups: [""]
    resources: [events]
    verbs: [get, create]
{{- range $role, $namespace := dict "fission-tenancy-leader-election" .Release.Namespace "fission-tenancy-pull-secrets" .Release.Namespace "fission-tenancy-events" "default" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata:
  name: {{ $role }}
  namespace: {{ quote $namespace }}
  labels: {{- include "fission-tenancy.labels" $ | nindent 4 }}
roleRef:
  apiGroup: rbac.authorization.k8s.io
  kind: Role
  name: {{ $role }}
subjects:
  - kind: ServiceAccount
    name: tenant-controller
    namespace: {{ quote $.Release.Namespace }}
{{- end }}
