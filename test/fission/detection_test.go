package fission

import (
	"slices"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

func TestEveryTenantFollowsTheInstallation(t *testing.T) {
	install(t, standin.Options{})
	release.Uninstall(t)
	env.Kubectl(t, "delete", "crd/fissiontenants.fission.io", "--timeout="+testenv.Timeout.String())
	env.StartController(t)
	tenants := []string{"follow-a", "follow-b"}
	for _, tenant := range tenants {
		env.CreateTenant(t, tenant)
		env.WaitReason(t, tenant, v1alpha1.PhaseActive, v1alpha1.ReasonNoFission)
	}
	standin.InstallCRDs(t, env, "FissionTenant")

	everything := slices.Concat(dynamicAccess, []string{
		"RoleBinding fission-router-dataplane to fission-router-dataplane-tenant",
		"RoleBinding fission-tenancy-kubewatcher to fission-tenancy-kubewatcher",
		"RoleBinding fission-tenancy-keda to fission-tenancy-keda",
	})
	noKeys := slices.DeleteFunc(slices.Clone(everything), func(object string) bool { return object == "Secret fission-internal-auth-keys" })
	for _, step := range []struct {
		name    string
		options standin.Options
		reason  string
		want    []string
	}{
		{"installed", standin.Options{RouterRole: true, Triggers: true}, v1alpha1.ReasonProvisioned, everything},
		{"without internal auth", standin.Options{RouterRole: true, Triggers: true, NoInternalAuth: true}, v1alpha1.ReasonProvisioned, noKeys},
		{"in cluster mode", standin.Options{Mode: v1alpha1.FissionModeCluster}, v1alpha1.ReasonProvisioned, podAccess},
		{"in static mode", standin.Options{Mode: v1alpha1.FissionModeStatic}, v1alpha1.ReasonRestartRequired, append(slices.Clone(accounts), "FissionTenant")},
		{"dynamic again", standin.Options{}, v1alpha1.ReasonProvisioned, dynamicAccess},
	} {
		t.Run(step.name, func(t *testing.T) {
			release.Upgrade(t, func(o *standin.Options) { *o = step.options })
			standin.FinishRollout(t, env)
			for _, tenant := range tenants {
				awaitAccess(t, tenant, step.want...)
				env.WaitFor(t, tenant, step.reason, func(stored *v1alpha1.TenantNamespace) bool { return stored.Status.Reason == step.reason })
			}
		})
	}
}

func TestAMissingFissionTearsNothingDown(t *testing.T) {
	const tenant = "orphan"
	install(t, standin.Options{Triggers: true, RouterRole: true})
	c := env.StartController(t)
	onboard(t, tenant)
	populate(t, tenant)
	before := access(t, tenant)
	c.Proxy.Reset()

	release.Uninstall(t)
	waitMessage(t, tenant, v1alpha1.PhasePending, v1alpha1.ReasonFissionNotFound, "fission/executor")
	expect(t, writes(c, tenant))

	// Neither does a controller that never saw it, or a TenantNamespace that has lost its status.
	c.Stop()
	testenv.Update(t, env.Tenants(), tenant, func(stored *v1alpha1.TenantNamespace) { stored.Finalizers = nil })
	testenv.Must(t, env.Tenants().Delete(ctx, tenant, metav1.DeleteOptions{}))
	env.CreateTenant(t, tenant)
	c = env.StartController(t)
	env.WaitReason(t, tenant, v1alpha1.PhasePending, v1alpha1.ReasonFissionNotFound)
	expect(t, access(t, tenant), before...)

	release.Upgrade(t, func(*standin.Options) {})
	env.WaitReason(t, tenant, v1alpha1.PhaseActive, v1alpha1.ReasonProvisioned)
	expectQuiet(t, c, tenant)
	expect(t, writes(c, tenant))
	expect(t, workloads(t, tenant), running...)
	expect(t, routes(t, tenant), routed)
}

func TestAMissingDeploymentHoldsBackItsComponent(t *testing.T) {
	const tenant = "no-builder"
	install(t, standin.Options{})
	env.StartController(t)
	onboard(t, tenant)
	testenv.Must(t, env.Kube.AppsV1().Deployments(standin.Namespace).Delete(ctx, "buildermgr", metav1.DeleteOptions{}))
	waitMessage(t, tenant, v1alpha1.PhasePending, v1alpha1.ReasonFissionNotFound, "fission/buildermgr")
	env.WaitCondition(t, tenant, v1alpha1.ConditionExecutorReady, metav1.ConditionTrue)
	expect(t, access(t, tenant), dynamicAccess...)
}

func TestTheNamespaceOfAnothersPodsIsStillServed(t *testing.T) {
	const tenant = "fission-function"
	install(t, standin.Options{})
	env.Kubectl(t, "set", "env", "--namespace", standin.Namespace, "deployment/executor", "FISSION_FUNCTION_NAMESPACE="+tenant)
	defer env.Kubectl(t, "set", "env", "--namespace", standin.Namespace, "deployment/executor", "FISSION_FUNCTION_NAMESPACE-")
	env.StartController(t)
	env.CreateNamespace(t, tenant, nil)
	populate(t, tenant)
	// The router keeps /fission-function for itself, so this tenant has no routes by default.
	if onboard(t, tenant); len(env.Tenant(t, tenant).Status.Routes.PathPrefixes) > 0 {
		t.Errorf("it holds %+v", env.Tenant(t, tenant).Status.Routes)
	}
	env.SetState(t, tenant, v1alpha1.StateOffboarded)
	waitMessage(t, tenant, v1alpha1.PhaseFailed, v1alpha1.ReasonStillServed, "functionNamespace")
	expect(t, workloads(t, tenant), running...)
}
