//go:build linux

package bench

import (
	"context"
	"os"
	"os/exec"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/tools/cache"

	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/test/framework/subprocess"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv/standin"
)

// measureFission runs Fission's own tenant controller as its Deployment would, with nothing of ours installed.
func measureFission(t *trial) {
	testenv.RequireLoopbackOnly(t)
	if os.Getenv(manifestsVariable) == "" {
		t.Fatalf("%s needs Fission's real manifests: set %s", bundleVariable, manifestsVariable)
	}
	t.startPlane("")
	t.installFission()
	deployment, err := t.env.Kube.AppsV1().Deployments(standin.Namespace).Get(t.Context(), fission.TenantController, metav1.GetOptions{})
	testenv.Must(t, err)
	pod := deployment.Spec.Template.Spec
	environment := []string{
		"KUBECONFIG=" + testenv.Kubeconfig(t, t.env.ServiceAccountConfig(t, standin.Namespace, pod.ServiceAccountName)),
		"POD_NAMESPACE=" + standin.Namespace,
		"FISSION_INTERNAL_AUTH_SECRET=" + standin.Master,
	}
	for _, variable := range pod.Containers[0].Env {
		if variable.ValueFrom == nil {
			environment = append(environment, variable.Name+"="+variable.Value)
		}
	}

	tenants := standin.Client(t, t.env).Tenants()
	c := &controller{
		trial: t,
		user:  testenv.ServiceAccountUser(standin.Namespace, pod.ServiceAccountName),
		start: func() *subprocess.Process {
			cmd := exec.Command(os.Getenv(bundleVariable), pod.Containers[0].Args...)
			cmd.Env = environment
			return testenv.StartProcess(t, cmd)
		},
		create: func(ctx context.Context, name string) error {
			_, err := tenants.Create(ctx, fissionTenant(name), metav1.CreateOptions{})
			return err
		},
		ready:     t.trackFissionTenants(),
		afterStep: func(string) {},
	}
	if c.onboardWaiting(); t.onboardingOnly {
		return
	}
	c.onboardOneMore()
	c.repairBindings()
	c.restart()
}

func fissionTenant(name string) *fission.Tenant {
	return &fission.Tenant{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: fission.TenantSpec{Namespace: name}}
}

func (t *trial) trackFissionTenants() *tracker {
	tenants := t.env.Dynamic.Resource(fission.GroupVersion.WithResource(fission.ResourceTenants))
	source := &cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			return tenants.List(ctx, options)
		},
		WatchFuncWithContext: tenants.Watch,
	}
	return track(t, source, func(tenant *unstructured.Unstructured) bool {
		var read struct {
			Status struct {
				Conditions []metav1.Condition `json:"conditions"`
			} `json:"status"`
		}
		err := runtime.DefaultUnstructuredConverter.FromUnstructured(tenant.Object, &read)
		return err == nil && meta.IsStatusConditionTrue(read.Status.Conditions, "Ready")
	})
}
