package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"go.uber.org/zap"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/buildermgr"
	"github.com/fission-tenancy/fission-tenancy/controllers/component"
	"github.com/fission-tenancy/fission-tenancy/controllers/executor"
	"github.com/fission-tenancy/fission-tenancy/controllers/fissionapi"
	"github.com/fission-tenancy/fission-tenancy/controllers/follower"
	"github.com/fission-tenancy/fission-tenancy/controllers/informer"
	"github.com/fission-tenancy/fission-tenancy/controllers/router"
)

// process holds what the components share.
type process struct {
	config  *rest.Config
	logger  *zap.Logger
	tenants *follower.Follower

	routes   http.Handler
	executor *executor.Executor
}

func (p *process) build(ctx context.Context, names []string) ([]component.Component, error) {
	var subscribers []component.Component
	for _, name := range names {
		subscriber, err := p.buildOne(ctx, name)
		if err != nil {
			return nil, err
		}
		subscribers = append(subscribers, subscriber)
	}
	return subscribers, nil
}

func (p *process) buildOne(ctx context.Context, name string) (component.Component, error) {
	// The controller grants each tenant's namespace to one account per component.
	// A real component runs as that account; this process plays all three.
	config := rest.CopyConfig(p.config)
	config.Impersonate.UserName = "system:serviceaccount:" + *namespace + ":fission-" + name
	fission, err := fissionapi.NewSources(config)
	if err != nil {
		return nil, err
	}
	switch name {
	case v1alpha1.ComponentExecutor:
		return p.newExecutor(ctx, config, fission)
	case v1alpha1.ComponentRouter:
		routes, err := router.New(router.Config{Triggers: fission.HTTPTriggers, Handler: p.handlerFor, Logger: p.logger})
		p.routes = routes
		return routes, err
	case v1alpha1.ComponentBuilderMgr:
		return buildermgr.New(buildermgr.Config[*fissionapi.Environment, *fissionapi.Package]{
			Environments:  fission.Environments,
			OnEnvironment: logEvents[*fissionapi.Environment](p.logger, "Environment"),
			Packages:      fission.Packages,
			OnPackage:     logEvents[*fissionapi.Package](p.logger, "Package"),
		})
	}
	return nil, fmt.Errorf("--components: %q is none of executor, router and buildermgr", name)
}

func (p *process) newExecutor(ctx context.Context, config *rest.Config, fission fissionapi.Sources) (component.Component, error) {
	if err := p.checkNoRealExecutor(ctx); err != nil {
		return nil, err
	}
	kube, err := kubernetes.NewForConfig(config)
	if err != nil {
		return nil, err
	}
	p.executor, err = executor.New(executor.Config{
		Kube:         kube,
		Functions:    fission.Functions,
		Environments: fission.Environments,
		Resolver:     p.tenants.Resolver(),
		InstanceID:   p.tenants.Instance(),
	})
	return p.executor, err
}

// checkNoRealExecutor keeps the example from adopting, and reaping, the pods of a real Fission.
func (p *process) checkNoRealExecutor(ctx context.Context) error {
	kube, err := kubernetes.NewForConfig(p.config)
	if err != nil {
		return err
	}
	_, err = kube.AppsV1().Deployments(*namespace).Get(ctx, "executor", metav1.GetOptions{})
	switch {
	case apierrors.IsNotFound(err):
		return nil
	case err != nil:
		return fmt.Errorf("looking for Fission's executor: %w", err)
	}
	return errors.New("this cluster has Fission's own executor; take executor out of --components")
}

// handlerFor stands in for the proxy to a function's pod.
func (p *process) handlerFor(trigger *fissionapi.HTTPTrigger) http.Handler {
	function := trigger.Spec.FunctionRef.Name
	specialised := labels.SelectorFromSet(labels.Set{"functionName": function, "managed": "false"})
	return http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		pod, done := p.usePod(trigger.Namespace, specialised)
		defer done()
		w.Header().Set("Content-Type", "text/plain; charset=utf-8")
		fmt.Fprintf(w, "function %s/%s, pod %s\n", trigger.Namespace, function, pod)
	})
}

// usePod picks a pod, and keeps the idle reaper off it until done is called.
func (p *process) usePod(namespace string, selector labels.Selector) (name string, done func()) {
	if p.executor != nil {
		for _, pod := range p.executor.Listers(executor.Poolmgr).Pods.List(namespace, selector) {
			if done, ok := p.executor.Use(pod); ok {
				return pod.Name, done
			}
		}
	}
	return "none", func() {}
}

func logEvents[T informer.Object](logger *zap.Logger, kind string) buildermgr.Handler[T] {
	return func(_ context.Context, event informer.Event[T]) error {
		logger.Info(kind+" "+string(event.Type), zap.String("object", event.Object.GetNamespace()+"/"+event.Object.GetName()))
		return nil
	}
}
