package serving

import (
	"context"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
	"github.com/fission-tenancy/fission-tenancy/internal/status"
)

// AwaitCleanup stops the triggers of a namespace that is being deleted, seconds before Kubernetes deletes them.
//
// Fission hears of deletions only while a FissionTenant names the namespace. So this is a wait, and sees
// to it that there is one, for as long as the namespace holds an object whose deletion Fission must hear of.
func (s *Serving) AwaitCleanup(ctx context.Context, scope *apply.Scope) error {
	if everServed := len(scope.FissionTenants) > 0 || scope.Before.Served || standing.TornDown(scope.Before); !everServed || !scope.Fission.Dynamic() {
		return nil
	}
	if len(scope.FissionTenants) > 0 {
		if err := s.ParkTriggers(ctx, scope); err != nil && !Unparkable(err) {
			return err
		}
	}
	awaited, err := s.awaitedByFission(ctx, scope)
	if err != nil || awaited == "" {
		return err
	}
	if err := s.Join(ctx, scope); err != nil {
		return err
	}
	scope.AgainIn(settleTime(time.Since(scope.Namespace.DeletionTimestamp.Time)))
	return status.Wait(v1alpha1.ReasonNamespaceTerminating,
		"Namespace %s is being deleted. Fission serves it until it has let go of %s. If that does not end, see whether all of Fission runs: kubectl get pods --namespace %s",
		scope.Name, awaited, scope.Fission.Namespace)
}

// awaitedByFission names an object whose deletion Fission must hear of, if there is one.
func (s *Serving) awaitedByFission(ctx context.Context, scope *apply.Scope) (awaited string, err error) {
	if err := status.Worst(s.watches.cache.Sync(ctx), s.functions.Sync(ctx)); err != nil {
		return "", err
	}
	// kubewatcher would keep the watch, and exit when that is refused.
	if watches := s.watches.cache.In(scope.Name); len(watches) > 0 {
		return s.watches.name + " " + watches[0].Name, nil
	}
	for _, function := range s.functions.In(scope.Name) {
		if slices.Contains(function.Finalizers, fission.FinalizerState) {
			return "Function " + function.Name, nil
		}
	}
	runs, err := listLive(ctx, scope, fission.GroupVersion.WithResource(fission.ResourceWorkflowRuns), "", func(run *metav1.PartialObjectMetadata) bool {
		return slices.Contains(run.Finalizers, fission.FinalizerWorkflow)
	})
	if len(runs) == 0 {
		return "", err
	}
	return "WorkflowRun " + runs[0].Name, nil
}
