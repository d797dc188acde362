package e2e

import (
	"crypto/rand"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"sigs.k8s.io/yaml"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// shippingTeam takes the name of the team, of its Environment and of its profile, the controller's namespace, and the two images.
const shippingTeam = `
{apiVersion: v1, kind: Namespace, metadata: {name: %[1]s}}
---
{apiVersion: v1, kind: ServiceAccount, metadata: {name: ci, namespace: %[1]s}}
---
{apiVersion: fission.io/v1, kind: Environment, metadata: {name: %[1]s, namespace: %[2]s, labels: {tenancy.fission.io/shared: "true"}},
  spec: {version: 3, poolsize: 1, terminationGracePeriod: 1, runtime: {image: %[3]s}, builder: {image: %[4]s}}}
---
{apiVersion: tenancy.fission.io/v1alpha1, kind: TenantProfile, metadata: {name: %[1]s}, spec: {environmentsFrom: [%[1]s]}}
---
{apiVersion: tenancy.fission.io/v1alpha1, kind: TenantTeam, metadata: {name: %[1]s},
  spec: {previews: {profile: %[1]s, members: [{kind: ServiceAccount, namespace: %[1]s, name: ci, role: Owner}]}}}
`

// team is a team whose CI is a Developer in dev, an Owner in previews, and nobody in production.
type team struct {
	name      string
	ci        user
	dev, prod tenant
}

func newTeam(t *testing.T) team {
	t.Helper()
	m := team{name: "e2e-ship-" + strings.ToLower(rand.Text()[:4])}
	manifest := fmt.Sprintf(shippingTeam, m.name, controllerNamespace, runtimeImage, builderImage)
	admin.apply(t, manifest)
	t.Cleanup(func() { admin.run(t, manifest, "kubectl", "delete", "--filename=-", "--wait=false") })
	m.prod = newTenant(t, "prod", fmt.Sprintf("{team: %[1]s, profile: %[1]s, routes: {hosts: [%[1]s.example.com]}}", m.name))
	if m.prod.static(t) {
		t.Skip("A static Fission has no key for each tenant.")
	}
	m.ci = withToken(t, m.name, "ci")
	m.dev = newTenant(t, "dev", fmt.Sprintf("{team: %[1]s, profile: %[1]s, members: [{kind: ServiceAccount, namespace: %[1]s, name: ci, role: Developer}]}", m.name)).as(m.ci)
	return m
}

// ship runs the fission CLI through the plugin, and returns what it prints.
func (n tenant) ship(t *testing.T, line string) string {
	t.Helper()
	return n.user.kubectl(t, append([]string{"tenancy", "fission", "-n", n.name, "--"}, strings.Fields(line)...)...)
}

// shipFails is ship for a command that must fail, and say some text.
func (n tenant) shipFails(t *testing.T, line, text string) {
	t.Helper()
	if _, err := n.user.try("", "kubectl", append([]string{"tenancy", "fission", "-n", n.name, "--"}, strings.Fields(line)...)...); err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("%s should fail with %q: %v", line, text, err)
	}
}

// write puts a function's code into a folder of the user's, with padding that does not compress.
func (u user) write(t *testing.T, folder, answer string, padding int) {
	t.Helper()
	noise := make([]byte, padding)
	rand.Read(noise)
	testenv.Must(t, os.MkdirAll(filepath.Join(u.folder, folder), 0o755))
	testenv.Must(t, os.WriteFile(filepath.Join(u.folder, folder, "main.sh"), []byte("#!/bin/sh\necho "+answer+"\n"), 0o755))
	testenv.Must(t, os.WriteFile(filepath.Join(u.folder, folder, "padding"), noise, 0o644))
}

// runJob runs the commands of one job of the example workflow, as its runner would.
func (m team) runJob(t *testing.T, job, branch string) (printed string) {
	t.Helper()
	text, err := os.ReadFile(testenv.Path("examples/ci/preview.yaml"))
	testenv.Must(t, err)
	var workflow struct {
		Jobs map[string]struct{ Steps []struct{ Run string } }
	}
	testenv.Must(t, yaml.Unmarshal(text, &workflow))
	runner := m.ci
	runner.variables += "\nTENANT=" + m.dev.name + "\nBRANCH=" + branch
	for _, step := range workflow.Jobs[job].Steps {
		printed += runner.run(t, "", "bash", "-euo", "pipefail", "-c", step.Run)
	}
	return printed
}

func expectText(t *testing.T, output string, texts ...string) {
	t.Helper()
	for _, text := range texts {
		if !strings.Contains(output, text) {
			t.Errorf("%q is missing from:\n%s", text, output)
		}
	}
}

