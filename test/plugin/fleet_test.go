package plugin

import (
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// manifests turns each line, such as "TenantProfile small {quota: {pods: 5}}", into a YAML document.
func manifests(lines string) string {
	var text strings.Builder
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		words := strings.SplitN(strings.TrimSpace(line), " ", 3)
		text.WriteString("---\napiVersion: tenancy.fission.io/v1alpha1\nkind: " + words[0] + "\nmetadata: {name: " + words[1] + "}\nspec: " + words[2] + "\n")
	}
	return text.String()
}

// apply runs kubectl apply, as a user would.
func apply(t *testing.T, lines string, flags ...string) {
	t.Helper()
	if result := env.TryKubectl(t, manifests(lines), append([]string{"apply", "-f", "-"}, flags...)...); result.ExitCode != 0 {
		t.Fatal(result.Stderr)
	}
}

func TestStatusShowsAnEmbeddedComponentsFailure(t *testing.T) {
	t.Parallel()
	active(t, "reported")
	env.ApplyYAML(t, `
apiVersion: coordination.k8s.io/v1
kind: Lease
metadata:
  namespace: fission-tenancy
  name: billing-0
  labels: {tenancy.fission.io/reporter: "true"}
  annotations: {tenancy.fission.io/components: billing}
spec: {holderIdentity: billing-0, leaseDurationSeconds: 3600, renewTime: "`+metav1.NowMicro().UTC().Format(metav1.RFC3339Micro)+`"}`)
	env.Kubectl(t, "patch", "tns", "reported", "--subresource=status", "--type=merge",
		`--patch={"status":{"reports":[{"component":"billing","instance":"billing-0","state":"Failed","message":"no ledger","observedGeneration":1}]}}`)

	inOrder(t, run(t, env, exitUnwell, "status reported").Stdout, "reported: Active", "✘ billing report of billing-0: Failed (no ledger)")
}

func TestANamespaceThatItsLabelEnrolledMayGo(t *testing.T) {
	t.Parallel()
	env.CreateNamespace(t, "passing", map[string]string{v1alpha1.LabelManaged: "true"})
	env.WaitPhase(t, "passing", v1alpha1.PhaseActive)
	active(t, "lasting")
	for _, name := range []string{"passing", "lasting"} {
		env.DeleteNamespace(t, name)
		env.WaitReason(t, name, v1alpha1.PhasePending, v1alpha1.ReasonNamespaceTerminating)
		// This control plane has no namespace controller.
		namespace, err := env.Kube.CoreV1().Namespaces().Get(t.Context(), name, metav1.GetOptions{})
		testenv.Must(t, err)
		namespace.Spec.Finalizers = nil
		_, err = env.Kube.CoreV1().Namespaces().Finalize(t.Context(), namespace, metav1.UpdateOptions{})
		testenv.Must(t, err)
		env.WaitReason(t, name, v1alpha1.PhaseRemoved, v1alpha1.ReasonNamespaceDeleted)
	}
	run(t, env, 0, "status passing")
	run(t, env, exitUnwell, "status lasting")
	if out := run(t, env, exitUnwell, "doctor").Stdout; strings.Contains(out, "passing is") || !strings.Contains(out, "✘ lasting is") {
		t.Errorf("doctor printed\n%s", out)
	}
}
