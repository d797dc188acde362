package standin

import (
	"context"
	"fmt"
	"testing"

	autoscalingv2 "k8s.io/api/autoscaling/v2"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/internal/marks"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// Functions is the administrator's client for the Functions of a namespace.
func Functions(env *testenv.Env, namespace string) dynamic.ResourceInterface {
	return env.Dynamic.Resource(fission.GroupVersion.WithResource(fission.ResourceFunctions)).Namespace(namespace)
}

// ApplyFunction applies a Function that has the executor's finalizer.
func ApplyFunction(t testing.TB, env *testenv.Env, namespace, name string) {
	t.Helper()
	env.ApplyYAML(t, fmt.Sprintf(`
apiVersion: fission.io/v1
kind: Function
metadata: {namespace: %[1]q, name: %[2]q, finalizers: [fission.io/function-cleanup]}
spec:
  environment: {namespace: %[1]q, name: runtime}
  package: {packageref: {namespace: %[1]q, name: code}}
  InvokeStrategy: {StrategyType: execution, ExecutionStrategy: {ExecutorType: poolmgr}}
`, namespace, name))
}

// ApplyTrigger applies an HTTPTrigger that routes GET /<namespace>/<name> to a function.
// Like a GitOps tool, it applies on the server side and takes back fields that others changed.
func ApplyTrigger(t testing.TB, env *testenv.Env, namespace, name, function string) {
	t.Helper()
	env.ApplyYAML(t, fmt.Sprintf(`
apiVersion: fission.io/v1
kind: HTTPTrigger
metadata: {namespace: %[1]q, name: %[2]q}
spec:
  relativeurl: /%[1]s/%[2]s
  methods: [GET]
  functionref: {type: name, name: %[3]q}
`, namespace, name, function))
}

// CreatePool makes an environment's pool Deployment, as the executor would.
func CreatePool(t testing.TB, env *testenv.Env, namespace, name string, replicas int32) {
	t.Helper()
	createDeployment(t, env, workloadMeta(namespace, name, "executorType", "poolmgr"), replicas)
}

// CreateSpecialisedPod makes a pod that has left its pool to run one function.
func CreateSpecialisedPod(t testing.TB, env *testenv.Env, namespace, name string) {
	t.Helper()
	pod := &corev1.Pod{ObjectMeta: workloadMeta(namespace, name, "executorType", "poolmgr"), Spec: podSpec(nil)}
	pod.Labels["managed"] = "false"
	testenv.Eventually(t, "the namespace's default ServiceAccount", func() error {
		_, err := env.Kube.CoreV1().Pods(namespace).Create(context.Background(), pod, metav1.CreateOptions{})
		return err
	})
}

// CreateBuilder makes an environment's builder Deployment and Service, as buildermgr would.
func CreateBuilder(t testing.TB, env *testenv.Env, namespace, name string) {
	t.Helper()
	meta := workloadMeta(namespace, name, "owner", "buildermgr")
	createDeployment(t, env, meta, 1)
	createService(t, env, meta)
}

// CreateFunctionWorkload makes the Deployment, Service and HorizontalPodAutoscaler
// of a function whose executorType is newdeploy or container.
func CreateFunctionWorkload(t testing.TB, env *testenv.Env, namespace, name, executorType string) {
	t.Helper()
	meta := workloadMeta(namespace, name, "executorType", executorType)
	createService(t, env, meta)
	scaler := &autoscalingv2.HorizontalPodAutoscaler{ObjectMeta: meta, Spec: autoscalingv2.HorizontalPodAutoscalerSpec{
		ScaleTargetRef: autoscalingv2.CrossVersionObjectReference{APIVersion: "apps/v1", Kind: "Deployment", Name: name},
		MaxReplicas:    2,
	}}
	_, err := env.Kube.AutoscalingV2().HorizontalPodAutoscalers(namespace).Create(context.Background(), scaler, metav1.CreateOptions{})
	testenv.Must(t, err)
	createDeployment(t, env, meta, 1)
}

func workloadMeta(namespace, name, key, value string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: map[string]string{key: value, "workload": name}}
}

func createDeployment(t testing.TB, env *testenv.Env, meta metav1.ObjectMeta, replicas int32) {
	t.Helper()
	_, err := env.Kube.AppsV1().Deployments(meta.Namespace).Create(context.Background(), deployment(meta, meta.Labels, replicas, nil), metav1.CreateOptions{})
	testenv.Must(t, err)
}

func createService(t testing.TB, env *testenv.Env, meta metav1.ObjectMeta) {
	t.Helper()
	service := &corev1.Service{ObjectMeta: meta, Spec: corev1.ServiceSpec{Selector: meta.Labels, Ports: []corev1.ServicePort{{Port: 8888}}}}
	_, err := env.Kube.CoreV1().Services(meta.Namespace).Create(context.Background(), service, metav1.CreateOptions{})
	testenv.Must(t, err)
}

// RestoreWorkloads makes one object of each kind as Velero brings it back: with its label, and with no owner.
// madeFor is more labels, such as "executorType: poolmgr, functionUid: 1".
func RestoreWorkloads(t testing.TB, env *testenv.Env, namespace, name, madeFor string) {
	t.Helper()
	const pod = "{containers: [{name: main, image: registry.invalid/function}]}"
	const replicas = "spec: {replicas: 0, selector: {matchLabels: {app: %s}}, template: {metadata: {labels: {app: %[1]s}}, spec: " + pod + "}}"
	testenv.Eventually(t, "the namespace's default ServiceAccount", func() error {
		_, err := env.Kube.CoreV1().ServiceAccounts(namespace).Get(context.Background(), "default", metav1.GetOptions{})
		return err
	})
	for _, object := range []string{
		"apiVersion: v1, kind: Pod, spec: " + pod,
		"apiVersion: apps/v1, kind: ReplicaSet, " + fmt.Sprintf(replicas, name+"-former"),
		"apiVersion: v1, kind: Service, spec: {clusterIP: None}",
		"apiVersion: apps/v1, kind: Deployment, " + fmt.Sprintf(replicas, name),
		"apiVersion: discovery.k8s.io/v1, kind: EndpointSlice, addressType: IPv4",
		"apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, spec: {maxReplicas: 1, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: " + name + "}}",
	} {
		env.ApplyYAML(t, fmt.Sprintf("{metadata: {namespace: %s, name: %s, labels: {%s: monday, %s}}, %s}", namespace, name, marks.LabelRestore, madeFor, object))
	}
}

// BeginRestore has a restore of Velero's be under way, and brings back the namespace of an enrolled tenant. It returns what ends the restore.
func BeginRestore(t testing.TB, env *testenv.Env, namespace string) (end func()) {
	t.Helper()
	InstallCRDs(t, env, "Restore")
	env.ApplyYAML(t, "{apiVersion: velero.io/v1, kind: Restore, metadata: {namespace: default, name: "+namespace+"}}")
	setPhase := func(phase string) {
		env.Kubectl(t, "patch", "restores.velero.io", namespace, "--namespace=default", "--subresource=status", "--type=merge", "--patch", "status: {phase: "+phase+"}")
	}
	setPhase("InProgress")
	env.CreateNamespace(t, namespace, map[string]string{v1alpha1.LabelManaged: "true", v1alpha1.LabelTenant: namespace})
	return func() { setPhase("Completed") }
}
