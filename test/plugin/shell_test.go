package plugin

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/test/framework/programs"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

func TestBadCommandLines(t *testing.T) {
	t.Parallel()
	for line, want := range map[string]string{
		"onbord slip":                      "Did you mean this?",
		"onboard":                          "name at least one tenant",
		"onboard slip Team_A":              `"Team_A" is not a namespace name`,
		"onboard slip pod/x":               `"pod/x" is not a namespace name`,
		"onboard slip --wait false":        "--flag=false",
		"onboard slip --timeout=30":        "missing unit",
		"onboard slip --timeout=-1s":       "invalid --timeout",
		"onboard slip --dry-run=maybe":     "use one of server, client, none",
		"onboard slip -o wide":             "use one of json, yaml",
		"status ,":                         "name at least one tenant",
		"status -l a=b=c":                  "invalid --selector",
		"usage --team=":                    "lower-case letters",
		"access --user=":                   "need a name",
		"diff":                             "-f FILE",
		"diff tenants.yaml":                "-f tenants.yaml",
		"suspend":                          "name at least one tenant",
		"preview":                          "name one branch",
		"preview x --delete --lifetime=1h": "neither",
		"preview pr-1 --lifetime=2d":       "48h",
		"preview pr-1 --lifetime=24":       "such as 90m or 24h",
		"preview pr-1 --lifetime=":         "such as 90m or 24h",
		"doctor slip":                      `"slip"`,
		"doctor --fission-namespace=A;ls":  "lower-case letters",
	} {
		result := run(t, env, exitUsage, line)
		inOrder(t, result.Stderr, want, "--help")
		if result.Stdout != "" {
			t.Errorf("%s printed %q", line, result.Stdout)
		}
	}
	noRecord(t, "slip")
}

func TestKubeconfigFlags(t *testing.T) {
	t.Parallel()
	inOrder(t, run(t, env, exitError, "status --context=nowhere").Stderr, `context "nowhere" does not exist`)
	inOrder(t, run(t, env, exitError, "status --kubeconfig="+filepath.Join(t.TempDir(), "none")).Stderr, "cannot load the kubeconfig", "none")
	inOrder(t, run(t, env, exitError, "status --token=wrong").Stderr, "error: ")
}

func TestUnderKubectl(t *testing.T) {
	t.Parallel()
	active(t, "tab-a")
	active(t, "tab-b")
	bin := t.TempDir()
	for _, name := range []string{"kubectl-tenancy", "kubectl_complete-tenancy"} {
		testenv.Must(t, os.Symlink(testenv.Build(t, "cmd/kubectl-tenancy"), filepath.Join(bin, name)))
	}
	for line, want := range map[string]string{
		"tenancy status tab-a":                      "✔ tab-a: Active",
		"tenancy version":                           "kubectl-tenancy ",
		"__complete tenancy offboard tab-a tab-":    "tab-b\n:4\n",
		"__complete tenancy onboard kube-":          ":4\n",
		"__complete tenancy onboard defa":           "default\n:4\n",
		"__complete tenancy status tab-a --output=": "json\nyaml\n:4\n",
	} {
		cmd := env.Command(testenv.Program(t, programs.Kubectl), strings.Fields(line)...)
		cmd.Env = append(cmd.Env, "PATH="+bin)
		if out := testenv.Output(t, cmd); !strings.HasPrefix(out, want) {
			t.Errorf("kubectl %s printed %q, want %q", line, out, want)
		}
	}
}
