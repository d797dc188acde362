package upstream

import (
	"fmt"
	"net/http"
	"os/exec"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/test/framework/subprocess"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

const (
	routerURL   = "http://127.0.0.1:8888"
	executorURL = "http://127.0.0.1:8887"
)

// arguments replace those of a Deployment where processes would share a port, or name a Service.
var arguments = map[string][]string{
	"executor":    {"--executorPort=8887"},
	"router":      {"--routerPort=8888", "--routerInternalPort=8889", "--executorUrl=" + executorURL},
	"buildermgr":  {"--builderMgr", "--storageSvcUrl=http://127.0.0.1:8000"},
	"kubewatcher": {"--kubewatcher", "--routerUrl=" + routerURL},
}

// needBundle finds fission-bundle, and refuses to go on where others could reach it.
func needBundle(t *testing.T) string {
	t.Helper()
	bundle := need(t, "FISSION_BUNDLE")
	need(t, "FISSION_MANIFESTS")
	testenv.RequireLoopbackOnly(t)
	return bundle
}

// run starts one of Fission's Deployments as a process, with its variables and its ServiceAccount.
func run(t *testing.T, env *testenv.Env, bundle, name string) *subprocess.Process {
	t.Helper()
	deployment, err := env.Kube.AppsV1().Deployments(standin.Namespace).Get(ctx, name, metav1.GetOptions{})
	testenv.Must(t, err)
	pod := deployment.Spec.Template.Spec
	args, replaced := arguments[name]
	if !replaced {
		args = pod.Containers[0].Args
	}
	cmd := exec.Command(bundle, args...)
	for _, variable := range pod.Containers[0].Env {
		cmd.Env = append(cmd.Env, variable.Name+"="+valueOf(variable, name))
	}
	cmd.Env = append(cmd.Env,
		"KUBECONFIG="+testenv.Kubeconfig(t, env.ServiceAccountConfig(t, standin.Namespace, pod.ServiceAccountName)),
		"METRICS_ADDR="+testenv.FreeAddress(t),
		"HEALTH_PROBE_ADDR="+testenv.FreeAddress(t),
	)
	return testenv.StartProcess(t, cmd)
}

func valueOf(variable corev1.EnvVar, pod string) string {
	switch variable.Name {
	case "POD_NAME":
		return pod
	case "POD_NAMESPACE":
		return standin.Namespace
	case "FISSION_INTERNAL_AUTH_SECRET":
		return standin.Master
	case "ROUTER_INTERNAL_URL":
		return "http://127.0.0.1:8889"
	default:
		return variable.Value
	}
}

// answers returns a check that a request gets a status.
func answers(method, url string, want int) func() error {
	return func() error {
		request, err := http.NewRequestWithContext(ctx, method, url, nil)
		if err != nil {
			return err
		}
		response, err := http.DefaultClient.Do(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if response.StatusCode != want {
			return fmt.Errorf("%s %s: got %d, want %d", method, url, response.StatusCode, want)
		}
		return nil
	}
}
