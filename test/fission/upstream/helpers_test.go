package upstream

import (
	"context"
	"os"
	"path/filepath"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

var ctx = context.Background()

func need(t *testing.T, variable string) string {
	t.Helper()
	value := os.Getenv(variable)
	if value == "" {
		t.Skip(variable + " is not set")
	}
	return value
}

func manifests(t *testing.T, file string) []*unstructured.Unstructured {
	t.Helper()
	return testenv.ReadManifests(t, filepath.Join(need(t, "FISSION_MANIFESTS"), file))
}

// typed returns the objects of one kind.
func typed[T any](t *testing.T, objects []*unstructured.Unstructured, kind string) (found []*T) {
	t.Helper()
	for _, object := range objects {
		if object.GetKind() == kind {
			found = append(found, new(T))
			testenv.Must(t, runtime.DefaultUnstructuredConverter.FromUnstructured(object.Object, found[len(found)-1]))
		}
	}
	return found
}

// applyMaster makes the Secret that rendered charts lack.
func applyMaster(t *testing.T, env *testenv.Env, namespace string) {
	t.Helper()
	env.ApplyYAML(t, "{apiVersion: v1, kind: Secret, metadata: {name: fission-internal-auth, namespace: "+namespace+"}, stringData: {secret: "+standin.Master+"}}")
}

// installDynamic installs 1.27 with the archive pruner off.
func installDynamic(t *testing.T, env *testenv.Env, ownControllers int32) {
	t.Helper()
	env.Apply(t, manifests(t, "crds-1.27.yaml.gz")...)
	env.Apply(t, manifests(t, "install-1.27-dynamic.yaml")...)
	applyMaster(t, env, standin.Namespace)
	testenv.Update(t, env.Kube.AppsV1().Deployments(standin.Namespace), "tenantcontroller", func(d *appsv1.Deployment) {
		d.Spec.Replicas = &ownControllers
	})
	setVariable(t, env, "PRUNE_ENABLED", "false")
}

// setVariable sets a variable on each of Fission's Deployments that has it.
func setVariable(t *testing.T, env *testenv.Env, name, value string) {
	t.Helper()
	deployments := env.Kube.AppsV1().Deployments(standin.Namespace)
	list, err := deployments.List(ctx, metav1.ListOptions{})
	testenv.Must(t, err)
	for _, item := range list.Items {
		testenv.Update(t, deployments, item.Name, func(d *appsv1.Deployment) {
			variables := d.Spec.Template.Spec.Containers[0].Env
			for i := range variables {
				if variables[i].Name == name {
					variables[i] = corev1.EnvVar{Name: name, Value: value}
				}
			}
		})
	}
}

func waitMode(t *testing.T, env *testenv.Env, name string, mode v1alpha1.FissionMode) {
	t.Helper()
	env.WaitFor(t, name, "phase Active in mode "+string(mode), func(tenant *v1alpha1.TenantNamespace) bool {
		return tenant.Status.Phase == v1alpha1.PhaseActive && tenant.Status.FissionMode == mode
	})
}