// The steps are one story, which a member lives with nothing but a token.
func TestATeamShips(t *testing.T) {
	m := newTeam(t)
	dev, operator := m.dev, admin.withPlugin(t)
	versions := func() string {
		return dev.kubectl(t, "get", "functions,packages.fission.io,httptriggers", "--output=jsonpath={.items[*].metadata.generation}")
	}
	step := func(name string, do func(*testing.T)) {
		if !t.Run(name, do) {
			t.FailNow()
		}
	}

	step("a tenant without functions has its Environment, and no pod", func(t *testing.T) {
		expectText(t, dev.ship(t, "env list"), m.name)
		for _, n := range []tenant{dev, m.prod, {name: controllerNamespace}} {
			expect.Equal(t, 0, len(n.pods(t, "executorType"))+len(n.pods(t, "owner=buildermgr")))
		}
	})
	step("the first deploy", func(t *testing.T) {
		m.ci.write(t, "built", "built-1", 1)
		m.ci.write(t, "large", "large-1", 2*inlineLimit)
		dev.ship(t, "spec init")
		dev.ship(t, "function create --spec --name built --env "+m.name+" --src built/* --entrypoint main.sh")
		dev.ship(t, "function create --spec --name large --env "+m.name+" --deploy large/* --entrypoint main.sh -n "+dev.name)
		dev.ship(t, "route create --spec --name built --function built --url /built")
		dev.ship(t, "route create --spec --name large --function large --url /large -n "+dev.name)
		expectText(t, dev.ship(t, "spec apply --wait"), dev.path("built"), dev.path("large"))
		awaitAnswer(t, dev.path("built"), "built-1")
		awaitAnswer(t, dev.path("large"), "large-1")
	})
	step("an unchanged folder changes nothing", func(t *testing.T) {
		before := versions()
		expectText(t, dev.ship(t, "spec apply"), "Everything up to date", dev.path("built"))
		expect.Equal(t, before, versions())
	})
	step("the second push", func(t *testing.T) {
		m.ci.write(t, "built", "built-2", 1)
		m.ci.write(t, "large", "large-2", 2*inlineLimit)
		dev.ship(t, "spec apply")
		testenv.Must(t, answerOn("", dev.path("built"), "built-2"))
		testenv.Must(t, answerOn("", dev.path("large"), "large-2"))
		expectText(t, dev.ship(t, "spec apply"), "Everything up to date")
	})
	step("the same folder in production, where CI is nobody", func(t *testing.T) {
		m.prod.as(m.ci).shipFails(t, "spec apply", "forbidden")
		operator.folder = m.ci.folder
		expectText(t, m.prod.as(operator).ship(t, "spec apply"), "://"+m.name+".example.com/built")
		awaitAnswerOn(t, m.name+".example.com", "/built", "built-2")
		expectText(t, m.prod.as(operator).ship(t, "spec apply"), "Everything up to date")
	})
	step("a preview follows its branch", func(t *testing.T) { testPreviewOfABranch(t, m) })
	step("an edit of the shared Environment", func(t *testing.T) {
		admin.kubectl(t, "patch", "environment", m.name, "--namespace", controllerNamespace, "--type=merge", `--patch={"spec": {"poolsize": 2}}`)
		for _, n := range []tenant{dev, m.prod} {
			admin.kubectl(t, "wait", "environment/"+m.name, "--namespace", n.name, "--for=jsonpath={.spec.poolsize}=2", "--timeout="+patience.String())
		}
		awaitAnswer(t, dev.path("built"), "built-2")
	})
	step("the other commands", func(t *testing.T) { testOtherCommands(t, m) })
	step("unused archives", func(t *testing.T) {
		listed := operator.kubectl(t, "tenancy", "archives", dev.name)
		expectText(t, listed, "/"+dev.name+"/", "unused")
		expect.Equal(t, strings.ReplaceAll(listed, "unused", "deleted"), operator.kubectl(t, "tenancy", "archives", dev.name, "--delete"))
		expect.Equal(t, "", operator.kubectl(t, "tenancy", "archives", dev.name))
		// New pods need the archives that are in use.
		admin.kubectl(t, "delete", "pods", "--namespace", dev.name, "--selector=functionName")
		awaitAnswer(t, dev.path("built"), "built-2")
		awaitAnswer(t, dev.path("large"), "large-2")
	})
	step("without functions, the pods go again", func(t *testing.T) {
		m.prod.as(operator).ship(t, "spec destroy")
		m.prod.awaitNoPods(t)
		awaitAnswer(t, dev.path("large"), "large-2")
	})
}

func testPreviewOfABranch(t *testing.T, m team) {
	const branch = "feature/JIRA-123_fix"
	if _, err := m.ci.try("", "kubectl", "tenancy", "preview", branch, "-n", m.dev.name); err != nil && strings.Contains(err.Error(), v1alpha1.ReasonPreviewsDisabled) {
		t.Skip("The controller was installed without previews.enabled=true.")
	}
	printed := m.runJob(t, "deploy", branch)
	claim := expect.YAML[v1alpha1.TenantClaim](t, m.ci.kubectl(t, "tenancy", "preview", branch, "-n", m.dev.name, "-o", "json"))
	preview := tenant{name: claim.Status.Namespace, user: m.ci}
	expectText(t, printed, claim.Status.URL+"/built")
	awaitAnswer(t, preview.path("built"), "built-2")
	preview.kubectl(t, "create", "secret", "generic", "word", "--from-literal=text=swordfish")

	m.ci.write(t, "built", "built-3", 1)
	m.runJob(t, "deploy", branch)
	testenv.Must(t, answerOn("", preview.path("built"), "built-3"))
	testenv.Must(t, answerOn("", m.dev.path("built"), "built-2"))

	// The workflow's folder names Secrets without a namespace, as it does all else.
	preview.ship(t, "function create --spec --name secretive --env "+m.name+" --code built/main.sh --secret word")
	preview.ship(t, "spec apply")
	testenv.Must(t, os.Remove(filepath.Join(m.ci.folder, "specs", "function-secretive.yaml")))

	operator := admin.withPlugin(t)
	expectText(t, preview.ship(t, "archive list"), preview.name)
	m.runJob(t, "close", branch)
	awaitNoRoute(t, preview.path("built"))
	admin.kubectl(t, "wait", "namespace/"+preview.name, "--for=delete", "--timeout="+patience.String())
	expect.Equal(t, "", operator.kubectl(t, "tenancy", "archives", preview.name))
	m.runJob(t, "close", branch)
}
