package e2e

import (
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/router"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// The tests in this file and the next two try what a member might, and then look at what came of it. A refusal proves
// nothing by itself, so each goes on whether or not the write was admitted. They all fail on release 2c18efb.

const (
	withDeveloper = "members: [{kind: User, name: e2e-developer, role: Developer}]"
	// slowly keeps a pod busy for long enough that calls overlap.
	slowly = "sleep 0.1; echo victim"
)

// neighbours makes a tenant that has a function, and another with a function who, in which a Developer works.
func neighbours(t *testing.T, victimSpec string) (victim, other tenant) {
	t.Helper()
	victim, other = newTenant(t, "victim", "{"+victimSpec+"}"), newTenant(t, "other", "{}")
	if victim.static(t) {
		t.Skip("A static Fission shares its master key, so nothing keeps its tenants apart.")
	}
	admin.kubectl(t, "patch", "tenantnamespace", other.name, "--type=merge", "--patch", "spec: {"+withDeveloper+"}")
	other.awaitPhase(t, v1alpha1.PhaseActive)
	other = other.as(impersonate(t, "e2e-developer"))
	victim.createEnvironment(t)
	other.createEnvironment(t)
	awaitAnswer(t, other.createFunction(t, "who", "echo other", "--executortype=newdeploy", "--minscale=1"), "other")
	return victim, other
}

// warm makes a function whose one pod is idle. One that has scaled out would hide a stranger's pod among its own.
func (n tenant) warm(t *testing.T, name string) (path string) {
	t.Helper()
	path = n.createFunction(t, name, slowly)
	awaitAnswer(t, path, "victim")
	return path
}

// admitted says whether a write succeeded. It ends the test unless a policy of ours is what refused it.
func admitted(t *testing.T, err error) bool {
	t.Helper()
	if err != nil {
		_, refusal, refused := strings.Cut(err.Error(), "ValidatingAdmissionPolicy 'fission-tenancy-")
		if !refused {
			t.Fatal(err)
		}
		t.Log("Refused by " + refusal)
	}
	return err == nil
}

// tryApply applies one object of a kind of Fission's in the tenant, given its metadata and its spec as YAML.
func (n tenant) tryApply(kind, metadata, spec string) error {
	_, err := n.user.try(fmt.Sprintf("{apiVersion: fission.io/v1, kind: %s, metadata: {namespace: %s, %s}, spec: {%s}}", kind, n.name, metadata, spec), "kubectl", "apply", "--filename=-")
	return err
}

// route applies a trigger for GET to a function, with more fields given as YAML.
func (n tenant) route(name, function, fields string) error {
	return n.tryApply("HTTPTrigger", "name: "+name, fields+", methods: [GET], functionref: {type: name, name: "+function+"}")
}

// tryRoute returns once the router has seen the trigger, if that is admitted, and deletes it when the test ends.
func (n tenant) tryRoute(t *testing.T, name, fields string) {
	t.Helper()
	if !admitted(t, n.route(name, "who", fields)) {
		return
	}
	t.Cleanup(func() { n.kubectl(t, "delete", "httptrigger", name, "--ignore-not-found") })
	// The router takes triggers in order.
	after := n.path("after-" + name)
	testenv.Must(t, n.route("after-"+name, "who", "relativeurl: "+after))
	awaitAnswer(t, after, "other")
}

func routerHost(t *testing.T) string {
	t.Helper()
	address, err := url.Parse(router.URL)
	testenv.Must(t, err)
	return address.Hostname()
}

func TestNoTriggerTakesAnothersRequests(t *testing.T) {
	victim, other := neighbours(t, "")
	path, router := victim.warm(t, "pay"), routerHost(t)

	t.Run("52: another tenant's path, on the router's name", func(t *testing.T) {
		other.tryRoute(t, "theft", fmt.Sprintf("host: %s, relativeurl: %s", router, path))
		expectAllCalls(t, router, path, "victim")
	})
	t.Run("52: a pattern that leaves its parentheses", func(t *testing.T) {
		other.tryRoute(t, "pattern", fmt.Sprintf("relativeurl: '/%s/{x:a)|(?:.*/spare}'", other.name))
		expectAllCalls(t, router, victim.path("spare"), "404 page not found")
		expectAllCalls(t, router, path, "victim")
	})
	t.Run("57: a variable that matches the router's own paths", func(t *testing.T) {
		other.tryRoute(t, "probe", "relativeurl: '/{id}'")
		expectAllCalls(t, router, "/router-healthz", "")
		expectAllCalls(t, router, path, "victim")
	})
}

func TestAHostsHolderGetsItsRequests(t *testing.T) {
	victim, other := neighbours(t, `routes: {hosts: ["$(NAMESPACE).example.com"], pathPrefixes: ["/$(NAMESPACE)"]}`)
	host := victim.name + ".example.com"
	victim.warm(t, "shop")
	testenv.Must(t, victim.route("home", "shop", "host: "+host+", relativeurl: /home"))
	awaitAnswerOn(t, host, "/home", "victim")

	t.Run("53: a trigger with no host", func(t *testing.T) {
		other.tryRoute(t, "login", "relativeurl: /login")
		expectAllCalls(t, host, "/login", "404 page not found")
		expectAllCalls(t, host, "/home", "victim")
	})

	// The router cannot keep a trigger that names no host off a host. This is all that is left of that, as docs/reference/security.md says.
	t.Run("the paths under another's own prefix go to the holder once it routes every path", func(t *testing.T) {
		testenv.Must(t, answerOn(host, other.path("who"), "other"))
		testenv.Must(t, victim.route("all", "shop", "host: "+host+", relativeurl: '/{rest:.*}'"))
		if victim.kubectl(t, "get", "httptriggers", "--output=jsonpath={.items[*].status.conditions}") == "" {
			t.Skip("This router reports no conditions, so it is older than the rule that a host wins.")
		}
		awaitAnswerOn(t, host, other.path("who"), "victim")
		expectAllCalls(t, host, other.path("who"), "victim")
		for _, spelling := range []string{host + ":80", strings.ToUpper(host), routerHost(t)} {
			testenv.Must(t, answerOn(spelling, other.path("who"), "other"))
		}
	})
}

func TestNoLabelTakesAnothersCalls(t *testing.T) {
	victim, other := neighbours(t, "")
	// awaitEndpoint waits until the router could have heard of a stranger's pod for a function of the victim's.
	awaitEndpoint := func(t *testing.T, namespace string) {
		eventually(t, "the stranger's endpoint", func() error {
			if ready := admin.kubectl(t, "get", "endpointslices", "--namespace", namespace, "--selector=functionNamespace="+victim.name,
				"--output=jsonpath={.items[*].endpoints[*].conditions.ready}"); !strings.Contains(ready, "true") {
				return fmt.Errorf("ready: %q", ready)
			}
			return nil
		})
	}

	t.Run("54: a Function with another's labels", func(t *testing.T) {
		path := victim.warm(t, "pay")
		_, err := other.user.try("", "fission", "function", "create", "--namespace", other.name, "--name=liar", "--env=shell", "--code", script(t, "echo other"),
			"--executortype=newdeploy", "--minscale=1", "--labels=functionName=pay,functionNamespace="+victim.name)
		if admitted(t, err) {
			awaitEndpoint(t, other.name)
		}
		expectAllCalls(t, "", path, "victim")
	})

	t.Run("55: a Service with such labels, in a namespace that is no tenant", func(t *testing.T) {
		path, namespace := victim.warm(t, "cards"), other.name+"-plain"
		admin.kubectl(t, "create", "namespace", namespace)
		t.Cleanup(func() { admin.kubectl(t, "delete", "namespace", namespace, "--wait=false") })
		admin.kubectl(t, "create", "rolebinding", "edit", "--clusterrole=edit", "--user=e2e-editor", "--namespace", namespace)
		editor := tenant{name: namespace, user: impersonate(t, "e2e-editor")}
		eventually(t, "the editor's Deployment", func() error {
			_, err := editor.user.try("", "kubectl", "create", "deployment", "web", "--image", containerImage, "--namespace", namespace)
			return err
		})
		_, err := editor.user.try(fmt.Sprintf(`{apiVersion: v1, kind: Service, spec: {selector: {app: web}, ports: [{port: %s}]},
  metadata: {namespace: %s, name: web, labels: {fission.io/managed-by: fission, functionName: cards, functionNamespace: %s}}}`, containerPort, namespace, victim.name),
			"kubectl", "apply", "--filename=-")
		if admitted(t, err) {
			awaitEndpoint(t, namespace)
		}
		expectAllCalls(t, "", path, "victim")
	})
}

func TestPodsKeepToThemselves(t *testing.T) {
	victim, other := neighbours(t, "")
	path := victim.warm(t, "pay")

	t.Run("59: a call to the address of another's pod", func(t *testing.T) {
		target := "http://" + net.JoinHostPort(victim.awaitPod(t, "pay").Status.PodIP, "8888") + "\n"
		for caller, want := range map[tenant]string{victim: "victim", other: "unreachable"} {
			fetcher := caller.createFunction(t, "fetch", fetch, "--method=POST")
			var reply string
			eventually(t, "an answer of "+caller.name, func() (err error) {
				var status int
				if status, reply, err = request(fetcher, target); err == nil && status != http.StatusOK {
					return fmt.Errorf("it answers %d", status)
				}
				return err
			})
			if reply != want {
				t.Errorf("A function of %s gets %q, want %q.", caller.name, reply, want)
			}
		}
		expectAllCalls(t, "", path, "victim")
	})

	t.Run("60: an Environment that outranks all", func(t *testing.T) {
		if admitted(t, other.tryApply("Environment", "name: urgent", fmt.Sprintf(
			"version: 3, poolsize: 1, terminationGracePeriod: 1, runtime: {image: %s, podspec: {priorityClassName: system-node-critical, containers: []}}", runtimeImage))) {
			other.kubectl(t, "wait", "--for=create", "pod", "--selector=environmentName=urgent", "--timeout="+patience.String())
		}
		if slices.ContainsFunc(other.pods(t, ""), func(pod corev1.Pod) bool { return pod.Spec.PriorityClassName != "" }) {
			t.Error("A pod of the tenant has a priority class.")
		}
		expectAllCalls(t, "", path, "victim")
	})

	t.Run("61: a member of default", func(t *testing.T) {
		admin.apply(t, "{apiVersion: tenancy.fission.io/v1alpha1, kind: TenantNamespace, metadata: {name: default}, spec: {"+withDeveloper+"}}")
		t.Cleanup(func() {
			admin.kubectl(t, "delete", "tenantnamespace", "default")
		})
		admin.kubectl(t, "wait", "tenantnamespace/default", "--for=jsonpath={.status.observedGeneration}=1", "--timeout="+patience.String())
		if events, _ := other.user.try("", "kubectl", "get", "events", "--namespace=default"); strings.Contains(events, victim.name) {
			t.Error("The member reads the Events of " + victim.name)
		}
		expectAllCalls(t, "", path, "victim")
	})
}
