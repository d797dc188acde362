package upstream

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/programs"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

var helmCommand = regexp.MustCompile("helm upgrade [^`]*")

// release is Fission's real chart, installed by Helm from a local repository.
type release struct{ env *testenv.Env }

// prepare makes the chart of a checkout available under the name that Fission's docs give it.
func prepare(t *testing.T, source string) release {
	t.Helper()
	env := testenv.Start(t, testenv.Options{Install: true})
	crds, err := filepath.Glob(filepath.Join(source, "crds", "v1", "fission.io_*.yaml"))
	testenv.Must(t, err)
	for _, crd := range crds {
		env.ApplyFile(t, crd)
	}
	folder := t.TempDir()
	server := httptest.NewServer(http.FileServer(http.Dir(folder)))
	t.Cleanup(server.Close)
	env.Helm(t, "package", filepath.Join(source, "charts", "fission-all"), "--destination", folder)
	env.Helm(t, "repo", "index", folder)
	env.Helm(t, "repo", "add", "fission-charts", server.URL)
	return release{env}
}

// install turns off the chart's Jobs, which never end without a kubelet.
func (r release) install(t *testing.T) {
	t.Helper()
	r.env.Helm(t, "install", "faas", "fission-charts/fission-all", "--namespace=fission", "--create-namespace",
		"--set=analytics=false,preUpgradeChecks.enabled=false,tenantController.seedExistingNamespaces=false")
}

// obey runs the Helm command in a message through a shell, as a user would.
func (r release) obey(t *testing.T, message string) {
	t.Helper()
	command := helmCommand.FindString(message)
	if command == "" {
		t.Fatalf("no Helm command in %q", message)
	}
	t.Log(command)
	cmd := r.env.Command("sh", "-c", command)
	cmd.Env = append(cmd.Env, "PATH="+filepath.Dir(testenv.Program(t, programs.Helm))+string(os.PathListSeparator)+os.Getenv("PATH"))
	testenv.Output(t, cmd)
	standin.FinishRollout(t, r.env)
}

// list obeys a waiting tenant once its message names the whole list.
func (r release) list(t *testing.T, name, list string) {
	t.Helper()
	tenant := r.env.WaitFor(t, name, "a command that lists "+list, func(tenant *v1alpha1.TenantNamespace) bool {
		return tenant.Status.Reason == v1alpha1.ReasonRestartRequired && strings.Contains(tenant.Status.Message, list)
	})
	r.obey(t, tenant.Status.Message)
	r.env.WaitReason(t, name, v1alpha1.PhaseActive, v1alpha1.ReasonProvisioned)
}

func TestTheHelmCommandsInMessagesWork(t *testing.T) {
	for _, source := range filepath.SplitList(need(t, "FISSION_SOURCES")) {
		t.Run(filepath.Base(source), func(t *testing.T) {
			r := prepare(t, source)
			env := r.env
			env.StartController(t)
			env.CreateTenant(t, "early")
			env.WaitReason(t, "early", v1alpha1.PhaseActive, v1alpha1.ReasonNoFission)
			r.install(t)

			r.list(t, "early", "{early}")
			env.CreateTenant(t, "gone")
			r.list(t, "gone", "{early,gone}")

			// Helm cannot upgrade while it lists a namespace that is gone, so each command drops that one.
			env.DeleteNamespace(t, "gone")
			env.WaitNamespaceGone(t, "gone")
			env.WaitCondition(t, "gone", v1alpha1.ConditionFissionRestartBlocked, metav1.ConditionTrue)
			env.CreateTenant(t, "late")
			r.list(t, "late", "{early,late}")

			for _, name := range []string{"early", "late"} {
				env.SetState(t, name, v1alpha1.StateOffboarded)
				r.obey(t, env.WaitReason(t, name, v1alpha1.PhaseFailed, v1alpha1.ReasonStillServed).Status.Message)
				env.WaitPhase(t, name, v1alpha1.PhaseRemoved)
			}

			if _, err := os.Stat(filepath.Join(source, "crds", "v1", "fission.io_fissiontenants.yaml")); err == nil {
				r.migrate(t)
			}
		})
	}
}

// migrate follows docs/operators/fission.md with one listed tenant, and switches to cluster mode at the end.
func (r release) migrate(t *testing.T) {
	t.Helper()
	const upgrade = "helm upgrade faas fission-charts/fission-all --namespace fission --reuse-values "
	env := r.env
	env.SetState(t, "early", v1alpha1.StateOnboarded)
	r.list(t, "early", "{early}")

	r.obey(t, upgrade+"--set tenancy.mode=dynamic --set tenantController.replicas=0")
	waitMode(t, env, "early", v1alpha1.FissionModeDynamic)
	env.SetState(t, "late", v1alpha1.StateOnboarded)
	r.obey(t, env.WaitReason(t, "late", v1alpha1.PhasePending, v1alpha1.ReasonArchivePrunerEnabled).Status.Message)
	waitMode(t, env, "late", v1alpha1.FissionModeDynamic)

	r.obey(t, upgrade+"--set-json 'additionalFissionNamespaces=[]'")
	waitMode(t, env, "early", v1alpha1.FissionModeDynamic)
	env.WaitAllowed(t, testenv.Access{
		User: testenv.ServiceAccountUser(standin.Namespace, "fission-executor"), Verb: "create", Resource: "deployments.apps", Namespace: "early",
	})

	r.obey(t, upgrade+"--set tenancy.mode=cluster")
	waitMode(t, env, "early", v1alpha1.FissionModeCluster)
}
