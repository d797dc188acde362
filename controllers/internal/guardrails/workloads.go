package guardrails

import (
	"context"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/podadmission"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// workloads watches some of the Deployments that Fission makes, and keeps only why their pods are refused.
type workloads = watch.Filter[*appsv1.Deployment, podadmission.Refused]

func watchDeployments(c *cluster.Cluster, selector string, keep func(*appsv1.Deployment) (podadmission.Refused, bool)) *workloads {
	return watch.NewFilter(c.Watches, watch.FilterSource[*appsv1.Deployment, podadmission.Refused]{
		Resource: "deployments", Labels: selector, Keep: keep,
		Lister: cluster.Lister[appsv1.Deployment](c, appsv1.SchemeGroupVersion.WithResource("deployments"), c.Watching.Kube.AppsV1().Deployments(metav1.NamespaceAll)),
		OnChange: func(namespace string) {
			c.Wake.Drift(namespace)
			// Fission can be told to run the pods of default in any namespace.
			c.Wake.Bulk(metav1.NamespaceDefault)
		},
	})
}

func (g *Guardrails) watchWorkloads(c *cluster.Cluster) {
	g.refusedFunctions = watchDeployments(c, fission.SelectExecutors, podadmission.RefusedPods)
	// Every builder is kept, since the first one brings a NetworkPolicy.
	g.builders = watchDeployments(c, fission.SelectBuilders, func(deployment *appsv1.Deployment) (podadmission.Refused, bool) {
		refused, _ := podadmission.RefusedPods(deployment)
		return refused, true
	})
}

// HasBuilder says whether Fission runs a builder in a namespace. A watch that fails counts as yes, which is the safe side, and reportWorkloads tells of it.
func (g *Guardrails) HasBuilder(ctx context.Context, namespace string) bool {
	builders, err := g.builders.In(ctx, namespace)
	return err != nil || len(builders) > 0
}

// reportWorkloads tells of the refusals that no verdict can foresee, such as a webhook's. It fails nothing.
func (g *Guardrails) reportWorkloads(ctx context.Context, scope *apply.Scope) error {
	functionsIn, buildersIn := scope.Fission.PodNamespaces(scope.Name)
	functions, functionsErr := g.refusedFunctions.In(ctx, functionsIn)
	builders, buildersErr := g.builders.In(ctx, buildersIn)
	builders = slices.DeleteFunc(builders, func(builder podadmission.Refused) bool { return builder == podadmission.Refused{} })
	scope.RaiseOrKeep(podadmission.WorkloadsRefused(slices.Concat(functions, builders)), status.Worst(functionsErr, buildersErr))
	return nil
}
