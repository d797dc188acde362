package fleet

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"
	"github.com/prometheus/common/model"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// scrape reads the metrics at a path of the API server.
func (c *cluster) scrape(path string) map[string]*dto.MetricFamily {
	text, err := c.kube.CoreV1().RESTClient().Get().AbsPath(path).DoRaw(c.Context())
	testenv.Must(c, err)
	parser := expfmt.NewTextParser(model.UTF8Validation)
	families, err := parser.TextToMetricFamilies(bytes.NewReader(text))
	testenv.Must(c, err)
	return families
}

// requests returns how many the API server has answered, by verb and resource. Leases do not depend on the tenants, and are left out.
func (c *cluster) requests() map[string]float64 {
	counts := map[string]float64{}
	for _, metric := range c.scrape("/metrics")["apiserver_request_total"].GetMetric() {
		labels := map[string]string{}
		for _, label := range metric.GetLabel() {
			labels[label.GetName()] = label.GetValue()
		}
		if resource := labels["resource"]; resource != "" && resource != "leases" {
			counts[labels["verb"]+" "+resource] += metric.GetCounter().GetValue()
		}
	}
	return counts
}

// requestsPerMinute counts everybody's requests over a period, and logs the commonest.
func (c *cluster) requestsPerMinute(period time.Duration) (total float64) {
	before := c.requests()
	time.Sleep(period)
	made := c.requests()
	for kind := range made {
		made[kind] -= before[kind]
		total += made[kind]
	}
	kinds := slices.SortedFunc(maps.Keys(made), func(a, b string) int { return cmp.Compare(made[b], made[a]) })
	for _, kind := range kinds[:min(5, len(kinds))] {
		c.Logf("%6.0f %s", made[kind], kind)
	}
	return total / period.Minutes()
}

// memoryOf gives the resident memory of the largest pod that a selector matches.
func (c *cluster) memoryOf(namespace, selector string) string {
	pods, err := c.kube.CoreV1().Pods(namespace).List(c.Context(), metav1.ListOptions{LabelSelector: selector})
	testenv.Must(c, err)
	var most float64
	for _, pod := range pods.Items {
		for _, metric := range c.scrape("/api/v1/namespaces/" + namespace + "/pods/" + pod.Name + ":8080/proxy/metrics")["process_resident_memory_bytes"].GetMetric() {
			most = max(most, metric.GetGauge().GetValue())
		}
	}
	return fmt.Sprintf("%.0f MiB", most/(1<<20))
}
