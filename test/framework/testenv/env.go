package testenv

import (
	"context"
	"path/filepath"
	"testing"

	"k8s.io/client-go/discovery/cached/memory"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/restmapper"

	"github.com/fission-tenancy/fission-tenancy/generated/clientset/versioned"
	"github.com/fission-tenancy/fission-tenancy/test/framework/controlplane"
	"github.com/fission-tenancy/fission-tenancy/test/framework/faultproxy"
)

// Where deploy/install.yaml puts the controller.
const (
	ControllerNamespace = "fission-tenancy"
	ControllerAccount   = "tenant-controller"
)

// Options configures an Env.
type Options struct {
	// Plane configures the control plane.
	Plane controlplane.Options
	// Install applies deploy/install.yaml. It starts no controller.
	Install bool
	// UncheckedStatus turns off the check of statuses, for tests that write their own.
	UncheckedStatus bool
	// Setup runs last. What it leaves to t.Cleanup runs before the control plane stops.
	Setup func(t testing.TB, env *Env)
}

// Env is a control plane with an administrator's clients.
type Env struct {
	Plane   *controlplane.Plane
	Kube    kubernetes.Interface
	Tenancy versioned.Interface
	Dynamic dynamic.Interface

	mapper   *restmapper.DeferredDiscoveryRESTMapper
	statuses *statusWatcher
}

// Start returns an Env that lasts as long as the test. It takes seconds: prefer Main.
func Start(t testing.TB, options Options) *Env {
	t.Helper()
	plane, err := controlplane.Start(context.Background(), options.Plane)
	Must(t, err)
	t.Cleanup(func() { Must(t, plane.Stop()) })

	config := plane.Config()
	config.WarningHandler = rest.NoWarnings{}
	e := &Env{
		Plane:   plane,
		Kube:    kubernetes.NewForConfigOrDie(config),
		Tenancy: versioned.NewForConfigOrDie(config),
		Dynamic: dynamic.NewForConfigOrDie(config),
	}
	e.mapper = restmapper.NewDeferredDiscoveryRESTMapper(memory.NewMemCacheClient(e.Kube.Discovery()))
	e.statuses = &statusWatcher{tenants: e.Tenants()}
	if !options.UncheckedStatus {
		e.statuses.start(t)
	}
	if options.Install {
		e.Install(t)
	}
	if options.Setup != nil {
		options.Setup(t, e)
	}
	return e
}

// ServiceAccountConfig returns a configuration with exactly the rights of an existing ServiceAccount.
func (e *Env) ServiceAccountConfig(t testing.TB, namespace, name string) *rest.Config {
	t.Helper()
	config, err := e.Plane.ServiceAccountConfig(context.Background(), namespace, name)
	Must(t, err)
	return config
}

// ControllerConfig is ServiceAccountConfig for the controller's own account.
func (e *Env) ControllerConfig(t testing.TB) *rest.Config {
	t.Helper()
	return e.ServiceAccountConfig(t, ControllerNamespace, ControllerAccount)
}

// Proxy starts a fault proxy that lasts as long as the test. Its Config method routes a client through it.
func (e *Env) Proxy(t testing.TB) *faultproxy.Proxy {
	t.Helper()
	proxy, err := faultproxy.Start(e.Plane.Config())
	Must(t, err)
	t.Cleanup(proxy.Close)
	return proxy
}

// Kubeconfig writes config to a file, and returns its path.
func Kubeconfig(t testing.TB, config *rest.Config) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "kubeconfig")
	Must(t, controlplane.WriteKubeconfig(config, path))
	return path
}

// Must ends the test on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
