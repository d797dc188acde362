// Package standin puts small stand-ins for Fission into a test's control plane:
// its CRDs, roles, master Secret and Deployments, and what users and Fission make
// in a tenant's namespace. Nothing runs: no route is served and no pod starts.
package standin

import (
	"cmp"
	"context"
	"slices"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/client-go/rest"

	"github.com/fission-tenancy/fission-tenancy/apis/tenancy/v1alpha1"
	"github.com/fission-tenancy/fission-tenancy/internal/fission"
	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

// Where the stand-in lives, and what it is called.
const (
	Namespace    = "fission"
	Release      = "fission"
	MasterSecret = "fission-internal-auth"
	// Master is the master key unless Options.Master gives another.
	Master = "0123456789abcdef0123456789abcdef"
)

// Options are the stand-in's chart values. The zero value is a dynamic Fission
// with internal auth, on which tenants become Active.
type Options struct {
	// Mode is Dynamic unless set.
	Mode v1alpha1.FissionMode
	// Listed is additionalFissionNamespaces. They must exist, and get the chart's
	// Roles. The namespace default is always listed.
	Listed []string
	// Pruner turns the archive pruner on.
	Pruner bool
	// NoInternalAuth leaves out the master Secret.
	NoInternalAuth bool
	// Master and OldMaster are the entries of the master Secret.
	Master, OldMaster string
	// OwnController gives Fission's own tenant controller a replica.
	OwnController bool
	// Triggers adds kubewatcher and the KEDA trigger.
	Triggers bool
	// RouterRole adds the router's tenant ClusterRole, which Fission has after 1.27.0.
	RouterRole bool
	// WastefulRouter makes the router that of 1.27.0, which reuses pods only where it watches EndpointSlices.
	WastefulRouter bool
	// RouterDaemonSet is router.deployAsDaemonSet.
	RouterDaemonSet bool
	// PodNamespace is functionNamespace and builderNamespace.
	PodNamespace string
	// Down names the Deployments that have no replicas.
	Down []string
}

// Fission is an installed stand-in.
type Fission struct {
	env     *testenv.Env
	options Options
	objects []*unstructured.Unstructured
}

// Install installs a stand-in, which stays until Uninstall. Each workload gets an available pod.
func Install(t testing.TB, env *testenv.Env, options Options) *Fission {
	t.Helper()
	env.ApplyYAML(t, "{apiVersion: v1, kind: Namespace, metadata: {name: "+Namespace+"}}")
	InstallCRDs(t, env)
	f := &Fission{env: env}
	f.Upgrade(t, func(o *Options) { *o = options })
	return f
}

// Upgrade does what helm upgrade --reuse-values does: it applies the objects of
// the edited options, and deletes those that are no longer among them. A workload that
// had an available pod keeps it, so its rollout lasts until a test calls FinishRollout.
func (f *Fission) Upgrade(t testing.TB, edit func(*Options)) {
	t.Helper()
	edit(&f.options)
	f.options.Mode = cmp.Or(f.options.Mode, v1alpha1.FissionModeDynamic)
	f.replace(t, render(t, f.options))
	MakeAvailable(t, f.env)
}

// Uninstall does what helm uninstall does, so the CRDs and the namespace stay. Upgrade installs again.
func (f *Fission) Uninstall(t testing.TB) {
	t.Helper()
	f.replace(t, nil)
}

func (f *Fission) replace(t testing.TB, objects []*unstructured.Unstructured) {
	t.Helper()
	f.env.Apply(t, objects...)
	for _, old := range slices.Backward(f.objects) {
		kept := slices.ContainsFunc(objects, func(object *unstructured.Unstructured) bool {
			return object.GetKind() == old.GetKind() && object.GetNamespace() == old.GetNamespace() && object.GetName() == old.GetName()
		})
		if kept {
			continue
		}
		err := f.env.Resource(t, old.GroupVersionKind(), old.GetNamespace()).Delete(context.Background(), old.GetName(), metav1.DeleteOptions{})
		if !apierrors.IsNotFound(err) {
			testenv.Must(t, err)
		}
	}
	f.objects = objects
}

// Client is the administrator's client for FissionTenants and HTTPTriggers.
func Client(t testing.TB, env *testenv.Env) *fission.Client {
	t.Helper()
	config := env.Plane.Config()
	httpClient, err := rest.HTTPClientFor(config)
	testenv.Must(t, err)
	client, err := fission.NewClient(config, httpClient)
	testenv.Must(t, err)
	return client
}
