package compatibility

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

var (
	releaseFolder     = flag.String("release", "", "a checkout of the release, to record testdata from")
	releaseController = flag.String("controller", "", "the release's tenant-controller")
)

// guardrails makes the release write each kind of object and each kind of mark.
const guardrails = `members: [{kind: Group, name: platform, role: Viewer}], quota: {pods: 10, requests.cpu: 2},
  containerDefaults: {requests: {cpu: 25m}}, networkIsolation: Isolated, podSecurity: baseline,
  serviceAccounts: {annotations: {example.com/role: a}, imagePullSecrets: [{name: registry}]}, namespaceMetadata: {labels: {mesh: enabled}}`

// record runs the release's controller under the release's manifests, and saves what is stored once arrange returns.
func record(t *testing.T, file string, arrange func(env *testenv.Env)) {
	if *releaseFolder == "" {
		t.Skip("it needs -release and -controller")
	}
	env := testenv.Start(t, testenv.Options{})
	env.ApplyFile(t, filepath.Join(*releaseFolder, "deploy/install.yaml"))
	kubeconfig := testenv.Kubeconfig(t, env.ControllerConfig(t))
	testenv.StartProcess(t, env.Command(*releaseController, "--kubeconfig="+kubeconfig, "--http-address=", "--static-namespaces=by-flag"))
	arrange(env)
	header := "# Written by TestRecord. Do not edit.\n"
	testenv.Must(t, os.WriteFile(filepath.Join("testdata", file), append([]byte(header), dump(t, env)...), 0o600))
}

func TestRecordStatic(t *testing.T) {
	record(t, "static.yaml", func(env *testenv.Env) {
		for _, name := range staticTenants {
			env.CreateNamespace(t, name, nil)
		}
		unlist := installStatic(t, env)

		applyProfile(t, env, v1alpha1.DefaultProfile, "{"+guardrails+"}")
		applyTenant(t, env, "held-crd", "{}")
		env.WaitPhase(t, "held-crd", v1alpha1.PhaseActive)
		env.Kubectl(t, "delete", "crd", "tenantprofiles.tenancy.fission.io")
		env.WaitReason(t, "held-crd", v1alpha1.PhaseFailed, v1alpha1.ReasonProfileNotFound)
		env.ApplyFile(t, filepath.Join(*releaseFolder, "crds"))

		for _, name := range staticTenants[1:] {
			applyTenant(t, env, name, "{quota: {pods: 5}}")
			env.WaitPhase(t, name, v1alpha1.PhaseActive)
			populate(t, env, name)
		}
		for _, name := range staticTenants[2:] {
			env.SetState(t, name, v1alpha1.StateOffboarded)
			env.WaitReason(t, name, v1alpha1.PhaseFailed, v1alpha1.ReasonStillServed)
		}
		unlist()
		env.WaitFor(t, "served-old-pods", "old pods", func(tenant *v1alpha1.TenantNamespace) bool {
			return strings.Contains(tenant.Status.Message, "old pods")
		})
	})
}

func TestRecordDynamic(t *testing.T) {
	record(t, "dynamic.yaml", func(env *testenv.Env) {
		installDynamic(t, env)
		applyProfile(t, env, v1alpha1.DefaultProfile, "{quota: {pods: 3}, networkIsolation: Isolated}")
		for _, name := range []string{"standard", "deleted"} {
			applyProfile(t, env, name, "{allowLabelSelection: true, "+guardrails+"}")
		}
		applyProfile(t, env, "private", "{quota: {pods: 1000}}")

		t.Log("Every tenant is Active first.")
		env.CreateNamespace(t, "active", map[string]string{"mesh": "before"})
		env.CreateNamespace(t, "by-flag", nil)
		env.CreateNamespace(t, "served-controller", map[string]string{"fission.io/enabled": "true"})
		declared := map[string]string{
			"active": "{profile: standard, deletionProtection: true, members: [{kind: User, name: ann, role: Owner}]}",
			"parked": "{}", "released": "{removalStrategy: TrackOnly}", "vanished": "{}",
			"held-named": "{profile: deleted}", "held-invalid": "{quota: {pods: 4}}", "held-protected": "{deletionProtection: true}",
			"served-controller": "{}", "served-pods": "{}", "served-tenant": "{}",
		}
		labelled := map[string]string{"by-label": "standard", "held-label": "deleted", "held-private": "standard", "held-declared": "standard"}
		for name, spec := range declared {
			applyTenant(t, env, name, spec)
			env.WaitPhase(t, name, v1alpha1.PhaseActive)
		}
		for name, profile := range labelled {
			env.CreateNamespace(t, name, map[string]string{v1alpha1.LabelManaged: "true", v1alpha1.LabelProfile: profile})
			env.WaitPhase(t, name, v1alpha1.PhaseActive)
		}
		env.WaitPhase(t, "by-flag", v1alpha1.PhaseActive)
		for _, name := range []string{"active", "parked", "released", "served-pods"} {
			populate(t, env, name)
		}

		t.Log("Some leave, or cannot.")
		for _, name := range []string{"parked", "released", "served-tenant", "served-controller", "served-pods"} {
			env.SetState(t, name, v1alpha1.StateOffboarded)
		}
		for _, name := range []string{"parked", "released", "served-tenant"} {
			env.WaitPhase(t, name, v1alpha1.PhaseRemoved)
		}
		env.ApplyYAML(t, "{apiVersion: fission.io/v1, kind: FissionTenant, metadata: {name: from-git}, spec: {namespace: served-tenant}}")
		env.DeleteNamespace(t, "vanished")
		env.WaitReason(t, "vanished", v1alpha1.PhaseRemoved, v1alpha1.ReasonNamespaceDeleted)

		t.Log("Others are held, each in another way.")
		env.Kubectl(t, "delete", "tenantprofile", "deleted")
		env.LabelNamespace(t, "held-private", v1alpha1.LabelProfile, "private")
		applyTenant(t, env, "held-invalid", "{quota: {pods: 1000E}}")
		applyTenant(t, env, "held-declared", "{}")
		env.WaitReason(t, "held-declared", v1alpha1.PhaseFailed, v1alpha1.ReasonProfileNotSelectable)
		// With the label gone, only the status says that the tenant had a profile.
		env.LabelNamespace(t, "held-declared", v1alpha1.LabelProfile, "")
		env.Kubectl(t, "delete", "validatingadmissionpolicybinding", "fission-tenancy-deletion-protection")
		testenv.Eventually(t, "the policy to lapse", func() error {
			return env.Tenants().Delete(t.Context(), "held-protected", metav1.DeleteOptions{})
		})
		for _, name := range []string{
			"held-named", "held-label", "held-private", "held-invalid", "held-protected", "served-tenant", "served-controller", "served-pods",
		} {
			env.WaitPhase(t, name, v1alpha1.PhaseFailed)
		}
	})
}

func populate(t *testing.T, env *testenv.Env, namespace string) {
	standin.ApplyFunction(t, env, namespace, "hello")
	standin.ApplyTrigger(t, env, namespace, "hello", "hello")
	standin.CreatePool(t, env, namespace, "pool", 3)
}
