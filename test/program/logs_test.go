package program

import (
	"errors"
	"net/http"
	"strings"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// invisible would clear a terminal, ring its bell and reverse the line.
const invisible = "\u009b\x1b\a\u202e"

// TestAServersTextCannotActOnTheLog has a watch and a write refused, since client-go logs the one and the controller the other.
func TestAServersTextCannotActOnTheLog(t *testing.T) {
	t.Parallel()
	env := startCluster(t)
	for _, format := range []string{"json", "console"} {
		r := startReplica(t, env, "--log-format="+format, "--log-level=debug")
		refuse := func(match faultproxy.Match, what string) {
			r.proxy.Inject(match, faultproxy.Status(http.StatusForbidden, "refused "+what+invisible+"2J"))
		}
		waitLogged := func(what string) {
			testenv.Eventually(t, "the refusal of "+what+" in the log", func() error {
				if !strings.Contains(r.Output(), "refused "+what) {
					return errors.New(r.Tail(5))
				}
				return nil
			})
		}

		refuse(faultproxy.Match{Verb: "create", Resource: "rolebindings", Namespace: format}, "a write")
		env.CreateTenant(t, format)
		if tenant := env.WaitPhase(t, format, v1alpha1.PhaseFailed); strings.ContainsAny(tenant.Status.Message, invisible) {
			t.Errorf("the status has %q", tenant.Status.Message)
		}
		waitLogged("a write")
		refuse(faultproxy.Match{Resource: "namespaces"}, "a watch")
		r.proxy.CutWatches(faultproxy.Match{Resource: "namespaces"})
		waitLogged("a watch")

		r.Kill()
		if log := r.Output(); strings.ContainsAny(log, invisible) || !strings.Contains(log, `u202e`) {
			t.Errorf("the %s log is %q", format, log)
		}
	}
}
