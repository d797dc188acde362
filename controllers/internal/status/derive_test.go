package status

import (
	"errors"
	"flag"
	"fmt"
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
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/outcome"
	"github.com/fission-tenancy/fission-tenancy/internal/testenv/invariant"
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
	done  = outcome.Done(v1alpha1.ReasonProvisioned, "done")
)

func anyOutcome(t *rapid.T) *outcome.Outcome {
	text := "cause " + rapid.StringN(0, 20, -1).Draw(t, "text") + string(make([]byte, rapid.SampledFrom([]int{0, 0, 5000}).Draw(t, "padding")))
	return rapid.SampledFrom([]*outcome.Outcome{
		done, done, done, done,
		outcome.Of(outcome.Wait(v1alpha1.ReasonRestartRequired, "%s", text)),
		outcome.Of(outcome.Wait(v1alpha1.ReasonWaitingForComponents, "%s", text)),
		outcome.Of(errors.New(text)),
		outcome.Of(outcome.Stall(v1alpha1.ReasonNamespaceRefused, "%s", text)),
	}).Draw(t, "outcome")
}

func anyFindings(t *rapid.T) Findings {
	found := Findings{Ready: done, NamespaceUID: rapid.SampledFrom([]types.UID{"one", "two"}).Draw(t, "uid"), Removing: rapid.Bool().Draw(t, "removing")}
	if rapid.Bool().Draw(t, "hazard") {
		found.Hazards = []Finding{{v1alpha1.ConditionArchivesAtRisk, outcome.Done(v1alpha1.ReasonArchivePrunerEnabled, "pruner")}}
	}
	if found.Removed = rapid.SampledFrom([]*outcome.Outcome{
		nil, nil, nil, nil, outcome.Done(v1alpha1.ReasonOffboarded, "gone"), outcome.Of(outcome.Stall(v1alpha1.ReasonNamespaceDeleted, "deleted")),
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
		record := &v1alpha1.TenantNamespace{ObjectMeta: metav1.ObjectMeta{Name: "team", Generation: 1}}
		record.Status.Conditions = []metav1.Condition{foreign}
		for step := range rapid.IntRange(1, 12).Draw(t, "steps") {
			record.Generation += int64(rapid.IntRange(0, 1).Draw(t, "edit"))
			old, found, now := record.Status, anyFindings(t), metav1.NewTime(epoch.Add(time.Duration(step+1)*time.Minute))
			record.Status = Derive(old, record.Generation, found, now)
			next := record.Status

			if err := invariant.Check(record); err != nil {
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
			if diff := cmp.Diff(next, Derive(next, record.Generation, found, metav1.NewTime(now.Add(time.Hour)))); diff != "" {
				t.Fatalf("the same findings changed the status:\n%s", diff)
			}
		}
	})
}

func failing(cause string) Findings {
	return Findings{Ready: done, NamespaceUID: "one", Components: []Finding{
		{v1alpha1.ConditionExecutorReady, done}, {v1alpha1.ConditionRouterReady, outcome.Of(errors.New(cause))}, {v1alpha1.ConditionBuilderMgrReady, done},
	}}
}

func TestOnlyANewCauseChangesTheMessage(t *testing.T) {
	const format = "read tcp 10.0.0.1:%d->10.0.0.2:443: %s"
	first := Derive(v1alpha1.TenantNamespaceStatus{}, 1, failing(fmt.Sprintf(format, 41000, "reset")), epoch)
	if again := Derive(first, 1, failing(fmt.Sprintf(format, 52311, "reset")), epoch); again.Message != first.Message {
		t.Errorf("another port changed the message to %q", again.Message)
	}
	if other := Derive(first, 1, failing(fmt.Sprintf(format, 41000, "timed out")), epoch); other.Message == first.Message {
		t.Error("another cause kept the message")
	}
}

func TestAnotherNamespaceStartsAfresh(t *testing.T) {
	found, later := failing("no"), metav1.NewTime(epoch.Add(time.Hour))
	first := Derive(v1alpha1.TenantNamespaceStatus{}, 1, found, epoch)
	found.NamespaceUID = "two"
	if since := meta.FindStatusCondition(Derive(first, 1, found, later).Conditions, v1alpha1.ConditionExecutorReady).LastTransitionTime; !since.Equal(&later) {
		t.Errorf("ExecutorReady is True since %s", since)
	}
}
