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
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/validate"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// startRegistry returns a repository in an empty registry, which needs no credentials.
func startRegistry(t *testing.T) string {
	t.Setenv("DOCKER_CONFIG", t.TempDir())
	server := httptest.NewServer(registry.New(registry.Logger(log.New(io.Discard, "", 0))))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String() + "/team/tenant-controller"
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
	if result.ExitCode == 0 || !strings.Contains(result.Stderr, want) || strings.Contains(result.Stderr, "building") {
		t.Errorf("%q: exit code %d, want an error with %q before any build:\n%s", cmd.Args, result.ExitCode, want, result.Stderr)
	}
}

// The test stands in for the kubelet: it pulls the Deployment's image, and runs it with the Deployment's arguments.
func TestMakeDeployReplacesTheManifestWithAnImageThatRuns(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("the image's program runs only on Linux")
	}
	repository := startRegistry(t)
	env.Kubectl(t, "apply", "-f", "deploy/install.yaml")
	checkRefused(t, makeCommand("deploy", "IMAGE="+repository), "see docs/upgrade.md")
	testenv.Output(t, makeCommand("deploy", "IMAGE="+repository,
		"HELM_ARGS=--take-ownership --force-conflicts --set 'enrollment.staticNamespaces={from-image}'"))

	deployment, err := env.Kube.AppsV1().Deployments(testenv.ControllerNamespace).Get(t.Context(), controller, metav1.GetOptions{})
	testenv.Must(t, err)
	container := deployment.Spec.Template.Spec.Containers[0]
	if !strings.HasPrefix(container.Image, repository+"@sha256:") {
		t.Fatalf("the Deployment's image is %s, want a digest in %s", container.Image, repository)
	}
	image := pull(t, container.Image)
	testenv.Must(t, validate.Image(image, validate.Fast))
	config, err := pull(t, repository+":"+version).ConfigFile()
	testenv.Must(t, err)
	if config.Config.User != "65532:65532" {
		t.Errorf("the image runs as %q", config.Config.User)
	}

	layers, err := image.Layers()
	testenv.Must(t, err)
	files, err := layers[0].Compressed()
	testenv.Must(t, err)
	defer files.Close()
	program := filepath.Join(unpack(t, files), config.Config.Entrypoint[0])
	checkVersion(t, program)
	env.CreateNamespace(t, "from-image", nil)
	runController(t, program, container.Args...)
	env.WaitPhase(t, "from-image", v1alpha1.PhaseActive)
	checkOnboarded(t, "from-image")
}

func TestBadInputIsRefusedBeforeAnyBuild(t *testing.T) {
	repository := startRegistry(t)
	image := "IMAGE=" + repository
	checkRefused(t, makeCommand("deploy", "IMAGE="), "set IMAGE")
	checkRefused(t, makeCommand("image", image+":v1"), "with no tag")
	checkRefused(t, makeCommand("image", image, "VERSION=v1'; echo \"x"), `version "v1'; echo \"x" must be`)
	checkRefused(t, makeCommand("image", image, "PLATFORMS=linux/amd64, darwin/arm64"), "must be for linux")
	checkRefused(t, makeCommand("dist", "PLATFORMS=arm64"), "must be OS/ARCH")
	checkRefused(t, makeCommand("deploy", image, "PLATFORMS=linux/amd64", "HELM_ARGS=--set replicaCount=3"), "replicaCount")
}
