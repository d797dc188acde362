package e2e

import (
	"crypto/sha256"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

const guardrails = `{
  members: [{kind: User, name: e2e-developer, role: Developer}],
  quota: {requests.cpu: 2, limits.memory: 8Gi, pods: 30, count/functions.fission.io: 5},
  containerDefaults: {requests: {cpu: 25m, memory: 64Mi}, limits: {memory: 256Mi}},
  networkIsolation: Isolated, podSecurity: baseline}`

// fetch is a function that gets the URL in the body of its request.
const fetch = `read -r url; timeout 3 wget -qO- "$url" || echo unreachable`

func TestGuardrails(t *testing.T) {
	guarded, open := newTenant(t, "guarded", guardrails), newTenant(t, "open", "{}")
	developer := guarded.as(impersonate(t, "e2e-developer"))
	developer.createEnvironment(t)
	open.createEnvironment(t)
	awaitAnswer(t, developer.createFunction(t, "hello", "echo hello"), "hello")

	t.Run("a member reaches no other tenant", func(t *testing.T) {
		_, err := developer.user.try("", "kubectl", "get", "functions.fission.io", "--namespace", open.name)
		if err == nil || !strings.Contains(err.Error(), "Forbidden") {
			t.Errorf("got %v", err)
		}
	})
	t.Run("a member applies a folder of specs", func(t *testing.T) {
		developer.user.run(t, "", "fission", "spec", "init")
		developer.fission(t, "route", "create", "--spec", "--name", guarded.name+"-spec", "--function=hello", "--url", guarded.path("spec"))
		developer.user.run(t, "", "sh", "-c", `for file in specs/route-*.yaml; do kubectl apply --filename "$file"; done`)
		awaitAnswer(t, guarded.path("spec"), "hello")
	})
	t.Run("a member gives a large archive by its URL", func(t *testing.T) {
		// A function of the other tenant plays the web server that has the file.
		const head = "#!/bin/sh\necho fetched\n"
		file := head + strings.Repeat("#\n", inlineLimit)
		source := open.createFunction(t, "server", fmt.Sprintf("printf '%s'; yes '#' | head -n %d", head, inlineLimit))
		awaitAnswer(t, source, "fetched")
		developer.fission(t, "function", "create", "--name=fetched", "--env=shell", "--url", guarded.path("fetched"),
			"--deployarchive", "http://router."+fissionNamespace+source, "--deploychecksum", fmt.Sprintf("%x", sha256.Sum256([]byte(file))))
		awaitAnswer(t, guarded.path("fetched"), "fetched")
	})
	t.Run("isolation", func(t *testing.T) {
		target := "http://" + net.JoinHostPort(guarded.awaitPod(t, "hello").Status.PodIP, "8888")
		for caller, want := range map[tenant]string{guarded: "hello", open: "unreachable"} {
			path := caller.createFunction(t, "fetch", fetch, "--method=POST")
			eventually(t, fmt.Sprintf("%s to get %q from the isolated pod", caller.name, want), func() error {
				status, reply, err := request(path, target+"\n")
				if err == nil && (status != http.StatusOK || reply != want) {
					return fmt.Errorf("it gets %d %q", status, reply)
				}
				return err
			})
		}
		testenv.Must(t, call(guarded.path("hello"), http.StatusOK, "hello"))
	})
	t.Run("quota", func(t *testing.T) {
		for i := range 6 {
			_, err := developer.user.try("", "fission", "function", "create", "--namespace", guarded.name,
				"--name", fmt.Sprint("extra-", i), "--env=shell", "--code", script(t, "true"))
			if err != nil && strings.Contains(err.Error(), "exceeded quota") {
				return
			}
			testenv.Must(t, err)
		}
		t.Error("The quota of five functions admits more.")
	})
}
