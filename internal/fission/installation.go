package fission

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// Names of Fission's Deployments. The executor, router and buildermgr have their components' names.
const (
	Storage          = "storagesvc"
	Webhook          = "webhook"
	TenantController = "tenantcontroller"
	Kubewatcher      = "kubewatcher"
	KEDA             = "mqtrigger-keda"
)

// Serves says what each of Fission's other workloads is for.
var Serves = map[string]string{
	"timer": "TimeTriggers", Kubewatcher: "KubernetesWatchTriggers", KEDA: "MessageQueueTriggers", "mqtrigger-kafka": "Kafka triggers",
	"canaryconfig": "CanaryConfigs", "mcp": "MCP tools",
}

// Installation is what Fission's workloads say about it. Treat it as read-only.
type Installation struct {
	// Namespace is where Fission is looked for.
	Namespace string
	// Mode is empty where no Fission is installed.
	Mode v1alpha1.FissionMode
	// Release and ChartVersion name the Helm release.
	Release, ChartVersion string
	// DefaultNamespace is always served.
	DefaultNamespace string
	// FunctionNamespace and BuilderNamespace hold the pods of the namespace that is
	// called default, whichever is the DefaultNamespace.
	FunctionNamespace, BuilderNamespace string
	// FetcherVariables are the executor's variables that set the resources of each pod's fetcher.
	FetcherVariables []corev1.EnvVar
	// Master locates the master key. Its Secret is empty where internal auth is off.
	Master Master
	// Pruner says whether the archive pruner runs.
	Pruner bool
	// Reapers says how often the executor polls each tenant.
	Reapers Reapers
	// Routing says how the router finds pods.
	Routing Routing
	// Newest is when the latest of its Deployments was made.
	Newest time.Time
	// Workloads are the Deployments and DaemonSets in Namespace, sorted by kind and name.
	Workloads []Workload
	// Gone names the listed namespaces that are gone or going. FindGone sets it.
	Gone []string
}

// Master locates the master key of internal auth.
type Master struct {
	Secret, Key, OldKey string
	// Optional means that Fission runs without internal auth while the Secret is missing.
	Optional bool
}

// Workload is one of Fission's Deployments or DaemonSets.
type Workload struct {
	Kind, Name string
	// Namespaces is its static list, sorted.
	Namespaces []string
	// Wanted says whether it is meant to have pods.
	Wanted bool
	// Available says whether some pod of it is available, of whichever template.
	Available bool
	// OldPods says whether pods of an earlier template may still run.
	OldPods bool
	// RolledOut says whether it is available, and all its pods are of the current template.
	RolledOut bool
}

// Lists says whether the workload's static list has a namespace.
func (w Workload) Lists(namespace string) bool {
	_, found := slices.BinarySearch(w.Namespaces, namespace)
	return found
}

// Installed says whether a Fission was found.
func (i *Installation) Installed() bool { return i.Mode != "" }

// Dynamic says whether Fission follows FissionTenants while it runs.
func (i *Installation) Dynamic() bool { return IsDynamic(i.Mode) }

// IsDynamic says whether a Fission in this mode follows FissionTenants while it runs.
func IsDynamic(mode v1alpha1.FissionMode) bool {
	return mode == v1alpha1.FissionModeDynamic || mode == v1alpha1.FissionModeCluster
}

// SharesKey says whether a tenant's code could pass for Fission. A static Fission copies its master key into each namespace, and an older one has none.
func (i *Installation) SharesKey() bool {
	return i.Installed() && (!i.Dynamic() || i.Master.Secret == "")
}

// PodNamespaces says where the function pods and the builders of a namespace run.
func (i *Installation) PodNamespaces(namespace string) (functions, builders string) {
	if namespace == metav1.NamespaceDefault && i.Installed() {
		return i.FunctionNamespace, i.BuilderNamespace
	}
	return namespace, namespace
}

// Component finds one of Fission's workloads by name, whichever its kind: the router can be a DaemonSet.
// While both kinds exist, as they do during a switch, it is the one that is available.
func (i *Installation) Component(name string) (component Workload, found bool) {
	for _, workload := range i.Workloads {
		if workload.Name == name && (!found || !component.Available) {
			component, found = workload, true
		}
	}
	return component, found
}

// Deployment finds one of Fission's Deployments.
func (i *Installation) Deployment(name string) (Workload, bool) {
	for _, workload := range i.Workloads {
		if workload.Name == name && workload.Kind == kindDeployment {
			return workload, true
		}
	}
	return Workload{}, false
}

// ListedBy names the workloads whose static list has a namespace.
func (i *Installation) ListedBy(namespace string) []string {
	var names []string
	for _, workload := range i.Workloads {
		if workload.Lists(namespace) {
			names = append(names, workload.Name)
		}
	}
	return names
}

// Listed returns every namespace in a static list, sorted.
func (i *Installation) Listed() []string {
	var names []string
	for _, workload := range i.Workloads {
		names = append(names, workload.Namespaces...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// FindGone sets Gone, given which namespaces exist and are not being deleted.
func (i *Installation) FindGone(alive func(namespace string) bool) {
	i.Gone = slices.DeleteFunc(i.Listed(), alive)
}

// OwnControllerRuns says whether Fission's own tenant controller has replicas.
func (i *Installation) OwnControllerRuns() bool {
	controller, _ := i.Deployment(TenantController)
	return controller.Wanted
}

// Enrolls says whether Fission's own tenant controller onboards a namespace by itself.
func (i *Installation) Enrolls(namespace metav1.Object) bool {
	if !i.Dynamic() || !i.OwnControllerRuns() {
		return false
	}
	enabled := namespace.GetLabels()[LabelEnabled]
	if i.Mode == v1alpha1.FissionModeCluster {
		return enabled != "false"
	}
	return enabled == "true"
}

// Prunes says whether the archive pruner deletes the archives of a namespace.
// It looks for Packages only in the static list of storagesvc.
func (i *Installation) Prunes(namespace string) bool {
	storage, _ := i.Deployment(Storage)
	return i.Pruner && !storage.Lists(namespace)
}
