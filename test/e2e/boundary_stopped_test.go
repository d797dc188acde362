package e2e

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// stopController returns once no pod of the controller is left, and starts it again when the test ends.
func stopController(t *testing.T) {
	t.Helper()
	controller := tenant{name: testenv.ControllerNamespace}
	replicas := controller.kubectl(t, "get", "deployment/tenant-controller", "--output=jsonpath={.spec.replicas}")
	controller.kubectl(t, "scale", "deployment/tenant-controller", "--replicas=0")
	t.Cleanup(func() {
		controller.kubectl(t, "scale", "deployment/tenant-controller", "--replicas="+replicas)
		controller.kubectl(t, "rollout", "status", "deployment/tenant-controller", "--timeout="+patience.String())
	})
	eventually(t, "the controller to stop", func() error {
		if pods := controller.kubectl(t, "get", "pods", "--output=name"); pods != "" {
			return fmt.Errorf("%s runs", pods)
		}
		return nil
	})
}

func TestStoppedMeansStopped(t *testing.T) {
	victim, other := neighbours(t, "")
	path := victim.warm(t, "pay")
	_, err := other.user.try("", "fission", "function", "create", "--namespace", other.name, "--name=disguised", "--env=shell", "--code", script(t, "echo other"),
		"--executortype=newdeploy", "--minscale=1", "--labels=executorType=mine")
	if admitted(t, err) {
		other.awaitPod(t, "disguised")
	}
	deploy := func() error { return other.route("deployed", "who", "relativeurl: "+other.path("deployed")) }
	testenv.Must(t, deploy())
	awaitAnswer(t, other.path("deployed"), "other")
	other.setState(t, v1alpha1.StateSuspended)
	other.awaitPhase(t, v1alpha1.PhaseRemoved)

	t.Run("56: a Function with the label executorType", func(t *testing.T) {
		if left := admin.kubectl(t, "get", "deployments", "--namespace", other.name, "--selector=functionName", "--output=name"); left != "" {
			t.Fatalf("The tenant is Removed, and these stay: %s", left)
		}
		other.awaitNoPods(t)
		expectAllCalls(t, "", path, "victim")
	})

	// The router would take a route up again at its next resync, a minute later at most.
	keepDeploying := func(t *testing.T, period time.Duration) {
		testenv.Consistently(t, period, "the route to stay parked", func() error {
			if err := deploy(); err == nil || !strings.Contains(err.Error(), "is suspended") {
				t.Logf("The apply gave: %v", err)
			}
			if function := other.kubectl(t, "get", "httptrigger/deployed", "--output=jsonpath={.spec.functionref.name}"); function == "who" {
				return fmt.Errorf("it leads to %s", function)
			}
			if status, _, err := request(other.path("deployed"), "probe"); err != nil || status != http.StatusNotFound {
				return fmt.Errorf("it answers %d (%w)", status, err)
			}
			return nil
		})
		expectAllCalls(t, "", path, "victim")
	}
	t.Run("62: a pipeline that goes on applying", func(t *testing.T) { keepDeploying(t, 70*time.Second) })
	t.Run("62: the same while the controller is down", func(t *testing.T) {
		stopController(t)
		keepDeploying(t, 0)
	})

	other.setState(t, v1alpha1.StateOnboarded)
	other.awaitPhase(t, v1alpha1.PhaseActive)
	testenv.Must(t, deploy())
	awaitAnswer(t, other.path("deployed"), "other")
}

func TestRoutesRestOnNothingButTheirPolicy(t *testing.T) {
	victim, other := neighbours(t, `routes: {pathPrefixes: ["/$(NAMESPACE)"]}`)
	path := victim.warm(t, "pay")

	// The API server looks for a policy's parameter every 30 s, and refuses all that the policy matches until it has found that.
	t.Run("63: a new policy has no parameter to wait for", func(t *testing.T) {
		if kinds := admin.kubectl(t, "get", "validatingadmissionpolicy/fission-tenancy-routes", "--output=jsonpath={.spec.paramKind}"); kinds != "" {
			t.Errorf("It has %s.", kinds)
		}
		testenv.Must(t, other.route("own", "who", "relativeurl: "+other.path("own")))
		expectAllCalls(t, "", path, "victim")
	})

	t.Run("64: all that says who holds a route is deleted while the controller is down", func(t *testing.T) {
		stopController(t)
		if strings.Contains(admin.kubectl(t, "api-resources", "--api-group", v1alpha1.GroupName, "--output=name"), "tenantroutetables") {
			admin.kubectl(t, "delete", "tenantroutetables", "--all")
		}
		for _, n := range []tenant{victim, other} {
			_, err := admin.try("", "kubectl", "annotate", "namespace", n.name, v1alpha1.AnnotationRoutes+"-")
			admitted(t, err)
		}
		other.tryRoute(t, "theft", fmt.Sprintf("host: %s, relativeurl: %s", routerHost(t), path))
		expectAllCalls(t, routerHost(t), path, "victim")
	})
}
