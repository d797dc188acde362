# What the tests of the admission policies try their writes on.
apiVersion: v1
kind: Namespace
metadata: {name: fission}
---
apiVersion: v1
kind: Namespace
metadata: {name: empty}
---
apiVersion: v1
kind: Namespace
metadata: {name: foreign}
---
apiVersion: v1
kind: Namespace
metadata: {name: team, labels: {fission.io/managed: "true"}}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: default, namespace: team}
imagePullSecrets: [{name: theirs}]
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: default, namespace: kube-system}
imagePullSecrets: [{name: fission-tenancy-pull}]
---
# Objects of ours, each with another single mark.
apiVersion: v1
kind: ServiceAccount
metadata: {name: fission-fetcher, namespace: team, labels: {app.kubernetes.io/managed-by: fission-tenancy}}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: fission-builder, namespace: team, labels: {tenancy.fission.io/tenant: team}}
---
apiVersion: v1
kind: ResourceQuota
metadata: {name: fission-tenancy, namespace: team, annotations: {tenancy.fission.io/tenant: team}}
---
apiVersion: v1
kind: Secret
metadata: {name: fission-internal-auth-keys, namespace: team, labels: {app.kubernetes.io/managed-by: fission-tenant-controller}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: fission-fetcher, namespace: team, labels: {app.kubernetes.io/managed-by: fission-tenancy}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: fission-tenancy-fetcher}
subjects: [{kind: ServiceAccount, name: fission-fetcher}]
---
# What we made in a namespace that was protected later.
apiVersion: v1
kind: ServiceAccount
metadata: {name: fission-builder, namespace: kube-system, labels: {tenancy.fission.io/tenant: kube-system}}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: fission-tenancy-owner, namespace: kube-system, labels: {app.kubernetes.io/managed-by: fission-tenancy}}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: fission-tenancy-owner}
---
apiVersion: fission.io/v1
kind: FissionTenant
metadata: {name: protected, annotations: {tenancy.fission.io/tenant: kube-system}}
spec: {namespace: kube-system}
---
# Somebody else's objects under our names.
apiVersion: v1
kind: ServiceAccount
metadata: {name: fission-fetcher, namespace: foreign}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: fission-fetcher, namespace: foreign}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: fission-tenancy-fetcher}
subjects: [{kind: ServiceAccount, name: fission-fetcher}]
---
# Records.
apiVersion: tenancy.fission.io/v1alpha1
kind: TenantNamespace
metadata: {name: declared, finalizers: [example.com/hold]}
---
apiVersion: tenancy.fission.io/v1alpha1
kind: TenantNamespace
metadata: {name: applied, labels: {tenancy.fission.io/source: label}}
---
apiVersion: tenancy.fission.io/v1alpha1
kind: TenantClaim
metadata: {name: pr-7, namespace: team}
spec: {lifetime: 24h}
---
# Workloads, Fission's and others.
apiVersion: apps/v1
kind: Deployment
metadata: {name: pool, namespace: team, labels: {executorType: poolmgr}}
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: newdeploy, namespace: team, labels: {executorType: newdeploy}}
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: container, namespace: team, labels: {executorType: container}}
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: builder, namespace: team, labels: {owner: buildermgr}}
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: shop, namespace: team}
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a}]}}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: pool, namespace: kube-system, labels: {executorType: poolmgr}}
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a}]}}
---
apiVersion: v1
kind: Pod
metadata: {name: specialised, namespace: team, labels: {executorType: poolmgr, managed: "false"}}
spec: {containers: [{name: a, image: a}]}
---
apiVersion: v1
kind: Pod
metadata: {name: warm, namespace: team, labels: {executorType: poolmgr, managed: "true"}}
spec: {containers: [{name: a, image: a}]}
---
apiVersion: v1
kind: Pod
metadata: {name: shop, namespace: team}
spec: {containers: [{name: a, image: a}]}
---
apiVersion: v1
kind: Service
metadata: {name: newdeploy, namespace: team, labels: {executorType: newdeploy}}
spec: {ports: [{port: 80}]}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: newdeploy, namespace: team, labels: {executorType: newdeploy}}
spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: newdeploy}}
---
apiVersion: v1
kind: Service
metadata: {name: shop, namespace: team}
spec: {ports: [{port: 80}]}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {name: shop, namespace: team}
spec: {maxReplicas: 2, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: shop}}
---
# Fission's resources.
apiVersion: fission.io/v1
kind: FissionTenant
metadata: {name: team, finalizers: [fission.io/tenant-cleanup]}
spec: {namespace: team}
---
apiVersion: fission.io/v1
kind: FissionTenant
metadata: {name: system}
spec: {namespace: kube-system}
---
apiVersion: fission.io/v1
kind: Function
metadata: {name: hello, namespace: team, finalizers: [fission.io/function-cleanup, example.com/hold]}
spec: {environment: {name: go}}
---
apiVersion: fission.io/v1
kind: HTTPTrigger
metadata: {name: hello, namespace: team, annotations: {note: mine}}
spec: {relativeurl: /hello, functionref: {type: name, name: hello}}
---
apiVersion: fission.io/v1
kind: HTTPTrigger
metadata: {name: hello, namespace: fission, annotations: {note: mine}}
spec: {relativeurl: /hello, functionref: {type: name, name: hello}}
---
apiVersion: fission.io/v1
kind: TimeTrigger
metadata: {name: hello, namespace: team}
spec: {cron: "@hourly", functionref: {type: name, name: hello}}
---
apiVersion: fission.io/v1
kind: KubernetesWatchTrigger
metadata: {name: hello, namespace: team}
spec: {type: pod, functionref: {type: name, name: hello}}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: queue
  namespace: team
  ownerReferences: [{apiVersion: fission.io/v1, kind: MessageQueueTrigger, name: queue, uid: queue}]
spec:
  selector: {matchLabels: {app: a}}
  template: {metadata: {labels: {app: a}}, spec: {containers: [{name: a, image: a}]}}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: queue
  namespace: team
  ownerReferences: [{apiVersion: fission.io/v1, kind: MessageQueueTrigger, name: queue, uid: queue}]
spec: {scaleTargetRef: {name: queue}}
---
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata: {name: shop, namespace: team}
spec: {scaleTargetRef: {name: shop}}
---
# A process that embeds the library.
apiVersion: v1
kind: ServiceAccount
metadata: {name: router, namespace: team}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: router}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: fission-tenancy-reporter}
subjects: [{kind: ServiceAccount, name: router, namespace: team}]
