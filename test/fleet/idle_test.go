package fleet

import (
	"cmp"
	"flag"
	"fmt"
	"maps"
	"slices"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// The default is a multiple of the intervals at which Fission polls: 2 minutes for a tenant, and 3 for a pool.
var idleFlag = flag.Duration("idle", 6*time.Minute, "how long to count the requests of the idle fleet")

// TestIdleFleet counts everybody's requests to the API server, with the tenants that TestFleet has left.
func TestIdleFleet(t *testing.T) {
	if *tenantsFlag == "" {
		t.Skip("run make bench-fleet")
	}
	c := connect(t)
	tenants, err := c.tenancy.TenancyV1alpha1().TenantNamespaces().List(t.Context(), metav1.ListOptions{})
	testenv.Must(t, err)

	before := c.requests()
	time.Sleep(*idleFlag)
	made := c.requests()
	var total float64
	for kind := range made {
		made[kind] -= before[kind]
		total += made[kind]
	}
	kinds := slices.SortedFunc(maps.Keys(made), func(a, b string) int { return cmp.Compare(made[b], made[a]) })
	for _, kind := range kinds[:min(6, len(kinds))] {
		t.Logf("%6.0f %s", made[kind], kind)
	}
	fmt.Printf("An idle tenant costs %.2f requests a minute, of %d tenants.\n", total/idleFlag.Minutes()/float64(len(tenants.Items)), len(tenants.Items))
}

// requests returns how many the API server has answered, by verb and resource. Leases do not depend on the tenants, and are left out.
func (c *cluster) requests() map[string]float64 {
	counts := map[string]float64{}
	for _, metric := range c.scrape("/metrics")["apiserver_request_total"].GetMetric() {
		labels := map[string]string{}
		for _, label := range metric.GetLabel() {
			labels[label.GetName()] = label.GetValue()
		}
		// A request for no resource, such as discovery, has its path as the subresource.
		if resource := cmp.Or(labels["resource"], labels["subresource"]); resource != "leases" {
			counts[labels["verb"]+" "+resource] += metric.GetCounter().GetValue()
		}
	}
	return counts
}
