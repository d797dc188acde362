package fission

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

const stopPruner = upgrade + "--set storagesvc.archivePruner.enabled=false"

func waitAtRisk(t *testing.T, tenant string, phase v1alpha1.Phase) {
	t.Helper()
	if risk := env.WaitCondition(t, tenant, v1alpha1.ConditionArchivesAtRisk, metav1.ConditionTrue); !hasAll(risk.Message, stopPruner) {
		t.Errorf("the message lacks the fix: %s", risk.Message)
	}
	env.WaitPhase(t, tenant, phase)
}

func TestTheArchivePruner(t *testing.T) {
	const served, leaving, deleted, waiting, inherited, listed = "pruned-served", "pruned-leaving", "pruned-deleted", "pruned-waiting", "pruned-inherited", "pruned-listed"
	env.CreateNamespace(t, listed, nil)
	install(t, standin.Options{Listed: []string{listed}})
	env.StartController(t)
	for _, tenant := range []string{served, leaving, deleted} {
		onboard(t, tenant)
	}
	release.Upgrade(t, func(o *standin.Options) { o.Pruner = true })
	waitAtRisk(t, served, v1alpha1.PhaseActive)

	env.CreateTenant(t, waiting)
	waitMessage(t, waiting, v1alpha1.PhasePending, v1alpha1.ReasonArchivePrunerEnabled, stopPruner, "--accept-archive-pruning")
	waitAtRisk(t, waiting, v1alpha1.PhasePending)
	if found := fissionTenants(t, waiting); len(found) > 0 {
		t.Errorf("Fission is told of the tenant: %v", found)
	}

	// Fission serves these two already.
	createFissionTenant(t, inherited, inherited)
	onboard(t, inherited)
	waitAtRisk(t, inherited, v1alpha1.PhaseActive)
	onboard(t, listed)
	waitCleared(t, listed, v1alpha1.ConditionArchivesAtRisk)

	// One that was served gets its FissionTenant back.
	testenv.Must(t, client.Tenants().Delete(ctx, served, metav1.DeleteOptions{}))
	awaitAccess(t, served, dynamicAccess...)

	offboard(t, leaving)
	waitAtRisk(t, leaving, v1alpha1.PhaseRemoved)
	env.DeleteTenant(t, deleted)
	env.WaitTenantGone(t, deleted)
	waitWarning(t, deleted, v1alpha1.ReasonArchivePrunerEnabled, stopPruner)
	// Unlisting is what would put this one at risk, so it is told before.
	env.SetState(t, listed, v1alpha1.StateOffboarded)
	waitAtRisk(t, listed, v1alpha1.PhaseFailed)
	waitWarning(t, listed, v1alpha1.ReasonArchivePrunerEnabled, stopPruner)

	release.Upgrade(t, func(o *standin.Options) { o.Pruner = false })
	env.WaitPhase(t, waiting, v1alpha1.PhaseActive)
	for _, tenant := range []string{served, leaving, waiting, inherited, listed} {
		waitCleared(t, tenant, v1alpha1.ConditionArchivesAtRisk)
	}
}

func TestAcceptingThePruner(t *testing.T) {
	const tenant = "pruned-anyway"
	install(t, standin.Options{Pruner: true})
	env.StartController(t, func(c *controllers.Config) { c.AcceptArchivePruning = true })
	env.CreateTenant(t, tenant)
	waitAtRisk(t, tenant, v1alpha1.PhaseActive)
}

func TestAHalfInstalledFissionDoesNotPassForOneWithoutAPruner(t *testing.T) {
	const tenant = "early"
	install(t, standin.Options{Pruner: true})
	c := env.StartController(t)
	deployments := env.Kube.AppsV1().Deployments(standin.Namespace)
	env.CreateTenant(t, tenant)
	env.WaitReason(t, tenant, v1alpha1.PhasePending, v1alpha1.ReasonArchivePrunerEnabled)

	// The executor is made anew, and storagesvc comes a moment after it.
	testenv.Must(t, deployments.Delete(ctx, "executor", metav1.DeleteOptions{}))
	release.Upgrade(t, func(*standin.Options) {})
	testenv.Must(t, deployments.Delete(ctx, "storagesvc", metav1.DeleteOptions{}))
	waitMessage(t, tenant, v1alpha1.PhasePending, v1alpha1.ReasonFissionNotFound, "storagesvc")
	release.Upgrade(t, func(*standin.Options) {})
	env.WaitReason(t, tenant, v1alpha1.PhasePending, v1alpha1.ReasonArchivePrunerEnabled)
	if made := c.Proxy.Requests(faultproxy.Match{Verb: "create", Resource: "fissiontenants"}); len(made) > 0 {
		t.Errorf("Fission was told: %v", made)
	}
}
