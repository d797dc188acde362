package fission

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the API group and version of Fission's resources.
var GroupVersion = schema.GroupVersion{Group: "fission.io", Version: "v1"}

// HTTPRoutes is the resource of the Gateway API that the router makes for a trigger with ProviderGateway.
var HTTPRoutes = schema.GroupVersionResource{Group: "gateway.networking.k8s.io", Version: "v1", Resource: "httproutes"}

// Fission's resources, finalizers and labels.
const (
	ResourceTenants      = "fissiontenants"
	ResourceTriggers     = "httptriggers"
	ResourceTimers       = "timetriggers"
	ResourceWatches      = "kuberneteswatchtriggers"
	ResourceQueues       = "messagequeuetriggers"
	ResourceFunctions    = "functions"
	ResourceEnvironments = "environments"
	ResourcePackages     = "packages"
	ResourceWorkflowRuns = "workflowruns"

	FinalizerTenant   = "fission.io/tenant-cleanup"
	FinalizerFunction = "fission.io/function-cleanup"
	// After 1.27.0 these guard stored state. Fission clears them only while it serves the namespace.
	FinalizerState    = "fission.io/state-cleanup"
	FinalizerWorkflow = "fission.io/workflow-gc"

	// LabelEnvironment names the Environment of a pool, and LabelBuilderEnvironment that of a builder.
	LabelEnvironment        = "environmentName"
	LabelBuilderEnvironment = "envName"
	// These say which Environment or Function a workload was made for. A builder names only a version of its Environment.
	LabelEnvironmentUID = "environmentUid"
	LabelFunctionUID    = "functionUid"
	LabelBuilderVersion = "envResourceVersion"
	// LabelFunction names the Function that a pod serves.
	LabelFunction = "functionName"
	// LabelFunctionNamespace tells the router, on a Service of any namespace, whose calls it takes.
	LabelFunctionNamespace = "functionNamespace"
	// LabelTriggerNamespace and LabelTriggerName name the HTTPTrigger for which the router made an Ingress or an HTTPRoute.
	LabelTriggerNamespace = "triggerNamespace"
	LabelTriggerName      = "triggerName"

	// AnnotationExecutor is on all that the executor makes. Unlike its labels, no Function or Environment can replace it.
	AnnotationExecutor = "executorInstanceId"

	// LabelEnabled on a namespace asks Fission's own tenant controller to onboard it.
	LabelEnabled = "fission.io/enabled"
)

// Label selectors of the workloads that Fission runs in a tenant's namespace.
const (
	SelectExecutors       = "executorType"
	SelectPools           = "executorType=poolmgr"
	SelectSpecialisedPods = "executorType=poolmgr,managed=false"
	SelectFunctionLoads   = "executorType in (newdeploy,container)"
	SelectBuilders        = "owner=buildermgr"
)

// Tenant is a FissionTenant.
type Tenant struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              TenantSpec `json:"spec"`
}

// TenantSpec names the namespace that Fission serves.
type TenantSpec struct {
	Namespace string `json:"namespace"`
}

// TenantList is a list of FissionTenants.
type TenantList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Tenant `json:"items"`
}

// Trigger is part of an HTTPTrigger, a TimeTrigger or a KubernetesWatchTrigger. Patch it: an update would drop the rest.
type Trigger struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`
	Spec              TriggerSpec   `json:"spec"`
	Status            TriggerStatus `json:"status,omitzero"`
}

// TriggerSpec is a route or a schedule, and what it leads to.
type TriggerSpec struct {
	Host          string        `json:"host,omitempty"`
	RelativeURL   string        `json:"relativeurl"`
	Prefix        string        `json:"prefix,omitempty"`
	Method        string        `json:"method,omitempty"`
	Methods       []string      `json:"methods,omitempty"`
	CreateIngress bool          `json:"createingress,omitempty"`
	IngressConfig IngressConfig `json:"ingressconfig,omitzero"`
	RouteConfig   *RouteConfig  `json:"routeConfig,omitempty"`
	// CORS is set where the trigger also answers OPTIONS.
	CORS *struct{} `json:"corsConfig,omitempty"`
	Cron string    `json:"cron,omitempty"`
	// FunctionRef stays raw, so that fields of later Fission versions are restored too.
	FunctionRef json.RawMessage `json:"functionref"`
}

// The providers of a RouteConfig.
const (
	ProviderIngress = "ingress"
	ProviderGateway = "gateway"
)

// RouteConfig asks for an Ingress or a Gateway route.
type RouteConfig struct {
	Provider    string            `json:"provider"`
	Hostnames   []string          `json:"hostnames,omitempty"`
	Path        string            `json:"path,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

