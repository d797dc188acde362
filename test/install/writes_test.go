package install

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/yaml"

	"github.com/fission-tenancy/fission-tenancy/test/framework/testenv"
)

var apiVersions = map[string]string{
	"ReplicaSet":              "apps/v1",
	"EndpointSlice":           "discovery.k8s.io/v1",
	"Deployment":              "apps/v1",
	"HorizontalPodAutoscaler": "autoscaling/v2",
	"NetworkPolicy":           "networking.k8s.io/v1",
	"RoleBinding":             "rbac.authorization.k8s.io/v1",
	"TenantNamespace":         "tenancy.fission.io/v1alpha1",
	"TenantClaim":             "tenancy.fission.io/v1alpha1",
	"FissionTenant":           "fission.io/v1",
	"Function":                "fission.io/v1",
	"HTTPTrigger":             "fission.io/v1",
	"TimeTrigger":             "fission.io/v1",
	"KubernetesWatchTrigger":  "fission.io/v1",
	"ScaledObject":            "keda.sh/v1alpha1",
}

// write is one request. It is sent as a dry run, so tests share their objects.
type write struct {
	verb, kind string
	// path is "name" or "namespace/name".
	path string
	// body is YAML: the object's fields, or a merge patch.
	body string
}

func create(kind, path, body string) write { return write{"create", kind, path, body} }
func update(kind, path, body string) write { return write{"update", kind, path, body} }
func patch(kind, path, body string) write  { return write{"patch", kind, path, body} }
func apply(kind, path, body string) write  { return write{"apply", kind, path, body} }
func remove(kind, path string) write       { return write{"delete", kind, path, ""} }
func patchStatus(name, body string) write {
	return write{"patch status", "TenantNamespace", name, body}
}

// writer sends writes with one account's rights.
type writer struct {
	t      *testing.T
	env    *testenv.Env
	client dynamic.Interface
	// manager is the field manager that the writes name, if any.
	manager string
}

func (w writer) as(manager string) writer {
	w.manager = manager
	return w
}

func newWriter(t *testing.T, env *testenv.Env, config *rest.Config) writer {
	config.QPS = -1
	config.WarningHandler = rest.NoWarnings{}
	return writer{t: t, env: env, client: dynamic.NewForConfigOrDie(config)}
}

func asController(t *testing.T) writer { return asControllerOf(t, env) }

func asControllerOf(t *testing.T, env *testenv.Env) writer {
	return newWriter(t, env, env.ControllerConfig(t))
}

// refused expects each write to fail with a message. It waits, since a new policy
// takes a moment to work; so tests call it before allowed.
func (w writer) refused(message string, writes ...write) {
	w.t.Helper()
	for _, request := range writes {
		testenv.Eventually(w.t, fmt.Sprintf("%v to be refused with %q", request, message), func() error {
			if err := w.send(request); err == nil || !strings.Contains(err.Error(), message) {
				return fmt.Errorf("the answer is %s", fmt.Sprint(err))
			}
			return nil
		})
	}
}

func (w writer) allowed(writes ...write) {
	w.t.Helper()
	for _, request := range writes {
		if err := w.send(request); err != nil {
			w.t.Errorf("%v: %v", request, err)
		}
	}
}

// eventuallyAllowed is allowed after a change that takes a moment to work.
func (w writer) eventuallyAllowed(writes ...write) {
	w.t.Helper()
	for _, request := range writes {
		testenv.Eventually(w.t, fmt.Sprintf("%v to be allowed", request), func() error { return w.send(request) })
	}
}

func (w writer) send(request write) (err error) {
	ctx, dryRun := context.Background(), []string{metav1.DryRunAll}
	object := w.object(request)
	plural := strings.Replace(strings.ToLower(request.kind), "policy", "policie", 1) + "s"
	client := w.client.Resource(object.GroupVersionKind().GroupVersion().WithResource(plural)).Namespace(object.GetNamespace())
	body, err := object.MarshalJSON()
	testenv.Must(w.t, err)

	switch request.verb {
	case "create":
		_, err = client.Create(ctx, object, metav1.CreateOptions{DryRun: dryRun, FieldManager: w.manager})
	case "update":
		_, err = client.Update(ctx, w.overStored(object), metav1.UpdateOptions{DryRun: dryRun, FieldManager: w.manager})
	case "patch":
		_, err = client.Patch(ctx, object.GetName(), types.MergePatchType, body, metav1.PatchOptions{DryRun: dryRun, FieldManager: w.manager})
	case "apply":
		_, err = client.Apply(ctx, object.GetName(), object, metav1.ApplyOptions{DryRun: dryRun, FieldManager: w.manager, Force: true})
	case "patch status":
		_, err = client.Patch(ctx, object.GetName(), types.MergePatchType, body, metav1.PatchOptions{DryRun: dryRun, FieldManager: w.manager}, "status")
	case "delete":
		err = client.Delete(ctx, object.GetName(), metav1.DeleteOptions{DryRun: dryRun})
	default:
		w.t.Fatalf("unknown verb %q", request.verb)
	}
	return err
}

func (w writer) object(request write) *unstructured.Unstructured {
	object := &unstructured.Unstructured{}
	testenv.Must(w.t, yaml.Unmarshal([]byte("{"+request.body+"}"), &object.Object))
	object.SetGroupVersionKind(schema.FromAPIVersionAndKind(cmp.Or(apiVersions[request.kind], "v1"), request.kind))
	object.SetName(request.path)
	if namespace, name, found := strings.Cut(request.path, "/"); found {
		object.SetNamespace(namespace)
		object.SetName(name)
	}
	return object
}

// overStored returns the stored object with the top-level fields of edits, but for their metadata.
func (w writer) overStored(edits *unstructured.Unstructured) *unstructured.Unstructured {
	client := w.env.Resource(w.t, edits.GroupVersionKind(), edits.GetNamespace())
	stored, err := client.Get(context.Background(), edits.GetName(), metav1.GetOptions{})
	testenv.Must(w.t, err)
	for field, value := range edits.Object {
		if field != "metadata" {
			stored.Object[field] = value
		}
	}
	return stored
}
