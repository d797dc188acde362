package fission

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

const upgrade = "helm upgrade fission fission-charts/fission-all --namespace fission --version 1.27.0 --reuse-values "

// installStatic installs a static Fission that serves some new namespaces.
func installStatic(t *testing.T, listed ...string) {
	t.Helper()
	for _, namespace := range listed {
		env.CreateNamespace(t, namespace, nil)
	}
	install(t, standin.Options{Mode: v1alpha1.FissionModeStatic, Listed: listed})
	standin.FinishRollout(t, env)
}

func list(t *testing.T, namespaces ...string) {
	t.Helper()
	release.Upgrade(t, func(o *standin.Options) { o.Listed = namespaces })
}

func TestStaticMode(t *testing.T) {
	const tenant, other = "static", "static-other"
	installStatic(t, other)
	c := env.StartController(t)
	onboard(t, other)

	env.CreateTenant(t, tenant)
	waitMessage(t, tenant, v1alpha1.PhasePending, v1alpha1.ReasonRestartRequired,
		upgrade+"--set 'additionalFissionNamespaces={static,static-other}'", "dynamic mode needs no restart")
	expect(t, access(t, tenant), accounts...)

	list(t, other, tenant)
	for component, condition := range map[string]string{
		"executor": v1alpha1.ConditionExecutorReady, "router": v1alpha1.ConditionRouterReady, "buildermgr": v1alpha1.ConditionBuilderMgrReady,
	} {
		env.WaitFor(t, tenant, component+" rolling out", func(stored *v1alpha1.TenantNamespace) bool {
			return stored.Status.Phase == v1alpha1.PhasePending && meta.FindStatusCondition(stored.Status.Conditions, condition).Reason == v1alpha1.ReasonRolloutInProgress
		})
		standin.FinishRollout(t, env, component)
		env.WaitCondition(t, tenant, condition, metav1.ConditionTrue)
	}
	standin.FinishRollout(t, env)
	env.WaitPhase(t, tenant, v1alpha1.PhaseActive)
	populate(t, tenant)

	env.SetState(t, tenant, v1alpha1.StateOffboarded)
	waitMessage(t, tenant, v1alpha1.PhaseFailed, v1alpha1.ReasonStillServed, "executor", upgrade+"--set 'additionalFissionNamespaces={static-other}'")
	list(t, other)
	waitMessage(t, tenant, v1alpha1.PhaseFailed, v1alpha1.ReasonStillServed, "old pods")
	expect(t, access(t, tenant), accounts...)
	expect(t, workloads(t, tenant), running...)

	standin.FinishRollout(t, env)
	env.WaitPhase(t, tenant, v1alpha1.PhaseRemoved)
	expect(t, access(t, tenant))
	expect(t, workloads(t, tenant), stopped...)
	expect(t, functions(t, tenant), "hello []")
	expect(t, routes(t, tenant), routed)

	// The pool stays parked for as long as Fission does not serve the namespace.
	env.SetState(t, tenant, v1alpha1.StateOnboarded)
	env.WaitReason(t, tenant, v1alpha1.PhasePending, v1alpha1.ReasonRestartRequired)
	list(t, other, tenant)
	standin.FinishRollout(t, env)
	env.WaitPhase(t, tenant, v1alpha1.PhaseActive)
	expect(t, workloads(t, tenant), "Deployment pool=3", "Deployment mine=1", "Service mine")

	if made := c.Proxy.Requests(faultproxy.Match{Verb: faultproxy.Write, Namespace: standin.Namespace}); len(made) > 0 {
		t.Errorf("Fission's namespace is written to: %v", made)
	}
	history := env.History(other)
	served := history[slices.IndexFunc(history, isActive):]
	if at := slices.IndexFunc(served, func(status v1alpha1.TenantNamespaceStatus) bool { return !isActive(status) }); at >= 0 {
		t.Errorf("the rollouts disturbed a tenant that was served: %+v", served[at])
	}
}

func isActive(status v1alpha1.TenantNamespaceStatus) bool {
	return status.Phase == v1alpha1.PhaseActive
}

func TestStaticAccessMustExist(t *testing.T) {
	const tenant = "static-access"
	installStatic(t, tenant)
	env.StartController(t)
	onboard(t, tenant)
	for _, object := range []string{"role/fission-executor", "rolebinding/fission-fission-builder", "role/fission-router-dataplane", "secret/fission-internal-auth"} {
		env.Kubectl(t, "delete", "--namespace", tenant, object)
		_, name, _ := strings.Cut(object, "/")
		waitMessage(t, tenant, v1alpha1.PhaseFailed, v1alpha1.ReasonAccessMissing, tenant+"/"+name, upgrade)
		list(t, tenant)
		env.WaitPhase(t, tenant, v1alpha1.PhaseActive)
	}
}

