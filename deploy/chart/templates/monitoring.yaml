{{- $labels := include "fission-tenancy.selectorLabels" . | fromYaml }}
apiVersion: v1
kind: Service
metadata:
  name: tenant-controller
  namespace: {{ quote .Release.Namespace }}
  labels: {{- toYaml $labels | nindent 4 }}
spec:
  selector: {{- toYaml $labels | nindent 4 }}
  # The metrics of a replica that is not ready are the ones most wanted.
  publishNotReadyAddresses: true
  ports:
    - name: metrics
      port: 8080
      targetPort: http
{{- with .Values.monitoring.serviceMonitor }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  name: fission-tenancy
  namespace: {{ quote $.Release.Namespace }}
  labels: {{- merge dict (.labels | default dict) $labels | toYaml | nindent 4 }}
spec:
  selector:
    matchLabels: {{- toYaml $labels | nindent 6 }}
  endpoints:
    - port: metrics
      {{- with .interval }}
      interval: {{ . }}
      {{- end }}
{{- end }}
{{- end }}
{{- with .Values.monitoring.prometheusRule }}
{{- if .enabled }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: fission-tenancy
  namespace: {{ quote $.Release.Namespace }}
  labels: {{- merge dict (.labels | default dict) $labels | toYaml | nindent 4 }}
spec: {{- $.Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
{{- end }}
{{- with .Values.monitoring.dashboard }}
{{- if .enabled }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: fission-tenancy-dashboard
  namespace: {{ quote $.Release.Namespace }}
  labels: {{- merge dict (.labels | default dict) $labels | toYaml | nindent 4 }}
data:
  fission-tenancy.json: {{ $.Files.Get "files/dashboard.json" | toJson }}
{{- end }}
{{- end }}
