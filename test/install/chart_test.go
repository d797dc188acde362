package install

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/fission-tenancy/fission-tenancy/test/framework/programs"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

const (
	unusualValues = "--values=test/install/testdata/values.yaml"
	everyFeature  = "--set=previews.enabled=true"
)

var template = []string{"template", "fission-tenancy", "deploy/chart", "--namespace=fission-tenancy"}

func render(t *testing.T, flags ...string) string {
	t.Helper()
	return env.Helm(t, slices.Concat(template, flags)...)
}

func renderPod(t *testing.T, flags ...string) corev1.PodTemplateSpec {
	t.Helper()
	rendered := render(t, append(flags, "--show-only=templates/deployment.yaml")...)
	for _, object := range testenv.ParseManifests(t, rendered) {
		if object.GetKind() == "Deployment" {
			var deployment appsv1.Deployment
			testenv.Must(t, runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, &deployment))
			return deployment.Spec.Template
		}
	}
	t.Fatal("the chart has no Deployment")
	return corev1.PodTemplateSpec{}
}

func TestPodSecurityRestrictedAdmitsThePod(t *testing.T) {
	t.Parallel()
	admit := func(spec corev1.PodSpec) error {
		pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "probe"}, Spec: spec}
		_, err := env.Kube.CoreV1().Pods(testenv.ControllerNamespace).Create(t.Context(), pod, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		return err
	}
	spec := renderPod(t).Spec
	testenv.Must(t, admit(spec))
	testenv.Must(t, admit(renderPod(t, unusualValues).Spec))

	spec.Containers[0].SecurityContext = nil
	if err := admit(spec); err == nil || !strings.Contains(err.Error(), `violates PodSecurity "restricted`) {
		t.Errorf("the namespace does not enforce restricted: a lax pod got %v", err)
	}
}

func TestTheAPIServerAcceptsUnusualValues(t *testing.T) {
	t.Parallel()
	rendered := render(t, unusualValues)
	result := env.TryKubectl(t, rendered, "apply", "--server-side", "--field-manager=testenv", "--dry-run=server", "-f", "-")
	if result.ExitCode != 0 || result.Stderr != "" {
		t.Fatalf("exit code %d: %s", result.ExitCode, result.Stderr)
	}
	for _, object := range []string{"servicemonitor.monitoring.coreos.com/", "prometheusrule.monitoring.coreos.com/", "configmap/fission-tenancy-dashboard"} {
		if !strings.Contains(result.Stdout, object) {
			t.Errorf("no %s in:\n%s", object, result.Stdout)
		}
	}
}

func TestValuesReachThePod(t *testing.T) {
	t.Parallel()
	pod := renderPod(t, unusualValues)
	want := []string{
		"--namespace=fission-tenancy", "--http-address=:9090", "--leader-elect=false",
		"--fission-namespace=123", "--require-fission=true", "--accept-archive-pruning=true",
		"--protected-namespaces=foreign,*-system", "--previews",
		"--static-namespaces=team-a,007", "--enrollment-removal-strategy=TrackOnly", "--removed-retention=1h30m",
		"--external-components=router,executor", "--external-removal-timeout=1m",
		"--workers=4", "--retry-interval=5s", "--resync-interval=2m", "--kube-api-qps=50.5", "--kube-api-burst=1000000",
		"--log-level=debug", "--log-format=console", "--static-namespaces=a, b",
	}
	if diff := cmp.Diff(want, pod.Spec.Containers[0].Args); diff != "" {
		t.Errorf("arguments (-want +got):\n%s", diff)
	}
	if got := pod.Annotations["note"]; got != "a: b # c\n{{ d }}" {
		t.Errorf("the annotation became %q", got)
	}
	if got := pod.Labels["app.kubernetes.io/name"]; got != "fission-tenancy" {
		t.Errorf("podLabels changed the selector's label to %q", got)
	}
	if user := pod.Spec.SecurityContext.RunAsUser; user != nil {
		t.Errorf("runAsUser is %d, want none", *user)
	}
}

