package e2e

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"

	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// user runs programs as somebody, in some folder.
type user struct {
	kubeconfig, folder string
	// variables are added to the environment. Each line has one.
	variables string
}

// admin is whoever KUBECONFIG names.
var admin user

// impersonate returns a user who has only the rights that are given to a name.
func impersonate(t *testing.T, name string) user {
	t.Helper()
	config, err := clientcmd.Load([]byte(admin.kubectl(t, "config", "view", "--minify", "--flatten")))
	testenv.Must(t, err)
	for _, credentials := range config.AuthInfos {
		credentials.Impersonate = name
	}
	u := user{kubeconfig: filepath.Join(t.TempDir(), "kubeconfig"), folder: t.TempDir()}
	testenv.Must(t, clientcmd.WriteToFile(*config, u.kubeconfig))
	return u
}

// withToken returns a user who has a ServiceAccount's token and the plugin, and knows nothing of where Fission is.
func withToken(t *testing.T, namespace, account string) user {
	t.Helper()
	config, err := clientcmd.Load([]byte(admin.kubectl(t, "config", "view", "--minify", "--flatten")))
	testenv.Must(t, err)
	for name := range config.AuthInfos {
		config.AuthInfos[name] = &clientcmdapi.AuthInfo{Token: strings.TrimSpace(admin.kubectl(t, "create", "token", account, "--namespace", namespace))}
	}
	u := user{kubeconfig: filepath.Join(t.TempDir(), "kubeconfig"), folder: t.TempDir()}.withPlugin(t)
	u.variables += "\nFISSION_NAMESPACE=\nFISSION_ROUTER_URL=\nFISSION_STORAGESVC_URL="
	testenv.Must(t, clientcmd.WriteToFile(*config, u.kubeconfig))
	return u
}

func (u user) withPlugin(t *testing.T) user {
	t.Helper()
	u.variables = "PATH=" + filepath.Dir(testenv.Build(t, "cmd/kubectl-tenancy")) + string(filepath.ListSeparator) + os.Getenv("PATH")
	return u
}

// try returns what a program prints. Its error quotes all of the output.
func (u user) try(stdin, program string, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := exec.Command(program, args...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = u.folder, strings.NewReader(stdin), &stdout, &stderr
	cmd.Env = append(os.Environ(), "FISSION_NAMESPACE="+fissionNamespace, "KUBECONFIG="+cmp.Or(u.kubeconfig, os.Getenv("KUBECONFIG")))
	cmd.Env = append(cmd.Env, strings.Split(u.variables, "\n")...)
	if err := cmd.Run(); err != nil {
		return stdout.String(), fmt.Errorf("%s %s: %w\n%s%s", program, strings.Join(args, " "), err, &stdout, &stderr)
	}
	return stdout.String(), nil
}

func (u user) run(t *testing.T, stdin, program string, args ...string) string {
	t.Helper()
	output, err := u.try(stdin, program, args...)
	testenv.Must(t, err)
	return output
}

func (u user) kubectl(t *testing.T, args ...string) string {
	t.Helper()
	return u.run(t, "", "kubectl", args...)
}

// apply applies YAML.
func (u user) apply(t *testing.T, manifest string) {
	t.Helper()
	u.run(t, manifest, "kubectl", "apply", "--filename=-")
}

// get decodes what `kubectl get` gives for the arguments.
func get[T any](t *testing.T, args ...string) (object T) {
	t.Helper()
	testenv.Must(t, json.Unmarshal([]byte(admin.kubectl(t, append([]string{"get", "--output=json"}, args...)...)), &object))
	return object
}
