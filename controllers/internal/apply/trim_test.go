package apply

import (
	"testing"

	"github.com/google/go-cmp/cmp"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/fission-tenancy/fission-tenancy/internal/marks"
)

func TestTrimKeepsEverySpecAsItWas(t *testing.T) {
	for _, pods := range []string{"3", "4", "3"} {
		quota := &corev1.ResourceQuota{ObjectMeta: marks.Meta("team", "quota")}
		quota.Spec.Hard = corev1.ResourceList{corev1.ResourcePods: resource.MustParse(pods)}
		want := quota.DeepCopy()
		quota.Status.Used = quota.Spec.Hard
		trim(quota)
		if diff := cmp.Diff(want, quota); diff != "" {
			t.Errorf("a quota of %s pods (-want +got):\n%s", pods, diff)
		}
	}
	// The empty specs of these two kinds have the same encoding.
	trim(&corev1.ResourceQuota{})
	limits := &corev1.LimitRange{}
	if trim(limits); limits.Spec.Limits != nil {
		t.Errorf("an empty LimitRange got %v", limits.Spec)
	}
}

func TestEqualSpecsAreCachedOnce(t *testing.T) {
	var policies [2]networkingv1.NetworkPolicy
	for i := range policies {
		policies[i].Spec.Ingress = []networkingv1.NetworkPolicyIngressRule{{}}
		trim(&policies[i])
	}
	if &policies[0].Spec.Ingress[0] != &policies[1].Spec.Ingress[0] {
		t.Error("each policy holds its own rules")
	}
}
