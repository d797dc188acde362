package fission

import (
	"fmt"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

// What access gives for a tenant in each mode.
var (
	accounts  = []string{"ServiceAccount fission-builder", "ServiceAccount fission-fetcher"}
	podAccess = slices.Concat(accounts, []string{
		"RoleBinding fission-fetcher to fission-fetcher-tenant-workload",
		"RoleBinding fission-fetcher-websocket to fission-fetcher-websocket-tenant-workload",
		"RoleBinding fission-builder to fission-builder-tenant-workload",
		"Secret fission-internal-auth-keys",
		"FissionTenant",
	})
	dynamicAccess = slices.Concat(podAccess, []string{
		"RoleBinding fission-executor-workload to fission-executor-tenant-workload",
		"RoleBinding fission-buildermgr-workload to fission-buildermgr-tenant-workload",
	})
)

// access lists what lets Fission serve a namespace, other than what Helm made.
func access(t *testing.T, namespace string) (found []string) {
	t.Helper()
	notHelm := metav1.ListOptions{LabelSelector: "app.kubernetes.io/managed-by!=Helm"}
	serviceAccounts, err := env.Kube.CoreV1().ServiceAccounts(namespace).List(ctx, notHelm)
	testenv.Must(t, err)
	for _, account := range serviceAccounts.Items {
		if account.Name != "default" {
			found = append(found, "ServiceAccount "+account.Name)
		}
	}
	bindings, err := env.Kube.RbacV1().RoleBindings(namespace).List(ctx, notHelm)
	testenv.Must(t, err)
	for _, binding := range bindings.Items {
		found = append(found, "RoleBinding "+binding.Name+" to "+binding.RoleRef.Name)
	}
	secrets, err := env.Kube.CoreV1().Secrets(namespace).List(ctx, notHelm)
	testenv.Must(t, err)
	for _, secret := range secrets.Items {
		found = append(found, "Secret "+secret.Name)
	}
	for range fissionTenants(t, namespace) {
		found = append(found, "FissionTenant")
	}
	return found
}

func awaitAccess(t *testing.T, namespace string, want ...string) {
	t.Helper()
	await(t, func() []string { return access(t, namespace) }, want...)
}

func fissionTenants(t *testing.T, namespace string) []fission.Tenant {
	t.Helper()
	list, err := client.Tenants().List(ctx, metav1.ListOptions{})
	testenv.Must(t, err)
	return slices.DeleteFunc(list.Items, func(tenant fission.Tenant) bool { return tenant.Spec.Namespace != namespace })
}

func createFissionTenant(t *testing.T, name, namespace string, finalizers ...string) *fission.Tenant {
	t.Helper()
	tenant := &fission.Tenant{ObjectMeta: metav1.ObjectMeta{Name: name, Finalizers: finalizers}, Spec: fission.TenantSpec{Namespace: namespace}}
	tenant, err := client.Tenants().Create(ctx, tenant, metav1.CreateOptions{})
	testenv.Must(t, err)
	return tenant
}

func keys(t *testing.T, namespace string) *corev1.Secret {
	t.Helper()
	secret, err := env.Kube.CoreV1().Secrets(namespace).Get(ctx, "fission-internal-auth-keys", metav1.GetOptions{})
	testenv.Must(t, err)
	return secret
}

// fissionMay is what one of Fission's accounts may do in a namespace.
func fissionMay(account, verb, resource, namespace string) testenv.Access {
	return testenv.Access{User: testenv.ServiceAccountUser(standin.Namespace, account), Verb: verb, Resource: resource, Namespace: namespace}
}

// What populate makes, as workloads lists it while it runs and once it is stopped.
var (
	stopped = []string{"Deployment pool=0", "Deployment mine=1", "Service mine"}
	running = []string{
		"Deployment pool=3", "Deployment mine=1", "Service mine", "Pod busy",
		"Deployment builder=1", "Service builder",
		"Deployment fast=1", "Service fast", "HorizontalPodAutoscaler fast",
		"Deployment boxed=1", "Service boxed", "HorizontalPodAutoscaler boxed",
	}
)

// populate makes a function with a route, one workload of each of Fission's kinds, and one of the user's own.
func populate(t *testing.T, namespace string) {
	t.Helper()
	standin.ApplyFunction(t, env, namespace, "hello")
	standin.ApplyTrigger(t, env, namespace, "hello", "hello")
	standin.CreatePool(t, env, namespace, "pool", 3)
	standin.CreateSpecialisedPod(t, env, namespace, "busy")
	standin.CreateBuilder(t, env, namespace, "builder")
	standin.CreateFunctionWorkload(t, env, namespace, "fast", "newdeploy")
	standin.CreateFunctionWorkload(t, env, namespace, "boxed", "container")
	env.ApplyYAML(t, fmt.Sprintf(`
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: %[1]s, name: mine, labels: {owner: me}}
spec:
  selector: {matchLabels: {owner: me}}
  template: {metadata: {labels: {owner: me}}, spec: {containers: [{name: main, image: registry.invalid/mine}]}}
---
{apiVersion: v1, kind: Service, metadata: {namespace: %[1]s, name: mine, labels: {owner: me}}, spec: {ports: [{port: 80}]}}
`, namespace))
}

func workloads(t *testing.T, namespace string) (found []string) {
	t.Helper()
	deployments, err := env.Kube.AppsV1().Deployments(namespace).List(ctx, metav1.ListOptions{})
	testenv.Must(t, err)
	for _, deployment := range deployments.Items {
		found = append(found, fmt.Sprintf("Deployment %s=%d", deployment.Name, *deployment.Spec.Replicas))
	}
	services, err := env.Kube.CoreV1().Services(namespace).List(ctx, metav1.ListOptions{})
	testenv.Must(t, err)
	for _, service := range services.Items {
		found = append(found, "Service "+service.Name)
	}
	scalers, err := env.Kube.AutoscalingV2().HorizontalPodAutoscalers(namespace).List(ctx, metav1.ListOptions{})
	testenv.Must(t, err)
	for _, scaler := range scalers.Items {
		found = append(found, "HorizontalPodAutoscaler "+scaler.Name)
	}
	pods, err := env.Kube.CoreV1().Pods(namespace).List(ctx, metav1.ListOptions{})
	testenv.Must(t, err)
	for _, pod := range pods.Items {
		if len(pod.OwnerReferences) == 0 {
			found = append(found, "Pod "+pod.Name)
		}
	}
	return found
}

// The lines of routes for the trigger hello.
const (
	routed = `hello {"name":"hello","type":"name"} map[]`
	parked = `hello {"name":"fission-tenancy-parked","type":"name"} map[tenancy.fission.io/parked-functionref:{"name":"hello","type":"name"}]`
)

// routes lists the name, the function reference and the annotations of each trigger.
func routes(t *testing.T, namespace string) (found []string) {
	t.Helper()
	list, err := client.Triggers(namespace).List(ctx, metav1.ListOptions{})
	testenv.Must(t, err)
	for _, trigger := range list.Items {
		if metav1.HasAnnotation(trigger.ObjectMeta, v1alpha1.AnnotationParkedFunctionRef) {
			delete(trigger.Annotations, v1alpha1.AnnotationParkedOwners)
		}
		found = append(found, fmt.Sprintf("%s %s %v", trigger.Name, trigger.Spec.FunctionRef, trigger.Annotations))
	}
	return found
}

// functions lists the name and the finalizers of each Function.
func functions(t *testing.T, namespace string) (found []string) {
	t.Helper()
	list, err := standin.Functions(env, namespace).List(ctx, metav1.ListOptions{})
	testenv.Must(t, err)
	for _, function := range list.Items {
		found = append(found, fmt.Sprint(function.GetName(), " ", function.GetFinalizers()))
	}
	return found
}