func TestDeletingARecordThatIsStillServedRevokesNothing(t *testing.T) {
	const tenant, unlisted, waiting = "static-deleted", "static-unlisted", "static-waiting"
	installStatic(t, tenant, unlisted, waiting)
	c := env.StartController(t)
	for _, name := range []string{tenant, unlisted, waiting} {
		onboard(t, name)
	}
	populate(t, tenant)
	populate(t, unlisted)

	env.DeleteTenant(t, tenant)
	env.WaitTenantGone(t, tenant)
	waitWarning(t, tenant, v1alpha1.ReasonStillServed, "FISSION_RESOURCE_NAMESPACES")
	expect(t, access(t, tenant), accounts...)
	expect(t, workloads(t, tenant), running...)
	expect(t, functions(t, tenant), "hello [fission.io/function-cleanup]")

	// One that only old pods list is torn down.
	list(t, tenant, waiting)
	env.WaitReason(t, unlisted, v1alpha1.PhasePending, v1alpha1.ReasonRestartRequired)
	env.SetState(t, unlisted, v1alpha1.StateOffboarded)
	waitMessage(t, unlisted, v1alpha1.PhaseFailed, v1alpha1.ReasonStillServed, "old pods")
	env.DeleteTenant(t, unlisted)
	env.WaitTenantGone(t, unlisted)
	expect(t, workloads(t, unlisted), stopped...)
	expect(t, functions(t, unlisted), "hello []")

	// A Fission that is missing has unlisted nobody.
	env.SetState(t, waiting, v1alpha1.StateOffboarded)
	waitMessage(t, waiting, v1alpha1.PhaseFailed, v1alpha1.ReasonStillServed, "FISSION_RESOURCE_NAMESPACES")
	release.Uninstall(t)
	waitMessage(t, waiting, v1alpha1.PhaseFailed, v1alpha1.ReasonStillServed, "executor is missing")
	c.AwaitLook(t, waiting)
	expect(t, access(t, waiting), accounts...)
}

func TestAListedNamespaceThatIsGoneIsAnnounced(t *testing.T) {
	const tenant, unrecorded, next = "static-gone", "static-unrecorded", "static-next"
	installStatic(t, tenant, unrecorded)
	c := env.StartController(t, func(c *controllers.Config) { c.RetryInterval = time.Second })
	onboard(t, tenant)
	env.CreateTenant(t, next)

	env.DeleteNamespace(t, tenant)
	env.DeleteNamespace(t, unrecorded)
	env.WaitCondition(t, tenant, v1alpha1.ConditionFissionRestartBlocked, metav1.ConditionTrue)
	waitWarning(t, tenant, v1alpha1.ReasonNamespaceStillListed, "WILL NOT START")
	testenv.Eventually(t, "an error in the log", func() error {
		entries := c.Logs.FilterLevelExact(zapcore.ErrorLevel).FilterField(zap.Strings("namespaces", []string{tenant, unrecorded}))
		if entries.FilterMessageSnippet("will not start").Len() == 0 {
			return errors.New("none names both namespaces")
		}
		return nil
	})

	// Helm fails on a list that has such a namespace, so no command keeps one.
	waitMessage(t, next, v1alpha1.PhasePending, v1alpha1.ReasonRestartRequired, "={static-next}'")
	env.WaitFor(t, tenant, "a command that unlists both", func(stored *v1alpha1.TenantNamespace) bool {
		blocked := meta.FindStatusCondition(stored.Status.Conditions, v1alpha1.ConditionFissionRestartBlocked)
		return blocked != nil && hasAll(blocked.Message, upgrade+"--set-json 'additionalFissionNamespaces=[]'")
	})

	list(t)
	waitCleared(t, tenant, v1alpha1.ConditionFissionRestartBlocked)
}

func waitCleared(t *testing.T, tenant, condition string) *v1alpha1.TenantNamespace {
	t.Helper()
	return env.WaitFor(t, tenant, "no "+condition, func(stored *v1alpha1.TenantNamespace) bool {
		return meta.FindStatusCondition(stored.Status.Conditions, condition) == nil
	})
}
