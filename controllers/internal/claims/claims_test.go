package claims

import (
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

func TestWhatATenantsStatusMeansForItsClaim(t *testing.T) {
	type status = v1alpha1.TenantNamespaceStatus
	stillServed := func(by v1alpha1.ServingSource) status {
		return status{Phase: v1alpha1.PhaseFailed, Reason: v1alpha1.ReasonStillServed, StillServedBy: by, Message: "Fission lists rival too."}
	}
	for name, c := range map[string]struct {
		of        status
		ready     metav1.ConditionStatus
		deletable bool
	}{
		"active":                     {status{Phase: v1alpha1.PhaseActive}, metav1.ConditionTrue, false},
		"active before an edit":      {status{Phase: v1alpha1.PhaseActive, ObservedGeneration: -1}, metav1.ConditionUnknown, false},
		"pending":                    {status{Phase: v1alpha1.PhasePending}, metav1.ConditionUnknown, false},
		"removed":                    {status{Phase: v1alpha1.PhaseRemoved}, metav1.ConditionFalse, true},
		"removed before an edit":     {status{Phase: v1alpha1.PhaseRemoved, ObservedGeneration: -1}, metav1.ConditionUnknown, false},
		"listed by a static Fission": {stillServed(v1alpha1.ServedByStaticList), metav1.ConditionFalse, false},
		"served while it exists":     {stillServed(v1alpha1.ServedByFissionController), metav1.ConditionFalse, true},
	} {
		p := &preview{claim: &v1alpha1.TenantClaim{}, tenant: &v1alpha1.TenantNamespace{Status: c.of}}
		stopped := (&Controller{}).stopped(p)
		if ready := p.readiness().ready; ready.Status != c.ready || stopped != c.deletable {
			t.Errorf("%s: Ready is %s, and stopped is %t", name, ready.Status, stopped)
		}
		if told := p.readiness().ready.Message + stopping(p.tenant).ready.Message; strings.Contains(told, "rival") {
			t.Errorf("%s: the claim names another tenant: %s", name, told)
		}
	}
}
