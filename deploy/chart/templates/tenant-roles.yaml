{{- /*
What each of Fission's components may do in one tenant's namespace. These are only
ever granted by a RoleBinding there, and they stay on uninstall so that tenants keep working.
*/}}
{{- $read := "[get, list, watch]" }}
{{- $manage := "[get, list, watch, create, update, patch, delete]" }}
{{- $run := "[get, list, watch, create, patch, delete]" }}
{{- $report := "[get, update, patch]" }}

{{- include "fission-tenancy.keptRole" "fetcher" }}
# Loads a function's package, and the Secrets and ConfigMaps that it names.
rules:
  - {apiGroups: [fission.io], resources: [packages], verbs: [get]}
  - {apiGroups: [""], resources: [secrets, configmaps, serviceaccounts], verbs: [get]}

{{- include "fission-tenancy.keptRole" "fetcher-websocket" }}
# Tells the executor, by Events on its own pod, that a WebSocket is open.
rules:
  - {apiGroups: [""], resources: [pods], verbs: [get]}
  - {apiGroups: [""], resources: [events], verbs: [get, list, watch, create, update, patch]}

{{- include "fission-tenancy.keptRole" "builder" }}
# Loads the source package of a build.
rules:
  - {apiGroups: [fission.io], resources: [packages], verbs: [get]}
  - {apiGroups: [""], resources: [secrets, configmaps], verbs: [get]}

{{- include "fission-tenancy.keptRole" "executor" }}
# Runs and scales function pods, and sets up the account that they run as.
rules:
  - {apiGroups: [fission.io], resources: [functions, environments, packages], verbs: {{ $manage }}}
  - {apiGroups: [fission.io], resources: [functions/status], verbs: {{ $report }}}
  - {apiGroups: [apps], resources: [deployments, deployments/scale, replicasets], verbs: {{ $manage }}}
  - {apiGroups: [autoscaling], resources: [horizontalpodautoscalers], verbs: {{ $manage }}}
  - {apiGroups: [""], resources: [services], verbs: {{ $manage }}}
  - {apiGroups: [""], resources: [pods, replicationcontrollers], verbs: {{ $run }}}
  - {apiGroups: [metrics.k8s.io], resources: [pods], verbs: [get, list]}
  - {apiGroups: [""], resources: [secrets, configmaps], verbs: {{ $read }}}
  - {apiGroups: [""], resources: [events], verbs: [get, list, watch, create, patch]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: {{ $manage }}}
  - {apiGroups: [""], resources: [serviceaccounts], verbs: [get, create]}
  - {apiGroups: [rbac.authorization.k8s.io], resources: [roles, rolebindings], verbs: [create]}
  - {apiGroups: [authorization.k8s.io], resources: [localsubjectaccessreviews], verbs: [create]}

{{- include "fission-tenancy.keptRole" "buildermgr" }}
# Runs a builder for each environment, and records the result of each build.
rules:
  - {apiGroups: [fission.io], resources: [functions, environments, packages], verbs: {{ $manage }}}
  - {apiGroups: [fission.io], resources: [functions/status, packages/status], verbs: {{ $report }}}
  - {apiGroups: [apps], resources: [deployments], verbs: [list, create, delete]}
  - {apiGroups: [""], resources: [pods, services], verbs: {{ $run }}}
  - {apiGroups: [""], resources: [secrets, configmaps], verbs: {{ $read }}}
  - {apiGroups: [""], resources: [events], verbs: [create, patch]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: {{ $manage }}}

{{- include "fission-tenancy.keptRole" "router" }}
# Turns triggers into routes, and finds the pods behind them.
rules:
  - {apiGroups: [fission.io], resources: [httptriggers, functions, environments, packages], verbs: {{ $manage }}}
  - {apiGroups: [fission.io], resources: [httptriggers/status], verbs: {{ $report }}}
  - {apiGroups: [""], resources: [services], verbs: {{ $read }}}
  - {apiGroups: [discovery.k8s.io], resources: [endpointslices], verbs: {{ $read }}}

{{- include "fission-tenancy.keptRole" "kubewatcher" }}
# Watches the kinds that a KubernetesWatchTrigger can name.
rules:
  - {apiGroups: [""], resources: [pods, services, replicationcontrollers, secrets, configmaps], verbs: {{ $read }}}
  - {apiGroups: [batch], resources: [jobs], verbs: {{ $read }}}
  - {apiGroups: [""], resources: [events], verbs: [get, list, watch, create, patch]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: {{ $manage }}}

{{- include "fission-tenancy.keptRole" "keda" }}
# Runs a connector for each MessageQueueTrigger, and has KEDA scale it.
rules:
  - apiGroups: [keda.sh, keda.k8s.io]
    resources:
      - scaledobjects
      - scaledjobs
      - scaledjobs/status
      - scaledjobs/finalizers
      - triggerauthentications
      - triggerauthentications/status
    verbs: {{ $manage }}
  - {apiGroups: [apps], resources: [deployments, deployments/scale, replicasets], verbs: {{ $manage }}}
  - {apiGroups: [""], resources: [pods, services, replicationcontrollers], verbs: {{ $run }}}
  - {apiGroups: [metrics.k8s.io], resources: [pods], verbs: [get, list]}
  - {apiGroups: [""], resources: [secrets, configmaps], verbs: [get]}
  - {apiGroups: [""], resources: [events], verbs: [get, list, watch, create, patch]}
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: {{ $manage }}}
