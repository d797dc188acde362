{{- $controller := .Values.controller }}
{{- if and (gt (int .Values.replicas) 1) (not $controller.leaderElect) }}
{{- fail "controller.leaderElect must be true when replicas is more than 1" }}
{{- end }}
{{- if and $controller.kubeAPIBurst (not $controller.kubeAPIQPS) }}
{{- fail "controller.kubeAPIBurst has no effect without controller.kubeAPIQPS" }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tenant-controller
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "fission-tenancy.selectorLabels" . | nindent 4 }}
spec:
  replicas: {{ int .Values.replicas }}
  selector:
    matchLabels: {{- include "fission-tenancy.selectorLabels" . | nindent 6 }}
  strategy:
    type: RollingUpdate
    {{- /* With no election, the old pod is stopped before the new one starts. */}}
    rollingUpdate:
      maxSurge: {{ ternary 1 0 $controller.leaderElect }}
      maxUnavailable: {{ ternary 0 1 $controller.leaderElect }}
  template:
    metadata:
      labels: {{- merge (include "fission-tenancy.selectorLabels" . | fromYaml) (.Values.podLabels | default dict) | toYaml | nindent 8 }}
      {{- with .Values.podAnnotations }}
      annotations: {{- toYaml . | nindent 8 }}
      {{- end }}
    spec:
      serviceAccountName: tenant-controller
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        {{- with .Values.runAsUser }}
        runAsUser: {{ int64 . }}
        {{- end }}
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: tenant-controller
          image: {{ include "fission-tenancy.image" . | quote }}
          imagePullPolicy: {{ .Values.image.pullPolicy }}
          args:
            - --namespace={{ .Release.Namespace }}
            - --http-address=:{{ int $controller.httpPort }}
            - --leader-elect={{ $controller.leaderElect }}
            - --fission-namespace={{ .Values.fission.namespace }}
            {{- with .Values.fission.routerURL }}
            - {{ print "--router-url=" . | quote }}
            {{- end }}
            - --require-fission={{ .Values.fission.required }}
            - --accept-archive-pruning={{ .Values.fission.acceptArchivePruning }}
            {{- if .Values.fission.acceptSharedKey }}
            - --accept-shared-key
            {{- end }}
            {{- with .Values.security.protectedNamespaces }}
            - --protected-namespaces={{ join "," . }}
            {{- end }}
            {{- if .Values.previews.enabled }}
            - --previews
            {{- end }}
            {{- if kindIs "slice" .Values.enrollment.staticNamespaces }}
            - --static-namespaces={{ join "," .Values.enrollment.staticNamespaces }}
            {{- end }}
            - --enrollment-removal-strategy={{ .Values.enrollment.removalStrategy }}
            - --removed-retention={{ .Values.enrollment.removedRetention }}
            {{- with .Values.external.components }}
            - --external-components={{ join "," . }}
            {{- end }}
            - --external-removal-timeout={{ .Values.external.removalTimeout }}
            - --workers={{ int $controller.workers }}
            - --retry-interval={{ $controller.retryInterval }}
            - --resync-interval={{ $controller.resyncInterval }}
            {{- with $controller.kubeAPIQPS }}
            - --kube-api-qps={{ . }}
            {{- end }}
            {{- with $controller.kubeAPIBurst }}
            - --kube-api-burst={{ int . }}
            {{- end }}
            - --log-level={{ $controller.logLevel }}
            - --log-format={{ $controller.logFormat }}
            {{- range $controller.extraArgs }}
            - {{ toJson . }}
            {{- end }}
          {{- /* The garbage collector works harder only near the pod's limit. */}}
          {{- $names := list }}
          {{- range $controller.extraEnv }}{{ $names = append $names .name }}{{ end }}
          env:
            {{- if not (has "GOMEMLIMIT" $names) }}
            - name: GOMEMLIMIT
              valueFrom:
                resourceFieldRef: {resource: limits.memory, divisor: "1"}
            {{- end }}
            {{- with $controller.extraEnv }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - name: http
              containerPort: {{ int $controller.httpPort }}
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 5
            timeoutSeconds: 5
          {{- with .Values.resources }}
          resources: {{- toYaml . | nindent 12 }}
          {{- end }}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
      {{- with .Values.imagePullSecrets }}
      imagePullSecrets: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.priorityClassName }}
      priorityClassName: {{ toJson . }}
      {{- end }}
      {{- with .Values.nodeSelector }}
      nodeSelector: {{- toYaml . | nindent 8 }}
      {{- end }}
      {{- with .Values.tolerations }}
      tolerations: {{- toYaml . | nindent 8 }}
      {{- end }}
      affinity:
        {{- with .Values.affinity }}
        {{- toYaml . | nindent 8 }}
        {{- else }}
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 100
              podAffinityTerm:
                topologyKey: kubernetes.io/hostname
                labelSelector:
                  matchLabels: {{- include "fission-tenancy.selectorLabels" . | nindent 20 }}
        {{- end }}
{{- if .Values.podDisruptionBudget.enabled }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: tenant-controller
  namespace: {{ quote .Release.Namespace }}
  labels: {{- include "fission-tenancy.selectorLabels" . | nindent 4 }}
spec:
  maxUnavailable: 1
  # A pod that is not ready never holds up a node drain.
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: {{- include "fission-tenancy.selectorLabels" . | nindent 6 }}
{{- end }}
