package apply

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/internal/marks"
)

func TestOnlyTheUsageOfAQuotaIsNoDrift(t *testing.T) {
	pods := func(amount string) corev1.ResourceList {
		return corev1.ResourceList{corev1.ResourcePods: resource.MustParse(amount)}
	}
	for name, test := range map[string]struct {
		edit  func(*corev1.ResourceQuota)
		drift bool
	}{
		"usage":    {func(q *corev1.ResourceQuota) { q.Status.Used = pods("1") }, false},
		"spelling": {func(q *corev1.ResourceQuota) { q.Spec.Hard = pods("3000m") }, false},
		"amount":   {func(q *corev1.ResourceQuota) { q.Spec.Hard = pods("4") }, true},
		"scope":    {func(q *corev1.ResourceQuota) { q.Spec.ScopeSelector = &corev1.ScopeSelector{} }, true},
		"marks":    {func(q *corev1.ResourceQuota) { q.Labels = nil }, true},
		"deleting": {func(q *corev1.ResourceQuota) { q.DeletionTimestamp = new(metav1.Now()) }, true},
		"replaced": {func(q *corev1.ResourceQuota) { q.UID = "other" }, true},
	} {
		before := &corev1.ResourceQuota{ObjectMeta: marks.Meta("team", "quota"), Spec: corev1.ResourceQuotaSpec{Hard: pods("3")}}
		after := before.DeepCopy()
		if test.edit(after); quotaDiffers(before, after) != test.drift {
			t.Errorf("%s: drift should be %t", name, test.drift)
		}
	}
}
