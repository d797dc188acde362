package executor

import (
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/fission-tenancy/fission-tenancy/controllers/fissionapi"
	"github.com/fission-tenancy/fission-tenancy/controllers/informer"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/library/group"
)

// Listers read what one Type follows, across all tenants. Those that do not apply to it are empty.
type Listers struct {
	Functions   informer.Lister[*fissionapi.Function]
	Deployments informer.Lister[*appsv1.Deployment]
	Services    informer.Lister[*corev1.Service]
	// Autoscalers are followed for Newdeploy and Container.
	Autoscalers informer.Lister[*autoscalingv2.HorizontalPodAutoscaler]
	// Pods and Environments are followed for Poolmgr.
	Pods         informer.Lister[*corev1.Pod]
	Environments informer.Lister[*fissionapi.Environment]
}

// Listers returns the listers of one Type.
func (e *Executor) Listers(t Type) Listers {
	return Listers{
		Functions:    view[*fissionapi.Function]{e.caches.functions, func(f *fissionapi.Function) bool { return typeOfFunction(f) == t }},
		Deployments:  ofType(e.caches.deployments, t),
		Services:     ofType(e.caches.services, t),
		Autoscalers:  ofType(e.caches.autoscalers, t),
		Pods:         ofType(e.caches.pods, t),
		Environments: view[*fissionapi.Environment]{e.caches.environments, func(*fissionapi.Environment) bool { return t == Poolmgr }},
	}
}

// caches holds one informer per kind and namespace. The types share them, which halves the watches.
type caches struct {
	functions    *informer.Set[*fissionapi.Function]
	environments *informer.Set[*fissionapi.Environment]
	deployments  *informer.Set[*appsv1.Deployment]
	services     *informer.Set[*corev1.Service]
	autoscalers  *informer.Set[*autoscalingv2.HorizontalPodAutoscaler]
	pods         *informer.Set[*corev1.Pod]
	// all holds those that the configured types need.
	all group.Group
}

func newCaches(config Config) *caches {
	kube, ours := config.Kube, selectorOf(config.Types...)
	c := &caches{
		functions:    informer.NewSet("functions", config.Functions, nil),
		environments: informer.NewSet("environments", config.Environments, nil),
		deployments:  informer.NewSet("deployments", informer.From[*appsv1.Deployment](kube.AppsV1().Deployments, ours), nil),
		services:     informer.NewSet("services", informer.From[*corev1.Service](kube.CoreV1().Services, ours), nil),
		autoscalers:  informer.NewSet("autoscalers", informer.From[*autoscalingv2.HorizontalPodAutoscaler](kube.AutoscalingV2().HorizontalPodAutoscalers, ours), nil),
		pods:         informer.NewSet("pods", informer.From[*corev1.Pod](kube.CoreV1().Pods, selectorOf(Poolmgr)), nil),
	}
	c.all = group.Group{c.functions, c.deployments, c.services}
	if slices.Contains(config.Types, Poolmgr) {
		c.all = append(c.all, c.environments, c.pods)
	}
	if slices.Contains(config.Types, Newdeploy) || slices.Contains(config.Types, Container) {
		c.all = append(c.all, c.autoscalers)
	}
	return c
}

func selectorOf(types ...Type) string {
	names := make([]string, len(types))
	for i, t := range types {
		names[i] = string(t)
	}
	return labelType + " in (" + strings.Join(names, ",") + ")"
}

// view is the part of a Lister that keep accepts.
type view[T informer.Object] struct {
	all  informer.Lister[T]
	keep func(T) bool
}

func ofType[T informer.Object](all *informer.Set[T], t Type) view[T] {
	return view[T]{all, func(object T) bool { return typeOf(object) == t }}
}

func (v view[T]) Get(namespace, name string) (T, bool) {
	if object, found := v.all.Get(namespace, name); found && v.keep(object) {
		return object, true
	}
	var none T
	return none, false
}

func (v view[T]) List(namespace string, selector labels.Selector) []T {
	return slices.DeleteFunc(v.all.List(namespace, selector), func(object T) bool { return !v.keep(object) })
}
