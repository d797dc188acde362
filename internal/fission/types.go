package fission

import (
	"encoding/json"
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is the API group and version of Fission's resources.
var GroupVersion = schema.GroupVersion{Group: "fission.io", Version: "v1"}

// Fission's resources, finalizers and labels.
const (
	ResourceTenants      = "fissiontenants"
	ResourceTriggers     = "httptriggers"
	ResourceTimers       = "timetriggers"
	ResourceWatches      = "kuberneteswatchtriggers"
	ResourceFunctions    = "functions"
	ResourceEnvironments = "environments"
	ResourceWorkflowRuns = "workflowruns"

	FinalizerTenant   = "fission.io/tenant-cleanup"
	FinalizerFunction = "fission.io/function-cleanup"
	// After 1.27.0 these guard stored state. Fission clears them only while it serves the namespace.
	FinalizerState    = "fission.io/state-cleanup"
	FinalizerWorkflow = "fission.io/workflow-gc"

	// LabelEnvironment names the Environment of a pool.
	LabelEnvironment = "environmentName"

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
