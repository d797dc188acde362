package apply

import (
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
)

func TestAnEarlierRemovalCountsOnlyIfNothingCanHaveResumedTheTenant(t *testing.T) {
	stored := v1alpha1.TenantNamespaceStatus{
		Phase: v1alpha1.PhaseRemoved, Reason: v1alpha1.ReasonOffboarded, ObservedGeneration: 2, RemovalStartTime: new(metav1.NewTime(time.Now().Add(-time.Hour))),
	}
	for generation, counts := range map[int64]bool{2: true, 3: true, 4: false} {
		scope := &Scope{}
		scope.Tenant, scope.Before = &v1alpha1.TenantNamespace{ObjectMeta: metav1.ObjectMeta{Generation: generation}, Status: stored}, stored
		if scope.TornDown() != counts || (scope.RemovalAge() > 0) != counts {
			t.Errorf("at generation %d, TornDown is %t and RemovalAge is %s", generation, scope.TornDown(), scope.RemovalAge())
		}
	}
}
