package fleet

import (
	"bytes"
	"fmt"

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