func TestTheCRDsCanBeLeftOut(t *testing.T) {
	t.Parallel()
	const crd = "\nkind: CustomResourceDefinition\n"
	if !strings.Contains(render(t), crd) || strings.Contains(render(t, "--set=crds.install=false"), crd) {
		t.Error("crds.install does not decide whether the chart has CRDs")
	}
}

// An upgrade with --reuse-values gets no defaults for the values that the older chart lacked.
func TestMissingValuesNameTheRightWayToUpgrade(t *testing.T) {
	t.Parallel()
	output, err := exec.Command(testenv.Program(t, programs.Helm), "template", testenv.Path("deploy/chart"), "--set=previews=null").CombinedOutput()
	if err == nil || !strings.Contains(string(output), "--reset-then-reuse-values") {
		t.Errorf("helm says: %s (%v)", output, err)
	}
}

// Helm drops a parent chart's null before a subchart sees it, so only a value with no default can be unset there.
func TestAParentChartCanLeaveTheUserToThePlatform(t *testing.T) {
	t.Parallel()
	parent := t.TempDir()
	testenv.Must(t, os.CopyFS(filepath.Join(parent, "charts/fission-tenancy"), os.DirFS(testenv.Path("deploy/chart"))))
	testenv.Must(t, os.WriteFile(filepath.Join(parent, "Chart.yaml"), []byte("{apiVersion: v2, name: parent, version: 1.0.0}"), 0o600))
	for user, want := range map[string]string{"null": "", "1000680000": "runAsUser: 1000680000"} {
		testenv.Must(t, os.WriteFile(filepath.Join(parent, "values.yaml"), []byte("fission-tenancy: {runAsUser: "+user+"}"), 0o600))
		if got := regexp.MustCompile("runAsUser.*").FindString(env.Helm(t, "template", "parent", parent)); got != want {
			t.Errorf("with runAsUser %s, the pod has %q", user, got)
		}
	}
}

// An empty list offboards tenants, and no list does not.
func TestAnEmptyStaticListDiffersFromNone(t *testing.T) {
	t.Parallel()
	const empty = "--static-namespaces="
	if args := renderPod(t).Spec.Containers[0].Args; strings.Contains(strings.Join(args, " "), empty) {
		t.Errorf("the defaults give a list: %q", args)
	}
	if args := renderPod(t, "--set-json=enrollment.staticNamespaces=[]").Spec.Containers[0].Args; !slices.Contains(args, empty) {
		t.Errorf("an empty list is lost: %q", args)
	}
}

func TestBadValuesAreRefusedByName(t *testing.T) {
	t.Parallel()
	for value, want := range map[string]string{
		"controller.workers=1025":            "controller/workers",
		"controller.kubeAPIBurst=5":          "without controller.kubeAPIQPS",
		"replicaCount=3":                     "replicaCount",
		"fission.namespace=Fission":          "fission/namespace",
		"enrollment.staticNamespaces=team-a": "enrollment/staticNamespaces",
		"controller.retryInterval=30":        "controller/retryInterval",
		"controller.resyncInterval=0s":       "controller/resyncInterval",
		"external.components={timer}":        "external/components",
		"controller.leaderElect=false":       "controller.leaderElect must be true",
		"image.repository=example.com/a:v1":  "image/repository",

		"crds.install=no":                             "crds/install",
		"security.protectedNamespaces={*}":            "security/protectedNamespaces",
		"security.protectedNamespaces={openshift-.*}": "security/protectedNamespaces",
		"security.protectedNamespaces={openshift-}":   "security/protectedNamespaces",
		"security.protectedNamespaces={a' || true}":   "security/protectedNamespaces",
		"security.protectedNamespaces={a\\,b}":        "security/protectedNamespaces",

		"security.allowedNamespacesOnly=true,security.admissionPolicies=false": "without security.admissionPolicies",
	} {
		result := testenv.Run(t, env.Command(testenv.Program(t, programs.Helm), slices.Concat(template, []string{"--set=" + value})...))
		if result.ExitCode == 0 || !strings.Contains(result.Stderr, want) {
			t.Errorf("%s: exit code %d, want an error with %q: %s", value, result.ExitCode, want, result.Stderr)
		}
	}
}
