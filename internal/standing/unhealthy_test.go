package standing

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

func TestUnhealthy(t *testing.T) {
	var tenant *v1alpha1.TenantNamespace
	in := func(phase v1alpha1.Phase, reason string) func() {
		return func() { tenant.Status.Phase, tenant.Status.Reason = phase, reason }
	}
	with := func(condition string) func() {
		return func() { tenant.Status.Conditions = []metav1.Condition{{Type: condition, Status: metav1.ConditionTrue}} }
	}
	edits := map[string]func(){
		"by-label":        func() { tenant.Labels = map[string]string{v1alpha1.LabelSource: v1alpha1.SourceLabel} },
		"by-list":         func() { tenant.Labels = map[string]string{v1alpha1.LabelSource: v1alpha1.SourceStatic} },
		"applied":         func() { tenant.Annotations = map[string]string{corev1.LastAppliedConfigAnnotation: "{}"} },
		"protected":       func() { tenant.Spec.DeletionProtection = true },
		"offboarded":      func() { tenant.Spec.State = v1alpha1.StateOffboarded },
		"suspended":       func() { tenant.Spec.State = v1alpha1.StateSuspended },
		"edited":          func() { tenant.Generation++ },
		"active":          in(v1alpha1.PhaseActive, v1alpha1.ReasonProvisioned),
		"failed":          in(v1alpha1.PhaseFailed, v1alpha1.ReasonAPIError),
		"terminating":     in(v1alpha1.PhasePending, v1alpha1.ReasonNamespaceTerminating),
		"gone":            in(v1alpha1.PhaseRemoved, v1alpha1.ReasonNamespaceDeleted),
		"torn-down":       in(v1alpha1.PhaseRemoved, v1alpha1.ReasonOffboarded),
		"stopped":         in(v1alpha1.PhaseRemoved, v1alpha1.ReasonSuspended),
		"pruned":          with(v1alpha1.ConditionArchivesAtRisk),
		"listed":          with(v1alpha1.ConditionFissionRestartBlocked),
		"pods-not-reused": with(v1alpha1.ConditionPodsNotReused),
	}
	for _, tc := range []struct {
		words, reason string
		lost          bool
	}{
		{"active", "", false},
		{"active pods-not-reused", "", false},
		{"offboarded torn-down", "", false},
		{"suspended stopped", "", false},
		{"by-label gone", "", false},
		{"by-label offboarded gone", "", false},
		{"by-list offboarded gone", "", false},
		{"active edited", ReasonStale, false},
		{"failed pruned", v1alpha1.ReasonAPIError, false},
		{"active pruned", v1alpha1.ConditionArchivesAtRisk, false},
		{"by-label offboarded gone listed", v1alpha1.ConditionFissionRestartBlocked, false},
		{"by-label terminating", v1alpha1.ReasonNamespaceTerminating, false},
		{"gone", v1alpha1.ReasonNamespaceDeleted, true},
		{"suspended gone", v1alpha1.ReasonNamespaceDeleted, true},
		{"by-list gone", v1alpha1.ReasonNamespaceDeleted, true},
		{"by-label applied gone", v1alpha1.ReasonNamespaceDeleted, true},
		{"by-label protected gone", v1alpha1.ReasonNamespaceDeleted, true},
		{"protected terminating edited", v1alpha1.ReasonNamespaceTerminating, true},
	} {
		tenant = &v1alpha1.TenantNamespace{}
		for word := range strings.FieldsSeq(tc.words) {
			edits[word]()
		}
		reason, unhealthy := Unhealthy(tenant)
		if lost := NamespaceLost(tenant); reason != tc.reason || unhealthy != (tc.reason != "") || lost != tc.lost {
			t.Errorf("%s: reason %q, unhealthy=%t, lost=%t; want %q, lost=%t", tc.words, reason, unhealthy, lost, tc.reason, tc.lost)
		}
	}
}
