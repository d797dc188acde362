package e2e

import (
	"encoding/base64"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/rand"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// repository is a branch of its own in the repository that E2E_GIT_URL names.
type repository struct {
	user
	url, branch string
}

func newRepository(t *testing.T, branch string) repository {
	t.Helper()
	r := repository{user{folder: t.TempDir()}, os.Getenv("E2E_GIT_URL"), branch}
	if r.url == "" {
		t.Skip("E2E_GIT_URL is not set.")
	}
	r.run(t, "", "git", "init", "--initial-branch", branch)
	t.Cleanup(func() { r.run(t, "", "git", "push", "--delete", r.url, branch) })
	return r
}

// push commits one file, and returns the commit.
func (r repository) push(t *testing.T, path, text string) string {
	t.Helper()
	testenv.Must(t, os.MkdirAll(filepath.Join(r.folder, filepath.Dir(path)), 0o755))
	testenv.Must(t, os.WriteFile(filepath.Join(r.folder, path), []byte(text), 0o644))
	r.run(t, "", "git", "add", path)
	r.run(t, "", "git", "-c", "user.name=e2e", "-c", "user.email=e2e@example.com", "commit", "--allow-empty", "--message", "Write "+path)
	r.run(t, "", "git", "push", r.url, r.branch)
	return strings.TrimSpace(r.run(t, "", "git", "rev-parse", "HEAD"))
}

// syncer is a GitOps tool. It has two units: one for the folder tenants, and one for the functions of a tenant.
type syncer interface {
	// adapt points an object of the example at the repository, and gives it the name of a unit.
	adapt(t *testing.T, object *unstructured.Unstructured, unit string, r repository, namespace string)
	// state has the tool look again, and tells how a unit stands at a commit: healthy, or else in the tool's words.
	state(t *testing.T, unit, commit string) string
}

const healthy = "healthy"

type flux struct{}

func (flux) adapt(t *testing.T, object *unstructured.Unstructured, unit string, r repository, namespace string) {
	spec := object.Object["spec"].(map[string]any)
	spec["sourceRef"], spec["interval"], spec["retryInterval"], spec["timeout"] = map[string]any{"kind": "GitRepository", "name": unit}, "3s", "3s", "30s"
	if namespace != "" {
		spec["targetNamespace"], spec["dependsOn"] = namespace, []any{map[string]any{"name": r.branch + "-tenants"}}
	}
	admin.apply(t, fmt.Sprintf("{apiVersion: source.toolkit.fluxcd.io/v1, kind: GitRepository, metadata: {name: %s, namespace: flux-system}, spec: {url: %q, ref: {branch: %s}, interval: 2s}}", unit, r.url, r.branch))
	t.Cleanup(func() { admin.kubectl(t, "delete", "gitrepository", unit, "--namespace=flux-system") })
}

func (flux) state(t *testing.T, unit, commit string) string {
	state := admin.kubectl(t, "get", "kustomization", unit, "--namespace=flux-system",
		`--output=jsonpath={.status.conditions[?(@.type=="Ready")].status} {.status.conditions[?(@.type=="Ready")].message}`)
	if strings.HasPrefix(state, "True") && strings.Contains(state, commit) {
		return healthy
	}
	return state
}

type argoCD struct{}

func (argoCD) adapt(_ *testing.T, object *unstructured.Unstructured, _ string, r repository, namespace string) {
	spec := object.Object["spec"].(map[string]any)
	source := spec["source"].(map[string]any)
	source["repoURL"], source["targetRevision"], spec["destination"].(map[string]any)["namespace"] = r.url, r.branch, namespace
}

func (argoCD) state(t *testing.T, unit, commit string) string {
	admin.kubectl(t, "annotate", "applications.argoproj.io", unit, "--namespace=argocd", "--overwrite", "argocd.argoproj.io/refresh=normal")
	state := admin.kubectl(t, "get", "applications.argoproj.io", unit, "--namespace=argocd",
		"--output=jsonpath={.status.sync.status} {.status.health.status} {.status.sync.revision} {.status.operationState.message}")
	if strings.HasPrefix(state, "Synced Healthy "+commit) {
		return healthy
	}
	return state
}

func TestFlux(t *testing.T) {
	requireTool(t, "Flux", "kustomizations.kustomize.toolkit.fluxcd.io")
	followGit(t, flux{}, "deploy/gitops/flux.yaml", "HealthCheckFailed|Failed|failed")
}

// TestArgoCD needs the health checks of deploy/gitops/argocd-cm.yaml.
func TestArgoCD(t *testing.T) {
	requireTool(t, "Argo CD", "applications.argoproj.io")
	followGit(t, argoCD{}, "deploy/gitops/argocd.yaml", "Degraded")
}

// helloFolder takes the runtime's image, the code in base64, and the tenant's name.
const helloFolder = `
{apiVersion: fission.io/v1, kind: Environment, metadata: {name: shell}, spec: {version: 3, poolsize: 1, terminationGracePeriod: 1, runtime: {image: %[1]s}}}
---
{apiVersion: fission.io/v1, kind: Package, metadata: {name: hello}, spec: {environment: {name: shell, namespace: %[3]s}, deployment: {type: literal, literal: %[2]s}}}
---
apiVersion: fission.io/v1
kind: Function
metadata: {name: hello}
spec:
  environment: {name: shell, namespace: %[3]s}
  package: {packageref: {name: hello, namespace: %[3]s}}
  InvokeStrategy: {StrategyType: execution, ExecutionStrategy: {ExecutorType: poolmgr}}
---
{apiVersion: fission.io/v1, kind: HTTPTrigger, metadata: {name: hello}, spec: {relativeurl: /%[3]s/hello, methods: [GET], functionref: {type: name, name: hello}}}
`

// followGit takes a tenant through its life by commits alone, with the units of an example. failed is how the tool tells of a Failed tenant.
func followGit(t *testing.T, tool syncer, example, failed string) {
	n := tenant{name: "e2e-git-" + rand.String(4)}
	r, path := newRepository(t, n.name), n.path("hello")
	tenants, functions := n.name+"-tenants", n.name+"-functions"
	// The profile keeps the folder from ever being empty.
	profile := fmt.Sprintf("{apiVersion: %s, kind: TenantProfile, metadata: {name: %s}, spec: {quota: {pods: 10}}}", v1alpha1.SchemeGroupVersion, n.name)
	declare := func(spec string) string {
		return r.push(t, "tenants/all.yaml", fmt.Sprintf("---\n%s\n---\n{apiVersion: %s, kind: TenantNamespace, metadata: {name: %s}, spec: {profile: %[3]s, %s}}", profile, v1alpha1.SchemeGroupVersion, n.name, spec))
	}
	await := func(unit, commit, want string) {
		t.Helper()
		eventually(t, unit+" to be "+want, func() error {
			if state := tool.state(t, unit, commit); !regexp.MustCompile(want).MatchString(state) {
				return fmt.Errorf("it is %s", state)
			}
			return nil
		})
	}
	// What flaps is written again and again, so the versions tell.
	expectSteady := func(commit string, check func() error) {
		t.Helper()
		versions := func() string {
			return n.kubectl(t, "get", "tenantnamespace/"+n.name, "httptrigger/hello", "rolebinding/fission-fetcher", "--ignore-not-found", "--output=jsonpath={..metadata.resourceVersion}")
		}
		before := versions()
		testenv.Consistently(t, 15*time.Second, "nothing to flap", func() error {
			tool.state(t, functions, commit)
			return errors.Join(expect.Diff(before, versions()), check())
		})
	}

	r.push(t, "functions/team-a/hello.yaml", "---"+fmt.Sprintf(helloFolder, runtimeImage, base64.StdEncoding.EncodeToString([]byte("#!/bin/sh\necho from git\n")), n.name))
	commit := declare("")
	t.Cleanup(func() {
		admin.kubectl(t, "delete", "tenantnamespace/"+n.name, "namespace/"+n.name, "tenantprofile/"+n.name, "--ignore-not-found", "--timeout="+patience.String())
	})
	for _, object := range testenv.ReadManifests(t, example) {
		unit, namespace := tenants, ""
		if object.GetName() == "team-a" {
			unit, namespace = functions, n.name
		} else if object.GetName() != "tenants" {
			continue
		}
		object.SetName(unit)
		tool.adapt(t, object, unit, r, namespace)
		text, err := object.MarshalJSON()
		testenv.Must(t, err)
		admin.apply(t, string(text))
		t.Cleanup(func() {
			admin.run(t, string(text), "kubectl", "delete", "--filename=-", "--timeout="+patience.String())
		})
	}

	t.Log("The tenant is onboarded, and then its function is deployed.")
	await(tenants, commit, healthy)
	status, _ := n.status(t)
	expect.Equal(t, v1alpha1.PhaseActive, status.Phase)
	await(functions, commit, healthy)
	awaitAnswer(t, path, "from git")
	expectSteady(commit, func() error { return call(path, http.StatusOK, "from git") })

	t.Log("A Failed tenant is not healthy.")
	await(tenants, declare("pullSecretFrom: missing"), failed)

	t.Log("The tenant is suspended, and the tool goes on syncing.")
	commit = declare("state: Suspended")
	await(tenants, commit, healthy)
	awaitNoRoute(t, path)
	await(functions, commit, "is suspended")
	expectSteady(commit, func() error { return call(path, http.StatusNotFound, "") })

	t.Log("It is resumed.")
	commit = declare("")
	await(tenants, commit, healthy)
	await(functions, commit, healthy)
	awaitAnswer(t, path, "from git")

	t.Log("It is pruned.")
	await(tenants, r.push(t, "tenants/all.yaml", "---\n"+profile), healthy)
	admin.kubectl(t, "wait", "tenantnamespace/"+n.name, "--for=delete", "--timeout="+patience.String())
	awaitNoRoute(t, path)
	n.kubectl(t, "get", "function.fission.io/hello")
}
