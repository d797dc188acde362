package reports

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/internal/standing"
)

func TestWhichReportsSpeakForGenerationFive(t *testing.T) {
	const ready, failed = v1alpha1.ReportReady, v1alpha1.ReportFailed
	for name, c := range map[string]struct {
		state            v1alpha1.ReportState
		uid              types.UID
		reported, stored int64
		held, want       bool
	}{
		"current":                    {ready, "uid", 5, 4, false, true},
		"current failure":            {failed, "uid", 5, 5, true, true},
		"just edited":                {ready, "uid", 4, 4, true, true},
		"second pass after the edit": {ready, "uid", 4, 5, true, true},
		"not held":                   {ready, "uid", 4, 4, false, false},
		"held long ago":              {ready, "uid", 4, 3, true, false},
		"perhaps offboarded between": {ready, "uid", 3, 4, true, false},
		"earlier failure":            {failed, "uid", 4, 4, true, false},
		"earlier namespace":          {ready, "earlier", 4, 4, true, false},
	} {
		scope := &apply.Scope{Facts: standing.Facts{
			Tenant:    &v1alpha1.TenantNamespace{ObjectMeta: metav1.ObjectMeta{Generation: 5}},
			Namespace: &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{UID: "uid"}},
			Before:    v1alpha1.TenantNamespaceStatus{ObservedGeneration: c.stored},
		}}
		if got := speaksFor(scope, v1alpha1.Report{State: c.state, NamespaceUID: c.uid, ObservedGeneration: c.reported}, c.held); got != c.want {
			t.Errorf("%s: got %t", name, got)
		}
	}
}
