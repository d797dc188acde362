package testenv

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"k8s.io/client-go/rest"

	"github.com/fission-tenancy/fission-tenancy/test/framework/programs"
	"github.com/fission-tenancy/fission-tenancy/test/framework/subprocess"
)

// root is the repository's root: the nearest folder with a go.mod, above where the test began.
var root = func() string {
	dir, _ := os.Getwd()
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			break
		}
	}
	return dir
}()

// Path returns an absolute path inside the repository.
func Path(elements ...string) string { return filepath.Join(root, filepath.Join(elements...)) }

// Program returns the path of one of the programs of package programs.
func Program(t testing.TB, name string) string {
	t.Helper()
	path, err := programs.Find(context.Background(), name)
	Must(t, err)
	return path
}

// Result is how a program ended.
type Result struct {
	Stdout, Stderr string
	ExitCode       int
}

// Command prepares a program to run in the repository's root, as the administrator.
func (e *Env) Command(path string, args ...string) *exec.Cmd {
	cmd := exec.Command(path, args...)
	cmd.Dir = root
	state := filepath.Dir(e.Plane.Kubeconfig())
	cmd.Env = append(os.Environ(),
		"KUBECONFIG="+e.Plane.Kubeconfig(),
		"KUBECACHEDIR="+filepath.Join(state, "kubectl"),
		"HELM_CACHE_HOME="+filepath.Join(state, "helm"),
		"HELM_CONFIG_HOME="+filepath.Join(state, "helm"),
	)
	return cmd
}

// Run runs a program to its end. An exit code other than 0 does not fail the test.
func Run(t testing.TB, cmd *exec.Cmd) Result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	var exited *exec.ExitError
	if err := cmd.Run(); !errors.As(err, &exited) {
		Must(t, err)
	}
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), ExitCode: cmd.ProcessState.ExitCode()}
}

// Output runs a program that must succeed, and returns its standard output.
func Output(t testing.TB, cmd *exec.Cmd) string {
	t.Helper()
	result := Run(t, cmd)
	if result.ExitCode != 0 {
		t.Fatalf("%s: exit code %d\n%s%s", strings.Join(cmd.Args, " "), result.ExitCode, result.Stdout, result.Stderr)
	}
	return result.Stdout
}

// Kubectl runs a kubectl command that must succeed, and returns its standard output.
func (e *Env) Kubectl(t testing.TB, args ...string) string {
	t.Helper()
	return Output(t, e.Command(Program(t, programs.Kubectl), args...))
}

// TryKubectl runs a kubectl command that may fail.
func (e *Env) TryKubectl(t testing.TB, stdin string, args ...string) Result {
	t.Helper()
	cmd := e.Command(Program(t, programs.Kubectl), args...)
	if strings.HasPrefix(stdin, "{") {
		// An older kubectl takes anything that begins with a brace for JSON.
		stdin = "---\n" + stdin
	}
	cmd.Stdin = strings.NewReader(stdin)
	return Run(t, cmd)
}

// Helm runs a helm command that must succeed, and returns its standard output.
func (e *Env) Helm(t testing.TB, args ...string) string {
	t.Helper()
	return Output(t, e.Command(Program(t, programs.Helm), args...))
}

var builds sync.Map // From a package's folder to a func() error that builds it once.

// Build builds the main package in a folder of the repository, such as
// "cmd/tenant-controller", and returns the program's path. Test packages share
// the result, so go build links it only once.
func Build(t testing.TB, folder string) string {
	t.Helper()
	program := Path("bin", "test", filepath.Base(folder))
	once, _ := builds.LoadOrStore(program, sync.OnceValue(func() error { return build(Path(folder), program) }))
	Must(t, once.(func() error)())
	return program
}

func build(folder, program string) error {
	if err := os.MkdirAll(filepath.Dir(program), 0o750); err != nil {
		return err
	}
	return programs.WithLock(program+".lock", func() error {
		cmd := exec.Command("go", "build", "-buildvcs=false", "-o", program, ".")
		cmd.Dir = folder
		if output, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("building %s: %w\n%s", folder, err, output)
		}
		return nil
	})
}

// StartProcess runs a program until it ends or the test does. A test that fails shows the end of its output.
func StartProcess(t testing.TB, cmd *exec.Cmd) *subprocess.Process {
	t.Helper()
	process, err := subprocess.Start(cmd, filepath.Join(t.TempDir(), "output"))
	Must(t, err)
	t.Cleanup(func() {
		process.Kill()
		if t.Failed() {
			t.Logf("the output of %s (pid %d) ends:\n%s", process.Name(), process.PID(), process.Tail(40))
		}
	})
	return process
}

// FreeAddress returns a loopback host:port for a program to listen on.
func FreeAddress(t testing.TB) string {
	t.Helper()
	address, err := subprocess.FreeAddress()
	Must(t, err)
	return address
}

// StartControllerProcess runs the tenant-controller program with config's
// rights, and returns it with the URL of its HTTP server.
func (e *Env) StartControllerProcess(t testing.TB, config *rest.Config, flags ...string) (process *subprocess.Process, url string) {
	t.Helper()
	address := FreeAddress(t)
	flags = append([]string{"--kubeconfig=" + Kubeconfig(t, config), "--http-address=" + address}, flags...)
	return StartProcess(t, e.Command(Build(t, "cmd/tenant-controller"), flags...)), "http://" + address
}
