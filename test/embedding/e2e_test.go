package embedding

import (
	"fmt"
	"io"
	"net/http"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/subprocess"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

// example is the process of examples/embedded, under the account of its rbac.yaml.
type example struct {
	*subprocess.Process
	address, instance string
}

var instanceInLog = regexp.MustCompile(`"instance":"([^"]+)"`)

func exampleCommand(t *testing.T, address string) *exec.Cmd {
	t.Helper()
	cmd := env.Command(testenv.Build(t, "examples/embedded"), "--listen="+address, "--lease-duration=2s", "--static-namespaces=")
	cmd.Env = append(cmd.Env, "KUBECONFIG="+testenv.Kubeconfig(t, embeddedConfig(t)))
	return cmd
}

func startExample(t *testing.T) *example {
	t.Helper()
	e := &example{address: testenv.FreeAddress(t)}
	e.Process = testenv.StartProcess(t, exampleCommand(t, e.address))
	e.waitAnswer(t, "/readyz", "200")
	e.instance = instanceInLog.FindStringSubmatch(e.Output())[1]
	return e
}

// get returns the status code and the body, or the error.
func (e *example) get(path string) string {
	response, err := http.Get("http://" + e.address + path)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return err.Error()
	}
	return strings.TrimSpace(fmt.Sprint(response.StatusCode, " ", string(body)))
}

func (e *example) waitAnswer(t *testing.T, path, want string) {
	t.Helper()
	waitEqual(t, "GET "+path, want, func() string { return e.get(path) })
}

func (e *example) expectAnswer(t *testing.T, path, want string) {
	t.Helper()
	if got := e.get(path); got != want {
		t.Errorf("GET %s: got %q, want %q", path, got, want)
	}
}

func (e *example) waitLog(t *testing.T, message, object string) {
	t.Helper()
	line := fmt.Sprintf(`"msg":%q,"object":%q`, message, object)
	waitEqual(t, line+" in the log", true, func() bool { return strings.Contains(e.Output(), line) })
}

func TestEndToEnd(t *testing.T) {
	const (
		route     = "/shop/cart"
		neighbour = "200 function hello/hello, pod none"
		notFound  = "404 404 page not found"
	)
	startController(t, time.Hour, "executor", "router", "buildermgr")
	first := startExample(t)
	env.ApplyFile(t, "examples/embedded/hello.yaml")
	createNamespace(t, "shop", nil)
	standin.ApplyTrigger(t, env, "shop", "cart", "poolmgr")
	create(t, "Package", "shop", "code", "{}")
	env.WaitPhase(t, "hello", v1alpha1.PhaseActive)
	first.expectAnswer(t, route, notFound)

	t.Log("label: Active means routed")
	env.LabelNamespace(t, "shop", v1alpha1.LabelManaged, "true")
	env.WaitPhase(t, "shop", v1alpha1.PhaseActive)
	first.expectAnswer(t, route, "200 function shop/poolmgr, pod none")
	waitReports(t, "shop", "executor/"+first.instance+"=Ready", "router/"+first.instance+"=Ready", "buildermgr/"+first.instance+"=Ready")
	first.waitLog(t, "Package Added", "shop/code")
	for _, status := range env.History("shop") {
		if status.Phase == v1alpha1.PhaseFailed {
			t.Errorf("the tenant failed on its way to Active: %s", status.Message)
		}
	}

	t.Log("kill and restart: pods are adopted, and stale ones cleaned up")
	leaveWorkloads(t, "shop", first.instance)
	before := workloadsIn(t, "shop")
	first.Kill()
	second := startExample(t)
	second.expectAnswer(t, route, "200 function shop/poolmgr, pod poolmgr")
	waitTakenOver(t, "shop", before, second.instance)
	waitReports(t, "shop", "executor/"+second.instance+"=Ready")
	env.WaitPhase(t, "shop", v1alpha1.PhaseActive)

	t.Log("unlabel: Removed means 404")
	env.LabelNamespace(t, "shop", v1alpha1.LabelManaged, "")
	env.WaitFor(t, "shop", "phase Removed", func(tenant *v1alpha1.TenantNamespace) bool {
		second.expectAnswer(t, "/hello", neighbour)
		return tenant.Status.Phase == v1alpha1.PhaseRemoved
	})
	second.expectAnswer(t, route, notFound)
	second.waitLog(t, "Environment Dropped", "shop/go")

	t.Log("label again: routed")
	env.LabelNamespace(t, "shop", v1alpha1.LabelManaged, "true")
	env.WaitPhase(t, "shop", v1alpha1.PhaseActive)
	testenv.Eventually(t, "the route", func() error {
		if got := second.get(route); !strings.HasPrefix(got, "200 function shop/poolmgr") {
			return fmt.Errorf("got %q", got)
		}
		return nil
	})

	if state := second.Stop(testenv.Timeout); !state.Success() {
		t.Errorf("on SIGTERM the process ended with %s", state)
	}
}

func TestTheExampleRefusesToRunBesideFissionsExecutor(t *testing.T) {
	standin.CreatePool(t, env, standin.Namespace, "executor", 0)
	defer func() {
		testenv.Must(t, env.Kube.AppsV1().Deployments(standin.Namespace).Delete(t.Context(), "executor", metav1.DeleteOptions{}))
	}()
	if result := testenv.Run(t, exampleCommand(t, testenv.FreeAddress(t))); result.ExitCode != 1 || !strings.Contains(result.Stderr, "take executor out of --components") {
		t.Errorf("the process ended with %+v", result)
	}
}
