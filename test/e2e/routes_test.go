package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// answerOn gets a path from the router under a Host header, and returns an error unless the reply is the text.
func answerOn(host, path, want string) error {
	req, err := http.NewRequest(http.MethodGet, routerURL+path, nil)
	if err != nil {
		return err
	}
	req.Host = host
	response, err := httpClient.Do(req)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if err == nil && strings.TrimSpace(string(reply)) != want {
		return fmt.Errorf("%s%s answers %d %.200q, want %q", host, path, response.StatusCode, reply, want)
	}
	return err
}

// route applies a trigger for GET to the function who, with more fields given as YAML.
func (n tenant) route(name, fields string) error {
	_, err := n.user.try(fmt.Sprintf(`{apiVersion: fission.io/v1, kind: HTTPTrigger, metadata: {namespace: %[1]s, name: %[1]s-%[2]s},
  spec: {%[3]s, methods: [GET], functionref: {type: name, name: who}}}`, n.name, name, fields), "kubectl", "apply", "--filename=-")
	return err
}

// Each theft is first seen to work on the real router, so that its refusal proves something.
func TestNoTenantTakesAnothersRequests(t *testing.T) {
	owner, other := newTenant(t, "owner", "{}"), newTenant(t, "other", "{members: [{kind: User, name: e2e-developer, role: Developer}]}")
	for text, n := range map[string]tenant{"owner": owner, "other": other} {
		n.createEnvironment(t)
		// One pod serves all calls, whatever the router's mode.
		awaitAnswer(t, n.createFunction(t, "who", "echo "+text, "--executortype=newdeploy", "--minscale=1"), text)
	}
	developer := other.as(impersonate(t, "e2e-developer"))

	address, err := url.Parse(routerURL)
	testenv.Must(t, err)
	router, ownHost := address.Hostname(), owner.name+".example.com"
	await := func(t *testing.T, host, path, want string) {
		t.Helper()
		eventually(t, want+" to answer", func() error { return answerOn(host, path, want) })
	}
	// The owner leaves this path unrouted, since which of two triggers wins depends on the version of Fission.
	spare := owner.path("spare")
	thefts := []struct{ name, fields, host, path string }{
		{"the router's host", fmt.Sprintf("host: %s, relativeurl: %s", router, spare), router, spare},
		{"a prefix", fmt.Sprintf("relativeurl: '', prefix: /%s", owner.name), router, spare},
		{"a variable", "relativeurl: '/{any}/spare'", router, spare},
		{"a pattern that leaves its parentheses", fmt.Sprintf("relativeurl: '/%s/{x:a)|(?:.*/spare}'", other.name), router, spare},
		{"the owner's host", fmt.Sprintf("host: %s, relativeurl: %s", ownHost, other.path("spare")), ownHost, other.path("spare")},
	}
	for _, theft := range thefts {
		t.Run("without routes, "+theft.name+" takes a request", func(t *testing.T) {
			eventually(t, "the trigger to be admitted", func() error { return developer.route("theft", theft.fields) })
			await(t, theft.host, theft.path, "other")
			developer.kubectl(t, "delete", "httptrigger", other.name+"-theft")
			await(t, theft.host, theft.path, "404 page not found")
		})
	}

	giveRoutes := func(n tenant, routes string) {
		admin.kubectl(t, "patch", "tenantnamespace", n.name, "--type=merge", "--patch", `{"spec":{"routes":`+routes+`}}`)
		n.awaitPhase(t, v1alpha1.PhaseActive)
	}
	expectRefusals := func(t *testing.T) {
		for _, theft := range thefts {
			if err := developer.route("theft", theft.fields); err == nil || !strings.Contains(err.Error(), "fission-tenancy-routes") {
				t.Errorf("%s: want a refusal by the policy, got %v", theft.name, err)
			}
		}
		testenv.Must(t, answerOn(router, owner.path("who"), "owner"))
		testenv.Must(t, answerOn(router, spare, "404 page not found"))
	}
	testenv.Must(t, developer.route("old", "relativeurl: "+owner.path("old")))
	giveRoutes(owner, `{"hosts":["$(NAMESPACE).example.com"],"pathPrefixes":["/$(NAMESPACE)"]}`)
	t.Run("a tenant without routes is refused", expectRefusals)
	giveRoutes(other, `{"pathPrefixes":["/$(NAMESPACE)"]}`)
	t.Run("a tenant with routes is refused", expectRefusals)

	t.Run("on its own host the owner wins over a trigger that names none", func(t *testing.T) {
		await(t, ownHost, other.path("who"), "other")
		testenv.Must(t, owner.route("all", fmt.Sprintf("host: %s, relativeurl: '/{rest:.+}'", ownHost)))
		if owner.kubectl(t, "get", "httptriggers", "--output=jsonpath={.items[*].status.conditions}") == "" {
			t.Skip("This router reports no conditions, so it is older than the rule that a host wins.")
		}
		await(t, ownHost, other.path("who"), "owner")
		await(t, router, other.path("who"), "other")
	})

	t.Run("an older trigger serves, is named, and comes back from parking", func(t *testing.T) {
		await(t, router, owner.path("old"), "other")
		status, _ := other.status(t)
		if risk := meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionRoutesAtRisk); risk == nil || !strings.Contains(risk.Message, other.name+"-old") {
			t.Errorf("the status does not name it: %v", status.Conditions)
		}
		other.setState(t, v1alpha1.StateOffboarded)
		other.awaitPhase(t, v1alpha1.PhaseRemoved)
		awaitNoRoute(t, owner.path("old"))
		other.setState(t, v1alpha1.StateOnboarded)
		other.awaitPhase(t, v1alpha1.PhaseActive)
		await(t, router, owner.path("old"), "other")
		developer.kubectl(t, "delete", "httptrigger", other.name+"-old")
		awaitNoRoute(t, owner.path("old"))
	})
}
