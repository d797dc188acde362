package status

import (
	"errors"
	"flag"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"pgregory.net/rapid"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/invariant"
)

// TestMain fixes the seed. -rapid.seed picks another.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

var (
	epoch = metav1.NewTime(time.Unix(1_700_000_000, 0))
	done  = Done(v1alpha1.ReasonProvisioned, "done")
)

func anyOutcome(t *rapid.T) *Outcome {
	text := "cause " + rapid.StringN(0, 20, -1).Draw(t, "text") + string(make([]byte, rapid.SampledFrom([]int{0, 0, 5000}).Draw(t, "padding")))
	return rapid.SampledFrom([]*Outcome{
		done, done, done, done,
		Of(Wait(v1alpha1.ReasonRestartRequired, "%s", text)),
		Of(Wait(v1alpha1.ReasonWaitingForComponents, "%s", text)),
		Of(errors.New(text)),
		Of(Stall(v1alpha1.ReasonNamespaceRefused, "%s", text)),
	}).Draw(t, "outcome")
}

func anyFindings(t *rapid.T) Findings {
	found := Findings{Ready: done, Removing: rapid.Bool().Draw(t, "removing")}
	found.Fields.NamespaceUID = rapid.SampledFrom([]types.UID{"one", "two"}).Draw(t, "uid")
	if rapid.Bool().Draw(t, "hazard") {
		found.Warnings = []Warning{{Condition: v1alpha1.ConditionArchivesAtRisk, Reason: v1alpha1.ReasonArchivePrunerEnabled, Message: "pruner"}}
	}
	if found.Removed = rapid.SampledFrom([]*Outcome{
		nil, nil, nil, nil, Done(v1alpha1.ReasonOffboarded, "gone"), Of(Stall(v1alpha1.ReasonNamespaceDeleted, "deleted")),
	}).Draw(t, "removed"); found.Removed != nil {
		return found
	}
	for _, condition := range ownConditions[:rapid.IntRange(3, 4).Draw(t, "components")] {
		found.Components = append(found.Components, Finding{condition, anyOutcome(t)})
	}
	return found
}

func expectedPhase(found Findings) v1alpha1.Phase {
	has := func(status metav1.ConditionStatus) bool {
		return slices.ContainsFunc(found.Components, func(f Finding) bool { return f.Status == status })
	}
	switch {
	case found.Removed != nil:
		return v1alpha1.PhaseRemoved
	case has(metav1.ConditionFalse):
		return v1alpha1.PhaseFailed
	case has(metav1.ConditionUnknown):
		return v1alpha1.PhasePending
	default:
		return v1alpha1.PhaseActive
	}
}

func TestAnyHistoryKeepsTheInvariants(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		foreign := metav1.Condition{Type: "Audited", Status: metav1.ConditionTrue, Reason: "Yes", LastTransitionTime: epoch}
		tenant := &v1alpha1.TenantNamespace{ObjectMeta: metav1.ObjectMeta{Name: "team", Generation: 1}}
		tenant.Status.Conditions = []metav1.Condition{foreign}
		for step := range rapid.IntRange(1, 12).Draw(t, "steps") {
			tenant.Generation += int64(rapid.IntRange(0, 1).Draw(t, "edit"))
			old, found, now := tenant.Status, anyFindings(t), metav1.NewTime(epoch.Add(time.Duration(step+1)*time.Minute))
			tenant.Status = Derive(old, tenant.Generation, found, now)
			next := tenant.Status

			if err := invariant.Check(tenant); err != nil {
				t.Fatal(err)
			}
			if want := expectedPhase(found); next.Phase != want || len(next.Message) > maxMessage {
				t.Fatalf("phase %s, want %s; message of %d bytes", next.Phase, want, len(next.Message))
			}
			if moved := next.LastTransitionTime.Equal(&now); moved != (old.Phase != next.Phase) {
				t.Fatalf("%s to %s, and lastTransitionTime moved: %t", old.Phase, next.Phase, moved)
			}
			if !slices.Contains(next.Conditions, foreign) {
				t.Fatal("somebody else's condition went")
			}
			if diff := cmp.Diff(next, Derive(next, tenant.Generation, found, metav1.NewTime(now.Add(time.Hour)))); diff != "" {
				t.Fatalf("the same findings changed the status:\n%s", diff)
			}
		}
	})
}

func failing(cause string) Findings {
	return Findings{Ready: done, Fields: v1alpha1.TenantNamespaceStatus{NamespaceUID: "one"}, Components: []Finding{
		{v1alpha1.ConditionExecutorReady, done}, {v1alpha1.ConditionRouterReady, Of(errors.New(cause))}, {v1alpha1.ConditionBuilderMgrReady, done},
	}}
}

func TestOnlyANewCauseChangesTheMessage(t *testing.T) {
	for _, tc := range []struct {
		first, second string
		same          bool
	}{
		{"read tcp 10.0.0.1:41000->10.0.0.2:443: reset", "read tcp 10.0.0.1:52311->10.0.0.3:443: reset", true},
		{`denied, request "3f2a9c1e-77aa-4e0b" after 1.2s`, `denied, request "deadbeef-0a1b-4c2d" after 970ms`, true},
		{`no, at "2026-01-02T10:00:01Z"`, `no, at "2026-01-02T10:00:31Z"`, true},
		{"read tcp 10.0.0.1:41000: reset", "read tcp 10.0.0.1:41000: timed out", false},
		{`webhook "k8s-policy.example" denied`, `webhook "opa.ec2.example" denied`, false},
		{"policy 'deny-1' denied", "policy 'deny-2' denied", false},
	} {
		first := Derive(v1alpha1.TenantNamespaceStatus{}, 1, failing(tc.first), epoch)
		if second := Derive(first, 1, failing(tc.second), epoch); (second.Message == first.Message) != tc.same {
			t.Errorf("%q after %q gave %q", tc.second, tc.first, second.Message)
		}
	}
}

func TestAnotherNamespaceStartsAfresh(t *testing.T) {
	found, later := failing("no"), metav1.NewTime(epoch.Add(time.Hour))
	first := Derive(v1alpha1.TenantNamespaceStatus{}, 1, found, epoch)
	found.Fields.NamespaceUID = "two"
	if since := meta.FindStatusCondition(Derive(first, 1, found, later).Conditions, v1alpha1.ConditionExecutorReady).LastTransitionTime; !since.Equal(&later) {
		t.Errorf("ExecutorReady is True since %s", since)
	}
}
