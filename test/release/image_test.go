package release

import (
	"io"
	"log"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/registry"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/validate"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// startRegistry returns a path in an empty registry, which needs no credentials.
func startRegistry(t *testing.T) string {
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String() + "/team"
}

func pull(t *testing.T, reference string) v1.Image {
	t.Helper()
	parsed, err := name.ParseReference(reference, name.StrictValidation)
	testenv.Must(t, err)
	image, err := remote.Image(parsed, remote.WithPlatform(v1.Platform{OS: "linux", Architecture: runtime.GOARCH}))
	testenv.Must(t, err)
	return image
}

func checkRefused(t *testing.T, cmd *exec.Cmd, want string) {
	t.Helper()
	result := testenv.Run(t, cmd)
	if result.ExitCode == 0 || !strings.Contains(result.Stderr, want) || strings.Contains(result.Stderr, "Building") {
		t.Errorf("%q: exit code %d, want an error with %q before any build:\n%s", cmd.Args, result.ExitCode, want, result.Stderr)
	}
}

// checkImage stands in for the kubelet: it pulls the Deployment's image, and runs it with the Deployment's arguments.
// Those must have the controller enroll a namespace.
func checkImage(t *testing.T, prefix, enrolled string) {
	t.Helper()
	deployment, err := env.Kube.AppsV1().Deployments(testenv.ControllerNamespace).Get(t.Context(), controller, metav1.GetOptions{})
	testenv.Must(t, err)
	container := deployment.Spec.Template.Spec.Containers[0]
	if !strings.HasPrefix(container.Image, prefix) {
		t.Fatalf("the Deployment's image is %s, want %s", container.Image, prefix)
	}
	image := pull(t, container.Image)
	testenv.Must(t, validate.Image(image))
	config, err := image.ConfigFile()
	testenv.Must(t, err)
	expect.Equal(t, "65532:65532", config.Config.User)

	files, root := mutate.Extract(image), t.TempDir()
	defer files.Close()
	tar := in(root, exec.Command("tar", "-xf", "-"))
	tar.Stdin = files
	testenv.Output(t, tar)
	expect.Equal(t, readFile(t, testenv.Path("LICENSE")), readFile(t, root, "LICENSE"))
	program := filepath.Join(root, config.Config.Entrypoint[0])
	checkVersion(t, program)
	env.CreateNamespace(t, enrolled, nil)
	runController(t, program, container.Args...)
	env.WaitPhase(t, enrolled, v1alpha1.PhaseActive)
	checkOnboarded(t, enrolled)
}

func TestMakeDeployReplacesTheManifestWithAnImageThatRuns(t *testing.T) {
	needTools(t)
	repository := startRegistry(t) + "/" + controller
	env.Kubectl(t, "apply", "-f", "deploy/install.yaml")
	checkRefused(t, makeCommand("deploy", "IMAGE="+repository), "see docs/operators/install.md")
	testenv.Output(t, makeCommand("deploy", "IMAGE="+repository,
		"HELM_ARGS=--take-ownership --force-conflicts --set 'enrollment.staticNamespaces={from-image}'"))
	checkImage(t, repository+"@sha256:", "from-image")
	pull(t, repository+":"+version)
}

func TestATagYieldsAChartAndAnImageThatRun(t *testing.T) {
	needTools(t)
	registry, clone, dist := startRegistry(t), t.TempDir(), t.TempDir()
	git(t, clone, "clone", publish(t), ".")
	git(t, clone, "remote", "set-url", "origin", "https://"+module)
	testenv.Output(t, in(clone, makeCommand("release", "REGISTRY="+registry, "DIST="+dist, "HELM_ARGS=--plain-http", "RELEASE_ARGS=--skip=publish")))

	image := registry + "/" + controller + ":" + version
	folder := checkDist(t, dist)
	for _, manifest := range [][]byte{readFile(t, dist, "install.yaml"), []byte(env.Helm(t, "template", filepath.Join(folder, "deploy/chart")))} {
		if !strings.Contains(string(manifest), image) {
			t.Errorf("a manifest of the release does not name %s", image)
		}
	}
	checkKrewManifest(t, dist)

	digest, err := pull(t, image).Digest()
	testenv.Must(t, err)
	layers, err := pull(t, registry+"/"+controller+":sha256-"+digest.Hex+".sbom").Layers()
	testenv.Must(t, err)
	content, err := layers[0].Compressed()
	testenv.Must(t, err)
	defer content.Close()
	if sbom, err := io.ReadAll(content); !strings.Contains(string(sbom), "pkg:golang/k8s.io/client-go@") {
		t.Errorf("the SBOM does not list client-go (%v):\n%.500s", err, sbom)
	}

	env.Helm(t, "upgrade", "--install", "fission-tenancy", "oci://"+registry+"/charts/fission-tenancy", "--version="+strings.TrimPrefix(version, "v"),
		"--plain-http", "--namespace=fission-tenancy", "--create-namespace", "--take-ownership", "--force-conflicts", "--set=enrollment.staticNamespaces={from-tag}")
	checkImage(t, image, "from-tag")
}

func TestBadInputIsRefusedBeforeAnyBuild(t *testing.T) {
	image := "IMAGE=" + startRegistry(t) + "/" + controller
	checkRefused(t, makeCommand("deploy", "IMAGE="), "set IMAGE")
	checkRefused(t, makeCommand("image", image+":v1"), "with no tag")
	checkRefused(t, makeCommand("image", image, "VERSION=v1'; echo \"x"), `version "v1'; echo "x" must be`)
	checkRefused(t, makeCommand("image", image, "PLATFORMS=linux/amd64, darwin/arm64"), "must be for linux")
	checkRefused(t, makeCommand("image", "IMAGE="+controller), "must be a registry and a path")
	checkRefused(t, makeCommand("release", "VERSION=v0.0.0-untagged"), "a clean checkout of a tag")
	checkRefused(t, makeCommand("dist", "PLATFORMS=arm64"), "must be OS/ARCH")
	checkRefused(t, makeCommand("deploy", image, "PLATFORMS=linux/amd64", "HELM_ARGS=--set replicaCount=3"), "replicaCount")
}
