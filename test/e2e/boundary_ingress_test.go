package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// ingress gives the UID and the first path of an Ingress in Fission's namespace, or nothing where there is none.
func ingress(t *testing.T, name string) string {
	t.Helper()
	return admin.kubectl(t, "get", "ingress", name, "--namespace", fissionNamespace, "--ignore-not-found", "--output=jsonpath={.metadata.uid}{.spec.rules[0].http.paths[0].path}")
}

func TestNoTriggerTouchesAnothersIngress(t *testing.T) {
	victim, other := neighbours(t, "")
	path := victim.warm(t, "pay")

	t.Run("58: a trigger named like the platform's Ingress", func(t *testing.T) {
		name := victim.name + "-platform"
		admin.kubectl(t, "create", "ingress", name, "--namespace", fissionNamespace, "--rule=platform.example.com/=router:80")
		t.Cleanup(func() {
			admin.kubectl(t, "delete", "ingress", name, "--namespace", fissionNamespace, "--ignore-not-found")
		})
		before := ingress(t, name)
		other.tryRoute(t, name, "relativeurl: "+other.path("platform"))
		if now := ingress(t, name); now != before {
			t.Errorf("The Ingress was %q, and is %q.", before, now)
		}
		expectAllCalls(t, "", path, "victim")
	})

	name := victim.name + "-published"
	awaitIngress := func(t *testing.T, wanted func(string) bool) (now string) {
		t.Helper()
		eventually(t, "the Ingress", func() error {
			if now = ingress(t, name); !wanted(now) {
				return fmt.Errorf("it is %q", now)
			}
			return nil
		})
		return now
	}
	for title, fields := range map[string]string{"deletes": "createingress: false", "replaces": "createingress: true"} {
		t.Run("58: a namesake never "+title+" a tenant's Ingress", func(t *testing.T) {
			testenv.Must(t, victim.route(name, "pay", "createingress: true, relativeurl: "+victim.path(title)))
			before := awaitIngress(t, func(now string) bool { return strings.HasSuffix(now, victim.path(title)) })
			other.tryRoute(t, name, fields+", relativeurl: "+other.path(title))
			testenv.Must(t, answerOn("", other.path(title), "other"))
			if now := ingress(t, name); now != before {
				t.Errorf("The Ingress was %q, and is %q.", before, now)
			}
			expectAllCalls(t, "", victim.path(title), "victim")
		})
	}
	t.Run("its own trigger moves and deletes it", func(t *testing.T) {
		testenv.Must(t, victim.route(name, "pay", "createingress: true, relativeurl: "+victim.path("moved")))
		awaitIngress(t, func(now string) bool { return strings.HasSuffix(now, victim.path("moved")) })
		victim.kubectl(t, "delete", "httptrigger", name)
		awaitIngress(t, func(now string) bool { return now == "" })
	})
}
