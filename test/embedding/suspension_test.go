package embedding

import (
	"os"
	"strings"
	"testing"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/client"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

func TestSuspendingIsARemoveUnderEitherStrategy(t *testing.T) {
	p, subscriber := followRouter(t)
	for _, strategy := range []v1alpha1.RemovalStrategy{v1alpha1.RemovalStrategyDispatchRemove, v1alpha1.RemovalStrategyTrackOnly} {
		name := "suspended-" + strings.ToLower(string(strategy))
		tenant := onboard(t, name, strategy)

		env.SetState(t, name, v1alpha1.StateSuspended)
		env.WaitReason(t, name, v1alpha1.PhaseRemoved, v1alpha1.ReasonSuspended)
		// The controller waits for the router, so Removed must mean that it has let go already.
		if calls := subscriber.callsFor(name); p.Resolver().Has(name) || calls[len(calls)-1].method != "remove" {
			t.Errorf("%s is Removed, and still served after the calls %v", name, calls)
		}
		_, err := client.WaitForPhase(t.Context(), env.Tenants(), name, v1alpha1.PhaseRemoved)
		testenv.Must(t, err)

		env.SetState(t, name, v1alpha1.StateOnboarded)
		env.WaitPhase(t, name, v1alpha1.PhaseActive)
		subscriber.waitCalls(t, name, call{"add", tenant}, call{"remove", tenant}, call{"add", tenant})
	}
}

// TestTheManualsProgram runs the program of docs/reference/go.md with no right but those that the page names.
func TestTheManualsProgram(t *testing.T) {
	forgetEarlierTests(t)
	cmd := env.Command(testenv.Build(t, "examples/follow"))
	cmd.Env = append(cmd.Env, "KUBECONFIG="+testenv.Kubeconfig(t, embeddedConfig(t)))
	program := testenv.StartProcess(t, cmd)
	waitReported := func(state v1alpha1.ReportState) {
		t.Helper()
		waitEqual(t, "the program's report", state, func() (got v1alpha1.ReportState) {
			for _, report := range env.Tenant(t, "printed").Status.Reports {
				got = report.State
			}
			return got
		})
	}

	createNamespace(t, "printed", nil)
	env.CreateTenant(t, "printed")
	waitReported(v1alpha1.ReportReady)
	env.SetState(t, "printed", v1alpha1.StateSuspended)
	waitReported(v1alpha1.ReportRemoved)

	program.Signal(os.Interrupt)
	// A missing right would show as a warning.
	if state := program.Wait(); !state.Success() || program.Output() != "add printed\nremove printed\n" {
		t.Errorf("it ended with %s, and printed:\n%s", state, program.Output())
	}
}
