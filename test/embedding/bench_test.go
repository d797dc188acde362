package embedding

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/controllers/component"
	"github.com/fission-tenancy/fission-tenancy/controllers/executor"
	"github.com/fission-tenancy/fission-tenancy/controllers/follower"
	"github.com/fission-tenancy/fission-tenancy/controllers/informer"
	"github.com/fission-tenancy/fission-tenancy/controllers/resolver"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

// BenchmarkFootprint measures what following a namespace costs before it holds any object.
func BenchmarkFootprint(b *testing.B) {
	for _, subject := range []struct {
		name string
		make func(testing.TB, *resolver.Resolver) component.Component
	}{
		{"informer", func(t testing.TB, _ *resolver.Resolver) component.Component {
			pods := informer.NewSet("pods", informer.From[*corev1.Pod](env.Kube.CoreV1().Pods, ""), nil)
			t.Cleanup(pods.Stop)
			return pods
		}},
		{"router", func(t testing.TB, _ *resolver.Resolver) component.Component { return newRouter(t) }},
		{"buildermgr", func(t testing.TB, _ *resolver.Resolver) component.Component { return newBuilderMgr(t) }},
		{"executor", func(t testing.TB, tenants *resolver.Resolver) component.Component {
			return newExecutor(t, env.Plane.Config(), executor.Config{Resolver: tenants})
		}},
	} {
		for _, count := range []int{100, 1000} {
			b.Run(fmt.Sprintf("%s/namespaces=%d", subject.name, count), func(b *testing.B) {
				tenants := resolver.New()
				for i := range count {
					tenants.Add(fmt.Sprint("empty-", i))
				}
				reportFootprint(b, subject.make(b, tenants), tenants.Snapshot())
			})
		}
	}
}

func reportFootprint(b *testing.B, c component.Component, namespaces []string) {
	for b.Loop() {
		before := measure(b)
		for _, namespace := range namespaces {
			testenv.Must(b, c.Add(b.Context(), component.Tenant{Namespace: namespace}))
		}
		after, count := measure(b), float64(len(namespaces))
		b.ReportMetric(float64(after.goroutines-before.goroutines)/count, "goroutines/namespace")
		b.ReportMetric(float64(after.heap-before.heap)/1024/count, "heap-KiB/namespace")
		b.ReportMetric(float64(after.stacks-before.stacks)/1024/count, "stack-KiB/namespace")
		for _, namespace := range namespaces {
			testenv.Must(b, c.Remove(b.Context(), component.Tenant{Namespace: namespace}))
		}
	}
	b.ReportMetric(0, "ns/op")
}

// BenchmarkUnlabelToNotFound times a removal through the controller, until none of a tenant's 100 routes is served.
func BenchmarkUnlabelToNotFound(b *testing.B) {
	const name = "unlabel"
	startController(b, time.Hour, "router")
	routes := newRouter(b)
	newProcess(b, follower.Config{}).start(b, routes)
	createNamespace(b, name, nil)
	var requests []*http.Request
	for i := range 100 {
		standin.ApplyTrigger(b, env, name, fmt.Sprint("route-", i), "hello")
		requests = append(requests, httptest.NewRequest(http.MethodGet, fmt.Sprintf("/%s/route-%d", name, i), nil))
	}
	served := func(request *http.Request) bool {
		response := httptest.NewRecorder()
		routes.ServeHTTP(response, request)
		return response.Code == http.StatusOK
	}
	var took []time.Duration
	for b.Loop() {
		env.LabelNamespace(b, name, v1alpha1.LabelManaged, "true")
		env.WaitPhase(b, name, v1alpha1.PhaseActive)
		waitEqual(b, "every route", false, func() bool { return slices.ContainsFunc(requests, func(r *http.Request) bool { return !served(r) }) })
		start := time.Now()
		env.LabelNamespace(b, name, v1alpha1.LabelManaged, "")
		for slices.ContainsFunc(requests, served) && time.Since(start) < testenv.Timeout {
			time.Sleep(time.Millisecond)
		}
		took = append(took, time.Since(start))
		env.WaitPhase(b, name, v1alpha1.PhaseRemoved)
	}
	slices.Sort(took)
	b.ReportMetric(took[len(took)/2].Seconds()*1000, "median-ms")
	b.ReportMetric(took[len(took)-1].Seconds()*1000, "max-ms")
	b.ReportMetric(0, "ns/op")
}
