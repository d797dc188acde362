# Argo CD installs Fission and the controller, and keeps the tenants and one tenant's functions as Git has them.
# Set each repoURL and path to yours. Fission's CRDs are not in its chart, so they must be there first.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: fission
  namespace: argocd
spec:
  project: default
  destination: {server: https://kubernetes.default.svc, namespace: fission}
  source:
    repoURL: https://fission.github.io/fission-charts
    chart: fission-all
    targetRevision: 1.27.0
    helm:
      # These are the values of ../fission-values.yaml.
      valuesObject:
        tenancy: {mode: cluster}
        tenantController: {replicas: 0, seedExistingNamespaces: false}
        storagesvc: {archivePruner: {enabled: false}}
        executor: {objectReaperInterval: 120}
  # Each rendering of the chart makes up a new master key and new certificates. These rules keep the first ones.
  ignoreDifferences:
    - {kind: Secret, name: fission-internal-auth, jsonPointers: [/data/secret]}
    - {kind: Secret, name: fission-webhook-certs, jsonPointers: [/data]}
    - {group: admissionregistration.k8s.io, kind: "*", jqPathExpressions: [".webhooks[]?.clientConfig.caBundle"]}
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    syncOptions: [CreateNamespace=true, RespectIgnoreDifferences=true]
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: fission-tenancy
  namespace: argocd
spec:
  project: default
  destination: {server: https://kubernetes.default.svc, namespace: fission-tenancy}
  source: {repoURL: https://git.example.com/platform.git, path: fission-tenancy/chart}
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    syncOptions: [CreateNamespace=true]
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: tenants
  namespace: argocd
spec:
  project: default
  destination: {server: https://kubernetes.default.svc}
  source: {repoURL: https://git.example.com/platform.git, path: tenants}
  syncPolicy:
    automated: {prune: true, selfHeal: true}
---
# Each tenant has an Application of its own, because a suspended tenant refuses its triggers, and that fails the sync.
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: team-a
  namespace: argocd
spec:
  project: default
  destination: {server: https://kubernetes.default.svc, namespace: team-a}
  source: {repoURL: https://git.example.com/platform.git, path: functions/team-a}
  syncPolicy:
    automated: {prune: true, selfHeal: true}
    # It tries again until the tenant is onboarded, or resumed.
    retry: {limit: -1, refresh: true, backoff: {duration: 5s, factor: 2, maxDuration: 1m}}
