package follower

import (
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/library/dispatch"
)

// factsOf starts from a namespace with an Active TenantNamespace, and applies the edits that words name.
func factsOf(words string) facts {
	f := facts{
		namespace: &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{UID: "uid"}},
		tenant: &v1alpha1.TenantNamespace{
			ObjectMeta: metav1.ObjectMeta{Generation: 3},
			Status:     v1alpha1.TenantNamespaceStatus{Phase: v1alpha1.PhaseActive, ObservedGeneration: 3, NamespaceUID: "uid"},
		},
	}
	label := func(value string) func() {
		return func() { f.namespace.Labels = map[string]string{v1alpha1.LabelManaged: value} }
	}
	edits := map[string]func(){
		"labelled": label("True"), "mislabelled": label("yes"),
		"static":       func() { f.static = true },
		"system":       func() { f.refused = true },
		"no-namespace": func() { f.namespace = nil },
		"terminating":  func() { f.namespace.DeletionTimestamp = &metav1.Time{} },
		"no-tenant":    func() { f.tenant = nil },
		"departed":     func() { f.tenant, f.departed = nil, f.tenant },
		"deleting":     func() { f.tenant.DeletionTimestamp = &metav1.Time{} },
		"enrolled":     func() { f.tenant.Labels = map[string]string{v1alpha1.LabelSource: v1alpha1.SourceLabel} },
		"offboarded":   func() { f.tenant.Spec.State = v1alpha1.StateOffboarded },
		"suspended":    func() { f.tenant.Spec.State = v1alpha1.StateSuspended },
		"track-only":   func() { f.tenant.Spec.RemovalStrategy = v1alpha1.RemovalStrategyTrackOnly },
		"protected":    func() { f.tenant.Spec.DeletionProtection = true },
		"unseen":       func() { f.tenant.Status.ObservedGeneration = -1 },
		"provisioning": func() { f.tenant.Status.Conditions = []metav1.Condition{{Reason: v1alpha1.ReasonProvisioning}} },
		"removed":      func() { f.tenant.Status.Phase = v1alpha1.PhaseRemoved },
		"refused":      func() { f.tenant.Status.Reason = v1alpha1.ReasonNamespaceRefused },
		"reused":       func() { f.tenant.Status.NamespaceUID = "earlier" },
	}
	for word := range strings.FieldsSeq(words) {
		edits[word]()
	}
	return f
}

func TestGoal(t *testing.T) {
	for want, cases := range map[dispatch.Goal][]string{
		{Action: dispatch.Serve, UID: "uid", Granted: true}:          {"", "enrolled", "static offboarded", "static suspended", "labelled deleting", "protected deleting"},
		{Action: dispatch.Serve, UID: "uid"}:                         {"unseen", "provisioning", "reused", "labelled no-tenant", "labelled departed", "static no-tenant", "enrolled reused labelled"},
		{Action: dispatch.Release, UID: "uid"}:                       {"track-only offboarded", "track-only deleting", "track-only departed"},
		{UID: "uid", Unfinished: true}:                               {"offboarded", "labelled offboarded", "offboarded deleting", "suspended", "labelled suspended", "track-only suspended", "protected deleting suspended"},
		{UID: "uid", Unfinished: true, TenantNamespaceDeleted: true}: {"deleting"},
		{UID: "uid", TenantNamespaceDeleted: true}:                   {"departed"},
		{UID: "uid"}: {"no-tenant", "mislabelled no-tenant", "refused", "enrolled reused", "offboarded removed", "offboarded reused", "suspended removed", "suspended departed"},
		{}:           {"no-namespace", "terminating", "terminating track-only", "terminating static", "system labelled"},
	} {
		for _, words := range cases {
			if got := factsOf(words).goal(); got != want {
				t.Errorf("%q: got %+v, want %+v", words, got, want)
			}
		}
	}
}

func TestReport(t *testing.T) {
	for _, c := range []struct {
		words   string
		err     error
		state   v1alpha1.ReportState
		message string
	}{
		{"", nil, v1alpha1.ReportReady, ""},
		{"offboarded", nil, v1alpha1.ReportRemoved, ""},
		{"offboarded no-namespace", nil, v1alpha1.ReportRemoved, ""},
		{"offboarded", errors.New("one\ntwo\x1b"), v1alpha1.ReportFailed, "one two "},
		{"offboarded static", nil, v1alpha1.ReportFailed, errStatic.Error()},
		{"suspended track-only", nil, v1alpha1.ReportRemoved, ""},
		{"suspended static", nil, v1alpha1.ReportFailed, errStatic.Error()},
	} {
		f := factsOf(c.words)
		want := v1alpha1.Report{Component: "router", State: c.state, Message: c.message, ObservedGeneration: 3, NamespaceUID: "uid"}
		if got := f.report("router", f.goal(), c.err); got != want {
			t.Errorf("%q: got %+v, want %+v", c.words, got, want)
		}
	}
}

// The server would refuse a long message and alter an invalid one, so that it was written for ever.
func TestAnyErrorMakesAMessageThatIsStoredAsItIs(t *testing.T) {
	f := factsOf("")
	message := f.report("router", f.goal(), errors.New("\xff"+strings.Repeat("é", 5000))).Message
	if len(message) > maxMessage || !utf8.ValidString(message) {
		t.Errorf("the message has %d bytes: %q", len(message), message)
	}
}
