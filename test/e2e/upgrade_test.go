package e2e

import (
	"context"
	"fmt"
	"math"
	"os"
	"strings"
	"sync"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// TestUpgradeFromTheLastRelease begins in a cluster that has release 2c18efb. E2E_UPGRADE is the shell command that installs this one.
func TestUpgradeFromTheLastRelease(t *testing.T) {
	command := os.Getenv("E2E_UPGRADE")
	if command == "" {
		t.Skip("E2E_UPGRADE is not set.")
	}
	plugin, developer := testenv.Build(t, "cmd/kubectl-tenancy"), impersonate(t, "e2e-developer")
	loose := newTenant(t, "loose", "{"+withDeveloper+"}").as(developer)
	routed := newTenant(t, "routed", "{"+withDeveloper+`, routes: {hosts: ["$(NAMESPACE).example.com"], pathPrefixes: ["/teams/$(NAMESPACE)"]}}`).as(developer)

	type route struct {
		tenant
		name, host, path string
	}
	routes := []route{
		{loose, "elsewhere", "", "/old-" + loose.name + "/pay"}, {loose, "hosted", loose.name + ".example.org", "/pay"}, {loose, "own", "", loose.path("pay")},
		{routed, "prefixed", "", "/teams/" + routed.name + "/pay"}, {routed, "hosted", routed.name + ".example.com", "/pay"},
	}
	applyRoutes := func() {
		t.Helper()
		for _, r := range routes {
			testenv.Must(t, r.route(r.tenant.name+"-"+r.name, "pay", fmt.Sprintf("createingress: true, host: %q, relativeurl: %s", r.host, r.path)))
		}
	}
	for n, executor := range map[tenant][]string{loose: nil, routed: {"--executortype=newdeploy", "--minscale=1"}} {
		n.createEnvironment(t)
		n.fission(t, append([]string{"function", "create", "--name=pay", "--env=shell", "--code", script(t, slowly)}, executor...)...)
	}
	tolerant := fmt.Sprintf("version: 3, poolsize: 1, terminationGracePeriod: 1, runtime: {image: %s, podspec: {tolerations: [{operator: Exists}], containers: []}}", runtimeImage)
	testenv.Must(t, loose.tryApply("Environment", "name: tolerant", tolerant))
	applyRoutes()
	for _, r := range routes {
		awaitAnswerOn(t, r.host, r.path, "victim")
	}

	calling, stop := context.WithCancel(t.Context())
	var streams sync.WaitGroup
	defer streams.Wait()
	defer stop()
	for _, r := range []route{routes[0], routes[4]} {
		streams.Go(func() {
			made, err := keepCalling(calling, math.MaxInt32, r.host, r.path, "victim")
			if t.Logf("%s%s got %d calls.", r.host, r.path, made); err != nil {
				t.Error(err)
			}
		})
	}
	admin.run(t, "", "sh", "-c", command)

	awaitWarnings := func(n tenant, want string) {
		t.Helper()
		eventually(t, n.name+" to be Active with the warnings "+want, func() error {
			status, current := n.status(t)
			var reasons []string
			for _, condition := range []string{v1alpha1.ConditionRoutesAtRisk, v1alpha1.ConditionIsolationAtRisk} {
				if warning := meta.FindStatusCondition(status.Conditions, condition); warning != nil {
					reasons = append(reasons, warning.Reason)
				}
			}
			marked := admin.kubectl(t, "get", "namespaces", "--selector", v1alpha1.LabelTenant+"="+n.name, "--output=name") != ""
			if !marked || !current || status.Phase != v1alpha1.PhaseActive || strings.Join(reasons, " ") != want {
				return fmt.Errorf("it is %s (%s), with %v", status.Phase, status.Message, reasons)
			}
			return nil
		})
	}
	awaitWarnings(routed, "")
	awaitWarnings(loose, v1alpha1.ReasonTriggerOutsideRoutes+" "+v1alpha1.ReasonUnsafeObjects)

	t.Log("The members keep their access, and can apply what they had.")
	applyRoutes()
	testenv.Must(t, loose.tryApply("Environment", "name: tolerant", tolerant))
	loose.fission(t, "environment", "update", "--name=tolerant", "--poolsize=2")
	// That command lists the triggers of all namespaces, which no member may.
	loose.as(admin).fission(t, "route", "update", "--name", loose.name+"-elsewhere", "--function=pay", "--url", routes[0].path)
	awaitAnswer(t, loose.createFunction(t, "later", "echo later"), "later")

	t.Log("With the routes that import proposes, the old triggers could be made again.")
	copyOf := func(r route) error {
		return r.route("copy-"+r.name, "pay", fmt.Sprintf("host: %q, relativeurl: %s/copy", r.host, r.path))
	}
	if admitted(t, copyOf(routes[0])) {
		t.Error("A new trigger outside the tenant's routes is admitted.")
	}
	admin.apply(t, admin.run(t, "", plugin, "import"))
	awaitWarnings(loose, v1alpha1.ReasonUnsafeObjects)
	for _, r := range routes {
		testenv.Must(t, copyOf(r))
		testenv.Must(t, answerOn(r.host, r.path, "victim"))
		if ingress(t, r.tenant.name+"-"+r.name) == "" {
			t.Errorf("Trigger %s has lost its Ingress.", r.name)
		}
	}
}
