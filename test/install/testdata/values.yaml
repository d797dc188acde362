# Far from the defaults, with text that YAML would misread if it were not quoted.
image:
  repository: registry.example.com:5000/tenant-controller
  digest: sha256:0000000000000000000000000000000000000000000000000000000000000000
imagePullSecrets: [{name: registry}]
fission: {namespace: "123", masterSecret: "no", required: true, acceptArchivePruning: true}
enrollment: {staticNamespaces: [team-a, "007"], removalStrategy: TrackOnly, removedRetention: 1h30m}
external: {components: [router, executor], removalTimeout: 1m}
controller:
  leaderElect: false
  workers: 4
  retryInterval: 5s
  resyncInterval: 2m
  kubeAPIQPS: 50.5
  kubeAPIBurst: 1000000
  logLevel: debug
  logFormat: console
  httpPort: 9090
  extraArgs: ["--static-namespaces=a, b"]
  extraEnv: [{name: GOMEMLIMIT, value: 400MiB}]
security: {protectedNamespaces: [foreign, "*-system"], memberBindings: false, allowedNamespacesOnly: true}
previews: {enabled: true}
replicas: 1
podDisruptionBudget: {enabled: false}
podAnnotations: {note: "a: b # c\n{{ d }}"}
podLabels: {team: "true", app.kubernetes.io/name: other}
runAsUser: null
priorityClassName: system-cluster-critical
tolerations: [{operator: Exists}]
affinity:
  nodeAffinity:
    requiredDuringSchedulingIgnoredDuringExecution:
      nodeSelectorTerms: [{matchExpressions: [{key: pool, operator: Exists}]}]
monitoring:
  serviceMonitor: {enabled: true, labels: {release: prometheus}}
  prometheusRule: {enabled: true}
  dashboard: {enabled: true}
