package program

import (
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/test/framework/controlplane"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// TestReadiness takes one process through each cause that it must wait out.
func TestReadiness(t *testing.T) {
	t.Parallel()
	env := testenv.Start(t, testenv.Options{Plane: controlplane.Options{Controllers: []string{}}})
	for _, object := range testenv.ReadManifests(t, "deploy/install.yaml") {
		if object.GetKind() != "CustomResourceDefinition" && object.GetKind() != "ClusterRoleBinding" {
			env.Apply(t, object)
		}
	}
	config := env.ControllerConfig(t)
	env.Plane.StopAPIServer()
	r := &replica{}
	r.Process, r.url = env.StartControllerProcess(t, config, "--leader-elect")

	notReady := func(cause string) {
		t.Helper()
		r.waitFor(t, "/readyz", http.StatusServiceUnavailable, cause)
		r.waitLog(t, "Not ready", cause)
		r.waitFor(t, "/healthz", http.StatusOK, "ok")
		r.waitMetric(t, "fission_tenancy_ready 0")
	}
	const unreachable, noRight, noCRD = "the API server is unreachable", "the controller lacks a right", "is not installed"
	notReady(unreachable)
	testenv.Must(t, env.Plane.StartAPIServer(t.Context()))
	notReady(noRight)
	for _, object := range testenv.ReadManifests(t, "deploy/install.yaml") {
		if object.GetKind() == "ClusterRoleBinding" {
			env.Apply(t, object)
		}
	}
	notReady(noCRD)
	env.Install(t)
	r.waitFor(t, "/readyz", http.StatusOK, "ok")
	r.waitLog(t, "Ready", "")
	onboard(t, env, "at-last")

	said := map[string]bool{}
	for _, line := range r.log(t) {
		if line.Level != "info" && (line.Msg != "Not ready" || said[line.Cause]) {
			t.Errorf("the log has more than one line for each cause: %+v", line)
		}
		said[line.Cause] = true
	}

	t.Log("Losing the CRD or the API server later shows too, and does not keep the process from stopping.")
	env.Kubectl(t, "delete", "crd", "tenantnamespaces.tenancy.fission.io", "--wait=false")
	r.waitFor(t, "/readyz", http.StatusServiceUnavailable, noCRD)
	env.Plane.StopAPIServer()
	r.waitFor(t, "/readyz", http.StatusServiceUnavailable, unreachable)
	r.Signal(syscall.SIGTERM)
	if code := r.exitCode(t); code != 0 {
		t.Errorf("exit code %d", code)
	}
}

func TestOneLineForABadStart(t *testing.T) {
	t.Parallel()
	taken, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	testenv.Must(t, err)
	defer taken.Close()
	dir := t.TempDir()
	for name, text := range map[string]string{
		"empty":   "",
		"garbled": "clusters: [",
		"valid":   "{current-context: c, contexts: [{name: c, context: {cluster: c}}], clusters: [{name: c, cluster: {server: 'http://" + taken.Addr().String() + "'}}]}",
	} {
		testenv.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}

	for _, tc := range []struct {
		flags, cause string
		exitCode     int
	}{
		{"--wrokers=3", "unknown flag: --wrokers", 2},
		{"--retry-interval=30", "--retry-interval", 2},
		{"--workers=0 --static-namespaces=Team-A", `"Team-A" is not a namespace name`, 2},
		{"--kubeconfig=absent", "absent: no such file", 1},
		{"--kubeconfig=empty", "no cluster is configured", 1},
		{"--kubeconfig=garbled", "cannot load the kubeconfig", 1},
		{"--kubeconfig=valid --http-address=8080", "missing port", 1},
		{"--kubeconfig=valid --http-address=" + taken.Addr().String(), "address already in use", 1},
	} {
		cmd := exec.Command(testenv.Build(t, "cmd/tenant-controller"), strings.Fields(tc.flags)...)
		// With no environment it can find no cluster of the developer's.
		cmd.Dir, cmd.Env = dir, []string{"HOME=" + dir}
		result := testenv.Run(t, cmd)
		if result.ExitCode != tc.exitCode || strings.Count(result.Stderr, "\n") != 1 || !strings.Contains(result.Stderr, tc.cause) {
			t.Errorf("%s: got %+v, want exit code %d and one line with %q", tc.flags, result, tc.exitCode, tc.cause)
		}
	}
}
