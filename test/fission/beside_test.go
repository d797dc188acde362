package fission

import (
	"fmt"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

// onboardAsFission makes what Fission's own tenant controller does, under a FissionTenant of another name.
func onboardAsFission(t *testing.T, namespace string) *fission.Tenant {
	t.Helper()
	env.CreateNamespace(t, namespace, nil)
	tenant := createFissionTenant(t, "older-"+namespace, namespace, fission.FinalizerTenant)
	labels := map[string]string{"app.kubernetes.io/managed-by": "fission-tenant-controller"}
	meta := func(name string) string {
		return fmt.Sprintf("metadata: {namespace: %s, name: %s, labels: {app.kubernetes.io/managed-by: fission-tenant-controller}, "+
			"ownerReferences: [{apiVersion: fission.io/v1, kind: FissionTenant, name: %s, uid: %s}]}", namespace, name, tenant.Name, tenant.UID)
	}
	bind := func(name, role, home, account string) {
		env.ApplyYAML(t, fmt.Sprintf("{apiVersion: rbac.authorization.k8s.io/v1, kind: RoleBinding, %s, roleRef: {kind: ClusterRole, name: %s-tenant-workload}, "+
			"subjects: [{kind: ServiceAccount, namespace: %s, name: %s}]}", meta(name), role, home, account))
	}
	for _, account := range []string{"fission-fetcher", "fission-builder"} {
		env.ApplyYAML(t, "{apiVersion: v1, kind: ServiceAccount, "+meta(account)+"}")
		bind(account, account, namespace, account)
	}
	bind("fission-fetcher-websocket", "fission-fetcher-websocket", namespace, "fission-fetcher")
	for _, account := range []string{"fission-executor", "fission-buildermgr"} {
		bind(account+"-workload", account, standin.Namespace, account)
	}
	data, err := fission.DeriveKeys([]byte(standin.Master), nil, namespace)
	testenv.Must(t, err)
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Name: fission.KeysSecret, Labels: labels}, Data: data}
	_, err = env.Kube.CoreV1().Secrets(namespace).Create(ctx, secret, metav1.CreateOptions{})
	testenv.Must(t, err)
	return tenant
}

func TestBesideFissionsOwnController(t *testing.T) {
	install(t, standin.Options{OwnController: true})
	c := env.StartController(t)

	parallel(t, "inherited", "taking a tenant over replaces nothing", func(t *testing.T, tenant string) {
		older := onboardAsFission(t, tenant)
		onboard(t, tenant)
		expectQuiet(t, c, tenant)
		for _, write := range writes(c, tenant) {
			if !strings.HasPrefix(write, "update ") && write != "patch namespaces "+tenant && write != "create networkpolicies fission-tenancy-functions" {
				t.Errorf("got %s", write)
			}
		}
		if found := fissionTenants(t, tenant); len(found) != 1 || found[0].ResourceVersion != older.ResourceVersion {
			t.Errorf("the FissionTenants are %v", found)
		}
		// Neither Fission's cleanup, which goes by its label, nor the garbage collector would take these now.
		marks := env.Kubectl(t, "get", "--namespace", tenant, "serviceaccounts,rolebindings,secrets", "--field-selector=metadata.name!=default",
			"-o", `jsonpath={range .items[*]}{.metadata.labels.app\.kubernetes\.io/managed-by}{.metadata.ownerReferences} {end}`)
		if want := strings.Repeat("fission-tenancy ", len(dynamicAccess)-1); marks != want {
			t.Errorf("got %q, want %q", marks, want)
		}
	})

	parallel(t, "never-ours", "a TenantNamespace that is offboarded from the start removes what Fission made", func(t *testing.T, tenant string) {
		older := onboardAsFission(t, tenant)
		testenv.Update(t, client.Tenants(), older.Name, func(older *fission.Tenant) { older.Finalizers = nil })
		env.CreateTenant(t, tenant, func(stored *v1alpha1.TenantNamespace) { stored.Spec.State = v1alpha1.StateOffboarded })
		env.WaitPhase(t, tenant, v1alpha1.PhaseRemoved)
		expect(t, access(t, tenant))
	})

	parallel(t, "enabled", "a namespace that Fission enrolls is StillServed", func(t *testing.T, tenant string) {
		env.CreateNamespace(t, tenant, map[string]string{fission.LabelEnabled: "true"})
		onboard(t, tenant)
		env.SetState(t, tenant, v1alpha1.StateOffboarded)
		stored := waitMessage(t, tenant, v1alpha1.PhaseFailed, v1alpha1.ReasonStillServed, "fission.io/enabled")
		expect(t, access(t, tenant), dynamicAccess...)

		_, command, _ := strings.Cut(stored.Status.Message, "kubectl ")
		env.Kubectl(t, strings.Fields(command)...)
		env.WaitPhase(t, tenant, v1alpha1.PhaseRemoved)
		expect(t, access(t, tenant))

		env.LabelNamespace(t, tenant, fission.LabelEnabled, "true")
		env.WaitReason(t, tenant, v1alpha1.PhaseFailed, v1alpha1.ReasonStillServed)
	})

	parallel(t, "returned", "a FissionTenant made after the removal is named, and not fought", func(t *testing.T, tenant string) {
		onboard(t, tenant)
		offboard(t, tenant)
		createFissionTenant(t, "from-git", tenant)
		waitMessage(t, tenant, v1alpha1.PhaseFailed, v1alpha1.ReasonStillServed, "FissionTenant from-git")
		c.AwaitLook(t, tenant)
		expect(t, access(t, tenant), "FissionTenant")
		testenv.Must(t, client.Tenants().Delete(ctx, "from-git", metav1.DeleteOptions{}))
		env.WaitPhase(t, tenant, v1alpha1.PhaseRemoved)
	})
}

func TestFissionsFinalizerIsFreedOnlyWhenItsControllerIsOff(t *testing.T) {
	const tenant = "finalized"
	install(t, standin.Options{OwnController: true})
	env.StartController(t)
	onboardAsFission(t, tenant)
	onboard(t, tenant)

	env.SetState(t, tenant, v1alpha1.StateOffboarded)
	waitMessage(t, tenant, v1alpha1.PhasePending, v1alpha1.ReasonRemoving, fission.FinalizerTenant)
	expect(t, access(t, tenant), "FissionTenant")

	release.Upgrade(t, func(o *standin.Options) { o.OwnController = false })
	env.WaitPhase(t, tenant, v1alpha1.PhaseRemoved)
	expect(t, access(t, tenant))
}

func TestClusterMode(t *testing.T) {
	const tenant = "clustered"
	install(t, standin.Options{Mode: v1alpha1.FissionModeCluster, OwnController: true})
	env.StartController(t)
	onboard(t, tenant)
	expect(t, access(t, tenant), podAccess...)
	populate(t, tenant)

	env.SetState(t, tenant, v1alpha1.StateOffboarded)
	waitMessage(t, tenant, v1alpha1.PhaseFailed, v1alpha1.ReasonStillServed, "fission.io/enabled=false")
	env.LabelNamespace(t, tenant, fission.LabelEnabled, "false")
	env.WaitPhase(t, tenant, v1alpha1.PhaseRemoved)
	expect(t, access(t, tenant))
	expect(t, workloads(t, tenant), stopped...)

	// The executor keeps its access here, and a call on the router's internal path has it start workloads.
	standin.CreateFunctionWorkload(t, env, tenant, "woken", "newdeploy")
	await(t, func() []string { return workloads(t, tenant) }, stopped...)
}
