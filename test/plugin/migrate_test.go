package plugin

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

const imported = `---
apiVersion: tenancy.fission.io/v1alpha1
kind: TenantNamespace
metadata:
  name: "007"
spec:
  namespacePolicy: Existing
---
apiVersion: tenancy.fission.io/v1alpha1
kind: TenantNamespace
metadata:
  name: default
spec:
  namespacePolicy: Existing
---
apiVersion: tenancy.fission.io/v1alpha1
kind: TenantNamespace
metadata:
  name: listed
spec:
  namespacePolicy: Existing
`

// TestFromAClusterThatHasOnlyFission follows a user who brings the tenant controller to an existing Fission.
func TestFromAClusterThatHasOnlyFission(t *testing.T) {
	t.Parallel()
	env := testenv.Start(t, testenv.Options{Plane: plane})
	env.CreateNamespace(t, "listed", nil)
	env.CreateNamespace(t, "007", map[string]string{v1alpha1.LabelManaged: "True"})
	env.CreateNamespace(t, "stranger", map[string]string{v1alpha1.LabelManaged: "yes"})
	env.LabelNamespace(t, "kube-public", v1alpha1.LabelManaged, "true")
	fission := standin.Install(t, env, standin.Options{Mode: v1alpha1.FissionModeStatic, Listed: []string{"listed"}})

	for _, line := range []string{"onboard listed", "offboard listed", "status", "status listed"} {
		inOrder(t, run(t, env, exitError, line).Stderr, "CRD is not installed")
	}
	waitProblems(t, env, "installation: CRD is not installed")
	result := run(t, env, 0, "import")
	if diff := cmp.Diff(imported, result.Stdout); diff != "" {
		t.Error(diff)
	}
	inOrder(t, result.Stderr, "kube-public is left out")

	env.Install(t)
	if applied := env.TryKubectl(t, result.Stdout, "apply", "-f", "-"); applied.ExitCode != 0 {
		t.Fatal(applied.Stderr)
	}
	inOrder(t, run(t, env, exitUnwell, "onboard listed --timeout=100ms").Stderr, "the controller has not seen", "doctor")
	inOrder(t, run(t, env, exitUnwell, "doctor").Stdout, "✘ No controller leads", "in static mode", "a copy of Fission's master key")

	controller := env.StartController(t, leading)
	env.WaitReason(t, "007", v1alpha1.PhasePending, v1alpha1.ReasonRestartRequired)
	inOrder(t, run(t, env, exitUnwell, "status 007").Stdout, "RestartRequired", "helm upgrade", "RoleBinding/fission-executor: Missing (Fission's chart makes it)")
	inOrder(t, run(t, env, 0, "onboard unlisted --dry-run").Stdout, "makes the namespace", "RestartRequired")
	inOrder(t, run(t, env, exitUnwell, "offboard listed --dry-run").Stdout, "None of this happens yet", "Fission still lists namespace listed", "helm upgrade")

	fission.Upgrade(t, func(o *standin.Options) { o.Mode = v1alpha1.FissionModeDynamic })
	env.WaitPhase(t, "007", v1alpha1.PhaseActive)
	fission.Upgrade(t, func(o *standin.Options) { o.Pruner = true })
	inOrder(t, run(t, env, exitUnwell, "doctor").Stdout, "✘ Fission's archive pruner deletes the archives of 007.", "archivePruner.enabled=false")
	fission.Upgrade(t, func(o *standin.Options) {
		o.Pruner, o.WastefulRouter, o.RouterDaemonSet, o.Down = false, true, true, []string{"executor"}
	})
	report := waitProblems(t, env, "fission: executor is unavailable")
	inOrder(t, fmt.Sprint(report.Findings), "scale deployment/executor --replicas=1", "poolmgr function of 007 (PodsNotReused)", "tenancy.mode=cluster")
	fission.Upgrade(t, func(o *standin.Options) { o.WastefulRouter, o.Down = false, nil })
	env.WaitPhase(t, "007", v1alpha1.PhaseActive)

	// With no controller the TenantNamespace says Active for ever. The plugin looks for itself.
	controller.Stop()
	env.Kubectl(t, "-n", "007", "delete", "rolebinding", "fission-builder")
	env.Kubectl(t, "delete", "fissiontenant", "007")
	inOrder(t, run(t, env, exitUnwell, "status 007").Stdout,
		"✘ 007: Active", "Fix: ", "✘ RoleBinding/fission-builder: Missing", "✘ FissionTenant/007: Missing")

	scale := "kubectl --namespace fission-tenancy scale deployment/tenant-controller --replicas="
	env.Kubectl(t, strings.Fields(scale + "0")[1:]...)
	inOrder(t, run(t, env, exitUnwell, "doctor").Stdout, "✘ The controller is scaled to zero", scale+"2")
	env.Kubectl(t, strings.Fields(scale + "2")[1:]...)

	createPodWithoutImage(t, env)
	env.Kubectl(t, "delete", "clusterrolebinding", "fission-tenancy-controller")
	env.WaitDenied(t, testenv.Access{User: testenv.ServiceAccountUser(testenv.ControllerNamespace, testenv.ControllerAccount), Verb: "watch", Resource: "namespaces"})
	env.DeleteNamespace(t, "listed")
	inOrder(t, run(t, env, exitUnwell, "doctor").Stdout,
		"✘ No controller leads", "does not run (ImagePullBackOff)", "✘ The controller lacks rights", "cannot watch namespaces",
		"✘ Fission lists namespace listed, which is gone", "✘ 007 is Active (Provisioned), but FissionTenant/007 is Missing")
}

