package release

import (
	"flag"
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/test/framework/controlplane"
	"github.com/fission-tenancy/fission-tenancy/test/framework/programs"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

const (
	version    = "v0.7.1"
	controller = "tenant-controller"
	plugin     = "kubectl-tenancy"
)

// env starts with nothing installed. Tests install into it, and so run one at a time.
var env *testenv.Env

func TestMain(m *testing.M) {
	testenv.Main(m, &env, testenv.Options{Plane: controlplane.Options{Controllers: []string{}}})
}

var tools = flag.Bool("tools", false, "also run the tests that need ko and GoReleaser")

// needTools keeps `make test` free of the release tools, and of the minutes that a static build takes.
func needTools(t *testing.T) {
	t.Helper()
	if !*tools || runtime.GOOS != "linux" {
		t.Skip("`make test-release` runs this, on Linux.")
	}
}

// makeCommand builds only for this machine.
func makeCommand(args ...string) *exec.Cmd {
	defaults := []string{"--no-print-directory", "VERSION=" + version, "PLATFORMS=" + runtime.GOOS + "/" + runtime.GOARCH}
	return env.Command("make", append(defaults, args...)...)
}

func in(folder string, cmd *exec.Cmd, variables ...string) *exec.Cmd {
	cmd.Dir = folder
	cmd.Env = append(cmd.Environ(), variables...)
	return cmd
}

// unpack extracts a .tar.gz into a new folder. It uses tar, as users do: Go's gzip crawls under the race detector.
func unpack(t *testing.T, archive io.Reader) string {
	t.Helper()
	folder := t.TempDir()
	tar := exec.Command("tar", "-xzf", "-", "-C", folder)
	tar.Stdin = archive
	testenv.Output(t, tar)
	return folder
}

func checkVersion(t *testing.T, program string) {
	t.Helper()
	if got := testenv.Output(t, in(t.TempDir(), exec.Command(program, "--version"))); !strings.Contains(got, version) {
		t.Errorf("%s --version printed %q, want %s", filepath.Base(program), got, version)
	}
}

// runController starts a controller in an empty folder, with its account's rights and no environment.
func runController(t *testing.T, program string, args ...string) {
	t.Helper()
	address := testenv.FreeAddress(t)
	cmd := exec.Command(program, args...)
	cmd.Args = append(cmd.Args, "--http-address="+address, "--kubeconfig="+testenv.Kubeconfig(t, env.ControllerConfig(t)))
	cmd.Dir, cmd.Env = t.TempDir(), []string{}
	process := testenv.StartProcess(t, cmd)
	// A signal, so that it gives up its Lease.
	t.Cleanup(func() { process.Stop(testenv.Timeout) })

	testenv.Eventually(t, "the controller to be ready", func() error {
		if process.Exited() {
			t.Fatal("the controller exited")
		}
		response, err := http.Get("http://" + address + "/readyz")
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return fmt.Errorf("/readyz answers %s", response.Status)
		}
		return nil
	})
}

// checkPrograms onboards a tenant with the two programs of a folder.
func checkPrograms(t *testing.T, folder, tenant string) {
	t.Helper()
	checkVersion(t, filepath.Join(folder, controller))
	checkVersion(t, filepath.Join(folder, plugin))
	runController(t, filepath.Join(folder, controller))
	onboard := env.Command(testenv.Program(t, programs.Kubectl), "tenancy", "onboard", tenant, "--wait")
	testenv.Output(t, in(t.TempDir(), onboard, "PATH="+folder))
	checkOnboarded(t, tenant)
}

func checkOnboarded(t *testing.T, tenant string) {
	t.Helper()
	env.WaitAllowed(t, testenv.Access{
		User: testenv.ServiceAccountUser(tenant, "fission-fetcher"), Verb: "get", Resource: "packages.fission.io", Namespace: tenant,
	})
}
