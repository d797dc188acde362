# The chart's values at the release.
image:
  repository: registry.invalid/tenant-controller
  tag: ""
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []
fission:
  namespace: fission
  masterSecret: fission-internal-auth
  required: false
  acceptArchivePruning: false
enrollment:
  staticNamespaces: null
  removalStrategy: DispatchRemove
  removedRetention: 24h
external:
  components: []
  removalTimeout: 30s
controller:
  leaderElect: true
  workers: 8
  retryInterval: 30s
  resyncInterval: 60s
  kubeAPIQPS: 0
  kubeAPIBurst: 0
  logLevel: info
  logFormat: json
  httpPort: 8080
  extraArgs: []
  extraEnv: []
security:
  admissionPolicies: true
  protectedNamespaces: []
  memberBindings: true
replicas: 2
podDisruptionBudget:
  enabled: true
resources:
  requests:
    cpu: 50m
    memory: 64Mi
  limits:
    memory: 512Mi
podAnnotations: {}
podLabels: {}
runAsUser: 65532
priorityClassName: ""
nodeSelector:
  kubernetes.io/os: linux
tolerations: []
affinity: {}
monitoring:
  serviceMonitor:
    enabled: false
    interval: 30s
    labels: {}
  prometheusRule:
    enabled: false
    labels: {}
  dashboard:
    enabled: false
    labels:
      grafana_dashboard: "1"
