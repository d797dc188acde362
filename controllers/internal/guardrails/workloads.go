package guardrails

import (
	"context"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/status"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// workloads watches some of the Deployments that Fission makes, and keeps only why their pods are refused.
type workloads = watch.Filter[*appsv1.Deployment, *appsv1.DeploymentList, plan.Refused]

func watchDeployments(c *cluster.Cluster, selector string, keep func(*appsv1.Deployment) (plan.Refused, bool)) *workloads {
	return watch.NewFilter(c.Watches, watch.FilterSource[*appsv1.Deployment, *appsv1.DeploymentList, plan.Refused]{
		Resource: "deployments", Labels: selector, Example: &appsv1.Deployment{}, Keep: keep,
		Client: func(namespace string) watch.Lister[*appsv1.DeploymentList] {
			return c.Watching.Kube.AppsV1().Deployments(namespace)
		},
		OnChange: func(namespace string) {
			c.Wake.Drift(namespace)
			// Fission can be told to run the pods of default in any namespace.
			c.Wake.Bulk(metav1.NamespaceDefault)
		},
	})
}

func (g *Guardrails) watchWorkloads(c *cluster.Cluster) {
	g.refusedFunctions = watchDeployments(c, fission.SelectExecutors, plan.RefusedPods)
	// Every builder is kept, since the first one brings a NetworkPolicy.
	g.builders = watchDeployments(c, fission.SelectBuilders, func(deployment *appsv1.Deployment) (plan.Refused, bool) {
		refused, _ := plan.RefusedPods(deployment)
		return refused, true
	})
}

// reportWorkloads tells of the refusals that no verdict can foresee, such as a webhook's. It fails nothing.
func (g *Guardrails) reportWorkloads(ctx context.Context, scope *apply.Scope) error {
	functionsIn, buildersIn := scope.Fission.PodNamespaces(scope.Name)
	functions, functionsErr := g.refusedFunctions.In(ctx, functionsIn)
	builders, buildersErr := g.builders.In(ctx, buildersIn)
	builders = slices.DeleteFunc(builders, func(builder plan.Refused) bool { return builder == plan.Refused{} })
	warning, _ := plan.WorkloadsRefused(slices.Concat(functions, builders))
	warning.Condition = v1alpha1.ConditionWorkloadsRefused
	scope.RaiseOrKeep(warning, status.Worst(functionsErr, buildersErr))
	return nil
}