// IngressConfig shapes the Ingress of a trigger.
type IngressConfig struct {
	Host        string            `json:"host,omitempty"`
	Path        string            `json:"path,omitempty"`
	TLS         string            `json:"tls,omitempty"`
	Annotations map[string]string `json:"annotations,omitempty"`
}

// Exposed says whether Fission makes an Ingress or a Gateway route for the trigger.
func (s TriggerSpec) Exposed() bool { return s.CreateIngress || s.RouteConfig != nil }

// Published gives the hosts and the path of the Ingress or Gateway route that Fission makes for an exposed trigger.
// An empty host, or *, is every host. An Ingress has only the first.
func (s TriggerSpec) Published() (hosts []string, path string) {
	// routeConfig overrides ingressconfig, which overrides the router's host and path only if it gives both.
	hosts, path = []string{s.Host}, cmp.Or(s.Prefix, s.RelativeURL)
	if ingress := s.IngressConfig; ingress.Host != "" && ingress.Path != "" {
		hosts, path = []string{ingress.Host}, ingress.Path
	}
	config := s.RouteConfig
	if config == nil {
		return hosts, path
	}
	if config.Provider == ProviderGateway {
		hosts, path = []string{""}, "/"
	}
	if len(config.Hostnames) > 0 {
		hosts = slices.Clone(config.Hostnames)
	}
	return hosts, cmp.Or(config.Path, path)
}

// Provider says how a trigger is exposed. It is empty for one that is not.
func (s TriggerSpec) Provider() string {
	switch {
	case s.RouteConfig != nil:
		return s.RouteConfig.Provider
	case s.CreateIngress:
		return ProviderIngress
	}
	return ""
}

// TriggerStatus is what Fission says about a trigger.
type TriggerStatus struct {
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}

// TriggerList is a list of triggers of one kind.
type TriggerList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Trigger `json:"items"`
}

// DeepCopyObject implements runtime.Object.
func (t *Tenant) DeepCopyObject() runtime.Object {
	out := *t
	t.DeepCopyInto(&out.ObjectMeta)
	return &out
}

// DeepCopyObject implements runtime.Object.
func (t *Trigger) DeepCopyObject() runtime.Object {
	out := *t
	t.DeepCopyInto(&out.ObjectMeta)
	out.Spec.Methods = slices.Clone(t.Spec.Methods)
	out.Spec.FunctionRef = slices.Clone(t.Spec.FunctionRef)
	if t.Spec.RouteConfig != nil {
		out.Spec.RouteConfig = new(*t.Spec.RouteConfig)
		out.Spec.RouteConfig.Hostnames = slices.Clone(t.Spec.RouteConfig.Hostnames)
		out.Spec.RouteConfig.Annotations = maps.Clone(t.Spec.RouteConfig.Annotations)
	}
	out.Spec.IngressConfig.Annotations = maps.Clone(t.Spec.IngressConfig.Annotations)
	out.Status.Conditions = slices.Clone(t.Status.Conditions)
	return &out
}

// DeepCopyObject implements runtime.Object.
func (l *TenantList) DeepCopyObject() runtime.Object {
	return &TenantList{TypeMeta: l.TypeMeta, ListMeta: *l.DeepCopy(), Items: copyItems(l.Items)}
}

// DeepCopyObject implements runtime.Object.
func (l *TriggerList) DeepCopyObject() runtime.Object {
	return &TriggerList{TypeMeta: l.TypeMeta, ListMeta: *l.DeepCopy(), Items: copyItems(l.Items)}
}

func copyItems[T any, P interface {
	*T
	runtime.Object
}](items []T) []T {
	out := make([]T, len(items))
	for i := range items {
		out[i] = *P(&items[i]).DeepCopyObject().(P)
	}
	return out
}
