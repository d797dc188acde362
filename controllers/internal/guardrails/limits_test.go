package guardrails

import (
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/apply"
	"github.com/fission-tenancy/fission-tenancy/controllers/internal/cache"
	"github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
)

// idle makes a Guardrails whose watches never run, so that it holds only what a test puts in its caches.
func idle(drift func(string)) *Guardrails {
	watches := &cache.Watches{}
	return New(Options{
		Kube: kubernetes.NewForConfigOrDie(&rest.Config{}), Tenancy: versioned.NewForConfigOrDie(&rest.Config{}), Watches: watches,
		Records:      cache.New(watches, cache.Source[*v1alpha1.TenantNamespace]{}),
		Namespaces:   cache.New(watches, cache.Source[*corev1.Namespace]{}),
		Bindings:     &apply.Kind[*rbacv1.RoleBinding]{Cache: cache.NewByName(watches, cache.Source[*rbacv1.RoleBinding]{}, drift)},
		ClusterRoles: cache.NewByName(watches, cache.Source[*rbacv1.ClusterRole]{}, drift),
		Drift:        drift,
	})
}

func TestOnlyUsageIsNoDrift(t *testing.T) {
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
		"gone":     {func(q *corev1.ResourceQuota) { q.Namespace = "other" }, true},
	} {
		drifted := false
		g := idle(func(string) { drifted = true })
		record := &v1alpha1.TenantNamespace{ObjectMeta: metav1.ObjectMeta{Name: "team"}}
		record.Spec.Quota = v1alpha1.ResourceList{"pods": "3"}
		g.options.Records.Observe(record)
		quota := &corev1.ResourceQuota{ObjectMeta: marks.Meta("team", plan.ObjectName), Spec: corev1.ResourceQuotaSpec{Hard: pods("3")}}
		test.edit(quota)
		g.quotas.Cache.Watch(plan.ObjectName).Observe(quota)

		if g.quotaChanged("team"); drifted != test.drift {
			t.Errorf("%s: drift is %t, want %t", name, drifted, test.drift)
		}
	}
}
