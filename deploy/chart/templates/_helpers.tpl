{{/* Names are fixed, not taken from the release: a cluster has one installation, and the controller binds roles by name. */}}

{{- define "fission-tenancy.labels" -}}
app.kubernetes.io/name: fission-tenancy
{{- end }}

{{- define "fission-tenancy.selectorLabels" -}}
app.kubernetes.io/name: fission-tenancy
app.kubernetes.io/component: controller
{{- end }}

{{/* The annotations of what must outlive an uninstall, by whichever tool. They also keep the object out of uninstall.yaml. */}}
{{- define "fission-tenancy.keep" -}}
helm.sh/resource-policy: keep
argocd.argoproj.io/sync-options: Prune=false,Delete=false
kustomize.toolkit.fluxcd.io/prune: disabled
{{- end }}

{{/* The head of a ClusterRole that outlives an uninstall, given the end of its name. */}}
{{- define "fission-tenancy.keptRole" }}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: fission-tenancy-{{ . }}
  labels: {{- include "fission-tenancy.labels" . | nindent 4 }}
  annotations: {{- include "fission-tenancy.keep" . | nindent 4 }}
{{- end }}

{{- define "fission-tenancy.image" -}}
{{- if .Values.image.digest -}}
{{ .Values.image.repository }}@{{ .Values.image.digest }}
{{- else -}}
{{ .Values.image.repository }}:{{ .Values.image.tag | default .Chart.AppVersion }}
{{- end }}
{{- end }}

{{/*
The RoleBindings that the controller makes in a tenant's namespace. RBAC and the
admission policy are both written from this table.
  roles:   the ClusterRoles that the binding may name
  account: its one subject, a ServiceAccount; without it, the subjects are the tenant's members
  home:    the namespace of that account, where it is not the tenant's
*/}}
{{- define "fission-tenancy.bindings" -}}
{{- $fission := quote .Values.fission.namespace -}}
fission-fetcher:
  roles: [fission-tenancy-fetcher, fission-fetcher-tenant-workload]
  account: fission-fetcher
fission-fetcher-websocket:
  roles: [fission-tenancy-fetcher-websocket, fission-fetcher-websocket-tenant-workload]
  account: fission-fetcher
fission-builder:
  roles: [fission-tenancy-builder, fission-builder-tenant-workload]
  account: fission-builder
fission-executor-workload:
  roles: [fission-tenancy-executor, fission-executor-tenant-workload]
  account: fission-executor
  home: {{ $fission }}
fission-buildermgr-workload:
  roles: [fission-tenancy-buildermgr, fission-buildermgr-tenant-workload]
  account: fission-buildermgr
  home: {{ $fission }}
fission-router-dataplane:
  roles: [fission-tenancy-router, fission-router-dataplane-tenant]
  account: fission-router
  home: {{ $fission }}
fission-tenancy-kubewatcher:
  roles: [fission-tenancy-kubewatcher]
  account: fission-kubewatcher
  home: {{ $fission }}
fission-tenancy-keda:
  roles: [fission-tenancy-keda]
  account: fission-keda
  home: {{ $fission }}
fission-tenancy-owner:
  roles: [fission-tenancy-owner]
fission-tenancy-developer:
  roles: [fission-tenancy-developer]
fission-tenancy-viewer:
  roles: [fission-tenancy-viewer]
{{- end }}

{{/* The RoleBindings in Fission's namespace by which members reach storagesvc, as internal/plan/storage.go names them. */}}
{{- define "fission-tenancy.storageBindings" -}}
[{{ range $i := until 8 }}{{ if $i }},{{ end }}"fission-tenancy-storage-{{ $i }}"{{ end }}]
{{- end }}
