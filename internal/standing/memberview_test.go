package standing

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

func TestMembersSeeTheCauseUnlessItCanNameAnotherTenant(t *testing.T) {
	const message = "It has to do with rival."
	for reason, open := range map[string]bool{
		v1alpha1.ReasonOverBudget: true, v1alpha1.ReasonQuotaNeedsDefaults: true,
		v1alpha1.ReasonRestartRequired: false, v1alpha1.ReasonStillServed: false, v1alpha1.ReasonReportedFailure: false,
		v1alpha1.ReasonRouteConflict: false, "ReasonOfALaterVersion": false,
	} {
		shown := ShownToMembers(&v1alpha1.TenantNamespace{Status: v1alpha1.TenantNamespaceStatus{
			Phase: v1alpha1.PhaseFailed, Reason: reason, Message: message,
			Conditions: []metav1.Condition{{Type: v1alpha1.ConditionReady, Status: metav1.ConditionFalse, Reason: reason, Message: message}},
			Reports:    []v1alpha1.Report{{Message: message}},
		}})
		if strings.Contains(shown, "rival") != open {
			t.Errorf("%s is shown as %s", reason, shown)
		}
		seen, err := SeenByMembers(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Annotations: map[string]string{v1alpha1.AnnotationStatus: shown}}})
		if err != nil || seen.Status.Phase != v1alpha1.PhaseFailed || seen.Status.Reason != reason || seen.Status.Message == "" {
			t.Errorf("%s is read back as %+v (%v)", reason, seen, err)
		}
	}
}
