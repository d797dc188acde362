package boundary_test

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/expect"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

// BenchmarkAdmission measures what the policies add to a member's write. It sends each body in turn
// as its own kind and as a CanaryConfig. Their stand-in CRDs are alike, and no policy is for the second.
func BenchmarkAdmission(b *testing.B) {
	const tenant = "bench"
	standin.InstallCRDs(b, env, "CanaryConfig")
	onboard(b, tenant, "routes: {hosts: [bench.example.com], pathPrefixes: [/bench]}")
	for _, c := range []struct{ name, kind, spec string }{
		{"HTTPTrigger", "HTTPTrigger", `{relativeurl: "/bench/items/{id}", methods: [GET], functionref: {type: name, name: a}}`},
		{"HTTPTriggerWithIngress", "HTTPTrigger", `{host: bench.example.com, prefix: /items, methods: [GET], createingress: true, functionref: {type: name, name: a}}`},
		{"Function", "Function", `{environment: {namespace: bench, name: node}, package: {packageref: {namespace: bench, name: a}}, secrets: [{namespace: bench, name: a}]}`},
		{"Environment", "Environment", `{runtime: {image: node, podspec: {nodeSelector: {a: b}, containers: [{name: node, ports: [{containerPort: 80}]}]}}}`},
	} {
		b.Run(c.name, func(b *testing.B) {
			took := map[string][]time.Duration{}
			for i := 0; b.Loop(); i++ {
				for _, kind := range []string{c.kind, "CanaryConfig"} {
					began := time.Now()
					err := member.trying().apply(b, object{kind: kind, namespace: tenant, name: fmt.Sprint("o", i), body: "spec: " + c.spec})
					took[kind] = append(took[kind], time.Since(began))
					testenv.Must(b, err)
				}
			}
			median := func(kind string) float64 {
				slices.Sort(took[kind])
				return took[kind][len(took[kind])/2].Seconds() * 1000
			}
			b.ReportMetric(median("CanaryConfig"), "ms-without")
			b.ReportMetric(median(c.kind)-median("CanaryConfig"), "ms-added")
		})
	}
}

// BenchmarkServices measures what the policies add to any Service in the cluster. It takes their bindings away, so run it alone.
func BenchmarkServices(b *testing.B) {
	env.CreateNamespace(b, "plain", nil)
	create := func(labels map[string]string) error {
		service := &corev1.Service{ObjectMeta: metav1.ObjectMeta{Name: "web", Labels: labels}, Spec: corev1.ServiceSpec{ClusterIP: corev1.ClusterIPNone}}
		_, err := env.Kube.CoreV1().Services("plain").Create(b.Context(), service, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
		return err
	}
	median := func() float64 {
		took := make([]time.Duration, 1000)
		for i := range took {
			began := time.Now()
			testenv.Must(b, create(map[string]string{"app": "web"}))
			took[i] = time.Since(began)
		}
		slices.Sort(took)
		return took[len(took)/2].Seconds() * 1000
	}
	with := median()
	env.Kubectl(b, "delete", "validatingadmissionpolicybindings", "--all")
	testenv.Eventually(b, "the policies to end", func() error { return create(map[string]string{"functionNamespace": "another"}) })
	without := median()
	b.ReportMetric(without, "ms-without")
	b.ReportMetric(with-without, "ms-added")
}

// BenchmarkLargeObjects measures the controller's peak memory while a member stores 150 triggers and 150 Functions of 1 MB
// each, and that of the next controller, which lists them and then suspends their tenant. It reads /proc, so it needs Linux.
func BenchmarkLargeObjects(b *testing.B) {
	const tenant = "large"
	onboard(b, tenant, "")
	stopController()
	defer startController()
	peak := func(unit string, do func()) {
		process, _ := env.StartControllerProcess(b, env.ControllerConfig(b))
		do()
		state, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.PID()))
		testenv.Must(b, err)
		kibibytes, err := strconv.ParseFloat(string(regexp.MustCompile(`VmHWM:\s*(\d+)`).FindSubmatch(state)[1]), 64)
		testenv.Must(b, err)
		b.ReportMetric(kibibytes/1024, unit)
		process.Kill()
	}
	peak("MiB-idle", func() { onboard(b, "large-idle", "") })
	peak("MiB-running", func() {
		filler := strings.Repeat("x", 1<<20)
		for i := range 150 {
			name := fmt.Sprint("o", i)
			testenv.Must(b, member.create(b, httpTrigger(tenant, name, "{relativeurl: /large, functionref: {type: name, name: a}, ingressconfig: {annotations: {note: "+filler+"}}}")))
			testenv.Must(b, member.create(b, object{kind: "Function", namespace: tenant, name: name, body: "spec: {podspec: {containers: [{name: a, args: [" + filler + "]}]}}"}))
		}
		onboard(b, "large-next", "")
	})
	peak("MiB-restarted", func() {
		env.SetState(b, tenant, v1alpha1.StateSuspended)
		// Parking reads and writes each of those triggers, which takes longer than the usual wait allows.
		testenv.EventuallyWithin(b, 10*time.Minute, "the suspension", func() error {
			return expect.Diff(v1alpha1.ReasonSuspended, env.Tenant(b, tenant).Status.Reason)
		})
		env.WaitReason(b, tenant, v1alpha1.PhaseRemoved, v1alpha1.ReasonSuspended)
	})
}
