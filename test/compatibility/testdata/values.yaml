# The chart's values at release 2c18efb.
image:
  repository: registry.invalid/tenant-controller
  tag: ""
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []
crds:
  install: true
fission:
  namespace: fission
  masterSecret: fission-internal-auth
  required: false
  acceptArchivePruning: false
enrollment:
  staticNamespaces: null
  removalStrategy: DispatchRemove
  removedRetention: 24h
previews:
  enabled: false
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
  allowedNamespacesOnly: false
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
    memory: 1Gi
podAnnotations: {}
podLabels: {}
runAsUser: null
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
