package integration

import (
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/version"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

func manifest(name, spec string) string {
	return "apiVersion: tenancy.fission.io/v1alpha1\nkind: TenantNamespace\nmetadata:\n  name: " + name + "\n" + spec
}

func apply(t *testing.T, manifest string, flags ...string) {
	t.Helper()
	if result := env.TryKubectl(t, manifest, append([]string{"apply", "-f", "-"}, flags...)...); result.ExitCode != 0 {
		t.Fatal(result.Stderr)
	}
}

func TestDefaults(t *testing.T) {
	t.Parallel()
	tenant, err := env.Tenants().Create(t.Context(), &v1alpha1.TenantNamespace{ObjectMeta: metav1.ObjectMeta{Name: "defaults"}},
		metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
	testenv.Must(t, err)
	spec, status := tenant.Spec, tenant.Status
	if spec.State != v1alpha1.StateOnboarded || spec.NamespacePolicy != v1alpha1.NamespacePolicyCreate || spec.RemovalStrategy != v1alpha1.RemovalStrategyDispatchRemove {
		t.Errorf("spec %+v", spec)
	}
	if status.Phase != v1alpha1.PhasePending || status.ObservedGeneration != -1 {
		t.Errorf("status %+v", status)
	}
}

func TestApplyRefusesABadRecord(t *testing.T) {
	t.Parallel()
	for want, bad := range map[string]string{
		"reserved for the Kubernetes system": manifest("kube-system", ""),
		"no dots":                            manifest("team.a", ""),
		"at most 63 characters":              manifest(strings.Repeat("a", 64), ""),
		"spec.state":                         manifest("bad", "spec: {state: offboarded}"),
		"spec.namespacePolicy":               manifest("bad", "spec: {namespacePolicy: Adopt}"),
		"spec.removalStrategy":               manifest("bad", "spec: {removalStrategy: Delete}"),
		"spec.removalStrategie":              manifest("bad", "spec: {removalStrategie: TrackOnly}"),
	} {
		result := env.TryKubectl(t, bad, "apply", "-f", "-")
		if result.ExitCode == 0 {
			t.Errorf("accepted:\n%s", bad)
		}
		wantText(t, result.Stderr, want)
	}
}

func TestKubectlShowsATenant(t *testing.T) {
	shared(t)
	name := unique("kubectl")
	apply(t, manifest(name, ""))
	env.Kubectl(t, "wait", "tns/"+name, "--for=condition=Ready", "--timeout=60s")

	table := strings.Fields(env.Kubectl(t, "get", "tns", name))
	wantText(t, strings.Join(table, " "), "NAME PHASE EXECUTOR ROUTER BUILDERMGR REASON PROFILE TEAM AGE "+name+" Active True True True NoFission")
	wantText(t, env.Kubectl(t, "get", "tns", name, "-o", "wide"), "URL", "WARNINGS", "MESSAGE", "No Fission is installed")
	wantText(t, env.Kubectl(t, "explain", "tns.spec.removalStrategy"), "TrackOnly changes nothing")

	t.Run("by its phase", func(t *testing.T) {
		server, err := env.Kube.Discovery().ServerVersion()
		testenv.Must(t, err)
		if version.MustParse(server.GitVersion).LessThan(version.MajorMinor(1, 31)) {
			t.Skip("Kubernetes selects custom resources by their fields from 1.31")
		}
		wantText(t, env.Kubectl(t, "get", "tns", "--field-selector=status.phase=Active,metadata.name="+name), name)
		if failed := env.Kubectl(t, "get", "tns", "--field-selector=status.phase=Failed,metadata.name="+name); failed != "" {
			t.Errorf("listed as Failed: %s", failed)
		}
	})
}