// createPodWithoutImage makes a pod of the controller, as the kubelet leaves one whose image it cannot pull.
func createPodWithoutImage(t *testing.T, env *testenv.Env) {
	t.Helper()
	deployment, err := env.Kube.AppsV1().Deployments(testenv.ControllerNamespace).Get(t.Context(), "tenant-controller", metav1.GetOptions{})
	testenv.Must(t, err)
	pod := &corev1.Pod{ObjectMeta: deployment.Spec.Template.ObjectMeta, Spec: deployment.Spec.Template.Spec}
	pod.Name = "replica"
	pods := env.Kube.CoreV1().Pods(testenv.ControllerNamespace)
	pod, err = pods.Create(t.Context(), pod, metav1.CreateOptions{})
	testenv.Must(t, err)
	pod.Status.ContainerStatuses = []corev1.ContainerStatus{{
		Name: pod.Spec.Containers[0].Name, State: corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ImagePullBackOff"}},
	}}
	_, err = pods.UpdateStatus(t.Context(), pod, metav1.UpdateOptions{})
	testenv.Must(t, err)
}

func TestImportKeepsWhatATenantHas(t *testing.T) {
	t.Parallel()
	env.ApplyYAML(t, `
apiVersion: tenancy.fission.io/v1alpha1
kind: TenantProfile
metadata: {name: small}
spec: {allowLabelSelection: true, quota: {count/configmaps: "5"}}
---
apiVersion: tenancy.fission.io/v1alpha1
kind: TenantProfile
metadata: {name: private}
---
apiVersion: tenancy.fission.io/v1alpha1
kind: TenantNamespace
metadata: {name: im-declared, labels: {team: a, kustomize.toolkit.fluxcd.io/name: tenants}}
spec: {removalStrategy: TrackOnly, podSecurity: baseline}
---
apiVersion: fission.io/v1
kind: FissionTenant
metadata: {name: another-name}
spec: {namespace: im-served}
---
apiVersion: fission.io/v1
kind: FissionTenant
metadata: {name: im-gone}
spec: {namespace: im-gone}`)
	env.CreateNamespace(t, "im-served", nil)
	env.CreateNamespace(t, "im-small", map[string]string{v1alpha1.LabelProfile: "small"})
	applyTrigger(t, "im-small", "items", `{relativeurl: "/im-small/items/{id}", methods: [GET]}`)
	applyTrigger(t, "im-small", "site", `{host: im-small.example.com, prefix: /site, methods: [GET]}`)
	env.LabelNamespace(t, "im-small", v1alpha1.LabelManaged, "true")
	env.CreateNamespace(t, "im-private", map[string]string{v1alpha1.LabelManaged: "true", v1alpha1.LabelProfile: "private"})
	env.WaitPhase(t, "im-small", v1alpha1.PhaseActive)

	result := run(t, env, 0, "import -o json")
	inOrder(t, result.Stderr, "im-gone is left out", "im-private is given no profile")
	got := map[string]v1alpha1.TenantNamespace{}
	for _, tenant := range decode[v1alpha1.TenantNamespaceList](t, result.Stdout).Items {
		got[tenant.Name] = tenant
	}
	const existing = v1alpha1.NamespacePolicyExisting
	for name, want := range map[string]v1alpha1.TenantNamespaceSpec{
		"im-declared": {RemovalStrategy: v1alpha1.RemovalStrategyTrackOnly, Guardrails: v1alpha1.Guardrails{PodSecurity: "baseline"}},
		"im-served":   {NamespacePolicy: existing},
		"im-small": {NamespacePolicy: existing, Profile: "small", Guardrails: v1alpha1.Guardrails{
			Routes: &v1alpha1.Routes{Hosts: []string{"im-small.example.com"}, PathPrefixes: []string{"/im-small"}},
		}},
		"im-private": {NamespacePolicy: existing},
	} {
		if diff := cmp.Diff(want, got[name].Spec); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
	if diff := cmp.Diff(map[string]string{"team": "a"}, got["im-declared"].Labels); diff != "" {
		t.Error(diff)
	}
	if _, printed := got["im-gone"]; printed || marks.Enrolled(new(got["im-small"])) {
		t.Errorf("printed %+v", got)
	}
}
