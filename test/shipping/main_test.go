// Package shipping_test tests what a team ships with, on a real API server: shared Environments, previews of branches, archives, and the proxy for Fission's CLI.
//
// Tests that touch every tenant do not call t.Parallel.
package shipping_test

import (
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

const router = "https://functions.example.com"

var (
	env        *testenv.Env
	installed  *standin.Fission
	controller *testenv.Controller
	// front carries the requests of the controller and of the plugin, and answers for storagesvc.
	front   *faultproxy.Proxy
	storage *standin.Storage

	get = metav1.GetOptions{}
)

func TestMain(m *testing.M) {
	testenv.Main(m, &env, testenv.Options{Install: true, Setup: func(t testing.TB, e *testenv.Env) {
		e.ApplyYAML(t, e.Helm(t, "template", "fission-tenancy", testenv.Path("deploy/chart"), "--namespace="+testenv.ControllerNamespace, "--set=previews.enabled=true",
			"--show-only=templates/previews.yaml", "--show-only=templates/controller-rbac.yaml", "--show-only=templates/policies/policies.yaml"))
		testenv.Build(t, "cmd/kubectl-tenancy")
		installed = standin.Install(t, e, standin.Options{})
		standin.Restart(t, e, "storagesvc")
		front = e.Proxy(t)
		storage = standin.ServeStorage(front)
		controller = e.StartControllerBehind(t, front, func(config *controllers.Config) { config.Previews, config.RouterURL = true, router+"/" })
	}})
}

// apply applies one of our cluster-scoped kinds.
func apply(t testing.TB, kind, name, spec string) {
	t.Helper()
	env.ApplyYAML(t, fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s}, spec: %s}", v1alpha1.SchemeGroupVersion, kind, name, spec))
}

// onboard applies a tenant of which the user dev is a Developer, given the other fields of its spec.
func onboard(t testing.TB, name, fields string) *v1alpha1.TenantNamespace {
	t.Helper()
	apply(t, "TenantNamespace", name, "{members: [{kind: User, name: dev, role: Developer}], "+fields+"}")
	env.WaitAllowed(t, deploys("dev", name))
	return env.WaitPhase(t, name, v1alpha1.PhaseActive)
}

func deploys(user, namespace string) testenv.Access {
	return testenv.Access{User: user, Verb: "create", Resource: "functions.fission.io", Namespace: namespace}
}

// object is the manifest of one of Fission's objects.
func object(kind, namespace, name, spec string) string {
	return fmt.Sprintf("{apiVersion: fission.io/v1, kind: %s, metadata: {namespace: %s, name: %s}, spec: %s}", kind, namespace, name, spec)
}

// plugin runs the plugin with the words of a line, and checks its exit code.
func plugin(t *testing.T, exitCode int, line string) testenv.Result {
	t.Helper()
	cmd := env.Command(testenv.Build(t, "cmd/kubectl-tenancy"), strings.Fields(line)...)
	cmd.Env = append(cmd.Env, "KUBECONFIG="+testenv.Kubeconfig(t, front.Config(env.Plane.Config())))
	result := testenv.Run(t, cmd)
	if result.ExitCode != exitCode {
		t.Fatalf("%s: exit code %d, want %d\n%s%s", line, result.ExitCode, exitCode, result.Stdout, result.Stderr)
	}
	return result
}

func expectText(t *testing.T, output string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(output, text) {
			t.Errorf("%q is missing from:\n%s", text, output)
		}
	}
}

// awaitOutput waits until kubectl prints just some text for the words of a line.
func awaitOutput(t *testing.T, want, line string) {
	t.Helper()
	testenv.Eventually(t, "kubectl "+line, func() error {
		if result := env.TryKubectl(t, "", strings.Fields(line)...); strings.TrimSpace(result.Stdout) != want || result.ExitCode != 0 {
			return fmt.Errorf("it prints %q, want %q. %s", result.Stdout, want, result.Stderr)
		}
		return nil
	})
}

// expectRefusal runs kubectl with a manifest as its input, and checks that a policy refuses it with some text.
func expectRefusal(t *testing.T, text, manifest, line string) {
	t.Helper()
	expectText(t, env.TryKubectl(t, manifest, strings.Fields(line)...).Stderr, "ValidatingAdmissionPolicy", text)
}
