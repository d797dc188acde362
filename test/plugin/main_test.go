package plugin

import (
	"bytes"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	"sigs.k8s.io/yaml"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers"
	"github.com/fission-tenancy/fission-tenancy/test/framework/controlplane"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

const (
	exitError  = 1
	exitUsage  = 2
	exitUnwell = 3
)

// env has a dynamic Fission and a running controller, with previews on. Tests of doctor, which
// judges the whole cluster, run by themselves and so before all others.
var (
	env        *testenv.Env
	controller *testenv.Controller
)

// plane runs no pods' controllers, so Deployments have no replicas.
var plane = controlplane.Options{Controllers: []string{"serviceaccount", "clusterrole-aggregation"}}

func TestMain(m *testing.M) {
	testenv.Main(m, &env, testenv.Options{Plane: plane, Install: true, Setup: func(t testing.TB, env *testenv.Env) {
		env.ApplyYAML(t, env.Helm(t, "template", "fission-tenancy", testenv.Path("deploy/chart"), "--namespace="+testenv.ControllerNamespace,
			"--set=previews.enabled=true", "--show-only=templates/previews.yaml", "--show-only=templates/controller-rbac.yaml", "--show-only=templates/policies/policies.yaml"))
		testenv.Build(t, "cmd/kubectl-tenancy")
		standin.Install(t, env, standin.Options{})
		env.ApplyFile(t, "test/plugin/testdata/fission-rights.yaml")
		controller = env.StartController(t, leading, func(config *controllers.Config) { config.Previews = true })
	}})
}

func leading(config *controllers.Config) {
	config.LeaderElect, config.RetryInterval = true, time.Second
}

func command(t testing.TB, env *testenv.Env, args ...string) *exec.Cmd {
	t.Helper()
	return env.Command(testenv.Build(t, "cmd/kubectl-tenancy"), args...)
}

// run runs the plugin with the words of line, and checks its exit code.
func run(t testing.TB, env *testenv.Env, exitCode int, line string) testenv.Result {
	t.Helper()
	result := testenv.Run(t, command(t, env, strings.Fields(line)...))
	if result.ExitCode != exitCode {
		t.Fatalf("%s: exit code %d, want %d\n%s%s", line, result.ExitCode, exitCode, result.Stdout, result.Stderr)
	}
	return result
}

// inOrder checks that text has each part, after the one before.
func inOrder(t *testing.T, text string, parts ...string) {
	t.Helper()
	rest := text
	for _, part := range parts {
		var found bool
		if _, rest, found = strings.Cut(rest, part); !found {
			t.Fatalf("%q is missing or out of order in:\n%s", part, text)
		}
	}
}

// outputHas is inOrder for a wait.
func outputHas(result testenv.Result, parts ...string) error {
	for _, part := range parts {
		if !strings.Contains(result.Stdout, part) {
			return fmt.Errorf("%q is missing from:\n%s%s", part, result.Stdout, result.Stderr)
		}
	}
	return nil
}

// decode reads JSON or YAML, and refuses anything else in the output.
func decode[T any](t *testing.T, text string) (value T) {
	t.Helper()
	if err := yaml.UnmarshalStrict(bytes.TrimSpace([]byte(text)), &value); err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return value
}

func noRecord(t *testing.T, name string) {
	t.Helper()
	if out := env.Kubectl(t, "get", "tns", name, "--ignore-not-found", "-o", "name"); out != "" {
		t.Errorf("%s has a TenantNamespace", name)
	}
}

func active(t *testing.T, name string, edits ...func(*v1alpha1.TenantNamespace)) {
	t.Helper()
	env.CreateTenant(t, name, edits...)
	env.WaitPhase(t, name, v1alpha1.PhaseActive)
}

// blockExecutor makes a namespace in which somebody else's RoleBinding has a name that the tenant needs.
func blockExecutor(t *testing.T, name string) (unblock func()) {
	t.Helper()
	env.CreateNamespace(t, name, nil)
	env.Kubectl(t, "-n", name, "create", "rolebinding", "fission-executor-workload", "--clusterrole=view", "--user=somebody")
	return func() { env.Kubectl(t, "-n", name, "delete", "rolebinding", "fission-executor-workload") }
}
