package invariant

import (
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

// record builds a record from conditions written as "Type=Status".
func record(phase v1alpha1.Phase, reason string, conditions ...string) *v1alpha1.TenantNamespace {
	tenant := &v1alpha1.TenantNamespace{
		ObjectMeta: metav1.ObjectMeta{Generation: 1},
		Status:     v1alpha1.TenantNamespaceStatus{Phase: phase, Reason: reason, Message: "why", ObservedGeneration: 1, NamespaceUID: "uid"},
	}
	for _, condition := range conditions {
		name, status, _ := strings.Cut(condition, "=")
		meta.SetStatusCondition(&tenant.Status.Conditions, metav1.Condition{
			Type: name, Status: metav1.ConditionStatus(status), Reason: reason, Message: "why", ObservedGeneration: 1,
		})
	}
	return tenant
}

func TestCheck(t *testing.T) {
	const executor, router, builder = "ExecutorReady=True", "RouterReady=True", "BuilderMgrReady=True"
	for name, c := range map[string]struct {
		tenant *v1alpha1.TenantNamespace
		broken string
	}{
		"active":            {tenant: record("Active", "Provisioned", executor, router, builder, "Ready=True")},
		"waiting":           {tenant: record("Pending", "Provisioning", executor, "RouterReady=Unknown", "Ready=Unknown", "Reconciling=True")},
		"failed":            {tenant: record("Failed", "APIError", "ExecutorReady=False", "RouterReady=Unknown", "Ready=False", "Reconciling=True")},
		"offboarded":        {tenant: record("Removed", "Offboarded", "ArchivesAtRisk=True")},
		"namespace deleted": {tenant: record("Removed", "NamespaceDeleted", "Ready=False", "Stalled=True")},

		"active with a part missing": {record("Active", "Provisioned", executor, router, "Ready=True"), "lacks BuilderMgrReady"},
		"active with a part failed":  {record("Active", "Provisioned", executor, router, builder, "GuardrailsReady=False", "Ready=True"), "is False in phase Active"},
		"active and reconciling":     {record("Active", "Provisioned", executor, router, builder, "Ready=True", "Reconciling=True"), "kstatus"},
		"failed with only a wait":    {record("Failed", "APIError", "RouterReady=Unknown", "Ready=False"), "none has failed"},
		"a wait that is False":       {record("Pending", "Provisioning", "Ready=False"), "Ready is False in phase Pending"},
		"stalled and reconciling":    {record("Failed", "APIError", "Ready=False", "Stalled=True", "Reconciling=True"), "beside"},
		"stalled False":              {record("Failed", "APIError", "Ready=False", "Stalled=False"), "present and not True"},
		"offboarded and not ready":   {record("Removed", "Offboarded", "Ready=False"), "has the condition Ready"},
		"removed with a part":        {record("Removed", "Released", executor), "a component's condition"},
		"deleted and not stalled":    {record("Removed", "NamespaceDeleted", "Ready=False"), "not Stalled"},
	} {
		t.Run(name, func(t *testing.T) {
			err := Check(c.tenant)
			if (err == nil) != (c.broken == "") || err != nil && !strings.Contains(err.Error(), c.broken) {
				t.Errorf("got %v, want %q", err, c.broken)
			}
		})
	}
}
