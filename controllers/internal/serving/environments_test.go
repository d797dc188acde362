package serving

import (
	"testing"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
)

func TestARestartedExecutorFindsOnlyAPoolOfThePresentName(t *testing.T) {
	known := environments{{Name: "node", UID: "a", ResourceVersion: "20"}}
	earlier, later := time.Now().Add(-time.Hour), time.Now().Add(time.Hour)
	for _, test := range []struct {
		pool          string
		executorSince time.Time
		outdated      bool
	}{
		{"poolmgr-node-team-20", later, false},
		{"poolmgr-node-team-120", later, true},
		{"poolmgr-node-team-10", earlier, false},
		{"poolmgr-node-team-10", time.Time{}, false},
	} {
		pool := &appsv1.Deployment{ObjectMeta: metav1.ObjectMeta{Name: test.pool, Labels: map[string]string{fission.LabelEnvironment: "node"}}}
		if known.outdate(pool, test.executorSince) {
			t.Errorf("%s is outdated without a note, as an earlier release parked it", test.pool)
		}
		metav1.SetMetaDataAnnotation(&pool.ObjectMeta, v1alpha1.AnnotationParkedEnvironment, known.note(pool))
		if got := known.outdate(pool, test.executorSince); got != test.outdated {
			t.Errorf("%+v: got %t", test, got)
		}
	}
}
