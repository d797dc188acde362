package guardrails

import (
	"context"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cluster"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/watch"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// refusals watches some of the Deployments that Fission makes, and keeps only those whose pods are refused.
type refusals = watch.Sieve[*appsv1.Deployment, *appsv1.DeploymentList, plan.Refused]

func watchRefusals(c *cluster.Cluster, selector string) *refusals {
	return watch.NewSieve(c.Watches, watch.SieveSource[*appsv1.Deployment, *appsv1.DeploymentList, plan.Refused]{
		Resource: "deployments", Labels: selector, Example: &appsv1.Deployment{}, Keep: plan.RefusedPods,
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
	g.refusedFunctions, g.refusedBuilders = watchRefusals(c, fission.SelectExecutors), watchRefusals(c, fission.SelectBuilders)
}

// reportWorkloads tells of the refusals that no verdict can foresee, such as a webhook's. It fails nothing.
func (g *Guardrails) reportWorkloads(ctx context.Context, p *apply.Pass) error {
	functionsIn, buildersIn := p.Fission.PodNamespaces(p.Name)
	functions, functionsErr := g.refusedFunctions.In(ctx, functionsIn)
	builders, buildersErr := g.refusedBuilders.In(ctx, buildersIn)
	warning, refused := plan.WorkloadsRefused(slices.Concat(functions, builders))

	// What cannot be read has not passed. The controller's readiness gives the cause.
	before := meta.FindStatusCondition(p.Before.Conditions, v1alpha1.ConditionWorkloadsRefused)
	if before != nil && (functionsErr != nil || buildersErr != nil) {
		warning, refused = plan.Warning{Condition: before.Type, Reason: before.Reason, Message: before.Message}, true
	}
	if refused {
		p.Raise(warning)
	}
	return nil
}
