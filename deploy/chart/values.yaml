image:
  # Registry and path, with no tag. The chart of a release names its image here. From source, `make deploy` pushes one and sets this.
  repository: registry.invalid/tenant-controller
  # Empty means the chart's appVersion.
  tag: ""
  # Pins the image, such as sha256:...; it wins over the tag.
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

crds:
  # False where the CRDs are managed apart: apply crds/ before each install and upgrade.
  install: true

fission:
  # Where Fission is installed, now or later.
  namespace: fission
  # Fission's master Secret: the only Secret that the controller may read and did not make.
  masterSecret: fission-internal-auth
  # Where callers reach Fission's router, such as https://functions.example.com. It begins status.url
  # of tenants that have no host, and gives the scheme of the others. Empty means the router's Service.
  routerURL: ""
  # Keep tenants Pending while no Fission is installed.
  required: false
  # Onboard tenants even where Fission's pruner would delete their archives.
  acceptArchivePruning: false
  # Give Owners and Developers access even where Fission shares its master key with tenants, as
  # in static mode, or has none. They can then pass for Fission toward every tenant.
  acceptSharedKey: false

enrollment:
  # Namespaces enrolled without a label. Null offboards nobody; [] offboards
  # every tenant that an earlier list enrolled.
  staticNamespaces: null
  # DispatchRemove or TrackOnly, for enrolled TenantNamespaces.
  removalStrategy: DispatchRemove
  # How long an enrolled TenantNamespace stays once it is Removed.
  removedRetention: 24h

previews:
  # Serve TenantClaims. The controller may then delete the namespaces that it made for them.
  enabled: false

external:
  # Components (executor, router, buildermgr) whose reports a tenant waits for.
  components: []
  # How long a removal waits for those reports.
  removalTimeout: 30s

controller:
  # Must stay true with more than one replica.
  leaderElect: true
  workers: 8
  retryInterval: 30s
  resyncInterval: 60s
  # Requests per second to the API server. 0 leaves the pace to the server.
  kubeAPIQPS: 0
  # Requests allowed at once above that rate. 0 keeps the program's default.
  kubeAPIBurst: 0
  # debug, info, warn or error.
  logLevel: info
  # json or console.
  logFormat: json
  # Serves /healthz, /readyz and /metrics.
  httpPort: 8080
  extraArgs: []
  extraEnv: []

security:
  # Keep tenants from each other, and confine the controller's account and those
  # of reporting processes, with ValidatingAdmissionPolicies.
  admissionPolicies: true
  # More annotations that an HTTPTrigger may put on its Ingress or HTTPRoute, with any value,
  # as keys or patterns such as alb.ingress.kubernetes.io/healthcheck-*.
  ingressAnnotations: []
  # Let the controller act only in namespaces that it made, or that are labelled
  # tenancy.fission.io/allowed=true. Recommended; label existing tenants first.
  allowedNamespacesOnly: false
  # More namespaces that are never tenants, as names or patterns such as openshift-*.
  # kube-*, Fission's and the controller's own are always among them.
  protectedNamespaces: []
  # Let the controller give access to spec.members. This is its widest right.
  # Without it, it can still take access away.
  memberBindings: true

replicas: 2
podDisruptionBudget:
  enabled: true
resources:
  requests:
    cpu: 50m
    memory: 128Mi
  limits:
    memory: 1Gi
podAnnotations: {}
podLabels: {}
# Null runs the pod as the image's user, 65532, or as the one that a platform such as OpenShift picks.
runAsUser: null
priorityClassName: ""
nodeSelector:
  kubernetes.io/os: linux
tolerations: []
# Empty prefers to keep the replicas on different nodes.
affinity: {}

monitoring:
  # These two need the CRDs of the Prometheus Operator.
  serviceMonitor:
    enabled: false
    interval: 30s
    labels: {}
  prometheusRule:
    enabled: false
    labels: {}
  # A ConfigMap for the dashboard sidecar of Grafana's chart.
  dashboard:
    enabled: false
    labels:
      grafana_dashboard: "1"
