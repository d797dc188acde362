package fissionapi

import (
	"maps"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
)

// HTTPTrigger routes requests to a function.
type HTTPTrigger struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              HTTPTriggerSpec `json:"spec"`
}

// HTTPTriggerSpec says which requests go to which function.
type HTTPTriggerSpec struct {
	// Host limits the route to one Host header.
	Host string `json:"host,omitempty"`
	// RelativeURL is the exact path. It is ignored where Prefix is set.
	RelativeURL string `json:"relativeurl,omitempty"`
	// Prefix is a path that matches along with everything below it.
	Prefix string `json:"prefix,omitempty"`
	// KeepPrefix asks that the function see the path with its Prefix.
	KeepPrefix bool `json:"keepPrefix,omitempty"`
	// Methods are the methods served. Method is an older way to give one more.
	Methods []string `json:"methods,omitempty"`
	Method  string   `json:"method,omitempty"`
	// FunctionRef names the function, in the trigger's namespace.
	FunctionRef FunctionRef `json:"functionref"`
	// CORS is set where the route answers cross-origin requests.
	CORS *CORS `json:"corsConfig,omitempty"`
}

// FunctionRef names one function, or several with their shares of the requests.
type FunctionRef struct {
	Name    string         `json:"name,omitempty"`
	Weights map[string]int `json:"functionweights,omitempty"`
}

// CORS is a trigger's cross-origin policy.
type CORS struct {
	AllowOrigins     []string `json:"allowOrigins,omitempty"`
	AllowMethods     []string `json:"allowMethods,omitempty"`
	AllowHeaders     []string `json:"allowHeaders,omitempty"`
	ExposeHeaders    []string `json:"exposeHeaders,omitempty"`
	AllowCredentials bool     `json:"allowCredentials,omitempty"`
	MaxAge           string   `json:"maxAge,omitempty"`
}

// Function is code that Fission runs.
type Function struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              FunctionSpec `json:"spec"`
}

// FunctionSpec says how a function's workloads are kept.
type FunctionSpec struct {
	InvokeStrategy InvokeStrategy `json:"InvokeStrategy"`
	// IdleTimeout is the seconds without a request after which the function is idle.
	IdleTimeout *int `json:"idletimeout,omitempty"`
	// RetainPods is how many specialised pool pods stay, however idle.
	RetainPods int `json:"retainPods,omitempty"`
}

// InvokeStrategy wraps the ExecutionStrategy, as Fission's schema does.
type InvokeStrategy struct {
	ExecutionStrategy ExecutionStrategy `json:"ExecutionStrategy"`
}

// ExecutionStrategy says which executor runs a function.
type ExecutionStrategy struct {
	// ExecutorType is poolmgr, newdeploy or container. Empty means poolmgr.
	ExecutorType string `json:"ExecutorType,omitempty"`
	// MinScale is the replicas of an idle function's Deployment.
	MinScale int `json:"MinScale,omitempty"`
}

// Environment is a language runtime, with its builder.
type Environment struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Spec              EnvironmentSpec `json:"spec"`
}

// EnvironmentSpec says how an environment's pods are shared.
type EnvironmentSpec struct {
	// AllowedFunctionsPerContainer is single or infinite. Pods of the latter are never idle.
	AllowedFunctionsPerContainer string `json:"allowedFunctionsPerContainer,omitempty"`
}

// Package is a function's archive.
type Package struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata"`
	Status            PackageStatus `json:"status"`
}

// PackageStatus says how far a package's build is.
type PackageStatus struct {
	// BuildStatus is none, pending, running, succeeded or failed.
	BuildStatus string `json:"buildstatus,omitempty"`
}

// DeepCopyObject implements runtime.Object.
func (t *HTTPTrigger) DeepCopyObject() runtime.Object {
	out := *t
	t.DeepCopyInto(&out.ObjectMeta)
	out.Spec.Methods = slices.Clone(t.Spec.Methods)
	out.Spec.FunctionRef.Weights = maps.Clone(t.Spec.FunctionRef.Weights)
	if t.Spec.CORS != nil {
		cors := *t.Spec.CORS
		for _, list := range []*[]string{&cors.AllowOrigins, &cors.AllowMethods, &cors.AllowHeaders, &cors.ExposeHeaders} {
			*list = slices.Clone(*list)
		}
		out.Spec.CORS = &cors
	}
	return &out
}

// DeepCopyObject implements runtime.Object.
func (f *Function) DeepCopyObject() runtime.Object {
	out := *f
	f.DeepCopyInto(&out.ObjectMeta)
	if f.Spec.IdleTimeout != nil {
		out.Spec.IdleTimeout = new(*f.Spec.IdleTimeout)
	}
	return &out
}

// DeepCopyObject implements runtime.Object.
func (e *Environment) DeepCopyObject() runtime.Object {
	out := *e
	e.DeepCopyInto(&out.ObjectMeta)
	return &out
}

// DeepCopyObject implements runtime.Object.
func (p *Package) DeepCopyObject() runtime.Object {
	out := *p
	p.DeepCopyInto(&out.ObjectMeta)
	return &out
}
