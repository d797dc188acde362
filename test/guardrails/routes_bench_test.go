package guardrails_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/plan"
	"github.com/fission-tenancy/fission-tenancy/internal/routes"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// BenchmarkRouteAdmission measures what the policy adds to creating an HTTPTrigger, among 10,000 tenants with a host and a prefix each.
// It creates HTTPTriggers and TimeTriggers in turn. Their stand-in CRDs are alike, and the policy is only for the first.
func BenchmarkRouteAdmission(b *testing.B) {
	const tenant, stranger = "tenant-09999", "bench-stranger"
	env.CreateNamespace(b, tenant, nil)
	env.CreateNamespace(b, stranger, nil)
	var asks []routes.Ask
	for i := range 10_000 {
		asks = append(asks, routes.AskOf(&v1alpha1.TenantNamespace{ObjectMeta: metav1.ObjectMeta{Name: fmt.Sprintf("tenant-%05d", i)}}, nil,
			plan.Resolution{Wanted: v1alpha1.Guardrails{Routes: &v1alpha1.Routes{Hosts: []string{"$(NAMESPACE).example.com"}, PathPrefixes: []string{"/$(NAMESPACE)"}}}}))
	}
	table, _ := routes.Read(nil).Assign(asks)

	// The controller would drop the routes of tenants that do not exist.
	whileStopped(func() {
		tables := env.Tenancy.TenancyV1alpha1().TenantRouteTables()
		_ = tables.Delete(b.Context(), v1alpha1.RouteTableName, metav1.DeleteOptions{}) // A test may have left one.
		_, err := tables.Create(b.Context(), &v1alpha1.TenantRouteTable{ObjectMeta: metav1.ObjectMeta{Name: v1alpha1.RouteTableName}, Spec: table.Spec()}, metav1.CreateOptions{})
		testenv.Must(b, err)
		waitRefused(b, stranger, "{relativeurl: /tenant-05000}", "that a tenant holds")

		created := 0
		for _, c := range []struct{ name, namespace, spec string }{
			{"OwnPrefix", tenant, `{relativeurl: "/tenant-09999/items/{id}", methods: [GET]}`},
			{"OwnHostWithIngress", tenant, `{host: tenant-09999.example.com, prefix: /items, methods: [GET], createingress: true}`},
			{"NoTenantWithIngress", stranger, `{host: router.example.com, prefix: /a/b/c/d, methods: [GET], createingress: true}`},
		} {
			b.Run(c.name, func(b *testing.B) {
				took := map[string][]time.Duration{}
				for b.Loop() {
					created++
					for kind, resource := range map[string]string{"HTTPTrigger": fission.ResourceTriggers, "TimeTrigger": fission.ResourceTimers} {
						object, began := triggerObject(b, kind, fmt.Sprint("t", created), c.spec), time.Now()
						_, err := env.Dynamic.Resource(fission.GroupVersion.WithResource(resource)).Namespace(c.namespace).Create(b.Context(), object, metav1.CreateOptions{})
						took[kind] = append(took[kind], time.Since(began))
						testenv.Must(b, err)
					}
				}
				median := func(kind string) float64 {
					slices.Sort(took[kind])
					return took[kind][len(took[kind])/2].Seconds() * 1000
				}
				b.ReportMetric(median("TimeTrigger"), "ms-without")
				b.ReportMetric(median("HTTPTrigger")-median("TimeTrigger"), "ms-added")
			})
		}
	})
}
